"""When a program draws on its player's time bank unasked."""

from games.events import Acted
from games.turns import default_action
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.state import TableState


def is_due(state: TableState, seat_id: int) -> bool:
    """Whether the bank comes next, if this seat's clock runs out on the present turn.

    Someone who may have walked away gets one helping. The rest is for a player who has acted in
    this hand, and would now lose it.
    """
    seat, play = state.seat(seat_id), state.running
    is_there = seat.owner is None and seat.standing is Standing.PLAYING and not seat.timeouts
    if not (play and (turn := play.hand.turn) and seat.time_bank and is_there):
        return False
    has_acted = any(isinstance(e, Acted) and e.seat == turn.seat for e in play.hand.events)
    return not play.banked or (has_acted and play.is_fold(default_action(turn)))
