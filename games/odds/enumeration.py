"""Lists every way to deal the unknown cards, for exact odds."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import NDArray

from games.cards import Card
from games.odds.rank_multisets import Column, Floats

Rows = NDArray[np.uint8]
"""One row for each card, one column for each deal."""

_BOARD = 5
_FLUSH_SHARE = 3


def subsets(count: int, size: int) -> Rows:
    """Every way to choose `size` of the numbers below `count`, as ascending columns."""
    rows = np.empty((0, 1), np.uint8)
    for row in range(size):
        # Those made of numbers below a given top are a prefix of the smaller subsets.
        tops = range(row, count - size + row + 1)
        longer = np.empty((row + 1, sum(comb(top, row) for top in tops)), np.uint8)
        for top in tops:
            part = slice(comb(top, row + 1), comb(top + 1, row + 1))
            longer[:row, part] = rows[:, : comb(top, row)]
            longer[row, part] = top
        rows = longer
    return rows


def deal_count(cards: int, piles: Sequence[int]) -> int:
    total = 1
    for size in piles:
        total *= comb(max(cards, 0), size)
        cards -= size
    return total


def every_deal(cards: Sequence[Card], piles: Sequence[int], taken: Rows) -> Rows:
    """Every way to fill piles of these sizes, after each column of cards already `taken`."""
    places = taken
    for size in piles:
        fresh = subsets(len(cards) - len(places), size)
        before = np.repeat(np.sort(places, axis=0), fresh.shape[1], axis=1)
        places, fresh = np.repeat(places, fresh.shape[1], axis=1), np.tile(fresh, places.shape[1])
        for used in before:
            fresh += fresh >= used
        places = np.concatenate([places, fresh])
    return np.array(cards, np.uint8)[places]


def board_classes(cards: Sequence[Card]) -> tuple[Rows, Floats]:
    """One five-card board for each class that plays alike, and the number in each class.

    Where at most two of a player's own cards play and nothing is wild, suits matter only among
    three or more board cards that share one. That leaves a tenth as many boards. The cards outside
    that suit get stand-in suits. `cards` has no repeats.
    """
    per_rank = np.bincount(np.array(cards) >> 2, minlength=13)
    boards, weights = [], []
    for suit in range(4):
        suited = np.array([card for card in cards if card & 3 == suit], np.uint8)
        others = per_rank - np.bincount(suited >> 2, minlength=13)
        for size in range(_FLUSH_SHARE, min(_BOARD, len(suited)) + 1):
            ranks, ways = _rank_classes(others, _BOARD - size)
            flush = suited[subsets(len(suited), size)]
            rest = np.tile(ranks * 4 + (suit + 1) % 4, flush.shape[1])
            boards.append(np.concatenate([np.repeat(flush, len(ways), axis=1), rest]))
            weights.append(np.tile(ways, flush.shape[1]))
    ranks, ways = _rank_classes(per_rank, _BOARD)
    keys = _rank_keys(ranks)
    order = np.argsort(keys)
    for board, weight in zip(boards, weights, strict=True):
        counted = order[keys.searchsorted(_rank_keys(board >> 2), sorter=order)]
        ways -= np.bincount(counted, weight, len(ways))
    boards.append(ranks * 4 + np.arange(_BOARD, dtype=np.uint8)[:, None] % 4)
    return np.concatenate(boards, axis=1), np.concatenate([*weights, ways])


def _rank_classes(per_rank: NDArray[np.intp], size: int) -> tuple[Rows, Floats]:
    """The multisets of ranks that can be dealt, and the number of ways to deal each."""
    ranks = np.array(list(combinations_with_replacement(range(13), size)), np.uint8).T
    ways = np.ones(ranks.shape[1])
    for row, rank in enumerate(ranks):
        earlier = (ranks[:row] == rank).sum(axis=0)
        ways = ways * (per_rank[rank] - earlier).clip(0) / (earlier + 1)
    return ranks[:, ways > 0], ways[ways > 0]


def _rank_keys(ranks: Rows) -> NDArray[np.int64]:
    keys: NDArray[np.int64] = (1 << 3 * np.arange(13, dtype=np.int64)).take(ranks).sum(axis=0)
    return keys


class CountingDealer:
    """A dealer that only counts the cards asked for, by pile."""

    trials = 1

    def __init__(self, cards: Sequence[Card]) -> None:
        self.any = np.array(cards[:1], np.uint8)
        self.piles: Counter[object] = Counter()

    def deal(self, pile: object = None) -> Column:
        self.piles[pile] += 1
        return self.any


class ListedDeals:
    """A dealer that hands out rows of `every_deal`."""

    def __init__(self, piles: Counter[object], rows: Rows) -> None:
        self.trials = rows.shape[1]
        columns = iter(rows)
        self._piles = {pile: [next(columns) for _ in range(size)] for pile, size in piles.items()}

    def deal(self, pile: object = None) -> Column:
        column: Column = self._piles[pile].pop()
        return column
