"""Notices when the players' programs have computed another table than ours.

Their messages would all seem late to us, and we would show a wrong ledger with no complaint. But
anyone can sign a made-up tag, so it takes most of a hand's keys, and never one of several people.
"""

from mentalpoker.table.errors import Drift
from mentalpoker.table.state import State
from netmesh.log.tally import is_majority


def note(state: State, key: bytes, turn: bytes, agrees: bool) -> None:
    """A message that names a hand or a result. One from before the last deal shows nothing."""
    if agrees:
        state.doubters.discard(key)
    elif turn in state.turns and state.seats_of(key):
        state.doubters.add(key)


def check(state: State, is_last_entry: bool = False) -> None:
    """Raises Drift. In mid-log, a minority of the members is left for the others to time out."""
    doubters, play, upcoming = state.doubters, state.play, state.upcoming
    if not doubters or len(doubters) < min(2, len(state.people)):
        return
    could_halt = 2 * len(doubters & state.members) >= len(state.members)
    hands = [state.members]
    if play and (could_halt or not (play.settled and play.is_signed_for)):
        hands.append(play.keys)
    if upcoming and not state.running:
        hands.append(frozenset(upcoming.deck.players.values()))
    if (could_halt or is_last_entry) and any(is_majority(doubters, keys) for keys in hands):
        raise Drift(
            f"by entry {state.index}, most of the players had signed a state of the table that "
            "this program does not compute, so it cannot follow their game; "
            "compare your releases with `mentalpoker --version`"
        )
