"""The undealt cards of many trials, drawn at random."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.cards import Card
from games.odds.multisets import BLANK, Column, Flags


class Stub:
    """One deck for each trial. Its undealt cards lie at the bottom and its discards at the top."""

    def __init__(self, cards: Sequence[Card], room: int, trials: int, rng: Generator) -> None:
        self.trials = trials
        self._rng = rng
        self._room = room
        self._cards = np.empty((room, trials), np.uint8)
        self._cards[: len(cards)] = np.array(cards, np.uint8)[:, None]
        self._flat = self._cards.reshape(-1)
        self._rows = np.arange(trials)
        self._left = np.full(trials, len(cards))
        self._discards = np.zeros(trials, np.intp)
        self._even = True  # whether every trial has as many cards left

    def take(self, places: NDArray[np.intp]) -> None:
        """Removes the cards at these places in `cards`, one row of places for each card."""
        for row in np.sort(places, axis=0)[::-1]:
            self._remove(row)

    def deal(self, pile: object = None) -> Column:
        """A card in every trial. `pile` is for the dealer that enumerates."""
        if not self._even or not self._left[0]:
            return self.deal_where(np.ones(self.trials, np.bool_))
        places = self._rng.integers(self._left[0], size=self.trials, dtype=np.uint32)
        return self._remove(places.astype(np.intp))

    def deal_where(self, wanted: Flags) -> Column:
        """A card in these trials and BLANK in the rest. An empty stub takes in its discards."""
        self._even = False
        self.reshuffle(wanted & (self._left == 0))
        rows = np.flatnonzero(wanted & (self._left > 0))
        left = self._left[rows]
        index = (self._rng.random(len(rows)) * left).astype(np.intp) * self.trials + rows
        column = np.full(self.trials, BLANK, np.uint8)
        column[rows] = self._flat.take(index)
        self._flat[index] = self._flat.take((left - 1) * self.trials + rows)
        self._left[rows] = left - 1
        return column

    def discard(self, column: Column, where: Flags) -> None:
        rows = np.flatnonzero(where & (column != BLANK))
        self._discards[rows] += 1
        self._flat[(self._room - self._discards[rows]) * self.trials + rows] = column[rows]

    def reshuffle(self, where: Flags) -> None:
        """Puts the discards back among the undealt cards."""
        while len(rows := np.flatnonzero(where & (self._discards > 0))):
            self._even = False
            cards = self._cards[self._room - self._discards[rows], rows]
            self._cards[self._left[rows], rows] = cards
            self._left[rows] += 1
            self._discards[rows] -= 1

    def _remove(self, places: NDArray[np.intp]) -> Column:
        index = places * self.trials + self._rows
        column = self._flat.take(index)
        self._left -= 1
        self._flat[index] = self._cards[self._left[0]].copy()
        return column
