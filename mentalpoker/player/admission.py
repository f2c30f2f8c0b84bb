"""Asking for a seat or to watch, and what to make of the answer."""

from dataclasses import dataclass
from random import Random

from mentalpoker.player.clocks import Clocks
from mentalpoker.player.commands import Sit
from mentalpoker.player.consent import Consent
from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.settings import Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table import messages as m
from mentalpoker.table import seats, watchers
from mentalpoker.table.errors import Refused
from mentalpoker.table.names import distinct_name
from mentalpoker.table.state import TableState

_RETRY_SECONDS = 5.0
_MOST_RETRIES = 10
_TRY_AGAIN = "vote/displaced"


@dataclass
class Applicant:
    here: Viewpoint
    settings: Settings
    consent: Consent
    outbox: TableOutbox
    clocks: Clocks
    rng: Random
    request: m.AskToJoin | None = None  # the latest
    wants_to_watch = False  # and has yet to ask
    _asked_for_seat = False
    _tries = 0
    _retry_at: float | None = None

    @property
    def is_asking(self) -> bool:
        """Whether our request is under way or being voted on."""
        here = self.here
        is_voting = here.state.lasting.is_voting_to_admit(here.key)
        is_voting |= here.briefed is not None and here.briefed.is_voting
        return is_voting or self.outbox.has(m.AskToJoin) or self._retry_at is not None

    @property
    def is_turned_away(self) -> bool:
        """Whether the briefing, which we cannot check, says that we cannot come in."""
        told = self.here.briefed
        return told is not None and (told.answer is not None or not self.has_room(told.state))

    def has_room(self, state: TableState) -> bool:
        try:
            self.check_room(state, self.settings.run.name)
        except Refused:
            return False
        return True

    def check_room(self, state: TableState, name: str, bot: bool = False, chips: int = 0) -> None:
        if state.lasting.closing:
            raise Refused("closed/to-newcomers")
        request = m.Admit(self.here.key, name, self.settings.public_key, bot, chips)
        seats.check_admission(state, request)

    def sit(self, wish: Sit) -> None:
        run, shown = self.settings.run, wish.rules or self.here.state.rules
        chips = wish.chips or run.buy_in or shown.chips
        self._ask_for_seat(wish.name or run.name, wish.place, False, chips)
        self._asked_for_seat = True
        self.consent.accept_rules(wish.mix, wish.game, wish.rules)
        self.settings.save()

    def add_bot(self, name: str, strategy: str, chips: int) -> None:
        bots = self.settings.stored.bots
        taken = [seat.name for seat in self.here.state.lasting.seats] + list(dict(bots))
        name = distinct_name(name, taken)
        self._ask_for_seat(name, None, True, chips or self.here.state.rules.chips)
        bots.append((name, strategy))

    def step(self) -> None:
        """Raises Refused if the table will not have us."""
        here, sits_at_once = self.here, self.settings.run.sits_at_once
        self._hear_answer()
        if self.wants_to_watch and not sits_at_once:
            self.wants_to_watch = False
            self._ask_to_watch()
        if not sits_at_once or here.is_at_table or here.state.lasting.closed:
            return
        if self.is_asking:
            self._asked_for_seat = True
        elif not self._asked_for_seat:
            self.sit(Sit())
        elif not here.seats:
            raise Refused("vote/lost")

    def _ask_for_seat(self, name: str, place: int | None, bot: bool, chips: int) -> None:
        """It always names the chips, or a vote just ahead of it could choose them for us."""
        if not (bot and self.outbox.has(m.AskSeat)):  # a bot may follow its owner's request
            self.check_room(self.here.state, name, bot, chips)
        self._ask(m.AskSeat(name, self.settings.public_key, place, bot, chips))

    def _ask_to_watch(self) -> None:
        state, key, name = self.here.state, self.here.key, self.settings.run.name
        if self.here.seat or watchers.find(state, key) or self.is_asking:
            return
        if not state.version.codec.knows(m.AskToWatch):
            raise Refused("no-watchers")
        if state.lasting.closing:
            raise Refused("closed/to-newcomers")
        watchers.check_admission(state, m.AdmitWatcher(key, name))
        self._ask(m.AskToWatch(name))

    def _hear_answer(self) -> None:
        """For someone who may not read the log."""
        answer = self.here.briefed.answer if self.here.briefed else None
        if answer and answer.refusal and self.outbox.drop(answer.turn):
            if answer.refusal.reason != _TRY_AGAIN or self._tries > _MOST_RETRIES:
                raise Refused(answer.refusal.reason, *answer.refusal.details)
            self._retry_at = self.clocks.now + _RETRY_SECONDS
        if self.request and self._retry_at is not None and self.clocks.is_time(self._retry_at):
            self._ask(self.request)

    def _ask(self, request: m.AskToJoin) -> None:
        # The answer quotes the turn, which tells one request from the next.
        self.outbox.request(request, self.rng.randbytes(8))
        self.request, self._retry_at, self._tries = request, None, self._tries + 1
