"""The betting decisions made in a hand, each with what the player was facing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto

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


@dataclass(frozen=True, slots=True)
class Decision:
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
        return (
            Facing.RAISE if len(self._raisers) + one_more_raise + self._opening > 1 else Facing.BET
        )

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
