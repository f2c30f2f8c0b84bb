"""This peer's own timing of what the table waits for. Wall clocks decide nothing."""

import math
from collections import defaultdict

from mentalpoker.table.messages import IN_HAND, Task
from mentalpoker.table.state import Duty, TableState
from netmesh.chain.events import LogStatus
from netmesh.replica.timeouts import PATIENCE_S

KEYS_SECONDS = 5.0
PASS_SECONDS = 10.0
PASS_SECONDS_PER_CARD = 0.01
BETWEEN_HANDS_SECONDS = 15.0  # the least that anyone gets to choose a game or accept its stakes
SILENT_SECONDS = 10.0  # between hands, how long the table waits for someone it cannot hear
# For an answer given at the last moment, which a sequencer can sit on until he is replaced.
IN_FLIGHT_SECONDS = PATIENCE_S + 2.0
ALL_IN_GRACES = 3  # he has the most to lose, and holds up no decision
# Time is counted in steps no longer than this, so a laptop's sleep is charged to nobody.
LONGEST_STEP = 4.0


class Clocks:
    """They stop while the table is paused or the log cannot commit."""

    def __init__(self) -> None:
        self.running = False
        self.played = 0.0  # since the last hand began
        self.paused = 0.0  # in all, since the last hand began
        self._now: float | None = None
        self._hand = 0
        self._spent: dict[Duty, float] = {}
        self._ticking: set[Duty] = set()
        self._grace_used: defaultdict[int, float] = defaultdict(float)  # by seat, in this hand
        self._silence: dict[bytes, float] = {}

    def advance(self, state: TableState, status: LogStatus, now: float) -> None:
        """Charges the time since the last call to what was due then, and notes what is due now."""
        elapsed = min(now - self._now, LONGEST_STEP) if self._now is not None else 0
        step, self._now = elapsed if self.running else 0, now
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
        self._silence = {
            seat.key: self._silence.get(seat.key, -quiet) + quiet
            for seat in state.lasting.seats
            if not seat.away and seat.key not in status.heard
        }
        duties = state.duties.values()
        self._spent = {duty: self._spent.get(duty, 0) for duty in duties}
        self._ticking = {duty for duty in duties if self._counts(state, duty)}
        self.running = status.can_commit and state.lasting.paused_by is None

    def spent(self, duty: Duty) -> float:
        return self._spent.get(duty, 0)

    def is_silent(self, key: bytes) -> bool:
        return key in self._silence

    def silence(self, key: bytes) -> float:
        return self._silence.get(key, 0)

    def left_to_answer(self, state: TableState, duty: Duty) -> float:
        """Until an honest program answers for its own player."""
        return self._allowance(state, duty) - self.spent(duty) if state.rules.clock else math.inf

    def left_to_overdue(self, state: TableState, duty: Duty) -> float:
        """Until we say that the seat's time has run out; infinite while no clock runs for it."""
        grace = state.rules.grace
        silence = self._silence.get(state.seat(duty.seat).key)
        if duty.task is Task.PRESENCE:
            return math.inf if silence is None else max(grace, SILENT_SECONDS) - silence
        if duty not in self._ticking:
            return math.inf
        left = self._others_allow(state, duty) - self.spent(duty)
        if duty.task in IN_HAND:
            grace *= ALL_IN_GRACES if state.play and state.play.is_all_in(duty.seat) else 1
            return max(left, 0) + max(grace - self._grace_used[duty.seat], 0)
        return left if silence is None else min(left, SILENT_SECONDS - silence)

    def _counts(self, state: TableState, duty: Duty) -> bool:
        seat = state.seat(duty.seat)
        if duty.task in (Task.PRESENCE, Task.SIGN):
            return False
        if duty.task is Task.DECK_PASS:
            # While his hand lives, he has its whole grace period to come back in.
            return not any(state.is_live(each) for each in state.seats_of(seat.key))
        needs_thought = duty.task in (Task.DECIDE, Task.CHOOSE, Task.READY)
        return bool(state.rules.clock) or not needs_thought or seat.key in self._silence

    def _others_allow(self, state: TableState, duty: Duty) -> float:
        return self._allowance(state, duty) + IN_FLIGHT_SECONDS

    def _allowance(self, state: TableState, duty: Duty) -> float:
        play, clock = state.play, state.rules.clock
        if duty.task is Task.DECIDE and play:
            return clock + play.banked
        if duty.task is Task.KEYS and play:
            return KEYS_SECONDS + play.pause + PASS_SECONDS_PER_CARD * len(play.hand.game.deck)
        if duty.task is Task.HAND_PASS and play:
            return PASS_SECONDS + PASS_SECONDS_PER_CARD * len(play.hand.game.deck)
        cards = len(state.upcoming.deck.cards) if state.upcoming else 0
        if duty.task is Task.DECK_PASS:
            return PASS_SECONDS + PASS_SECONDS_PER_CARD * cards
        return max(clock, BETWEEN_HANDS_SECONDS) + PASS_SECONDS_PER_CARD * cards
