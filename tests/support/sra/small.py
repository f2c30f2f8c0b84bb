"""A group that is far too small to be safe, for tests that play thousands of hands."""

from functools import cache

from mentalpoker.sra.group import Group
from tests.support.sra.prime_search import derive


@cache
def small_group():
    """A 64-bit order modulo a 128-bit prime: a forgery still has only one chance in 2^32."""
    return Group(derive(b"mentalpoker test group", 16, 8))
