"""What the table waits for from each seat, and what follows when most members say it is overdue."""

from collections.abc import Iterator

from mentalpoker.deck.keys_owed import owed_by
from mentalpoker.table import drift, hand_start, message_budget, next_hand, seats, set_aside_pots
from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.events import Forfeited, SeatChange, Skipped
from mentalpoker.table.hand import TableHand
from mentalpoker.table.messages import IN_HAND, Overdue, Task
from mentalpoker.table.stakes import terms_for
from mentalpoker.table.state import Duty, TableState
from netmesh.chain.election_rule import is_majority

_Wanted = tuple[int, Task, object]


def refresh(state: TableState, head: bytes) -> None:
    """A duty that is unchanged keeps its turn; a new one is opened by the entry `head`."""
    duties = {}
    for seat, task, detail in _wanted(state):
        old = state.duties.get((seat, task))
        duties[seat, task] = old if old and old.detail == detail else Duty(seat, task, detail, head)
        if duties[seat, task] is not old and task in (Task.HAND_PASS, Task.DECK_PASS):
            message_budget.allow_pass(state, state.seat(seat), state.deck_size(task))
    state.duties = duties


def open_duty(state: TableState, seat: int, task: Task, turn: bytes) -> Duty | None:
    """Duties date from the last entry, and earlier messages of this one may have ended them."""
    duty = state.duties.get((seat, task))
    is_open = duty and duty.turn == turn and (seat, task, duty.detail) in _wanted(state)
    return duty if is_open else None


def take_statement(state: TableState, author: bytes, turn: bytes, statement: Overdue) -> None:
    if author not in state.members:
        raise Refused("not-a-member")
    duty = open_duty(state, statement.seat, statement.task, turn)
    if duty is None or duty.task is Task.SIGN:
        raise Late("no-such-duty")
    duty.overdue.add(author)
    if is_majority(duty.overdue, state.members):
        del state.duties[duty.seat, duty.task]
        _enforce(state, duty)


def _enforce(state: TableState, duty: Duty) -> None:
    seat = state.seat(duty.seat)
    drift.overrule(state, seat.key)
    if duty.task is Task.PRESENCE:
        seats.mark_away(state, seat, SeatChange.DROPPED)
    elif duty.task in IN_HAND and state.play:
        if not set_aside_pots.set_aside(state, state.play, seat):
            state.tell(Forfeited(state.play.deal.number, seat.name, duty.task))
        seats.bench(state, seat)
        seats.mark_away(state, seat, SeatChange.DROPPED)
    else:
        seat.stalled = True
        seats.bench(state, seat)
        state.tell(Skipped(seat.name, duty.task))


def _wanted(state: TableState) -> Iterator[_Wanted]:
    lasting, play, upcoming = state.lasting, state.running, state.upcoming
    people = [seat for seat in state.people if not seat.is_gone and not seat.away]
    if lasting.closed:
        yield from ((seat.id, Task.SIGN, None) for seat in people if not seat.signed)
        return
    if play:
        yield from _in_hand(play)
    elif lasting.paused_by is None:
        if dealer := next_hand.chooser(state):
            yield dealer.id, Task.CHOOSE, (lasting.hands, state.rules.clock)
        terms = upcoming and terms_for(state, upcoming.plan)
        yield from ((seat, Task.READY, terms) for seat in hand_start.unready(state))
    if upcoming and upcoming.deck.due is not None:
        yield upcoming.deck.due, Task.DECK_PASS, (upcoming.deck.name, upcoming.deck.step)
    playing = {lasting.seats[seat].key for seat in play.cards.live} if play else set()
    yield from ((seat.id, Task.PRESENCE, None) for seat in people if seat.key not in playing)


def _in_hand(play: TableHand) -> Iterator[_Wanted]:
    job = play.cards.job
    if play.over:
        return
    if play.actor is not None:
        yield play.actor, Task.DECIDE, play.steps
    elif job is not None and job.due is not None:
        yield job.due, Task.HAND_PASS, (job.name, job.step)
    else:
        for seat in play.cards.live:
            if owed := owed_by(play.cards, seat):
                stage = len(play.cards.jobs), bool(owed.open), bool(owed.seal), bool(owed.answer)
                yield seat, Task.KEYS, (play.steps, stage)
