"""A player's secret dealing keys: one fresh seed per job and seat, kept until nothing needs it."""

from collections.abc import Callable, Iterable
from random import Random

from gmpy2 import mpz

from mentalpoker.deck.passes import RelockTask, ShuffleTask
from mentalpoker.deck.position import KeyName
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import SPARE_BYTES, Group
from mentalpoker.sra.hashing import hash_to_number
from mentalpoker.sra.keys import check_keys
from mentalpoker.sra.relock import Relock, prove_relock
from mentalpoker.sra.shuffle import Shuffle, prove_shuffle
from netmesh.store.interface import Store

_PREFIX = "seed/"
_SEED_BYTES = 32


class LostKey(Exception):
    """This store never held the key: its owner played that deck from another copy."""


class Keyring:
    def __init__(self, group: Group, store: Store, rng: Random) -> None:
        self._group, self._store, self._rng = group, store, rng

    def key(self, seat: int, name: KeyName) -> mpz:
        seed = self._store.get(_path(name.job, seat))
        if seed is None:
            raise LostKey
        size = self._group.scalar_bytes + SPARE_BYTES
        number = name.number.to_bytes(8, signed=True)
        return hash_to_number(size, b"mentalpoker key", seed, number) % (self._group.q - 1) + 1

    def confirm(self, key: mpz, commitment: mpz) -> None:
        """If another copy of this player made a pass, our seed gives keys that would be false."""
        try:
            check_keys(self._group, [commitment], [key], secret=True)
        except ProofError:
            raise LostKey from None

    def prover(self, seat: int, task: ShuffleTask | RelockTask) -> Callable[[], Shuffle | Relock]:
        """Fetches a pass's keys. The slow call that it returns makes the proof, on any thread."""
        self._make_seed(seat, task)
        group, context, rng = self._group, task.context, self._rng
        if isinstance(task, ShuffleTask):
            key = self.key(seat, task.key)
            return lambda: prove_shuffle(group, context, task.deck(group), key, rng)
        keys = {name: self.key(seat, name) for name in {*task.old_keys, *task.new_keys}}
        old, new = [keys[name] for name in task.old_keys], [keys[name] for name in task.new_keys]
        if old:
            self.confirm(old[0], task.commitments[0])
        return lambda: prove_relock(group, context, task.elements, task.commitments, old, new, rng)

    def release(
        self, seat: int, names: Iterable[KeyName], check: Callable[[Group, bytes], object]
    ) -> bytes:
        """Keys to publish. They are checked first, since a false one would get us ejected."""
        data = self._group.encode_scalars([self.key(seat, name) for name in names])
        try:
            check(self._group, data)
        except ProofError:
            raise LostKey from None
        return data

    def _make_seed(self, seat: int, task: ShuffleTask | RelockTask) -> None:
        """Makes the seed of a job's new keys. It is synced no later than the pass that uses it."""
        job = task.context.deck
        path = _path(job, seat)
        if self._store.get(path) is None:
            if isinstance(task, RelockTask) and any(key.job == job for key in task.old_keys):
                raise LostKey
            self._store.put(path, self._rng.randbytes(_SEED_BYTES))

    def forget_all_but(self, jobs: Iterable[bytes]) -> None:
        """At a sealed table this is what keeps folded cards secret for good."""
        kept = {job.hex() for job in jobs}
        for path in self._store.names(_PREFIX):
            if path.split("/")[1] not in kept:
                self._store.erase(path)


def _path(job: bytes, seat: int) -> str:
    return f"{_PREFIX}{job.hex()}/{seat}"
