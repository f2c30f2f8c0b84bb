"""The subgroup of prime order q modulo p = 2qr + 1, and how its numbers are encoded."""

from collections.abc import Iterable, Sequence
from functools import cache
from importlib.resources import files
from random import Random
from threading import Lock

from gmpy2 import jacobi, mpz

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.hashing import hash_to_number
from mentalpoker.sra.powers import Powers, public_power, secret_powers
from mentalpoker.sra.primes import Recipe

STANDARD_RECIPE = Recipe(b"mentalpoker SRA group 1", 256, 32, q_steps=186, r_steps=255157)

SPARE_BYTES = 16
"""Extra bytes in a hashed or random number, so that reducing it leaves no usable bias."""


class Group:
    """Elements are the members of the subgroup other than 1; scalars are numbers below q."""

    def __init__(self, recipe: Recipe, first_codes: bytes = b"") -> None:
        self.p = recipe.p
        self.q = recipe.q
        self.element_bytes = recipe.element_bytes
        self.scalar_bytes = recipe.scalar_bytes
        self.weight_bytes = recipe.scalar_bytes // 2
        self._seed = recipe.seed
        self.g = self._hash_to_element(b"generator", 0)
        self.powers = Powers(self.p, self.g, self.scalar_bytes)
        self._codes = list(self.decode_elements(first_codes))
        self._codes_lock = Lock()

    def card_codes(self, count: int) -> tuple[mpz, ...]:
        """An element for each physical card. Nobody knows a relation among them and g."""
        with self._codes_lock:
            for index in range(len(self._codes), count):
                self._codes.append(self._hash_to_element(b"card", index))
            return tuple(self._codes[:count])

    def random_keys(self, rng: Random, count: int) -> list[mpz]:
        """Scalars other than zero, for keys and nonces."""
        size, choices = self.scalar_bytes + SPARE_BYTES, self.q - 1
        return [number % choices + 1 for number in split(rng.randbytes(count * size), size)]

    def inverse(self, key: mpz) -> mpz:
        """The key that undoes this one. Euclid's algorithm would leak it through timing."""
        return secret_powers([(key, self.q - 2)], self.q)[0]

    def encode_elements(self, elements: Iterable[mpz]) -> bytes:
        return b"".join([element.to_bytes(self.element_bytes) for element in elements])

    def encode_scalars(self, scalars: Iterable[mpz]) -> bytes:
        return b"".join([scalar.to_bytes(self.scalar_bytes) for scalar in scalars])

    def decode_elements(self, data: bytes) -> tuple[mpz, ...]:
        """With no checks: for bytes that are our own or were checked before."""
        return split(data, self.element_bytes)

    def decode_scalars(self, data: bytes) -> tuple[mpz, ...]:
        """With no checks: for bytes that are our own or were checked before."""
        return split(data, self.scalar_bytes)

    def check_sizes(
        self, elements: Sequence[tuple[bytes, int]], scalars: Sequence[tuple[bytes, int]]
    ) -> None:
        """Refuse a message unless each field holds exactly its count of numbers."""
        for fields, size in ((elements, self.element_bytes), (scalars, self.scalar_bytes)):
            for data, count in fields:
                if len(data) != count * size:
                    raise ProofError(f"a field has {len(data)} bytes instead of {count * size}")

    def read_scalars(self, data: bytes) -> tuple[mpz, ...]:
        scalars = self.decode_scalars(data)
        if any(scalar >= self.q for scalar in scalars):
            raise ProofError("a scalar is not below the order of the group")
        return scalars

    def read_squares(self, data: bytes) -> tuple[mpz, ...]:
        """A peer's elements, checked for range and for being squares. Call `check_order` next."""
        elements = self.decode_elements(data)
        for element in elements:
            if not 1 < element < self.p:
                raise ProofError("an element is outside the range from 2 to p - 1")
            if jacobi(element, self.p) != 1:
                raise ProofError("an element is outside the subgroup: it is not a square")
        return elements

    def check_order(self, weighted_product: mpz) -> None:
        """Refuse squares that are not all in the subgroup, given their weighted product.

        A square outside the subgroup has a factor of the huge prime order r. A cheat who cannot
        predict the weights cannot make such factors cancel.
        """
        if public_power(weighted_product, self.q, self.p) != 1:
            raise ProofError("an element is outside the subgroup: its order is not q")

    def _hash_to_element(self, name: bytes, index: int) -> mpz:
        size = self.element_bytes + SPARE_BYTES
        number = hash_to_number(size, self._seed, name, index.to_bytes(8))
        return public_power(number, (self.p - 1) // self.q, self.p)


@cache
def standard_group() -> Group:
    """The group of every table: a 256-bit order modulo a 2048-bit prime."""
    # Hashing one deck's codes into the group would add a tenth of a second to every start.
    first_codes = files("mentalpoker.sra").joinpath("card_codes.txt").read_text("ascii")
    return Group(STANDARD_RECIPE, bytes.fromhex(first_codes))


def split(data: bytes, size: int) -> tuple[mpz, ...]:
    """Big-endian numbers of `size` bytes each."""
    return tuple([mpz.from_bytes(data[at : at + size]) for at in range(0, len(data), size)])
