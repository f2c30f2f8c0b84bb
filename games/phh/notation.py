"""How PHH writes amounts, cards and actions, such as `p3 cbr 40` or `d db 2c7s9h # the flop`.

Its amounts may be fractions or unknown, while the engine counts whole chips.
"""

import re
from collections.abc import Iterable
from decimal import Context, Decimal

from msgspec import Struct

from games.cards import JOKER, STANDARD_DECK, Card, card_text, parse_card
from games.text.wording import printable


class PhhError(Exception):
    """The text is not a hand history that can be read."""


class RuleBroken(PhhError):
    """The history can be read, but the rules refuse one of its actions."""


Number = int | Decimal
Faces = tuple[Card | None, ...]  # None is a card that nobody saw

UNKNOWN = Decimal("inf")
MAX_AMOUNT = 10**18
MAX_PLACES = 20
_BOTTOMLESS = 10**60  # an unknown stack, in chips
_EXACT = Context(prec=80)


def is_amount(value: object, least: int = 0) -> bool:
    if isinstance(value, Decimal):
        return value.is_finite() and least <= value <= MAX_AMOUNT and _places(value) <= MAX_PLACES
    return type(value) is int and least <= value <= MAX_AMOUNT


def _places(amount: Decimal) -> int:
    return 0 if amount == amount.to_integral_value() else -int(amount.as_tuple().exponent)


class ChipScale:
    """One chip is the last decimal place that a hand's record uses."""

    def __init__(self, amounts: Iterable[Number]) -> None:
        self.places = max([_places(n) for n in amounts if isinstance(n, Decimal)], default=0)

    def chips(self, amount: Number) -> int:
        if isinstance(amount, Decimal):
            return int(amount.scaleb(self.places, _EXACT)) if amount.is_finite() else _BOTTOMLESS
        return amount * int(10**self.places) if self.places else amount

    def amount(self, chips: int) -> Number:
        if chips > _BOTTOMLESS // 2:
            return UNKNOWN
        whole, fraction = divmod(chips, int(10**self.places))
        return Decimal(chips).scaleb(-self.places, _EXACT) if fraction else whole


DEAL_HOLE, DEAL_BOARD = "dh", "db"
BRING_IN, FOLD, CHECK_OR_CALL, RAISE = "pb", "f", "cc", "cbr"
DISCARD, SHOW_OR_MUCK = "sd", "sm"

_FACES = {card_text(card): card for card in (*STANDARD_DECK, None)}
_CARD = re.compile(r"(?:10|.).?")
_AMOUNT = re.compile(r"[0-9]{0,40}\.?[0-9]{1,40}(e[-+]?[0-9]{1,2})?", re.IGNORECASE)
_SEATS = {f"{letter}{seat + 1}": seat for letter in "pP" for seat in range(99)}
_FORMS = "d dh pN CARDS, d db CARDS, pN pb, pN f, pN cc, pN cbr AMOUNT, pN sd [CARDS] or pN sm"


class PhhAction(Struct, gc=False):
    verb: str  # empty for a blank entry or a comment
    seat: int = -1
    cards: Faces = ()
    amount: Number = 0
    as_dealt: bool = False  # `sm -`, which shows the cards without naming them again

    @property
    def mucks(self) -> bool:
        return not self.cards and not self.as_dealt


def parse_action(text: str, players: int) -> PhhAction:
    words = (text.partition("#")[0] if "#" in text else text).split()
    if not words:
        return PhhAction("")
    verb = words[1].lower() if len(words) > 1 else ""
    if words[0] in ("d", "D"):
        if verb == DEAL_HOLE and len(words) > 3:
            return PhhAction(verb, _seat(words[2], players), _faces("".join(words[3:])))
        if verb == DEAL_BOARD and len(words) > 2:
            return PhhAction(verb, cards=_faces("".join(words[2:])))
    elif len(words) == 2 and verb in (FOLD, CHECK_OR_CALL, BRING_IN):
        return PhhAction(verb, _seat(words[0], players))
    elif len(words) == 3 and verb == RAISE:
        return PhhAction(verb, _seat(words[0], players), amount=_amount(words[2]))
    elif verb == SHOW_OR_MUCK and words[2:] == ["-"]:
        return PhhAction(verb, _seat(words[0], players), as_dealt=True)
    elif verb in (DISCARD, SHOW_OR_MUCK):
        return PhhAction(verb, _seat(words[0], players), _faces("".join(words[2:])))
    raise PhhError(f"PHH has no such action. It has {_FORMS} [CARDS].")


def action_place(index: int, text: str) -> str:
    """Names an entry for a message, counting from one."""
    return f"Action {index + 1} ('{printable(text.strip())}')"


def _seat(word: str, players: int) -> int:
    seat = _SEATS.get(word, players)
    if seat >= players:
        raise PhhError(f"{printable(word)} is not a player: they are p1 to p{players}.")
    return seat


def _amount(word: str) -> Number:
    if _AMOUNT.fullmatch(word):
        amount = int(word) if word.isdigit() else Decimal(word)
        if is_amount(amount):
            return amount
    raise PhhError(f"{printable(word)} is not an amount. Write it as 1500 or 2.50.")


def _faces(word: str) -> Faces:
    return tuple([_FACES[text] if text in _FACES else _typed(text) for text in _CARD.findall(word)])


def _typed(text: str) -> Card | None:
    """A card as people type it. One that is half known counts as unknown."""
    if len(text) == 2 and "?" in text:
        return None
    if (card := parse_card(text)) == JOKER:
        raise PhhError("No PHH variant has a joker.")
    return card
