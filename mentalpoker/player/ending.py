"""Ending the night as the last players go, so that it is not left open with unsigned lines."""

from mentalpoker.player.clocks import Clocks
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.player.waiting import is_stuck
from mentalpoker.table import votes
from mentalpoker.table.messages import Adjourn
from mentalpoker.table.state import TableState

LAST_FEW = 3


def adjournment(state: TableState) -> Adjourn:
    """The motion that ends the night here. Those who have quit a cash game cannot hold it open."""
    is_cash = state.rules.tournament is None
    return Adjourn(among_present=is_cash and state.version.adjourns_without_the_away)


def is_being_voted(state: TableState) -> bool:
    return any(isinstance(poll.motion, Adjourn) for poll in state.lasting.polls)


def is_among_the_last(here: Viewpoint, clocks: Clocks) -> bool:
    """Whether a person who quits now should be offered to end the night."""
    state, lasting = here.state, here.state.lasting
    is_over = lasting.closing or state.rules.practice or not lasting.hands
    if is_over or here.seat is None or here.briefed or is_stuck(here, clocks):
        return False
    present = [seat for seat in state.people if not (seat.is_gone or seat.away)]
    voters, needed = votes.electorate(state, adjournment(state))
    are_few = sum(not seat.unattended for seat in present) <= LAST_FEW
    return (are_few or is_being_voted(state)) and sum(s.id in voters for s in present) >= needed
