"""One face-down card and the locks on it. Seats are the table's seat ids throughout."""

from collections.abc import Collection
from typing import NamedTuple

from gmpy2 import mpz
from msgspec import Struct

SHUFFLE_KEY = -1


class KeyName(NamedTuple):
    """Which of a player's secret keys: the job that made it, and a position or SHUFFLE_KEY."""

    job: bytes
    number: int


class Position(Struct, eq=False):
    element: mpz
    locks: dict[int, mpz]  # each seat's commitment to its key
    key_name: KeyName
    origin: KeyName  # the shuffled deck that it came from, and its index there
    number: int = -1  # its name in messages, unique within a hand
    opened: dict[int, mpz] = {}  # keys that are public
    # For a card that only the owner's opponents may see:
    sealed: set[int] = set()  # viewers who sealed their key to the others
    answered: set[int] = set()
    disputed: set[int] = set()  # whose sealed key a viewer rejected
    holders: frozenset[int] = frozenset()  # once it is dealt: the viewers, who hold every key

    def unopened(self) -> list[int]:
        return [seat for seat in self.locks if seat not in self.opened]

    def orphaned(self, live: Collection[int]) -> list[int]:
        """The locks of players who are out of the hand, and so owe nothing."""
        return [seat for seat in self.unopened() if seat not in live]

    def is_stuck(self, live: Collection[int]) -> bool:
        """Whether the live players together cannot open it."""
        return self.holders.isdisjoint(live) and bool(self.orphaned(live))
