"""Gives a hand of up to five cards a number, its strength. This decides what beats what.

A *level* is a rank's position in the rule's order, from 0. A *pattern* is the hand's category
followed by five hex digits: its levels plus one, most significant first, with 0 for a missing card.
In a high game the pattern is the strength. In a low game more cards beat fewer, and then the
smaller pattern wins. A *natural* card is one that is not wild.
"""

from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import lru_cache
from itertools import combinations, combinations_with_replacement

from games.cards import ACE
from games.ranking.rule import HAND_SIZE, HandOrder, HandRule

NO_HAND = -1  # the strength of a hand that does not qualify

_LOW_TOP = 0xFFFFFF
_FEW_RANKS = 8  # with fewer ranks than this, a wild card in a low hand may have to make a pair


class Category(IntEnum):
    HIGH_CARD = 0
    PAIR = 1
    TWO_PAIR = 2
    THREE_OF_A_KIND = 3
    STRAIGHT = 4
    FLUSH = 5
    FULL_HOUSE = 6
    FOUR_OF_A_KIND = 7
    STRAIGHT_FLUSH = 8
    FIVE_OF_A_KIND = 9


_BY_REPEATS = {
    # The sum, over the cards, of how many others share the card's rank.
    0: Category.HIGH_CARD,
    2: Category.PAIR,
    4: Category.TWO_PAIR,
    6: Category.THREE_OF_A_KIND,
    8: Category.FULL_HOUSE,
    12: Category.FOUR_OF_A_KIND,
    20: Category.FIVE_OF_A_KIND,
}


class StrengthScale:
    """Strengths under one order of hands and of ranks. Results are remembered as they are met."""

    def __init__(self, order: HandOrder, ranks: tuple[int, ...]) -> None:
        self.order = order
        self.ranks = ranks
        self.levels = {rank: level for level, rank in enumerate(ranks)}
        self.is_low = order.is_low
        self.has_flushes = order in (HandOrder.HIGH, HandOrder.SHORT_DECK, HandOrder.DEUCE_TO_SEVEN)
        self._categories = list(Category)
        if order is HandOrder.SHORT_DECK:
            self._categories[5:7] = Category.FULL_HOUSE, Category.FLUSH
        self._places = {category: place for place, category in enumerate(self._categories)}
        self._straights = {tuple(sorted(run)): run for run in self._runs()}
        self._known: dict[tuple[tuple[int, ...], bool], int] = {}

    def strength(self, levels: tuple[int, ...], wilds: int = 0, suited: bool = False) -> int:
        """The best that natural cards (`levels`, ascending) make with `wilds` wild ones.

        `suited` says that the natural cards share a suit.
        """
        flush = suited and self.has_flushes and len(levels) + wilds == HAND_SIZE
        if not wilds:
            return self._natural(levels, flush)
        flush = flush and not self.is_low
        return max(
            self._natural(tuple(sorted(levels + fill)), flush)
            for fill in self._fills(levels, wilds)
        )

    def read(self, strength: int) -> tuple[Category, list[int]]:
        """The category and the ranks, most significant first, that have this strength."""
        pattern = _LOW_TOP - (strength & _LOW_TOP) if self.is_low else strength
        digits = (pattern >> shift & 15 for shift in (16, 12, 8, 4, 0))
        return self._categories[pattern >> 20], [self.ranks[d - 1] for d in digits if d]

    def threshold(self, rule: HandRule) -> int:
        """The least strength that qualifies."""
        if rule.qualifier is None:
            return 0
        level = self.levels[rule.qualifier]
        if self.order.is_single_card:
            return self.strength((level,))
        if self.is_low:
            return self._pack(Category.HIGH_CARD, [level] * rule.full_size)
        return self.strength((level, level))

    def _runs(self) -> Iterator[tuple[int, ...]]:
        if not self.has_flushes:
            return
        top = len(self.ranks) - 1
        if not self.is_low and self.ranks[top] == ACE and top >= HAND_SIZE:
            yield (3, 2, 1, 0, top)
        for high in range(HAND_SIZE - 1, top + 1):
            yield tuple(range(high, high - HAND_SIZE, -1))

    def _fills(self, levels: tuple[int, ...], wilds: int) -> Iterable[tuple[int, ...]]:
        """A few choices of levels for the wild cards, among which is the best."""
        count = len(self.ranks)
        if self.is_low:
            if count < _FEW_RANKS:
                return combinations_with_replacement(range(count), wilds)
            # Two spare levels are enough to step around a straight at either end.
            spare = 2 if self.has_flushes else 0
            missing = [level for level in range(count) if level not in levels]
            return combinations(missing[: wilds + spare], wilds)
        held = set(levels)
        fills = [(level,) * wilds for level in held | {count - 1}]
        if len(held) + wilds == HAND_SIZE:
            fills += [
                tuple(level for level in run if level not in held)
                for run in self._straights
                if held.issubset(run)
            ]
        return fills

    def _natural(self, levels: tuple[int, ...], flush: bool) -> int:
        strength = self._known.get((levels, flush))
        if strength is None:
            strength = self._known[levels, flush] = self._pack(*self._classify(levels, flush))
        return strength

    def _classify(self, levels: tuple[int, ...], flush: bool) -> tuple[Category, list[int]]:
        run = self._straights.get(levels)
        if run:
            return Category.STRAIGHT_FLUSH if flush else Category.STRAIGHT, list(run)
        descending = list(levels[::-1])
        category = _BY_REPEATS[sum(map(levels.count, levels)) - len(levels)]
        if flush and self._places[Category.FLUSH] > self._places[category]:
            return Category.FLUSH, descending
        return category, sorted(descending, key=levels.count, reverse=True)

    def _pack(self, category: Category, levels: list[int]) -> int:
        pattern = self._places[category]
        for level in levels:
            pattern = pattern << 4 | level + 1
        pattern <<= 4 * (HAND_SIZE - len(levels))
        return len(levels) << 24 | _LOW_TOP - pattern if self.is_low else pattern


@lru_cache(maxsize=32)
def scale_of(order: HandOrder, ranks: tuple[int, ...]) -> StrengthScale:
    return StrengthScale(order, ranks)
