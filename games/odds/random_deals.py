"""Deals random cards from the undealt ones, in many trials at once."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.cards import Card
from games.odds.rank_multisets import BLANK, Column, Flags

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
        """A card for every trial. `pile` matters only to the dealers in `enumeration`."""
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
