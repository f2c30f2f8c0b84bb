"""A game's rules as the loader returns them: checked, with every default filled in."""

from dataclasses import dataclass, field
from enum import StrEnum
from itertools import takewhile
from typing import TypeVar

from games.cards import Card
from games.errors import InputError
from games.ranking.rule import HandRule
from games.rules.expression import Expression
from games.slots import NEEDS_OWNER, Kind, Visibility

MAX_PLAYERS = 10


class Stake(StrEnum):
    """The amounts that a game can name, spelled as their elements are."""

    ANTE = "Ante"
    SMALL_BLIND = "SmallBlind"
    BIG_BLIND = "BigBlind"
    BRING_IN = "BringIn"
    MIN_BET = "MinBet"
    BIG_BET = "BigBet"
    MAX_BET = "MaxBet"


# A stake's name, or a number of chips. A number is scaled when the table's stakes are.
Amount = Stake | int


@dataclass(frozen=True, slots=True)
class StakeRule:
    """A stake's first value, and how it changes every so many deals or minutes (0 for never)."""

    stake: Stake
    start: int
    deals: int = 0
    minutes: int = 0
    expression: Expression | None = None


class Limit(StrEnum):
    NO = "no"
    POT = "pot"
    FIXED = "fixed"
    SPREAD = "spread"


class Opener(StrEnum):
    AFTER_BLINDS = "afterblinds"
    LEFT_OF_DEALER = "leftofdealer"
    BEST_SHOWING = "bestshowing"
    WORST_SHOWING = "worstshowing"

    @property
    def is_by_upcards(self) -> bool:
        return self in (Opener.BEST_SHOWING, Opener.WORST_SHOWING)


class IfShort(StrEnum):
    """What a step does when the stub has too few cards for it."""

    RESHUFFLE = "reshuffle"
    COMMUNITY = "community"


class WildBy(StrEnum):
    """Which faces a dealt card makes wild."""

    RANK = "rank"
    SUIT = "suit"
    CARD = "card"


@dataclass(frozen=True, slots=True, kw_only=True)
class BaseStep:
    line: int = field(default=0, compare=False)
    street: str = ""
    seats_left: int | None = None  # for one seat, this far left of the dealer; None for everyone

    def seat(self, players: int) -> int | None:
        """The one seat that this step is for, if there is one."""
        return None if self.seats_left is None else (self.seats_left - 1) % players

    def is_for(self, seat: int, players: int) -> bool:
        return self.seat(players) in (None, seat)

    @property
    def is_draw(self) -> bool:
        """Whether players discard and get new cards in this step."""
        return isinstance(self, DiscardStep) and self.redeal_kind is Kind.PLAYER


@dataclass(frozen=True, slots=True, kw_only=True)
class AnteStep(BaseStep):
    amount: Amount = Stake.ANTE
    live: bool = True
    big_blind_pays: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class BlindsStep(BaseStep):
    straddle: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class DealStep(BaseStep):
    kind: Kind = Kind.NONE
    visibility: Visibility = Visibility.NONE
    count: int = 1
    boards: tuple[str, ...] = ()
    wild: WildBy | None = None
    if_short: IfShort | None = None

    @property
    def to_players(self) -> bool:
        """Whether each player gets cards. Otherwise one lot goes to the board or is burned."""
        if self.kind is Kind.NONE:
            return self.visibility in NEEDS_OWNER or self.seats_left is not None
        return self.kind is Kind.PLAYER

    @property
    def deals_upcards(self) -> bool:
        return self.kind is Kind.PLAYER and self.visibility is Visibility.ALL


@dataclass(frozen=True, slots=True, kw_only=True)
class BetStep(BaseStep):
    limit: Limit = Limit.NO
    least: Amount = Stake.MIN_BET
    most: Amount | None = None
    cap: int = 0  # bets and raises in the round, a blind included; 0 for no cap
    opener: Opener = Opener.AFTER_BLINDS
    bring_in: bool = False


@dataclass(frozen=True, slots=True, kw_only=True)
class WaitStep(BaseStep):
    seconds: int


@dataclass(frozen=True, slots=True, kw_only=True)
class PickingStep(BaseStep):
    """A step that acts on cards already dealt. A filter of None matches any card."""

    kind: Kind | None = None
    visibility: Visibility | None = None
    most: int | None = None

    def matches(self, kind: Kind, visibility: Visibility) -> bool:
        return self.kind in (None, kind) and self.visibility in (None, visibility)

    def most_of(self, cards: int) -> int:
        return cards if self.most is None else min(self.most, cards)


@dataclass(frozen=True, slots=True, kw_only=True)
class DiscardStep(PickingStep):
    least: int = 0
    redeal_kind: Kind | None = None  # None for no redraw
    redeal_visibility: Visibility | None = None
    returns: bool = False
    shuffles: bool = False
    if_short: IfShort | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ChangeStep(PickingStep):
    new_kind: Kind | None = None
    new_visibility: Visibility | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ExposeStep(PickingStep):
    """Each player chooses `most` of their matching cards, and turns them up."""


Step = AnteStep | BlindsStep | DealStep | BetStep | WaitStep | DiscardStep | ChangeStep | ExposeStep
_Step = TypeVar("_Step", bound=Step)


class Effect(StrEnum):
    EXTRA_CARD = "extracard"
    PAY = "pay"
    PAY_OR_FOLD = "payorfold"
    NEXT_IS_WILD = "nextiswild"


@dataclass(frozen=True, slots=True)
class Trigger:
    """What happens when one of these faces is dealt face up to a player."""

    faces: frozenset[Card]
    effect: Effect
    price: Amount = 0
    price_is_pot: bool = False
    visibility: Visibility = Visibility.PLAYER  # of an extra card

    @property
    def asks(self) -> bool:
        """Whether the player gets a choice."""
        return self.effect is not Effect.PAY and (self.price_is_pot or self.price != 0)


@dataclass(frozen=True, slots=True)
class Share:
    """One part of the pot: the best hand under `rule`, made with any one of `boards`.

    The board named "" holds the community cards that name no board. A pot is split equally among
    the different values of `boards`, and each part equally among its shares that someone wins.
    """

    rule: HandRule
    boards: tuple[str, ...] = ("",)
    face_down: bool = False  # if so, a player's upcards do not count
    name: str = ""  # such as "low"; empty when it is the whole pot


class PlayerCountError(InputError, ValueError):
    """Too few or too many players for a game."""


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    description: str
    source: bytes = field(repr=False)
    digest: bytes = field(repr=False)  # SHA-256 of the source
    min_players: int
    max_players: int
    deck: tuple[Card, ...] = field(repr=False)  # physical cards: several decks repeat
    stakes: tuple[StakeRule, ...]
    steps: tuple[Step, ...]
    shares: tuple[Share, ...]
    wilds: frozenset[Card] = frozenset()
    triggers: tuple[Trigger, ...] = ()
    warnings: tuple[str, ...] = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Game) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @property
    def boards(self) -> tuple[str, ...]:
        """The names of the boards, in the order first dealt; empty for one plain board."""
        return board_names(self.steps)

    @property
    def deals(self) -> list[DealStep]:
        return self.steps_of(DealStep)

    @property
    def forced_bets(self) -> list[AnteStep | BlindsStep]:
        """The antes and blinds before the first betting round."""
        opening = takewhile(lambda step: not isinstance(step, BetStep), self.steps)
        return [step for step in opening if isinstance(step, AnteStep | BlindsStep)]

    @property
    def deals_upcards(self) -> bool:
        return any(step.deals_upcards for step in self.deals)

    @property
    def player_span(self) -> str:
        return " to ".join(map(str, sorted({self.min_players, self.max_players})))

    def steps_of(self, kind: type[_Step], start: int = 0) -> list[_Step]:
        return [step for step in self.steps[start:] if isinstance(step, kind)]

    def draws_from(self, start: int) -> int:
        return sum(step.is_draw for step in self.steps[start:])

    def triggers_of(self, effect: Effect) -> list[Trigger]:
        return [trigger for trigger in self.triggers if trigger.effect is effect]

    def check_players(self, count: int) -> None:
        if not self.min_players <= count <= self.max_players:
            raise PlayerCountError(f"{self.name} is for {self.player_span} players, not {count}.")


def board_names(steps: tuple[Step, ...]) -> tuple[str, ...]:
    deals = (step for step in steps if isinstance(step, DealStep))
    return tuple(dict.fromkeys(name for step in deals for name in step.boards))
