"""Ranges of two-card hands, as in `QQ+,AKs,A5s-A2s`."""

import re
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
        return [_one_hand(term)]
    low, high = sorted(map(RANKS.index, match.group(1, 2)))
    suits = match[3]
    if high == low and suits:
        raise _unreadable(term)
    last = low
    if match[4]:
        last = ACE if high == low else high - 1
    elif match[5]:
        last, last_high = sorted(map(RANKS.index, match.group(5, 6)))
        if match[7] != suits or (last_high != high and last_high - last != high - low):
            raise _unreadable(term)
        if last_high != high:
            return _span(low, last, suits, gap=high - low)
    if high == low:
        return _span(low, last if match[4] else low, suits, gap=0)
    kickers = range(min(low, last), min(max(low, last) + 1, high))
    return [combo for kicker in kickers for combo in _of_ranks(high, kicker, suits)]


def _span(first: int, last: int, suits: str, gap: int) -> list[Combo]:
    lows = range(min(first, last), max(first, last) + 1)
    return [combo for low in lows for combo in _of_ranks(low + gap, low, suits)]


def _of_ranks(high: int, low: int, suits: str) -> list[Combo]:
    pairs = combinations(range(4), 2) if high == low else product(range(4), repeat=2)
    return [
        (make_card(high, first), make_card(low, second))
        for first, second in pairs
        if not suits or (first == second) == (suits == "S")
    ]


def _one_hand(term: str) -> Combo:
    try:
        first, second = parse_cards(term)
    except ValueError:
        raise _unreadable(term) from None
    if first == second:
        raise _unreadable(term)
    return first, second


def _unreadable(term: str) -> CardError:
    return CardError(
        f"{term[:20]!r} is not part of a range: write terms such as QQ+, AKs, ATo+, 22-66 or AhKh."
    )
