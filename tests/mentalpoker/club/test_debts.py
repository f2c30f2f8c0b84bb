from collections import Counter
from random import Random

import pytest

from mentalpoker.club.debts import Debts

MEMBERS = {b"a", b"b", b"c", *(bytes([n]) for n in range(6))}


def balances(owed):
    found = Counter()
    for (payer, payee), chips in owed:
        found.update({payer: -chips, payee: chips})
    return {person: chips for person, chips in found.items() if chips}


def test_a_circle_cancels_but_a_chain_stays():
    debts = Debts()
    debts.add(b"a", b"b", 30)
    debts.add(b"b", b"c", 20)
    assert debts.open(MEMBERS) == {(b"a", b"b"): 30, (b"b", b"c"): 20}
    debts.add(b"c", b"a", 20)
    assert debts.open(MEMBERS) == {(b"a", b"b"): 10}


@pytest.mark.parametrize("seed", range(40))
def test_paying_one_debt_leaves_the_others_as_they_were(seed):
    rng, debts, added = Random(seed), Debts(), []
    for _ in range(rng.randint(1, 30)):
        pair = tuple(rng.sample([bytes([n]) for n in range(7)], 2))
        added.append((pair, rng.choice([10, 20, rng.randint(1, 99)])))
        debts.add(*pair, added[-1][1])
    left = debts.open(MEMBERS)
    assert balances(left.items()) == balances(added)
    while left:
        pair = rng.choice(sorted(left))
        debts.add(*pair, -left.pop(pair))
        assert debts.open(MEMBERS) == left
