"""Which faces are wild in each trial."""

from collections.abc import Iterable
from functools import cache

import numpy as np
from numpy.typing import NDArray

from games.cards import JOKER, Card
from games.odds.rank_multisets import BLANK, Column, Flags
from games.rules.judging import made_wild
from games.rules.model import Effect, Game, WildBy

Faces = NDArray[np.uint64]
"""Sets of faces, one bit each."""


def bits(faces: Iterable[Card]) -> int:
    return sum(1 << face for face in set(faces))


def among(column: Column, faces: Faces | int) -> Flags:
    found: Flags = np.asarray(faces, np.uint64) >> column & 1 == 1
    return found


@cache
def _made_by(by: WildBy) -> Faces:
    return np.array(
        [bits(made_wild(by, face)) if face <= JOKER else 0 for face in range(BLANK + 1)], np.uint64
    )


class Wilds:
    def __init__(self, game: Game, fixed: frozenset[Card]) -> None:
        self.leaders = bits(face for t in game.triggers_of(Effect.NEXT_IS_WILD) for face in t.faces)
        self._fixed: Faces = np.array([bits(fixed)], np.uint64)
        self._followed: Faces = np.zeros(1, np.uint64)
        self._led: Flags = np.zeros(1, np.bool_)

    def turn(self, column: Column, by: WildBy) -> None:
        """A card that makes others wild is dealt."""
        self._fixed = self._fixed | _made_by(by).take(column)

    def follow(self, column: Column) -> None:
        """The next upcard is dealt."""
        if self.leaders:
            followed = np.where(self._led, _made_by(WildBy.RANK).take(column), self._followed)
            self._led = among(column, self.leaders)
            self._followed = np.where(self._led, 0, followed)

    def as_jokers(self, columns: Iterable[Column]) -> list[Column]:
        """The cards, with a joker for each wild one."""
        faces = self._fixed | self._followed
        if not faces.any():
            return list(columns)
        if len(faces) > 1:
            return [np.where(among(column, faces), JOKER, column) for column in columns]
        cards = np.arange(BLANK + 1, dtype=np.uint8)
        played = np.where(among(cards, faces), JOKER, cards)
        return [played.take(column) for column in columns]
