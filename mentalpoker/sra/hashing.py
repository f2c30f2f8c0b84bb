"""Unambiguous hashing, shared by the group's derivation and the proofs' challenges."""

import hashlib

from gmpy2 import mpz


def framed(*fields: bytes) -> bytes:
    """Each field prefixed with its length, so that different lists give different bytes."""
    return b"".join(len(field).to_bytes(8) + field for field in fields)


def hash_to_number(size: int, *fields: bytes) -> mpz:
    """A number of `size` bytes."""
    return mpz.from_bytes(hashlib.shake_256(framed(*fields)).digest(size))
