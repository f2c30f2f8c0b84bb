"""Players' statistics across hands."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from games.actions import Discard
from games.bots.betting_history import BettingHistory, Choice, Decision, Facing, RoundKind
from games.events import Acted, Event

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
_TRUST = 6
"""The assumptions weigh as much as this many observations."""
_MEMORY = 0.995
"""Old observations fade, so that a change of style is noticed."""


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
