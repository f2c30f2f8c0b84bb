"""Derives p = 2qr + 1 from a public string, so that nobody can have planted a trapdoor in it.

The string fixes where the searches for q and r start, and each search takes the first suitable
number. A `Recipe` records how far they went, so the primes can be rebuilt at once.
"""

from dataclasses import dataclass

from gmpy2 import mpz

from mentalpoker.sra.hashing import hash_to_number


@dataclass(frozen=True)
class Recipe:
    seed: bytes
    element_bytes: int
    scalar_bytes: int
    q_steps: int = 0
    r_steps: int = 0

    @property
    def q(self) -> mpz:
        return self._start(b"q", 8 * self.scalar_bytes) + 2 * self.q_steps

    @property
    def r(self) -> mpz:
        bits = 8 * (self.element_bytes - self.scalar_bytes) - 1
        return self._start(b"r", bits) + 2 * self.r_steps

    @property
    def p(self) -> mpz:
        return 2 * self.q * self.r + 1

    def _start(self, name: bytes, bits: int) -> mpz:
        # With the top two bits of q and of r set, p fills its bytes exactly.
        number = hash_to_number(self.element_bytes, self.seed, name) % (1 << bits)
        return number | 3 << (bits - 2) | 1
