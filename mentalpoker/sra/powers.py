"""Powers modulo p: one at a time for secret keys, and by table for everything else.

Most of a proof's time goes on products of many powers. The bases are split into rows of up to
seven, and each row gets a table with the product of every subset of it. Each bit of the exponents
then costs one squaring, and one multiplication per row. In Python this is faster than Bos-Coster,
and it does the same steps whatever the exponents are. A table is also used twice, since a deck is
the output of one pass and the input of the next.

Other threads can run during each long power, and between bursts of multiplications. A single
multiplication is too short to be worth releasing the GIL for.
"""

import time
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

import gmpy2
from gmpy2 import mpz

Term = tuple[Sequence[mpz], Sequence[mpz]]
"""Bases, and an exponent for each."""

_ROW_BASES = 7
_ROWS_AT_ONCE = 32  # Bounds memory however many decks are in play.
_ROWS_KEPT = 96  # About 4 MB.
_BURST_WORK = 1 << 32  # In squared bits of p: 1,024 multiplications, a millisecond or two.
_ONE = mpz(1)


def secret_powers(pairs: Iterable[tuple[mpz, mpz]], modulus: mpz) -> list[mpz]:
    """base^key for each pair, in time that does not depend on the keys."""
    with gmpy2.context(allow_release_gil=True):
        return [gmpy2.powmod_sec(base, key, modulus) for base, key in pairs]


def public_power(base: mpz, exponent: mpz, modulus: mpz) -> mpz:
    with gmpy2.context(allow_release_gil=True):
        return gmpy2.powmod(base, exponent, modulus)


class Powers:
    """The tables for one group. They are built on first use and may be shared by threads."""

    def __init__(self, p: mpz, g: mpz, scalar_bytes: int) -> None:
        self._p = p
        self._g = g
        self._scalar_bytes = scalar_bytes
        self._burst = _BURST_WORK // p.bit_length() ** 2
        self._subset_products = lru_cache(_ROWS_KEPT)(self._build_subset_products)

    def of_generator(self, exponent: mpz) -> mpz:
        """g^exponent, by table: not for a secret key."""
        p, result = self._p, _ONE
        digits = exponent.to_bytes(self._scalar_bytes, "little")
        for table, digit in zip(self._generator_tables, digits, strict=True):
            result = result * table[digit] % p
        return result

    def product(self, *terms: Term, size: int | None = None) -> mpz:
        """The product of every base to its exponent, which has `size` bytes (default: a scalar)."""
        p, result, work = self._p, _ONE, 0
        bits = 8 * (size or self._scalar_bytes)
        rows = [row for term in terms for row in _rows(term)]
        for first in range(0, len(rows), _ROWS_AT_ONCE):
            factors = [
                map(self._subset_products(tuple(bases)).__getitem__, _columns(exponents, bits))
                for bases, exponents in rows[first : first + _ROWS_AT_ONCE]
            ]
            partial = _ONE
            for column in zip(*factors, strict=True):
                partial = partial * partial % p
                for factor in column:
                    partial = partial * factor % p
                work += 1 + len(column)
                if work > self._burst:
                    work = 0
                    time.sleep(0)
            result = result * partial % p
        return result

    def _build_subset_products(self, bases: tuple[mpz, ...]) -> list[mpz]:
        p, table = self._p, [_ONE]
        for base in bases:
            table += [entry * base % p for entry in table]
        return table

    @cached_property
    def _generator_tables(self) -> list[list[mpz]]:
        """tables[place][digit] = g^(digit * 256^place)"""
        p, base, tables = self._p, self._g, []
        for _ in range(self._scalar_bytes):
            table = [_ONE]
            for _ in range(256):
                table.append(table[-1] * base % p)
            base = table.pop()
            tables.append(table)
        return tables


def _rows(term: Term) -> Iterator[Term]:
    """As few rows as possible, of similar length, since each base doubles a row's table."""
    bases, exponents = term
    count = -(-len(bases) // _ROW_BASES)
    for row in range(count):
        yield bases[row::count], exponents[row::count]


def _columns(exponents: Sequence[mpz], bits: int) -> bytes:
    """For each bit from the highest, a byte that says which of the exponents have it set."""
    # Written in binary, an exponent has one byte per bit: the character 0 or 1.
    zeros = int.from_bytes(b"0" * bits)
    columns = 0
    for place, exponent in enumerate(exponents):
        columns |= (int.from_bytes(exponent.digits(2).zfill(bits).encode()) ^ zeros) << place
    return columns.to_bytes(bits)
