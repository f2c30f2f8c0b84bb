"""Lists of cards in a game file: ranks, runs of ranks, suits, single cards and jokers."""

import re

from games import cards
from games.cards import RANK_NAMES, RANKS, SUIT_NAMES, Card, CardError, rank_plural
from games.format.xml_reader import Value
from games.text.wording import printable

MAX_WORDS = 200

RANK_WORDS = {
    word: rank
    for rank, letter in enumerate(RANKS.lower())
    for word in (letter, RANK_NAMES[rank], rank_plural(rank))
} | {"10": 8, "deuce": 0, "deuces": 0}
SUIT_WORDS = {name: suit for suit, name in enumerate(SUIT_NAMES)}


def split_list(value: Value) -> list[str]:
    words = re.sub(r" ?- ?", "-", value.text or "").lower().replace(",", " ").split()
    if value and not 0 < len(words) <= MAX_WORDS:
        value.refuse(f"does not list 1 to {MAX_WORDS} things", "Correct it, or leave it out.")
        return []
    return words


def read_faces(value: Value) -> frozenset[Card]:
    faces: set[Card] = set()
    for word in split_list(value):
        try:
            faces.update(_faces(word))
        except CardError:
            advice = "List ranks (2, Q, 6-A), suits (hearts), cards (Qs) or jokers."
            value.refuse(f'has "{printable(word)}" where a card should be', advice)
            break
    return frozenset(faces)


def read_ranks(value: Value) -> list[int]:
    """Ranks in the order written."""
    ranks: list[int] = []
    for word in split_list(value):
        found = _ranks(word)
        if not found:
            advice = "Write ranks as 2 to 9, T, J, Q, K, A, and a run of them as 2-9."
            value.refuse(f'has "{printable(word)}" where a rank should be', advice)
            return []
        ranks += found
    return ranks


def _ranks(word: str) -> list[int]:
    first, dash, last = word.partition("-")
    low, high = RANK_WORDS.get(first), RANK_WORDS.get(last if dash else first)
    if low is None or high is None:
        return []
    if low > high:  # only an ace can begin a run from below
        return [low, *range(high + 1)] if low == len(RANKS) - 1 else []
    return list(range(low, high + 1))


def _faces(word: str) -> list[Card]:
    ranks, suit = _ranks(word), SUIT_WORDS.get(word)
    found = [
        c for c in cards.STANDARD_DECK if cards.rank_of(c) in ranks or cards.suit_of(c) == suit
    ]
    return found or [cards.JOKER if word == "jokers" else cards.parse_card(word)]
