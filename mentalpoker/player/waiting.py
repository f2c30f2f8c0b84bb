"""Whom the table is waiting for, why, and for how long. Nothing here changes any state."""

import math
from dataclasses import dataclass
from enum import Enum, auto

from games.turns import BetTurn
from mentalpoker.player import time_bank
from mentalpoker.player.clocks import Clocks
from mentalpoker.player.events import Warned, WarningKind
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table import next_hand, set_aside_pots
from mentalpoker.table.messages import IN_HAND, Task
from mentalpoker.table.state import Duty, TableState
from netmesh.chain.election_rule import is_majority

_BETWEEN_HANDS = (Task.CHOOSE, Task.READY, Task.DECK_PASS, Task.SIGN)


class Holdup(Enum):
    """What play can wait for, besides a seat's task."""

    VOTE = auto()  # on our request to come in
    ELECTION = auto()
    MORE_PLAYERS = auto()
    PAUSE = auto()


class Consequence(Enum):
    """What a deadline brings."""

    TIME_BANK = auto()
    CHECK_OR_FOLD = auto()
    DEFAULT_ACTION = auto()
    FORFEIT = auto()
    SET_ASIDE = auto()
    DEAL_GOES_AHEAD = auto()


@dataclass(frozen=True)
class Wait:
    """Times are `time.monotonic()`."""

    names: tuple[str, ...]
    reason: Task | Holdup  # Task.PRESENCE for anyone whom we cannot hear, whatever they owe
    since: float
    deadline: float | None = None  # None: no clock is running
    consequence: Consequence | None = None
    is_all_in: bool = False  # and so gets longer


def missing_seats(here: Viewpoint, clocks: Clocks) -> list[int]:
    """Those without whom the table cannot go on."""
    state, status = here.state, here.status
    if here.briefed:
        return list(here.briefed.missing)
    if not status.can_commit:
        gone = state.members - status.heard
        return [seat.id for seat in state.lasting.seats if seat.key in gone and not seat.is_gone]
    # With two members, our statement that the other is overdue is no majority.
    return sorted({duty.seat for duty in clocks.stated if len(state.members) <= 2})


def is_stuck(here: Viewpoint, clocks: Clocks) -> bool:
    """Whether it will take someone's return, and not just an election, for the table to go on."""
    status = here.status
    has_majority = is_majority(status.heard - status.convicted, status.members)
    is_held_up = len(status.members) <= 2 and any(d.task in IN_HAND for d in clocks.stated)
    return bool(status.halted) or not has_majority or is_held_up


def stall(here: Viewpoint, clocks: Clocks) -> Warned | None:
    """Why the table cannot go on, if it cannot."""
    state, status = here.state, here.status
    if status.halted:
        liars = tuple(map(state.name_of, sorted(status.convicted)))
        return Warned(WarningKind.HALTED, liars, str(status.halted))
    names = state.names(missing_seats(here, clocks))
    return Warned(WarningKind.NO_MAJORITY, names) if names and not state.lasting.closed else None


def current_wait(here: Viewpoint, clocks: Clocks, is_asking: bool) -> Wait | None:
    state, since = here.state, clocks.steady_since
    if here.briefed and not here.briefed.missing:
        return Wait((), Holdup.VOTE, since) if is_asking else None
    if not here.status.can_commit and not state.lasting.closed:
        names = state.names(missing_seats(here, clocks))
        return Wait(names, Task.PRESENCE if names else Holdup.ELECTION, since)
    for task in IN_HAND if state.running else _BETWEEN_HANDS:
        if duties := [duty for duty in state.duties.values() if duty.task is task]:
            return _wait_for(state, clocks, duties)
    if state.lasting.started and not state.lasting.closed and not next_hand.roster(state):
        return Wait((), Holdup.MORE_PLAYERS, since)
    return None


def _wait_for(state: TableState, clocks: Clocks, duties: list[Duty]) -> Wait:
    silent = [duty for duty in duties if state.seat(duty.seat).key in clocks.silence]
    duty, *_ = duties = silent or duties
    left, play = clocks.left_to_answer(duty), state.play
    is_all_in = bool(silent and duty.task in IN_HAND and play and play.is_all_in(duty.seat))
    if duty.task is Task.DECIDE and play and play.hand.turn and not silent and left > 0:
        is_bet = isinstance(play.hand.turn, BetTurn)
        consequence = Consequence.CHECK_OR_FOLD if is_bet else Consequence.DEFAULT_ACTION
        if time_bank.is_due(state, duty.seat):
            consequence = Consequence.TIME_BANK
    else:
        left = clocks.left_to_overdue(duty)
        consequence = Consequence.FORFEIT if duty.task in IN_HAND else Consequence.DEAL_GOES_AHEAD
        if is_all_in and play and set_aside_pots.cards_to_keep(state, play) is not None:
            consequence = Consequence.SET_ASIDE
    has_deadline = clocks.running and 0 < left < math.inf
    return Wait(
        state.names(each.seat for each in duties),
        Task.PRESENCE if silent else duty.task,
        clocks.first_seen.get(duty, clocks.now),
        clocks.now + left if has_deadline else None,
        consequence if has_deadline else None,
        is_all_in,
    )
