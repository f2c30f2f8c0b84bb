"""Fiat-Shamir: a verifier's random challenges, replaced by hashes of the proof so far."""

import hashlib

from gmpy2 import mpz
from msgspec import Struct

from mentalpoker.sra.group import SPARE_BYTES, Group, split
from mentalpoker.sra.hashing import framed

PROOF_VERSION = 1


class Context(Struct, frozen=True, array_like=True):
    """Which pass a proof is for. It is hashed in, so the proof cannot be reused elsewhere."""

    table_id: bytes
    deck: bytes
    step: int
    author: bytes


class Challenges:
    """The running hash of one proof. Prover and checker feed it the same bytes."""

    def __init__(self, group: Group, context: Context, proof_name: bytes) -> None:
        self._group = group
        self._hash = hashlib.shake_256()
        self.absorb(
            b"mentalpoker proof",
            PROOF_VERSION.to_bytes(8),
            proof_name,
            group.encode_elements((group.p, group.q, group.g)),
            context.table_id,
            context.deck,
            context.step.to_bytes(8),
            context.author,
        )

    def absorb(self, *fields: bytes) -> None:
        self._hash.update(framed(*fields))

    def scalar(self, name: bytes) -> mpz:
        size = self._group.scalar_bytes + SPARE_BYTES
        return self.weights(name, 1, size)[0] % self._group.q

    def weights(self, name: bytes, count: int, size: int | None = None) -> list[mpz]:
        """Independent numbers other than zero, of `size` bytes (default: half a scalar)."""
        size = size or self._group.weight_bytes
        named = self._hash.copy()
        named.update(framed(name))
        return [weight or mpz(1) for weight in split(named.digest(count * size), size)]
