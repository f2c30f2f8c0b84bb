"""Our own timing of what the table waits for. Wall clocks decide nothing."""

import math
from collections import defaultdict

from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table.messages import IN_HAND, Overdue, Task
from mentalpoker.table.state import Duty, TableState
from netmesh.replica.timeouts import PATIENCE_S

KEYS_SECONDS = 5.0
PASS_SECONDS = 10.0
PASS_SECONDS_PER_CARD = 0.01
BETWEEN_HANDS_SECONDS = 15.0  # the least that anyone gets to choose a game or accept its stakes
SILENT_SECONDS = 10.0  # between hands, how long the table waits for someone it cannot hear
# For an answer given at the last moment, which a sequencer can sit on until it is replaced.
IN_FLIGHT_SECONDS = PATIENCE_S + 2.0
ALL_IN_GRACES = 3  # they have the most to lose, and hold up no decision
# Time is counted in steps no longer than this, so a laptop's sleep is charged to nobody.
LONGEST_STEP = 4.0


class Clocks:
    """They stop while the table is paused or the log cannot commit."""

    def __init__(self, here: Viewpoint, outbox: TableOutbox) -> None:
        self.now = 0.0
        self.wake_at = math.inf
        self.steady_since = 0.0  # when the log last started or stopped committing
        self.first_seen: dict[Duty, float] = {}
        self.stated: set[Duty] = set()  # those that we have called overdue
        self.running = False
        self.played = 0.0  # since the last hand began
        self.paused = 0.0  # in all, since the last hand began
        self.silence: dict[bytes, float] = {}  # for each key that we cannot hear
        self._here, self._outbox = here, outbox
        self._could_commit: bool | None = None
        self._advanced_at: float | None = None
        self._hand = 0
        self._spent: dict[Duty, float] = {}
        self._ticking: set[Duty] = set()
        self._grace_used: defaultdict[int, float] = defaultdict(float)  # by seat, in this hand

    def advance(self) -> None:
        """Charges the time since the last call to what was due then, and notes what is due now."""
        state, status, now = self._here.table.state, self._here.status, self.now
        elapsed = 0 if self._advanced_at is None else min(now - self._advanced_at, LONGEST_STEP)
        step, self._advanced_at = elapsed if self.running else 0, now
        if status.can_commit != self._could_commit:
            self._could_commit, self.steady_since = status.can_commit, now
        is_paused = state.lasting.paused_by is not None
        self.paused += elapsed * (is_paused and status.can_commit)
        self.played += step
        for duty in self._ticking:
            self._spent[duty] += step
            if duty.task in IN_HAND:
                late = self._spent[duty] - self._others_allow(state, duty)
                self._grace_used[duty.seat] += max(0, min(step, late))
        if self._hand != state.lasting.hands:
            self._hand, self.played, self.paused = state.lasting.hands, 0, 0
            self._grace_used.clear()
        quiet = elapsed * status.can_commit if is_paused else step
        self.silence = {
            seat.key: self.silence.get(seat.key, -quiet) + quiet
            for seat in state.lasting.seats
            if not seat.away and seat.key not in status.heard
        }
        duties = state.duties.values()
        self._spent = {duty: self._spent.get(duty, 0) for duty in duties}
        self.first_seen = {duty: self.first_seen.get(duty, now) for duty in duties}
        self.stated.intersection_update(duties)
        self._ticking = {duty for duty in duties if self._counts(state, duty)}
        self.running = status.can_commit and state.lasting.paused_by is None

    def call_overdue(self) -> None:
        """States, as a member, that another player's time has run out."""
        state, key = self._here.state, self._here.key
        for duty in state.duties.values() if key in state.members else ():
            is_open = duty not in self.stated and state.seat(duty.seat).key != key
            if is_open and self._has_run_out(self.left_to_overdue(duty)):
                self.stated.add(duty)
                self._outbox.send(Overdue(duty.seat, duty.task), duty.turn)

    def is_time(self, moment: float) -> bool:
        """Whether the moment has come. If not, we are woken for it."""
        if moment > self.now + 1e-6:
            self.wake_at = min(self.wake_at, moment)
            return False
        return True

    def has_waited(self, duty: Duty, seconds: float) -> bool:
        return self.is_time(self.first_seen[duty] + seconds)

    def is_out_of_time(self, duty: Duty) -> bool:
        return self._has_run_out(self.left_to_answer(duty))

    def left_to_answer(self, duty: Duty) -> float:
        """Until an honest program answers for its own player."""
        state, spent = self._here.state, self._spent.get(duty, 0)
        return self._allowance(state, duty) - spent if state.rules.clock else math.inf

    def left_to_overdue(self, duty: Duty) -> float:
        """Until we say that the seat's time has run out; infinite while no clock runs for it."""
        state, grace = self._here.state, self._here.state.rules.grace
        silence = self.silence.get(state.seat(duty.seat).key)
        if duty.task is Task.PRESENCE:
            return math.inf if silence is None else max(grace, SILENT_SECONDS) - silence
        if duty not in self._ticking:
            return math.inf
        left = self._others_allow(state, duty) - self._spent.get(duty, 0)
        if duty.task in IN_HAND:
            grace *= ALL_IN_GRACES if state.play and state.play.is_all_in(duty.seat) else 1
            return max(left, 0) + max(grace - self._grace_used[duty.seat], 0)
        return left if silence is None else min(left, SILENT_SECONDS - silence)

    def _has_run_out(self, seconds_left: float) -> bool:
        """`is_time` for a countdown, which stands still when the clocks do."""
        return self.running and self.is_time(self.now + seconds_left)

    def _counts(self, state: TableState, duty: Duty) -> bool:
        seat = state.seat(duty.seat)
        if duty.task in (Task.PRESENCE, Task.SIGN):
            return False
        if duty.task is Task.DECK_PASS:
            # While their hand is live, they have its whole grace period to come back in.
            return not any(state.is_live(each) for each in state.seats_of(seat.key))
        needs_thought = duty.task in (Task.DECIDE, Task.CHOOSE, Task.READY)
        return bool(state.rules.clock) or not needs_thought or seat.key in self.silence

    def _others_allow(self, state: TableState, duty: Duty) -> float:
        return self._allowance(state, duty) + IN_FLIGHT_SECONDS

    def _allowance(self, state: TableState, duty: Duty) -> float:
        play, clock = state.play, state.rules.clock
        for_cards = PASS_SECONDS_PER_CARD * state.deck_size(duty.task)
        if duty.task is Task.DECIDE and play:
            return clock + play.banked
        if duty.task is Task.KEYS and play:
            return KEYS_SECONDS + play.pause + for_cards
        if duty.task in (Task.HAND_PASS, Task.DECK_PASS):
            return PASS_SECONDS + for_cards
        return max(clock, BETWEEN_HANDS_SECONDS) + for_cards
