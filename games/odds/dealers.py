"""Deals the unknown cards in many trials at once: at random or, for exact odds, in every way."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations_with_replacement
from math import comb, prod

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.cards import Card
from games.odds.rank_multisets import BLANK, Column, Flags, Floats

Places = NDArray[np.unsignedinteger]


class RandomDeals:
    """One deck for each trial. `room` is the most cards it can hold once discards come back.

    As long as every trial takes a card at each deal, no deck is built or shuffled. Only the
    position of each pick among the cards then left is kept, which costs a few byte-wide operations
    a card.
    """

    def __init__(self, cards: Sequence[Card], room: int, trials: int, rng: Generator) -> None:
        self.trials = trials
        self._cards = np.array(cards, np.uint8)
        self._room = room
        self._rng = rng
        self._narrow = np.min_scalar_type(len(cards))
        self._picks: list[Places] = []
        self._taken: list[Places] = []  # the same cards, by their places in `cards`
        self._decks: _Decks | None = None

    def take(self, places: Places) -> None:
        """Removes cards before any deal: one row of places in `cards` for each."""
        self._picks += list(np.sort(places, axis=0)[::-1])
        self._taken += list(places)

    def deal(self, pile: object = None) -> Column:
        """A card for every trial. `pile` matters only where the deals are listed."""
        left = len(self._cards) - len(self._picks)
        if self._decks or not left:
            return self.deal_where(np.ones(self.trials, np.bool_))
        pick = self._rng.integers(left, size=self.trials, dtype=np.uint16).astype(self._narrow)
        place = pick.copy()
        for earlier in reversed(self._picks):
            place += (place >= earlier).view(np.uint8)
        self._picks.append(pick)
        self._taken.append(place)
        return self._cards.take(place)

    def deal_where(self, wanted: Flags) -> Column:
        """A card in these trials and BLANK in the rest. An empty stub takes in its discards."""
        decks = self._laid_out()
        decks.reshuffle(wanted & (decks.left == 0))
        rows = np.flatnonzero(wanted & (decks.left > 0))
        column = np.full(self.trials, BLANK, np.uint8)
        places = (self._rng.random(len(rows)) * decks.left[rows]).astype(np.intp)
        column[rows] = decks.remove(rows, places)
        return column

    def discard(self, column: Column, where: Flags) -> None:
        self._laid_out().discard(np.flatnonzero(where & (column != BLANK)), column)

    def reshuffle(self) -> None:
        """Puts the discards back among the undealt cards."""
        self._laid_out().reshuffle(np.ones(self.trials, np.bool_))

    def _laid_out(self) -> "_Decks":
        if self._decks is None:
            self._decks = _Decks(self._cards, self._room, self.trials)
            # From the top down, so that filling one gap moves no card that is still to go.
            for places in np.sort(self._taken, axis=0)[::-1]:
                self._decks.remove(np.arange(self.trials), places.astype(np.intp))
        return self._decks


class _Decks:
    """A row of cards for each trial: the undealt ones at its start, the discards at its end."""

    def __init__(self, cards: Column, room: int, trials: int) -> None:
        self._room = room
        self._cards = np.tile(np.resize(cards, room), trials)
        self._discards = np.zeros(trials, np.intp)
        self.left = np.full(trials, len(cards))

    def remove(self, rows: NDArray[np.intp], places: NDArray[np.intp]) -> Column:
        starts, last = rows * self._room, self.left[rows] - 1
        cards = self._cards.take(starts + places)
        self._cards[starts + places] = self._cards.take(starts + last)
        self.left[rows] = last
        return cards

    def discard(self, rows: NDArray[np.intp], column: Column) -> None:
        self._discards[rows] += 1
        self._cards[(rows + 1) * self._room - self._discards[rows]] = column[rows]

    def reshuffle(self, where: Flags) -> None:
        while len(rows := np.flatnonzero(where & (self._discards > 0))):
            cards = self._cards.take((rows + 1) * self._room - self._discards[rows])
            self._cards[rows * self._room + self.left[rows]] = cards
            self.left[rows] += 1
            self._discards[rows] -= 1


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
    return prod(comb(max(cards - sum(piles[:n]), 0), size) for n, size in enumerate(piles))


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
