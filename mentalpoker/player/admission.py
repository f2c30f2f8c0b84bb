"""Asking for a seat or to watch, and what to make of the answer."""

from random import Random

from mentalpoker.player.clocks import Clocks
from mentalpoker.player.consent import Consent
from mentalpoker.player.outbox import Outbox
from mentalpoker.player.settings import Settings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.sra.sealing import sealing_public
from mentalpoker.table import messages as m
from mentalpoker.table import seats, watchers
from mentalpoker.table.errors import Refused
from mentalpoker.table.names import distinct_name
from mentalpoker.table.state import TableState

_RETRY_SECONDS = 5.0
_MOST_RETRIES = 10
_TRY_AGAIN = "vote/displaced"


class Applicant:
    def __init__(
        self,
        here: Viewpoint,
        settings: Settings,
        consent: Consent,
        outbox: Outbox,
        clocks: Clocks,
        rng: Random,
    ) -> None:
        self.request: m.AskSeat | m.AskToWatch | None = None  # the latest
        self.wants_to_watch = False  # and has yet to ask
        self._here, self._settings, self._consent = here, settings, consent
        self._outbox, self._clocks, self._rng = outbox, clocks, rng
        self._asked_for_seat = False
        self._tries = 0
        self._retry_at: float | None = None

    @property
    def is_asking(self) -> bool:
        """Whether our request is under way or being voted on."""
        here = self._here
        motions = [poll.motion for poll in here.state.lasting.polls]
        is_voting = any(isinstance(each, m.Admission) and each.key == here.key for each in motions)
        is_voting |= here.briefed is not None and here.briefed.is_voting
        is_sent = self._outbox.has((m.AskSeat, m.AskToWatch))
        return is_voting or is_sent or self._retry_at is not None

    @property
    def is_turned_away(self) -> bool:
        """Whether the briefing, which we cannot check, says that we cannot come in."""
        told = self._here.briefed
        return told is not None and (told.answer is not None or not self.has_room(told.state))

    def has_room(self, state: TableState) -> bool:
        try:
            self.check_room(state, self._settings.run.name)
        except Refused:
            return False
        return True

    def check_room(self, state: TableState, name: str, bot: bool = False) -> None:
        if state.lasting.closing:
            raise Refused("closed/to-newcomers")
        public = sealing_public(self._settings.stored.sealing_key)
        seats.check_admission(state, m.Admit(self._here.key, name, public, bot))

    def sit(self, name: str | None = None, place: int | None = None) -> None:
        self._ask_for_seat(name or self._settings.run.name, place, bot=False)
        self._asked_for_seat = True
        self._consent.accept_rules()
        self._settings.save()

    def add_bot(self, name: str, strategy: str) -> None:
        bots = self._settings.stored.bots
        taken = [seat.name for seat in self._here.state.lasting.seats] + list(dict(bots))
        name = distinct_name(name, taken)
        self._ask_for_seat(name, None, bot=True)
        bots.append((name, strategy))

    def step(self) -> None:
        """Raises Refused if the table will not have us."""
        here, sits_at_once = self._here, self._settings.run.sits_at_once
        self._hear_answer()
        if self.wants_to_watch and not sits_at_once:
            self.wants_to_watch = False
            self._ask_to_watch()
        if not sits_at_once or here.is_at_table or here.state.lasting.closed:
            return
        if self.is_asking:
            self._asked_for_seat = True
        elif not self._asked_for_seat:
            self.sit()
        elif not here.seats:
            raise Refused("vote/lost")

    def _ask_for_seat(self, name: str, place: int | None, bot: bool) -> None:
        if not (bot and self._outbox.has(m.AskSeat)):  # a bot may follow its owner's request
            self.check_room(self._here.state, name, bot)
        self._ask(m.AskSeat(name, sealing_public(self._settings.stored.sealing_key), place, bot))

    def _ask_to_watch(self) -> None:
        state, key, name = self._here.state, self._here.key, self._settings.run.name
        if self._here.seat or watchers.find(state, key) or self.is_asking:
            return
        if not state.version.codec.knows(m.AskToWatch):
            raise Refused("no-watchers")
        if state.lasting.closing:
            raise Refused("closed/to-newcomers")
        watchers.check_admission(state, m.AdmitWatcher(key, name))
        self._ask(m.AskToWatch(name))

    def _hear_answer(self) -> None:
        """For someone who may not read the log."""
        answer = self._here.briefed.answer if self._here.briefed else None
        if answer and answer.refusal and self._outbox.drop(answer.turn):
            if answer.refusal.reason != _TRY_AGAIN or self._tries > _MOST_RETRIES:
                raise Refused(answer.refusal.reason, *answer.refusal.details)
            self._retry_at = self._clocks.now + _RETRY_SECONDS
        if self.request and self._retry_at is not None and self._clocks.is_time(self._retry_at):
            self._ask(self.request)

    def _ask(self, request: m.AskSeat | m.AskToWatch) -> None:
        # The answer quotes the turn, which tells one request from the next.
        self._outbox.request(request, self._rng.randbytes(8))
        self.request, self._retry_at, self._tries = request, None, self._tries + 1
