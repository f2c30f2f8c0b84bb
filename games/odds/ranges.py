"""Ranges of two-card hands, as in `QQ+,AKs,A5s-A2s`."""

import re
from contextlib import suppress
from itertools import combinations, product

from games.cards import ACE, RANKS, Card, CardError, make_card, parse_cards

Combo = tuple[Card, Card]

_SHAPE = r"([2-9TJQKA])([2-9TJQKA])([SO]?)"
_TERM = re.compile(rf"{_SHAPE}(?:(\+)|-{_SHAPE})?")


def is_range(text: str) -> bool:
    """Whether the text is meant as a range, and not as the cards of one hand."""
    terms = _terms(text)
    if any(re.match(r"[2-9TJQKA]{2}", term) and not term.startswith("JK") for term in terms):
        return True
    return len(terms) > 1 and "?" not in text and all(len(parse_cards(term)) == 2 for term in terms)


def parse_range(text: str) -> tuple[Combo, ...]:
    """The hands in a range, each once, with the higher card first."""
    return tuple(sorted({(max(c), min(c)) for term in _terms(text) for c in _combos(term)}))


def _terms(text: str) -> list[str]:
    text = re.sub(r"(?<![-\s])\s+(?=[2-9TJQKA]{2})", ",", text.upper().replace("10", "T"))
    terms = ("".join(term.split()) for term in text.split(","))
    return [term for term in terms if term]


def _combos(term: str) -> list[Combo]:
    match = _TERM.fullmatch(term)
    if not match:
        with suppress(ValueError):
            first, second = parse_cards(term)
            if first != second:
                return [(first, second)]
        raise _unreadable(term)
    last, last_high = low, high = sorted(map(RANKS.index, match.group(1, 2)))
    suits, is_pair = match[3], low == high
    if match[4]:
        last, last_high = (ACE, ACE) if is_pair else (high - 1, high)
    elif match[5]:
        last, last_high = sorted(map(RANKS.index, match.group(5, 6)))
    # Either both ranks move, as in 76s-54s, or only the lower one does, as in A5s-A2s.
    both_move, gap = last_high != high, high - low
    if (
        (is_pair and suits)
        or match[7] not in (None, suits)
        or (both_move and last_high - last != gap)
    ):
        raise _unreadable(term)
    lows = range(min(low, last), max(low, last) + 1)
    return [
        (make_card(top, first), make_card(rank, second))
        for top, rank in ((rank + gap if both_move else high, rank) for rank in lows)
        for first, second in (combinations(range(4), 2) if is_pair else product(range(4), repeat=2))
        if (top == rank) == is_pair and (not suits or (first == second) == (suits == "S"))
    ]


def _unreadable(term: str) -> CardError:
    return CardError(
        f"{term[:20]!r} is not part of a range: write terms such as QQ+, AKs, ATo+, 22-66 or AhKh."
    )
