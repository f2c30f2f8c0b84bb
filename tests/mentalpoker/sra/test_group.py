import random
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count
from math import prod

import pytest
from gmpy2 import is_prime, mpz

from mentalpoker.sra.group import STANDARD_RECIPE, Group, standard_group
from mentalpoker.sra.primes import Recipe
from tests.support.sra.passes import ShufflePass
from tests.support.sra.prime_search import derive


def test_the_standard_primes_have_their_promised_form():
    group = standard_group()
    r, remainder = divmod(group.p - 1, 2 * group.q)
    assert remainder == 0
    assert (group.p.bit_length(), group.q.bit_length()) == (2048, 256)
    assert all(is_prime(number, 40) for number in (group.p, group.q, r))


def test_the_whole_search_finds_the_standard_primes():
    assert derive(b"mentalpoker SRA group 1", 256, 32) == STANDARD_RECIPE


@pytest.mark.parametrize("seed", [b"a", b"b", b"c"])
def test_the_sieve_skips_no_prime(seed):
    found = derive(seed, 24, 8)
    candidates = (Recipe(seed, 24, 8, found.q_steps, steps) for steps in count())
    assert found == next(each for each in candidates if is_prime(each.r) and is_prime(each.p))
    assert not any(is_prime(replace(found, q_steps=steps).q) for steps in range(found.q_steps))


def test_the_shipped_card_codes_are_the_hashed_ones():
    assert standard_group().card_codes(60) == Group(STANDARD_RECIPE).card_codes(60)


def test_card_codes_are_different_members_of_the_subgroup(group):
    elements = {group.g, *group.card_codes(60)}
    assert len(elements) == 61
    assert all(element != 1 and pow(element, group.q, group.p) == 1 for element in elements)


def test_keys_are_never_zero_and_have_inverses(group):
    class Zeros(random.Random):
        def randbytes(self, size):
            return bytes(size)

    assert group.random_keys(Zeros(), 1) == [1]
    for key in group.random_keys(random.Random(0), 50):
        assert 0 < key < group.q
        assert key * group.inverse(key) % group.q == 1


@pytest.mark.parametrize("length", [0, 1, 7, 8, 52, 230])
def test_products_by_table_equal_plain_powers(group, length):
    bases = group.card_codes(length)
    exponents = [mpz(0), group.q - 1, *group.random_keys(random.Random(length), length)][:length]
    expected = prod(pow(b, e, group.p) for b, e in zip(bases, exponents, strict=True)) % group.p
    assert group.powers.product((bases, exponents)) == expected
    assert group.powers.product((bases[:3], exponents[:3]), (bases[3:], exponents[3:])) == expected


def test_powers_of_the_generator_equal_plain_powers(group):
    for exponent in [mpz(0), mpz(255), group.q - 1, *group.random_keys(random.Random(0), 9)]:
        assert group.powers.of_generator(exponent) == pow(group.g, exponent, group.p)


def test_threads_can_share_a_cold_group():
    group, start = Group(STANDARD_RECIPE), threading.Barrier(4)

    def shuffle(seed):
        start.wait()
        player = ShufflePass(group, 10 + seed, seed)
        return player.check(player.prove())

    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(shuffle, range(4)))
    for seed, result in enumerate(results):
        alone = ShufflePass(standard_group(), 10 + seed, seed)
        assert result == alone.check(alone.prove())
