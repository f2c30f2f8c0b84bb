"""Where the button goes next, and who must post because the blinds went by without them."""

from collections.abc import Sequence

from games.engine.forced_bets import blind_seats, paying_seats
from games.rules.model import Game
from mentalpoker.table.lasting_state import Blinds, Seat
from mentalpoker.table.rules import MAX_SEATS
from mentalpoker.table.state import TableState


def by_turn(state: TableState, seats: Sequence[Seat]) -> list[Seat]:
    """Clockwise, starting from the next big blind or, where the button leads, the next dealer."""
    order = state.lasting.order
    last = order[blind_seats(len(order))[1]] if order else state.lasting.button
    return sorted(seats, key=lambda seat: ((seat.place or 0) <= last, seat.place))


def from_dealer(state: TableState, seats: Sequence[Seat]) -> list[Seat]:
    """The next dealer first, then clockwise.

    The big blind moves on one player each hand, so nobody's coming or going lets another skip it.
    """
    seats = by_turn(state, seats)
    dealer = -1 - blind_seats(len(seats))[1] if state.lasting.order else 0
    return [*seats[dealer:], *seats[:dealer]]


def collect(state: TableState, game: Game, dealt: Sequence[Seat]) -> tuple[list[int], list[int]]:
    """Who posts to come in, and who also makes up for a missed round, as indices into `dealt`."""
    payers = paying_seats(game, len(dealt))
    if payers:
        dealt[payers[0]].blinds = Blinds.PAID
    # Two players take the blinds in turn, so a missed blind is made up within a hand.
    if not payers or len(dealt) < 3:
        return [], []
    coming_in = [index for index, seat in enumerate(dealt) if seat.blinds]
    making_up = [index for index in coming_in if dealt[index].blinds is Blinds.MISSED]
    for seat in dealt:
        seat.blinds = Blinds.PAID
    return coming_in, making_up


def note_missed(state: TableState, game: Game, dealt: Sequence[Seat], able: Sequence[Seat]) -> None:
    """Marks those whom a blind, or another one-seat bet, passes over because they were out.

    The small blind waits a hand behind a player who drops out, so it passes as they come back.
    """
    before = state.lasting.order
    if not before:
        return
    absent = [
        seat
        for seat in state.lasting.seats
        if seat.place is not None
        if seat not in able or (seat.place not in before and seat.blinds is Blinds.PAID)
    ]
    moves = zip(paying_seats(game, len(before)), paying_seats(game, len(dealt)), strict=True)
    for was, now in moves:
        start, end = before[was], dealt[now].place or 0
        for seat in absent:
            if 0 < ((seat.place or 0) - start) % MAX_SEATS < (end - start) % MAX_SEATS:
                seat.blinds = Blinds.MISSED
