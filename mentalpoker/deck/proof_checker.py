"""The table's one door to the costly checks, so that they can be shared or run elsewhere."""

from collections.abc import Sequence
from functools import lru_cache
from threading import Lock

from gmpy2 import mpz

from mentalpoker.sra.challenges import Context
from mentalpoker.sra.group import Group
from mentalpoker.sra.keys import check_unlocked
from mentalpoker.sra.relock import Relock, check_relock, read_relock
from mentalpoker.sra.shuffle import Shuffle, check_shuffle, read_shuffle

Elements = tuple[mpz, ...]


class ProofChecker:
    """Checks every proof but the one that this peer has just made. Raises ProofError."""

    audits = True

    def __init__(self, group: Group) -> None:
        self.group = group
        self._own: tuple[Context, Shuffle | Relock] | None = None

    def vouch_for(self, context: Context, proof: Shuffle | Relock) -> None:
        self._own = context, proof

    def shuffle(self, context: Context, deck: Elements, proof: Shuffle) -> tuple[Elements, mpz]:
        if self._own == (context, proof):
            return read_shuffle(self.group, proof)
        return check_shuffle(self.group, context, deck, proof)

    def relock(
        self, context: Context, elements: Elements, commitments: Elements, proof: Relock
    ) -> tuple[Elements, Elements]:
        if self._own == (context, proof):
            return read_relock(self.group, proof)
        return check_relock(self.group, context, elements, commitments, proof)

    def unlock_deck(self, deck: Elements, keys: Elements, card_count: int) -> Sequence[int]:
        """Each position's physical card, given every player's shuffle key."""
        return check_unlocked(self.group, deck, [keys] * len(deck), card_count)


class TrustingChecker(ProofChecker):
    """Takes every pass as good and unlocks no deck, for hands that are someone else's history."""

    audits = False

    def shuffle(self, context: Context, deck: Elements, proof: Shuffle) -> tuple[Elements, mpz]:
        return read_shuffle(self.group, proof)

    def relock(
        self, context: Context, elements: Elements, commitments: Elements, proof: Relock
    ) -> tuple[Elements, Elements]:
        return read_relock(self.group, proof)


class SharedChecker(ProofChecker):
    """For several peers in one process: whoever comes first checks for all."""

    def __init__(self, group: Group) -> None:
        super().__init__(group)
        self._lock = Lock()
        self._shuffle = lru_cache(32)(super().shuffle)
        self._relock = lru_cache(32)(super().relock)
        self._unlock_deck = lru_cache(4)(super().unlock_deck)

    def vouch_for(self, context: Context, proof: Shuffle | Relock) -> None:
        """An author's word would stand for everyone's check, so it is not taken."""

    def shuffle(self, context: Context, deck: Elements, proof: Shuffle) -> tuple[Elements, mpz]:
        with self._lock:
            return self._shuffle(context, deck, proof)

    def relock(
        self, context: Context, elements: Elements, commitments: Elements, proof: Relock
    ) -> tuple[Elements, Elements]:
        with self._lock:
            return self._relock(context, elements, commitments, proof)

    def unlock_deck(self, deck: Elements, keys: Elements, card_count: int) -> Sequence[int]:
        with self._lock:
            return self._unlock_deck(deck, keys, card_count)
