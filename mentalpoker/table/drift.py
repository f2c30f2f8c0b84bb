"""Notices when the players' programs have computed another table than ours.

Their messages would all seem late to us, and we would show a wrong ledger with no complaint. But
anyone can sign a made-up tag, so it takes most of a hand's keys, and never one of several people.
"""

from mentalpoker.table.errors import Drift
from mentalpoker.table.state import TableState
from netmesh.chain.election_rule import is_majority


def note(state: TableState, key: bytes, turn: bytes, agrees: bool) -> None:
    """A message that names a hand or a result. One from before the last deal shows nothing."""
    if agrees:
        state.doubters.discard(key)
    elif turn in state.turns and key in _members(state) - state.overruled and state.seats_of(key):
        state.doubters.add(key)


def overrule(state: TableState, key: bytes) -> None:
    """Most members timed this key out of a duty that we computed, so they see our table."""
    state.doubters.discard(key)
    state.overruled.add(key)


def check(state: TableState, is_last_entry: bool = False) -> None:
    """Raises Drift. In mid-log, a minority of the members is left for the others to time out."""
    if is_suspected(state) and (_could_halt(state) or (is_last_entry and not _is_vouched(state))):
        raise Drift(
            f"by entry {state.index}, most of the players had signed a state of the table that "
            "this program does not compute, so it cannot follow their game; "
            "compare your releases with `mentalpoker --version`"
        )


def is_suspected(state: TableState) -> bool:
    doubters, play, upcoming = state.doubters, state.play, state.upcoming
    if not doubters or len(doubters) < min(2, len(state.people)):
        return False
    hands = [state.members_at_deal or state.members]
    if play and (_could_halt(state) or not (play.settled and play.is_signed_for)):
        hands.append(play.keys)
    if upcoming and not state.running:
        hands.append(frozenset(upcoming.deck.players.values()))
    return any(is_majority(doubters, keys) for keys in hands)


def _is_vouched(state: TableState) -> bool:
    """Whether most members, and a player in the last hand, signed the lines that we computed."""
    signed = {seat.key for seat in state.people if seat.signed} - state.doubters
    in_hand = state.play is not None and not signed.isdisjoint(state.play.keys)
    return state.lasting.closed and in_hand and is_majority(signed, _members(state))


def _could_halt(state: TableState) -> bool:
    """Whether the doubters are half of the members, both now and when the hand was dealt.

    Both count, so that neither the last to leave nor partners who join in turn can stop the table.
    """
    memberships = (state.members, state.members_at_deal)
    return all(2 * len(state.doubters & members) >= len(members) for members in memberships)


def _members(state: TableState) -> frozenset[bytes]:
    return state.members | state.members_at_deal
