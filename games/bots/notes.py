"""What players did in a hand, and their statistics across hands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

from games.actions import BringIn, Call, Check, Discard, Fold, Raise
from games.events import Acted, Dealt, Event, Posted, Revealed


class Facing(IntEnum):
    NO_BET = 0
    BET = 1  # in the first round, the forced bets alone
    RAISE = 2
    LAST_RAISER = 3  # no bet, and the last round's raiser is still to act


class Choice(IntEnum):
    FOLD = 0
    STAY = 1  # a check or a call
    RAISE = 2


@dataclass(frozen=True, slots=True)
class Move:
    seat: int
    first_round: bool
    facing: Facing
    choice: Choice
    price: float  # the share of the pot after calling that the call costs
    size: float  # of a raise, as a share of the pot
    slots: int  # how many cards had been dealt
    draws: int  # how many draws the seat had made
    round: int


def moves_in(events: Sequence[Event]) -> Iterator[Move]:
    """The betting decisions among a hand's events."""
    bets: dict[int, int] = {}
    draws: dict[int, int] = {}
    pot = slots = raises = number = 0
    begun = False
    raiser: int | None = None  # the last one, until he acts again
    for event in events:
        if isinstance(event, Dealt):
            slots = max(slots, event.slots[-1] + 1)
        action = event.action if isinstance(event, Acted) else None
        if begun and (isinstance(event, Dealt | Revealed) or isinstance(action, Discard)):
            bets, raises, number, begun = {}, 0, number + 1, False
        if isinstance(event, Posted):
            pot += event.amount
            bets[event.seat] = bets.get(event.seat, 0) + event.live * event.amount
        if not isinstance(event, Acted):
            continue
        seat = event.seat
        if isinstance(action, Discard):
            draws[seat] = draws.get(seat, 0) + 1
        if isinstance(action, Fold | Check | Call | Raise):
            begun = True
            owed = max(bets.values(), default=0) - bets.get(seat, 0)
            after = max(pot + owed, 1)
            choice = {Fold: Choice.FOLD, Raise: Choice.RAISE}.get(type(action), Choice.STAY)
            facing = facing_of(owed, raises, number == 0)
            if not owed and raiser not in (None, seat):
                facing = Facing.LAST_RAISER
            if choice is Choice.RAISE or raiser == seat:
                raiser = seat if choice is Choice.RAISE else None
            size = (event.paid - owed) / after
            drawn = draws.get(seat, 0)
            yield Move(seat, number == 0, facing, choice, owed / after, size, slots, drawn, number)
        if isinstance(action, Call | Raise | BringIn):
            raises += isinstance(action, Raise)
            pot += event.paid
            bets[seat] = bets.get(seat, 0) + event.paid


def facing_of(owed: int, raises: int, first_round: bool) -> Facing:
    if not owed:
        return Facing.NO_BET
    return Facing.RAISE if raises + first_round > 1 else Facing.BET


# What is assumed of a stranger: how often he folds, stays and raises, by round and by Facing.
_USUAL = {
    True: ((0.0, 0.75, 0.25), (0.45, 0.33, 0.22), (0.45, 0.45, 0.10), (0.0, 0.9, 0.1)),
    False: ((0.0, 0.68, 0.32), (0.42, 0.48, 0.10), (0.25, 0.63, 0.12), (0.0, 0.88, 0.12)),
}
_USUAL_PRICE = 0.3
_USUAL_PAT = 0.2
_TRUST = 6
"""The assumptions weigh as much as this many observations."""
_MEMORY = 0.995
"""Old observations fade, so that a change of style is noticed."""


@dataclass(slots=True)
class Habit:
    """How a player answers one kind of situation."""

    counts: list[float]
    prices: float = _USUAL_PRICE * _TRUST

    def rate(self, choice: Choice) -> float:
        return self.counts[choice] / sum(self.counts)

    def folds_at(self, price: float) -> float:
        """How often he folds at this price, given the prices at which he has been seen."""
        usual = max(self.prices / sum(self.counts), 0.02)
        return float(1 - (1 - self.rate(Choice.FOLD)) ** (price / usual))

    def add(self, move: Move) -> None:
        self.counts = [count * _MEMORY for count in self.counts]
        self.counts[move.choice] += 1
        self.prices = self.prices * _MEMORY + move.price


@dataclass(slots=True)
class Profile:
    habits: dict[tuple[bool, Facing], Habit] = field(default_factory=dict)
    draws: float = _TRUST
    pats: float = _USUAL_PAT * _TRUST

    def habit(self, first_round: bool, facing: Facing) -> Habit:
        usual = Habit([rate * _TRUST for rate in _USUAL[first_round][facing]])
        return self.habits.setdefault((first_round, facing), usual)


class Notes:
    """Statistics by player name."""

    def __init__(self) -> None:
        self._profiles: dict[str, Profile] = {}

    def profiles(self, names: Sequence[str]) -> list[Profile]:
        return [self._profiles.setdefault(name, Profile()) for name in names]

    def learn(self, names: Sequence[str], events: Sequence[Event]) -> None:
        """Takes in one hand. Call it once for each."""
        profiles = self.profiles(names)
        for move in moves_in(events):
            profiles[move.seat].habit(move.first_round, move.facing).add(move)
        for event in events:
            if isinstance(event, Acted) and isinstance(event.action, Discard):
                profiles[event.seat].draws += 1
                profiles[event.seat].pats += not event.action.slots
