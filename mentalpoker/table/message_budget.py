"""A budget for messages that do not move the game on, so that no member can fill the disks.

An honest program keeps its own requests under half of the budget, and what the table asked it for
is free even when it comes late, so nobody can be pushed over by others.
"""

from mentalpoker.table import messages as m
from mentalpoker.table.errors import Misconduct, Offence
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.state import TableState

BUDGET = 8_000_000
FORGIVEN_EACH_DEAL = 100_000
MESSAGE_BYTES = 500  # what an entry and its certificate add to a body
REQUEST_BYTES = 16_000  # a request can make everyone shuffle again
STRANGER_MESSAGES = 32  # from a key that has never had a seat
_ASKED_FOR = m.InHand | m.Ready | m.SignLine | m.Choose


def cost(message: m.Message | None, size: int) -> int:
    """Of a message that is not free. None is one that cannot be read."""
    is_request = isinstance(message, m.Request | m.AskSeat)
    is_answer = isinstance(message, m.Vote | m.Choose)
    return size + (REQUEST_BYTES if is_request and not is_answer else MESSAGE_BYTES)


def allow_pass(state: TableState, seat: Seat, cards: int) -> None:
    """As a pass is asked for. It may be called off while it is on its way."""
    if state.version.limits_waste:
        state.seats_of(seat.key)[0].pass_room += 2000 + 600 * cards


def charge(
    state: TableState, key: bytes, message: m.Message | None, size: int, taken: bool
) -> None:
    seat, bytes_used = state.person(key), cost(message, size)
    if seat is None or not state.version.limits_waste:
        return
    if isinstance(message, m.Pass):
        allowed = min(bytes_used, seat.pass_room)
        seat.pass_room -= allowed
        bytes_used -= allowed
    elif taken and isinstance(message, _ASKED_FOR):
        positions = len(state.play.cards.positions) if state.play else 0
        bytes_used = max(0, size - 10_000 - 500 * positions)
    seat.waste += bytes_used
    if seat.waste > BUDGET:
        raise Misconduct(Offence.FLOOD)


def forgive(state: TableState) -> None:
    for seat in state.people:
        seat.waste = max(0, seat.waste - FORGIVEN_EACH_DEAL)
