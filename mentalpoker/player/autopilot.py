"""What a player's program does unasked: coming back, and voting and rebuying for a bot."""

from dataclasses import dataclass, field

from mentalpoker.player.clocks import SILENT_SECONDS, Clocks
from mentalpoker.player.consent import Consent
from mentalpoker.player.ending import adjournment
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import Warned, WarningKind
from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.settings import RunSettings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table import messages as m
from mentalpoker.table import tournament, votes
from mentalpoker.table.lasting_state import Seat, Standing
from mentalpoker.table.rules import MAX_CHIPS, fewest_players
from mentalpoker.table.state import TableState

LONGEST_PAUSE_SECONDS = 600.0  # where no other person is there to end it
_JOINING_SECONDS = 30.0
# An unattended seat helps the evening along, and stays out of votes on chips, games and people.
HARMLESS = m.Start | m.Admission | m.Adjourn


@dataclass
class Autopilot:
    here: Viewpoint
    settings: RunSettings
    consent: Consent
    outbox: TableOutbox
    clocks: Clocks
    events: EventFilter
    _kept_out: dict[bytes, float] = field(default_factory=dict)  # seated non-members: since when

    @property
    def _is_unattended(self) -> bool:
        return self.settings.strategy is not None

    def step(self) -> None:
        if seat := self.here.seat:
            if not self.here.state.lasting.closed:
                self._say_who_plays(seat)
                self._come_back()
            self._mind_bots(seat)
        self._watch_members()

    def _say_who_plays(self, seat: Seat) -> None:
        is_news = seat.unattended != self._is_unattended and not self.outbox.has(m.Unattended)
        if is_news and self.here.state.version.codec.knows(m.Unattended):
            self.outbox.send(m.Unattended(self._is_unattended))

    def _come_back(self) -> None:
        missed = any(seat.away or seat.stalled for seat in self.here.seats if not seat.is_gone)
        if (missed or self._has_to_enter()) and not self.outbox.has(m.Back):
            self.outbox.send(m.Back())

    def _has_to_enter(self) -> bool:
        """So that we post like everyone else, even if we sit out a tournament's first hands."""
        here, state = self.here, self.here.state
        if not state.is_signed_tournament or not tournament.may_enter(state, here.key):
            return False
        agrees = self._is_unattended or self.consent.covers_mix(state.lasting.mix)
        return agrees and any(seat.place is not None and not seat.entered for seat in here.seats)

    def _watch_members(self) -> None:
        """Warns if the members keep a new player out of the log, and so keep their majority."""
        here, state, clocks = self.here, self.here.state, self.clocks
        is_watching = here.status.can_commit and here.key in state.members
        kept_out = (state.wanted_members - state.members) & here.status.heard if is_watching else ()
        self._kept_out = {key: self._kept_out.get(key, clocks.now) for key in kept_out}
        late = [key for key, at in self._kept_out.items() if clocks.is_time(at + _JOINING_SECONDS)]
        if late:
            names = tuple(sorted(map(state.name_of, late)))
            self.events.warn_once(Warned(WarningKind.KEPT_OUT, names))

    def _mind_bots(self, seat: Seat) -> None:
        state, outbox = self.here.state, self.outbox
        if self._is_unattended and not self.settings.agreeable:
            self._end_abandoned_pause()
        is_busy = outbox.has(m.Vote | m.Propose | m.BuyChips | m.StandUp)
        if state.lasting.closing or is_busy or not outbox.may_request():
            return
        for bot in self.here.seats[1:]:
            if _is_broke(state, bot) and not outbox.has(m.RemoveBot):
                outbox.send(m.RemoveBot(bot.id))
        if self._is_unattended:
            self._vote(seat)
            self._keep_things_moving(seat)

    def _end_abandoned_pause(self) -> None:
        state, clocks, heard = self.here.state, self.clocks, self.here.status.heard
        if state.lasting.paused_by is None or self.outbox.has(m.Pause):
            return
        pauser = state.seat(state.lasting.paused_by)
        present = [seat for seat in state.people if seat.key in heard and not seat.away]
        others = [seat for seat in present if seat is not pauser and not seat.is_gone]
        left = LONGEST_PAUSE_SECONDS - clocks.paused
        if state.version.codec.knows(m.Unattended) and not all(seat.unattended for seat in others):
            left += 2 * LONGEST_PAUSE_SECONDS  # a person should end it, but may be helping to stall
        elif pauser not in present:
            patience = max(state.rules.grace, SILENT_SECONDS)
            left = 0 if pauser.away else patience - clocks.silence.get(pauser.key, 0)
        if clocks.is_time(clocks.now + left):
            self.outbox.send(m.Pause(False))

    def _vote(self, seat: Seat) -> None:
        state = self.here.state
        for poll in state.lasting.polls:
            agrees = self.settings.agreeable or isinstance(poll.motion, HARMLESS)
            if agrees and votes.may_still_vote(state, poll, seat):
                self.outbox.send(m.Vote(poll.id, True))

    def _keep_things_moving(self, seat: Seat) -> None:
        state, lasting, send = self.here.state, self.here.state.lasting, self.outbox.send
        enough = sum(
            each.standing <= Standing.SITTING_OUT
            and bool(each.stack or each.may_buy or state.rules.rebuys)
            for each in lasting.seats
        ) >= fewest_players(lasting.mix)
        if seat.may_buy and not seat.wants_chips:
            send(m.BuyChips(min(seat.may_buy, MAX_CHIPS)))
        elif _is_broke(state, seat):
            send(m.BuyChips() if self.settings.agreeable and state.rules.rebuys else m.StandUp())
        elif any(isinstance(poll.motion, m.Start | m.Adjourn) for poll in lasting.polls):
            return
        elif not lasting.started and enough and not state.rules.players and seat.id == 0:
            send(m.Propose(m.Start()))
        elif lasting.started and not enough and not state.running and seat.stack:
            send(m.Propose(adjournment(state)))


def _is_broke(state: TableState, seat: Seat) -> bool:
    has_hopes = any(seat.id in pot.seats and not pot.shares for pot in state.lasting.pots_aside)
    is_out = not seat.stack and seat.standing is Standing.PLAYING and not has_hopes
    return state.rules.tournament is None and is_out
