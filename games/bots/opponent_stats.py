"""The betting decisions made in a hand, and the players' statistics that they add up to."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum, IntEnum, auto
from typing import NamedTuple

from games.actions import BringIn, Call, Check, Discard, Fold, Raise
from games.events import Acted, Dealt, Event, Killed, Posted, Revealed

_SHORT_HANDED = 3


class RoundKind(Enum):
    OPENING = auto()  # the first betting round
    SHORT_OPENING = auto()  # the same, with three players or fewer left in
    LATER = auto()


class Facing(Enum):
    NO_BET = auto()
    LAST_RAISER = auto()  # no bet, and the last round's raiser is still to act
    BET = auto()  # in the first round, the forced bets alone
    RAISE = auto()
    RERAISE = auto()  # of the player's own bet or raise


class Choice(IntEnum):
    FOLD = 0
    STAY = 1  # a check or a call
    RAISE = 2


class Decision(NamedTuple):
    seat: int
    round_kind: RoundKind
    facing: Facing
    choice: Choice
    price: float  # the share of the pot after calling that the call costs
    size: float  # of a raise, as a share of the pot
    slots: int  # how many cards had been dealt
    draws: int  # how many draws the seat had made


class BettingHistory:
    def __init__(self, events: Sequence[Event]) -> None:
        self.decisions: list[Decision] = []
        self._live: set[int] = set()
        self._bets: Counter[int] = Counter()
        self._draws: Counter[int] = Counter()
        self._raisers: list[int] = []  # in this round
        self._last_raiser: int | None = None  # until that player acts again
        self._pot = self._slots = 0
        self._opening, self._betting = True, False
        for event in events:
            self._note(event)

    @property
    def round_kind(self) -> RoundKind:
        if not self._opening:
            return RoundKind.LATER
        return RoundKind.SHORT_OPENING if len(self._live) <= _SHORT_HANDED else RoundKind.OPENING

    def facing(self, seat: int, one_more_raise: bool = False) -> Facing:
        """What this seat faces now, or would after another raise."""
        if not one_more_raise and not self._owed(seat):
            waits = not self._opening and self._last_raiser not in (None, seat)
            return Facing.LAST_RAISER if waits else Facing.NO_BET
        if seat in self._raisers:
            return Facing.RERAISE
        bets = len(self._raisers) + one_more_raise + self._opening
        return Facing.RAISE if bets > 1 else Facing.BET

    def _owed(self, seat: int) -> int:
        return max(self._bets.values(), default=0) - self._bets[seat]

    def _note(self, event: Event) -> None:
        drawing = isinstance(event, Acted) and isinstance(event.action, Discard)
        if self._betting and (drawing or isinstance(event, Dealt | Revealed)):
            self._bets, self._raisers = Counter(), []
            self._opening = self._betting = False
        if isinstance(event, Dealt):
            self._slots = max(self._slots, event.slots[-1] + 1)
            self._live |= set() if event.seat is None else {event.seat}
        elif isinstance(event, Killed):
            self._live.discard(event.seat)
        elif isinstance(event, Posted):
            self._pot += event.amount
            self._bets[event.seat] += event.live * event.amount
        elif isinstance(event, Acted):
            self._draws[event.seat] += drawing
            if isinstance(event.action, Fold | Check | Call | Raise):
                self._decide(event)
            if isinstance(event.action, Call | Raise | BringIn):
                self._pot += event.paid
                self._bets[event.seat] += event.paid

    def _decide(self, event: Acted) -> None:
        seat, owed = event.seat, self._owed(event.seat)
        choice = {Fold: Choice.FOLD, Raise: Choice.RAISE}.get(type(event.action), Choice.STAY)
        after = max(self._pot + owed, 1)
        price, size = owed / after, (event.paid - owed) / after
        kind, facing, draws = self.round_kind, self.facing(seat), self._draws[seat]
        self.decisions.append(Decision(seat, kind, facing, choice, price, size, self._slots, draws))
        self._betting = True
        if choice is Choice.RAISE:
            self._raisers.append(seat)
            self._last_raiser = seat
        elif self._last_raiser == seat:
            self._last_raiser = None
        if choice is Choice.FOLD:
            self._live.discard(seat)


# How often an unknown player is assumed to fold, to check or call, and to raise.
_USUAL = {
    (RoundKind.OPENING, Facing.NO_BET): (0.0, 0.78, 0.22),
    (RoundKind.OPENING, Facing.BET): (0.55, 0.27, 0.18),
    (RoundKind.OPENING, Facing.RAISE): (0.6, 0.33, 0.07),
    (RoundKind.OPENING, Facing.RERAISE): (0.3, 0.58, 0.12),
    (RoundKind.SHORT_OPENING, Facing.NO_BET): (0.0, 0.7, 0.3),
    (RoundKind.SHORT_OPENING, Facing.BET): (0.28, 0.32, 0.4),
    (RoundKind.SHORT_OPENING, Facing.RAISE): (0.38, 0.51, 0.11),
    (RoundKind.SHORT_OPENING, Facing.RERAISE): (0.3, 0.58, 0.12),
    (RoundKind.LATER, Facing.NO_BET): (0.0, 0.68, 0.32),
    (RoundKind.LATER, Facing.LAST_RAISER): (0.0, 0.88, 0.12),
    (RoundKind.LATER, Facing.BET): (0.42, 0.48, 0.1),
    (RoundKind.LATER, Facing.RAISE): (0.55, 0.38, 0.07),
    (RoundKind.LATER, Facing.RERAISE): (0.25, 0.63, 0.12),
}
_USUAL_PRICE = 0.3
_USUAL_PAT = 0.2
_TRUST = 6  # the assumptions weigh as much as this many observations
_MEMORY = 0.995  # old observations fade, so that a change of style is noticed


@dataclass(slots=True)
class Habit:
    """How often a player folds, stays and raises in one kind of spot."""

    counts: list[float]
    prices: float = _USUAL_PRICE * _TRUST

    def rate(self, choice: Choice) -> float:
        return self.counts[choice] / sum(self.counts)

    def folds_at(self, price: float) -> float:
        """How often the player folds at this price, given the prices they have faced so far."""
        usual = max(self.prices / sum(self.counts), 0.02)
        # Cheap calls are made with nearly anything, while expensive ones add folds only slowly.
        dearness = (price / usual) ** (2 if price < usual else 1)
        return float(1 - (1 - self.rate(Choice.FOLD)) ** dearness)

    def add(self, decision: Decision) -> None:
        self.counts = [count * _MEMORY for count in self.counts]
        self.counts[decision.choice] += 1
        self.prices = self.prices * _MEMORY + decision.price


@dataclass(slots=True)
class PlayerStats:
    habits: dict[tuple[RoundKind, Facing], Habit] = field(default_factory=dict)
    draws: float = _TRUST
    pats: float = _USUAL_PAT * _TRUST

    def habit(self, round_kind: RoundKind, facing: Facing) -> Habit:
        usual = Habit([rate * _TRUST for rate in _USUAL[round_kind, facing]])
        return self.habits.setdefault((round_kind, facing), usual)


class OpponentStats:
    """Statistics by player name."""

    def __init__(self) -> None:
        self._profiles: dict[str, PlayerStats] = {}

    def profiles(self, names: Sequence[str]) -> list[PlayerStats]:
        return [self._profiles.setdefault(name, PlayerStats()) for name in names]

    def learn(self, names: Sequence[str], events: Sequence[Event]) -> None:
        """Takes in one hand. Call it once for each."""
        profiles = self.profiles(names)
        for decision in BettingHistory(events).decisions:
            profiles[decision.seat].habit(decision.round_kind, decision.facing).add(decision)
        for event in events:
            if isinstance(event, Acted) and isinstance(event.action, Discard):
                profiles[event.seat].draws += 1
                profiles[event.seat].pats += not event.action.slots
