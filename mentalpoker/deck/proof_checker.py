"""Every costly check goes through here, so that it can be shared or run elsewhere."""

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
# A proof, with the elements and (for a relock) the commitments that it starts from.
Pass = tuple[Context, Elements, Elements, Shuffle | Relock]
Checked = tuple[Elements, Elements]  # the new elements and commitments


class ProofChecker:
    """Checks every proof but the one that this peer has just made. Raises ProofError."""

    audits = True

    def __init__(self, group: Group) -> None:
        self.group = group
        self._own: tuple[Context, Shuffle | Relock] | None = None

    def vouch_for(self, context: Context, proof: Shuffle | Relock) -> None:
        self._own = context, proof

    def check(self, step: Pass) -> Checked:
        context, deck, commitments, proof = step
        if self._own == (context, proof):
            return self.read(proof)
        if isinstance(proof, Relock):
            return check_relock(self.group, context, deck, commitments, proof)
        shuffled, lock = check_shuffle(self.group, context, deck, proof)
        return shuffled, (lock,)

    def read(self, proof: Shuffle | Relock) -> Checked:
        """What `check` returns, unchecked."""
        if isinstance(proof, Relock):
            return read_relock(self.group, proof)
        shuffled, lock = read_shuffle(self.group, proof)
        return shuffled, (lock,)

    def unlock_deck(self, deck: Elements, keys: Elements, card_count: int) -> Sequence[int]:
        """Each position's physical card, given every player's shuffle key."""
        return check_unlocked(self.group, deck, [keys] * len(deck), card_count)


class TrustingChecker(ProofChecker):
    """Takes every pass as good and unlocks no deck, for hands that are someone else's history."""

    audits = False

    def check(self, step: Pass) -> Checked:
        return self.read(step[-1])


class SharedChecker(ProofChecker):
    """For several peers in one process: whoever comes first checks for all."""

    def __init__(self, group: Group) -> None:
        super().__init__(group)
        self._lock = Lock()
        self._check = lru_cache(64)(super().check)
        self._unlock_deck = lru_cache(4)(super().unlock_deck)

    def vouch_for(self, context: Context, proof: Shuffle | Relock) -> None:
        """An author's word would stand for everyone's check, so it is not taken."""

    def check(self, step: Pass) -> Checked:
        with self._lock:
            return self._check(step)

    def unlock_deck(self, deck: Elements, keys: Elements, card_count: int) -> Sequence[int]:
        with self._lock:
            return self._unlock_deck(deck, keys, card_count)
