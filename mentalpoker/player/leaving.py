"""Leaving a table without giving up more than one must.

A hand that can still be bet on is folded first, so that the others need no new deck. An all-in
hand is never folded: the program stays until it is over.
"""

from dataclasses import dataclass

from games.actions import Fold
from mentalpoker.player import ending
from mentalpoker.player.clocks import Clocks
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import StayingForAllIn, Warned, WarningKind
from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.private_cards import PrivateCards
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.player.waiting import is_stuck
from mentalpoker.table import signed_lines, watchers
from mentalpoker.table.messages import Act, Leave, Propose, Task

FAREWELL_SECONDS = 5.0  # for the table to record that we have gone
ANSWER_SECONDS = 20.0  # for the others to say whether they will end the night too
_STUCK_SECONDS = 60.0  # that an all-in player's program stays at a table that cannot go on
_MOST_FOLDS = 3  # a fold is late if a new deck overtakes it


@dataclass
class Departure:
    here: Viewpoint
    cards: PrivateCards
    outbox: TableOutbox
    clocks: Clocks
    events: EventFilter
    request: Leave | None = None  # None while we mean to stay
    after_hand = False  # we play this one out first
    _moving_at = -_STUCK_SECONDS  # when the table could last go on
    _folds = 0
    _told_at: float | None = None
    _proposed_at: float | None = None  # to end the night, while we wait for that

    @property
    def is_now(self) -> bool:
        return self.request is not None and not self.after_hand

    def end_night(self, after_hand: bool) -> None:
        state = self.here.state
        if not state.lasting.closing:
            self.outbox.request(Propose(ending.adjournment(state)))
        # Leaving a tournament for good would give up the stack.
        self.begin(Leave(for_good=state.rules.tournament is None), after_hand, ends_night=True)

    def begin(self, request: Leave, after_hand: bool, ends_night: bool = False) -> None:
        self._proposed_at = self.clocks.now if ends_night else None
        if not self.is_now:
            self.request, self.after_hand = request, after_hand
            if not after_hand and self.here.is_all_in and not is_stuck(self.here, self.clocks):
                self.events.tell(StayingForAllIn())
            self.step()

    def step(self) -> None:
        here, clocks, state = self.here, self.clocks, self.here.table.state
        if self.request is None or self._told_at is not None:
            return
        if self.after_hand and any(map(state.is_dealt_in, state.seats_of(here.key))):
            return
        self.after_hand, stuck = False, is_stuck(here, clocks)
        self._moving_at = self._moving_at if stuck else clocks.now
        # A bet that is under way may be the one that puts us all-in.
        is_bound = here.is_all_in or self.outbox.has(Act)
        if is_bound and not (stuck and clocks.is_time(self._moving_at + _STUCK_SECONDS)):
            return
        # Quitting a table that cannot go on must not fold the hand that a later resume may finish.
        tells = self.request.for_good if stuck else True
        is_seated = tells and here.is_at_table and not state.lasting.closed and not here.is_all_in
        if ((is_seated and self._fold()) or self._awaits_the_end()) and not stuck:
            return
        if is_seated:
            if here.seat:
                self._tell_table(self.request)
        elif self.request.for_good and watchers.find(state, here.key):
            self.outbox.send(self.request)
        self._told_at = clocks.now

    def is_done(self) -> bool:
        if self._told_at is None:
            return False
        here, state = self.here, self.here.table.state
        person = state.person(here.key)
        is_out = here.key not in state.members or len(state.members) == 1
        was_told = person and (person.away or person.is_gone)
        # We wait a little to sign our result, which is not final while blinds may yet be posted.
        will_sign = person and person.is_gone and not person.signed
        if person and state.rules.tournament:
            will_sign = will_sign and signed_lines.is_certain(state, person)
        # A closed table needs us for its majority until the others have signed too.
        will_sign = will_sign or any(task is Task.SIGN for _, task in state.duties)
        is_shut_out = bool(here.status.briefings)  # so we will see nothing commit
        if not will_sign and (is_shut_out or (self.outbox.is_empty and (is_out or not was_told))):
            return True
        return self.clocks.is_time(self._told_at + FAREWELL_SECONDS)

    def _awaits_the_end(self) -> bool:
        state = self.here.table.state
        if self._proposed_at is None or state.lasting.closed:
            return False
        is_open = self.outbox.has(Propose) or ending.is_being_voted(state)
        has_time = not self.clocks.is_time(self._proposed_at + ANSWER_SECONDS)
        return state.lasting.closing or (is_open and has_time)

    def _fold(self) -> bool:
        """Returns whether there was a hand to fold."""
        live = [own for seat, own in self.cards.by_seat.items() if own.play.is_live(seat)]
        if not live or self._folds == _MOST_FOLDS:
            return False
        self._folds += 1
        for own in live:
            self.outbox.send(Act(own.seat, own.play.tag, Fold(), own.fold_keys()))
        return True

    def _tell_table(self, request: Leave) -> None:
        state = self.here.table.state
        self.outbox.send(request)
        if len(state.members) == 1 and any(s.away and not s.is_gone for s in state.lasting.seats):
            self.events.tell(Warned(WarningKind.LAST_TO_GO))
