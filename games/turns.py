"""The kinds of turn, the actions that are legal in each, and some ready-made answers."""

from random import Random

from msgspec import Struct

from games.actions import (
    Accept,
    Action,
    BringIn,
    Call,
    Check,
    Decline,
    Discard,
    Expose,
    Fold,
    Muck,
    Raise,
    Show,
    Verb,
)


class BetTurn(Struct, frozen=True, gc=False):
    """Fold, check, call or raise. If `bring_in` is set, the player must post that or raise."""

    seat: int
    to_call: int  # chips that a call adds; 0 means a check
    min_to: int  # the smallest and largest legal Raise; both are 0 if there is none
    max_to: int
    level: int  # the bet to match in this round
    bet: int  # what this seat has put in this round
    stack: int
    pot: int  # everything in the middle, this round's bets included
    verb: Verb = Verb.RAISE  # what a Raise is called here: bet, raise or complete
    bring_in: int = 0

    @property
    def can_raise(self) -> bool:
        return self.max_to > 0

    def raise_to(self, pot_fraction: float) -> int:
        """The legal raise nearest to this share of the pot, counted after calling."""
        wanted = self.level + round(pot_fraction * (self.pot + self.to_call))
        return max(self.min_to, min(wanted, self.max_to))


class DiscardTurn(Struct, frozen=True, gc=False):
    """Discard between `least` and `most` of `slots`."""

    seat: int
    slots: tuple[int, ...]
    least: int
    most: int
    redraw: bool


class ExposeTurn(Struct, frozen=True, gc=False):
    """Turn up exactly `count` of `slots`."""

    seat: int
    slots: tuple[int, ...]
    count: int


class OfferTurn(Struct, frozen=True, gc=False):
    """Pay `price` for an extra card or, with `or_fold`, to stay in. The card `slot` caused it."""

    seat: int
    price: int
    or_fold: bool
    slot: int


class ShowTurn(Struct, frozen=True, gc=False):
    seat: int


Turn = BetTurn | DiscardTurn | ExposeTurn | OfferTurn | ShowTurn


def legal_actions(turn: Turn) -> list[Action]:
    """One action of each kind that the turn allows, in the order that a prompt lists them.

    A raise is the smallest legal one, and cards are picked from the front of `turn.slots`.
    """
    match turn:
        case BetTurn():
            fold: list[Action] = [] if turn.bring_in else [Fold()]
            raises: list[Action] = [Raise(turn.min_to)] if turn.can_raise else []
            return [*fold, passive_action(turn), *raises]
        case DiscardTurn(least=0):
            return [Discard(), Discard(turn.slots[:1])]
        case DiscardTurn() | ExposeTurn():
            return [passive_action(turn)]
        case OfferTurn():
            return [Accept(), Decline()]
    return [Show(), Muck()]


def is_legal(turn: Turn, action: Action) -> bool:
    if isinstance(turn, BetTurn):
        if isinstance(action, Raise):
            return turn.max_to > 0 and turn.min_to <= action.to <= turn.max_to
        if turn.bring_in:
            return isinstance(action, BringIn)
        if isinstance(action, Call):
            return action.amount == turn.to_call > 0
        return isinstance(action, Fold) or (isinstance(action, Check) and not turn.to_call)
    if isinstance(turn, DiscardTurn):
        return isinstance(action, Discard) and _picks(action.slots, turn, turn.least, turn.most)
    if isinstance(turn, ExposeTurn):
        return isinstance(action, Expose) and _picks(action.slots, turn, turn.count, turn.count)
    if isinstance(turn, OfferTurn):
        return isinstance(action, Accept | Decline)
    return isinstance(action, Show | Muck)


def _picks(picked: tuple[int, ...], turn: DiscardTurn | ExposeTurn, least: int, most: int) -> bool:
    return least <= len(picked) <= most and len(set(turn.slots).intersection(picked)) == len(picked)


def default_action(turn: Turn) -> Action:
    """What a player does on running out of time: check or fold, and pay only what is forced."""
    if isinstance(turn, BetTurn) and turn.to_call and not turn.bring_in:
        return Fold()
    if isinstance(turn, OfferTurn):
        return Decline()
    return passive_action(turn)


def passive_action(turn: Turn) -> Action:
    """Stays in the hand as cheaply as possible: checks or calls, stands pat, shows."""
    match turn:
        case BetTurn():
            if turn.bring_in:
                return BringIn()
            return Call(turn.to_call) if turn.to_call else Check()
        case DiscardTurn():
            return Discard(turn.slots[: turn.least])
        case ExposeTurn():
            return Expose(turn.slots[: turn.count])
        case OfferTurn():
            return Accept() if turn.or_fold else Decline()
    return Show()


def random_action(turn: Turn, rng: Random) -> Action:
    """Any legal action, weighted so that hands often reach their later streets."""
    roll = rng.random()
    match turn:
        case BetTurn():
            if turn.can_raise and roll < 0.25:
                most = turn.max_to if roll < 0.03 else turn.raise_to(1)
                return Raise(most if roll < 0.01 else rng.randint(turn.min_to, most))
            return default_action(turn) if roll > 0.8 else passive_action(turn)
        case DiscardTurn():
            return Discard(tuple(rng.sample(turn.slots, rng.randint(turn.least, turn.most))))
        case ExposeTurn():
            return Expose(tuple(rng.sample(turn.slots, turn.count)))
        case OfferTurn():
            return Accept() if roll < 0.7 else Decline()
    return Show() if roll < 0.9 else Muck()
