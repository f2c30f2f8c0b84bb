"""Cards as small integers, and as people write them."""

import re
from collections.abc import Iterable

from games.errors import InputError

Card = int
"""rank * 4 + suit. Ranks 0..12 are deuce to ace; suits 0..3 are clubs, diamonds, hearts, spades."""

RANKS = "23456789TJQKA"
SUITS = "cdhs"
SUIT_SYMBOLS = "♣♦♥♠"
RANK_NAMES = (
    *("two", "three", "four", "five", "six", "seven", "eight"),
    *("nine", "ten", "jack", "queen", "king", "ace"),
)
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
ACE = 12
JOKER: Card = 52
STANDARD_DECK: tuple[Card, ...] = tuple(range(52))
UNKNOWN_CARD = "??"

_TEXTS = (*(rank + suit for rank in RANKS for suit in SUITS), "Jk")
_SPELLINGS = {
    rank_text + suit_text: rank * 4 + suit
    for rank, rank_text in (*enumerate(RANKS.lower()), (8, "10"))
    for suit_texts in (SUITS, SUIT_SYMBOLS, "♧♢♡♤")
    for suit, suit_text in enumerate(suit_texts)
} | {"jk": JOKER, "joker": JOKER}
# U+FE0E and U+FE0F follow a suit symbol that was typed on a phone.
_TOKEN = re.compile(r"joker|(?:10|[^\s,\ufe0e\ufe0f])[^\s,]?", re.IGNORECASE)


class CardError(InputError, ValueError):
    """Text that is not a card, or a card that is not in the deck."""


def make_card(rank: int, suit: int) -> Card:
    return rank * 4 + suit


def rank_of(card: Card) -> int:
    """0..12 for deuce to ace, and 13 for the joker."""
    return card >> 2


def suit_of(card: Card) -> int:
    """0..3 for clubs, diamonds, hearts, spades. It means nothing for the joker."""
    return card & 3


def card_text(card: Card | None) -> str:
    """`Ah`, `Tc`, `Jk` for the joker, or `??` for a card that is not known."""
    return UNKNOWN_CARD if card is None else _TEXTS[card]


def cards_text(cards: Iterable[Card | None]) -> str:
    return " ".join(map(card_text, cards))


def rank_plural(rank: int) -> str:
    name = RANK_NAMES[rank]
    return name + ("es" if name == "six" else "s")


def parse_card(text: str) -> Card:
    """Reads `Th`, `10h`, `th`, `T♥`, `Jk` or `joker`."""
    card = _SPELLINGS.get(text.strip().rstrip("\ufe0e\ufe0f").lower())
    if card is None:
        raise CardError(
            f"{text.strip()[:20]!r} is not a card: write a rank (2-9, T, J, Q, K, A) "
            "and a suit (c, d, h, s), as in Ah."
        )
    return card


def parse_cards(text: str) -> tuple[Card, ...]:
    """Reads `AhKh`, `Ah Kh` or `Ah,Kh`."""
    return tuple(parse_card(token) for token in _TOKEN.findall(text))
