"""An all-in that one of its two players dropped out of: set aside, and run out when both open.

Nobody has a choice left in such a hand, so whoever stays away gains nothing by it: they can only
give up a pot that they might have won.
"""

from msgspec.structs import replace

from mentalpoker.deck.run_out import LockedCard, check_opening, key_names, locked_cards, unlocked
from mentalpoker.sra.group import Group
from mentalpoker.table.errors import Late
from mentalpoker.table.events import PotRunOut, PotSetAside
from mentalpoker.table.hand import TableHand, tag_of
from mentalpoker.table.hand_record import HandRecord, Move, Outcome, Verdict
from mentalpoker.table.lasting_state import Seat, SetAsidePot
from mentalpoker.table.messages import Claim
from mentalpoker.table.rules import game_of
from mentalpoker.table.state import TableState
from netmesh.wire import encode


def cards_to_keep(state: TableState, play: TableHand) -> tuple[LockedCard, ...] | None:
    """None where a late claim would be an option, so that whoever drops must forfeit."""
    live = play.cards.live
    is_duel = len(live) == 2 == len({state.seat(seat).key for seat in live})
    is_allowed = state.version.sets_pots_aside and not state.rules.tournament
    return locked_cards(play.cards) if is_allowed and is_duel and play.hand.is_run_out else None


def set_aside(state: TableState, play: TableHand, absentee: Seat) -> bool:
    live, cards = play.cards.live, cards_to_keep(state, play)
    if cards is None:
        return False
    play.is_set_aside = True
    record, chips = play.record(), play.pot
    tag, seats = tag_of(play.tag + encode(cards)), (live[0], live[1])
    face_up = tuple(sorted(record.face_up))
    # Whoever has no lock left has nothing to open, and must not lose for want of saying so.
    keys = [None if key_names(cards, side) else b"" for side in (0, 1)]
    pot = SetAsidePot(tag, play.deal, record.moves, face_up, seats, cards, keys, chips, absentee.id)
    state.lasting.pots_aside.append(pot)
    _let_opponent_buy(state, pot)
    (opponent,) = (play.name(seat) for seat in live if seat != absentee.id)
    state.tell(PotSetAside(play.deal.number, absentee.name, chips, opponent))
    return True


def unopened(state: TableState, seat: Seat) -> SetAsidePot | None:
    """The hand for which this seat's keys are awaited. It is dealt no other until then."""
    return next((pot for pot in state.lasting.pots_aside if seat.id in pot.awaited), None)


def with_claim(state: TableState, pot: SetAsidePot, claim: Claim) -> SetAsidePot:
    """A copy with these keys opened, and run out if they were the last. Raises ProofError."""
    side, group = pot.seats.index(claim.seat), state.checker.group
    check_opening(pot.cards, side, group, claim.keys)
    opened = replace(pot, keys=[*pot.keys[:side], claim.keys, *pot.keys[side + 1 :]])
    if not opened.awaited:
        before, after = _as_it_lay(pot).replay(), run_out(group, opened).replay()
        opened.shares = [after.stacks[seat] - before.stacks[seat] for seat in before.live]
    return opened


def take_claim(state: TableState, seat: Seat, claim: Claim) -> None:
    waiting = unopened(state, seat)
    if waiting is None or waiting.tag != claim.hand:
        raise Late("nothing-to-claim")
    if state.lasting.closed and seat.away:
        # The log has no clock, so each copy takes such a claim, or not, by its own.
        raise Late("claim-after-close")
    pot, pots = with_claim(state, waiting, claim), state.lasting.pots_aside
    pots[pots.index(waiting)] = pot
    if not pot.shares:
        _let_opponent_buy(state, pot)
        return
    state.run_out.append(run_out(state.checker.group, pot))
    for each, share in zip(pot.seats, pot.shares, strict=True):
        state.seat(each).may_buy = share  # for as long as it cannot be handed over
    state.tell(PotRunOut(pot.deal.number, {state.seat(s).name: n for s, n in pot.won.items()}))


def hand_over(state: TableState) -> None:
    """Winnings go back on the table, unless a line that leaves them out may have been signed."""
    lasting = state.lasting
    for pot in list(lasting.pots_aside) if not lasting.closing else ():
        seats = [state.seat(seat) for seat in pot.seats]
        if pot.shares and not any(seat.is_gone for seat in seats):
            lasting.pots_aside.remove(pot)
            for seat, share in zip(seats, pot.shares, strict=True):
                seat.stack, seat.may_buy = seat.stack + share, 0


def run_out(group: Group, pot: SetAsidePot) -> HandRecord:
    """The whole hand, once both have opened."""
    record, deck = _as_it_lay(pot), game_of(pot.deal.game).deck
    physical = unlocked(group, pot.cards, [keys or b"" for keys in pot.keys], len(deck))
    faces = dict(pot.face_up) | {slot: deck[card] for slot, card in physical.items()}
    hand, moves = record.replay(), list(pot.moves)
    while hand.pending is not None:
        moves.append(Move())
        moves[-1].make(hand, faces)
    face_up = tuple((slot.id, slot.face) for slot in hand.slots if slot.face is not None)
    return replace(record, moves=tuple(moves), face_up=face_up, verdict=Verdict(Outcome.RUN_OUT))


def _let_opponent_buy(state: TableState, pot: SetAsidePot) -> None:
    if pot.awaited == [pot.absentee]:
        (opponent,) = set(pot.seats) - {pot.absentee}
        state.seat(opponent).may_buy = pot.chips


def _as_it_lay(pot: SetAsidePot) -> HandRecord:
    return HandRecord(pot.deal, pot.moves, pot.face_up, (), (), (), Verdict(Outcome.SET_ASIDE), 0)
