"""A tournament's own rules: who is entered, when the stakes rise, and who finishes where."""

from collections.abc import Sequence

from games.rules.pots import divide
from mentalpoker.table.events import Finished, SeatChange, SeatChanged
from mentalpoker.table.lasting_state import Blinds, Seat, Standing
from mentalpoker.table.rules import fewest_players
from mentalpoker.table.state import TableState

ENTRY_HANDS = 10  # for a seated player who was cut off as a tournament began
MAX_LEVEL = 40


def may_enter(state: TableState, key: bytes) -> bool:
    """Nobody enters while the log's members are other than the roster shows."""
    return state.lasting.started and key in state.members and state.members == state.wanted_members


def enter(state: TableState, seat: Seat) -> None:
    if not seat.entered and state.lasting.hands:
        seat.blinds = Blinds.MISSED
    seat.entered = True


def close_entries(state: TableState) -> None:
    seats = state.lasting.seats
    if not state.is_signed_tournament:
        return
    if state.lasting.hands >= ENTRY_HANDS or any(seat.finish for seat in seats):
        for seat in seats:
            if not seat.entered and seat.place is not None:
                seat.place, seat.standing = None, max(seat.standing, Standing.WATCHING)
                state.tell(SeatChanged(seat.name, SeatChange.MISSED_ENTRY))


def contesting(state: TableState) -> list[Seat]:
    """The seats that have chips. Once the tournament is under way, only those that entered."""
    is_open = not (state.is_signed_tournament and state.lasting.hands)
    seats = [seat for seat in state.lasting.seats if seat.stack and seat.place is not None]
    return [seat for seat in seats if is_open or seat.entered]


def contestants(state: TableState) -> set[bytes]:
    """The people who can still win."""
    return {seat.key for seat in contesting(state) if not seat.is_gone}


def is_stopped(state: TableState) -> bool:
    """Whether a tournament is under way and lacks the two people that a hand needs."""
    here = {seat.key for seat in contesting(state) if seat.is_present}
    is_under_way = state.is_signed_tournament and state.lasting.hands and not state.lasting.closed
    return bool(is_under_way) and len(here) < min(2, len(contestants(state)))


def raise_level(state: TableState, played: int) -> None:
    """Counts one more hand, which came `played` seconds after the last."""
    lasting, tournament = state.lasting, state.rules.tournament
    if tournament is None:
        return
    lasting.level_hands += 1
    lasting.level_seconds += played
    by_hands = 0 < tournament.level_hands <= lasting.level_hands
    if by_hands or 0 < 60 * tournament.level_minutes <= lasting.level_seconds:
        lasting.level = min(lasting.level + 1, MAX_LEVEL)
        lasting.level_hands = lasting.level_seconds = 0


def eliminate(state: TableState, seats: Sequence[Seat], stacks_before: Sequence[int]) -> None:
    """Of those who go out together, whoever began the hand with more finishes higher."""
    before = dict(zip((seat.id for seat in seats), stacks_before, strict=True))
    out = sorted((seat for seat in seats if not seat.stack), key=lambda seat: before[seat.id])
    worst = len(contesting(state)) + len(out)
    for better, seat in enumerate(out):
        _finish(state, seat, worst - better)


def end_if_over(state: TableState) -> None:
    """Once too few are left to deal to, they take the places that remain, by their stacks."""
    lasting = state.lasting
    if not state.rules.tournament or not lasting.started:
        return
    left = contesting(state)
    if lasting.closing or sum(not seat.is_gone for seat in left) < fewest_players(lasting.mix):
        ranked = sorted(left, key=lambda seat: (seat.is_gone, -seat.stack))
        if state.is_signed_tournament and lasting.hands and not lasting.closing:
            _forfeit_stacks(ranked)
        for place, seat in reversed(list(enumerate(ranked, 1))):
            _finish(state, seat, place)
        lasting.closing = True


def _forfeit_stacks(ranked: Sequence[Seat]) -> None:
    """The blinds would have taken a leaver's chips, so leaving must not be a way to cash out."""
    if stayers := [seat for seat in ranked if not seat.is_gone]:
        chips = sum(seat.stack for seat in ranked if seat.is_gone)
        for seat in ranked[len(stayers) :]:
            seat.stack = 0
        for seat, share in zip(stayers, divide(chips, len(stayers)), strict=True):
            seat.stack += share


def _finish(state: TableState, seat: Seat, place: int) -> None:
    seat.finish = place
    state.tell(Finished(seat.name, place, seat.stack))
