"""One player at a table, as a state machine that calls its parts in order.

The caller's loop: pass each of `reader.unread` through `reader.apply` and then `absorb`; pass in
commands and finished work; call `step`; run the work that it returns; sleep until `wake_at`.
"""

import math
from collections.abc import Callable
from random import Random

from games.bots.base import Bot
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.player import briefing, ending, waiting
from mentalpoker.player import commands as c
from mentalpoker.player.admission import Applicant
from mentalpoker.player.answers import Answers
from mentalpoker.player.autopilot import Autopilot
from mentalpoker.player.bots import Bots
from mentalpoker.player.claims import Claims
from mentalpoker.player.clocks import LONGEST_STEP, Clocks
from mentalpoker.player.consent import Consent
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import ClosedHere, Warned, WarningKind
from mentalpoker.player.keyring import Keyring
from mentalpoker.player.leaving import FAREWELL_SECONDS, Departure
from mentalpoker.player.outbox import Log, TableOutbox
from mentalpoker.player.private_cards import PrivateCards
from mentalpoker.player.responder import Responder, Work
from mentalpoker.player.settings import RunSettings, Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.storage.log_reader import LogReader
from mentalpoker.storage.table_store import Closure, TableStore
from mentalpoker.table import amendments, watchers
from mentalpoker.table import events as e
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refusal, Refused
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import Standing
from netmesh.chain.events import LogStatus
from netmesh.store.interface import Store

_QUIET_SECONDS = 3.0  # before a newcomer believes bad news


class Player:
    def __init__(
        self,
        key: bytes,
        log: Log,
        disk: Store,
        checker: ProofChecker,
        run: RunSettings,
        rng: Random,
        make_bot: Callable[[str], Bot],
    ) -> None:
        self.has_table = False  # the log's first entry is here
        self.is_caught_up = False  # with the others, at least once
        self.sees_table = False  # we hold as much of it as we will get for now
        self.finished = False
        self.failure: Refusal | None = None  # why we cannot take part

        self.store = store = TableStore(disk)
        store.mark_version()
        self.reader = LogReader(store, checker, key)
        self.here = here = Viewpoint(key)
        self.settings = settings = Settings(run, store, rng)
        self.consent = consent = Consent(here, settings)
        self.outbox = outbox = TableOutbox(here, log)
        self.clocks = clocks = Clocks(here, outbox)
        self.cards = cards = PrivateCards(here, settings, Keyring(checker.group, disk, rng))
        self.bots = bots = Bots(settings, cards, make_bot)
        self.events = events = EventFilter(here, run, cards, store)
        self.applicant = Applicant(here, settings, consent, outbox, clocks, rng)
        self.claims = Claims(here, run.wall_clock, store, cards.keyring, outbox, events)
        self.departure = Departure(here, cards, outbox, clocks, events)
        self.answers = Answers(here, outbox, clocks, events)
        self.autopilot = Autopilot(here, run, consent, outbox, clocks, events)
        self.responder = Responder(
            here, settings, consent, cards, bots, self.departure, outbox, clocks, events, rng
        )

        self._log = log
        self._briefer = briefing.Briefer(key, log.brief)
        self._play: TableHand | None = None
        self._resumed_at = 0  # the log's length when we came: earlier news is old
        self._reported = -1  # the last entry that the log knows us to have applied
        self._reported_at = 0.0
        self._outside_since = math.inf
        self._closed_at = math.inf
        self._has_looked_for_room = False

    @property
    def wake_at(self) -> float:
        return self.clocks.wake_at

    @property
    def took_part(self) -> bool:
        """Whether the store holds anything of ours: a seat, or a request that was not refused."""
        has_sat = self.has_table and bool(self.here.table.state.seats_of(self.here.key))
        return has_sat or (self.applicant.request is not None and not self.failure)

    @property
    def may_end_night(self) -> bool:
        """Whether to offer `EndNight` to a person who quits now."""
        return ending.is_among_the_last(self.here, self.clocks)

    def absorb(self, events: list[e.TableEvent], status: LogStatus, now: float) -> None:
        """Takes in the entry that the reader has just applied."""
        reader, here, has_table = self.reader, self.here, self._look(status, now)
        if reader.fault:
            reader.keep_fault()
            return
        if has_table:
            for judged in self.outbox.note_applied(here.table.said, here.table.verdicts):
                self.answers.note_applied(*judged)
        if not has_table or reader.is_skimming:
            reader.keep(events, (), status.index)
            return
        here.briefed = None
        self.claims.note_entry()
        self.consent.note_entry()
        is_new_hand = here.state.play is not self._play
        self._follow_hand()
        own = tuple(self.cards.known().items()) if here.state.changed_hands else ()
        reader.keep(events, own, status.index)
        # Only on a hand that begins as we watch: after a restart, later seeds may exist.
        if is_new_hand and not reader.is_skimming and self._is_recent():
            self.cards.forget_old_keys()
        if not (self._is_recent() and (self.is_caught_up or here.seats)):
            self.events.pass_over(events)
            return
        self.events.pass_on(events)
        for event in events:
            if isinstance(event, e.HandSettled | e.ShownAfterHand):
                self.responder.look_at_result()
            elif isinstance(event, e.MessageRefused) and event.author == here.key:
                self._refuse(event.refusal)

    def command(self, command: c.PlayerCommand, status: LogStatus, now: float) -> None:
        has_table = self._look(status, now)
        if isinstance(command, c.Watch):
            self.applicant.wants_to_watch = command.on
        elif not has_table and isinstance(command, m.Leave | c.LeaveAfterHand | c.EndNight):
            self.finished = True
        elif not has_table:
            self.events.tell(e.MessageRefused(self.here.key, Refusal("no-table")))
        else:
            try:
                self._obey(command)
            except Refused as refused:
                self._refuse(refused.refusal)

    def step(self, status: LogStatus, now: float) -> list[Work]:
        """Call it once the reader has applied all that is committed."""
        has_table, work = self._look(status, now), []
        if fault := self.reader.fault:
            self.give_up(Refusal("bad-table", (str(fault),)))
        if fault or not has_table:
            return []
        self.clocks.wake_at = now + LONGEST_STEP / 2
        self._report()
        self._look_around()
        if self.here.state.rules.practice and not self.settings.run.practises:
            self.failure = Refusal("practice-table")
        elif self.sees_table and not status.halted:
            work = self._take_part()
        self.departure.step()
        self.answers.step()
        self._see_if_finished()
        return work

    def give_up(self, why: Refusal) -> None:
        self.failure, self.finished = why, True

    def _look(self, status: LogStatus, now: float) -> bool:
        """Brings the viewpoint up to date, and returns whether there is a table to look at."""
        if (table := self.reader.table) is None:
            return False
        self.here.table, self.here.status, self.clocks.now = table, status, now
        if not self.has_table:
            self.has_table, self._resumed_at = True, status.index
            self.outbox.recover()
        return True

    def _is_recent(self) -> bool:
        """A newcomer is not told the whole evening, nor a returning player what they have seen."""
        return self.here.table.chain.index > self._resumed_at

    def _follow_hand(self) -> None:
        if (play := self.here.state.play) is None:
            return
        if play is not self._play:
            self._play = play
            self.cards.begin_hand(play)
            self.bots.begin_hand(play, self.here.seats)
            self.consent.note_deal(play.deal)
        self.bots.observe(play)

    def _report(self) -> None:
        """Tells the log who may take part, and briefs those who may not."""
        table, state = self.here.table, self.here.table.state
        if self._reported != table.chain.index:
            self._reported, self._reported_at = table.chain.index, self.clocks.now
            wanted, readers = state.wanted_members, watchers.readers(state)
            self._log.applied(table.chain.index, wanted, table.barred(), readers)
        outsiders = self.here.status.outsiders
        missing = waiting.missing_seats(self.here, self.clocks) if outsiders else []
        self._briefer.step(state, outsiders, missing)

    def _look_around(self) -> None:
        here, clocks, status = self.here, self.clocks, self.here.status
        here.briefed = None
        is_outside = not (status.caught_up or here.is_at_table or self.departure.request)
        if status.briefings and is_outside:
            here.briefed = briefing.read(here.state, status.briefings, self.applicant.has_room)
            self._outside_since = min(self._outside_since, clocks.now)
        self._follow_hand()
        clocks.advance()
        self.is_caught_up |= status.caught_up
        self.sees_table = self.is_caught_up or here.briefed is not None
        stall = waiting.stall(here, clocks) if status.halted or not here.seat else None
        if stall and not here.seat and clocks.is_time(self._reported_at + _QUIET_SECONDS):
            self.sees_table = True
            self.events.warn_once(stall)
        if self.is_caught_up or here.seats:
            self.events.pass_on([])
        if self.is_caught_up:
            self.events.tell_sequencer()
        if stall and status.halted:
            self.events.warn_once(stall)
        self.claims.step(self._log.waiting)

    def _take_part(self) -> list[Work]:
        here, applicant, run = self.here, self.applicant, self.settings.run
        if applicant.is_turned_away and not self._believes_bad_news():
            return []
        if not self._has_looked_for_room:
            self._has_looked_for_room = True
            try:
                if run.wants_seat and not here.seats:
                    applicant.check_room(here.state, run.name)
            except Refused as refused:
                self.failure = refused.refusal
            self.events.tell_earlier_votes()
        if not self.departure.is_now and not self.failure:
            try:
                applicant.step()
            except Refused as refused:
                self._refuse(refused.refusal)
        if not self.is_caught_up or here.briefed:
            return []
        if not self.departure.is_now:
            self.autopilot.step()
        self.clocks.call_overdue()
        return self.responder.step()

    def _believes_bad_news(self) -> bool:
        """The first to brief us may be a liar, so we give the others time."""
        return not self.here.briefed or self.clocks.is_time(self._outside_since + _QUIET_SECONDS)

    def _obey(self, command: c.PlayerCommand) -> None:
        is_exit = isinstance(command, m.Leave | c.LeaveAfterHand | c.EndNight | c.CloseHere)
        if self.outbox.is_full and not is_exit:
            raise Refused("busy")
        is_sent = isinstance(command, m.Request | c.AddBot | c.Decide) and not is_exit
        if is_sent:
            self.answers.check_table()
        match command:
            case c.Sit():
                self.applicant.sit(command)
            case c.AddBot(strategy, name, chips):
                self.bots.check_strategy(strategy)
                self.applicant.add_bot(name or "bot", strategy, chips)
            case c.Decide(turn, action):
                self.responder.decide(turn, action)
            case c.AcceptTerms(terms):
                self.consent.accept_terms(terms)
            case c.Prefer(straddle, run_twice):
                self.settings.prefer(amendments.next_rules(self.here.state), straddle, run_twice)
            case c.ShowCards():
                self.responder.show_after_hand()
            case c.DealNow():
                self.responder.stop_looking()
                self.answers.check_deal()
            case m.Leave():
                self.departure.begin(command, after_hand=False)
            case c.LeaveAfterHand(for_good):
                self.departure.begin(m.Leave(for_good), after_hand=True)
            case c.EndNight(after_hand):
                self.here.state.own_seat(self.here.key)
                self.departure.end_night(after_hand)
            case c.CloseHere():
                self._close_here()
            case _ if isinstance(command, m.Request):
                self._request(command)
        if is_sent:
            self.answers.note_asked()
        self.settings.save()

    def _request(self, request: m.Request) -> None:
        if request == m.Propose(m.Adjourn()):
            request = m.Propose(ending.adjournment(self.here.state))
        elif isinstance(request, m.SitOut) and self.consent.terms_to_accept():
            request = m.SitOut(declines=True)
        elif request == m.BuyChips() and (seat := self.here.seat):
            request = c.rebuy(self.here.state.rules, seat.may_buy)
        self.answers.check_request(request)
        self.consent.check_request(request)
        self.outbox.request(request)
        self.consent.note_request(request)

    def _refuse(self, refusal: Refusal) -> None:
        here = self.here
        if self.settings.run.sits_at_once and not here.is_at_table and not self.departure.request:
            self.failure = refusal
        else:
            self.events.tell(e.MessageRefused(here.key, refusal))

    def _close_here(self) -> None:
        missing = waiting.missing_seats(self.here, self.clocks)
        if not missing and not self.here.status.halted:
            raise Refused("not-stalled")
        self.store.save("closure", Closure(self.here.table.chain.index, tuple(missing)))
        self.events.tell(ClosedHere())
        self.finished = True

    def _see_if_finished(self) -> None:
        here, state, seat = self.here, self.here.state, self.here.person
        is_out = seat and seat.standing > Standing.LEFT and not here.is_at_table
        if seat and is_out and self._believes_bad_news():
            may_come_back = self.applicant.is_asking or not self.outbox.is_empty
            if seat.is_barred or (self.settings.run.strategy and not may_come_back):
                self.failure = Refusal("put-out", (seat.standing.name.lower(),))
        self.finished |= self.departure.is_done() or self.failure is not None
        if state.lasting.closed and not self._awaits_a_claim():
            self._closed_at = min(self._closed_at, self.clocks.now)
            signed = self.outbox.is_empty and not any(t is m.Task.SIGN for _, t in state.duties)
            self.finished |= signed or self.clocks.is_time(self._closed_at + FAREWELL_SECONDS)
        if self.finished:
            self.events.tell_closing()
            if state.lasting.closed or (seat and seat.is_gone and not self.applicant.is_asking):
                self.cards.forget_old_keys()

    def _awaits_a_claim(self) -> bool:
        """Someone who resumes a closed table is there so that an absent player can reach it."""
        if self._is_recent() or not self.claims.open_pots():
            return False
        self.events.warn_once(Warned(WarningKind.CLAIM_OPEN))
        return True
