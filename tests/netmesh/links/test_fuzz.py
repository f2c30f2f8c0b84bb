import random

import pytest

from tests.long.fuzz_links import seeds

SEEDS = seeds()


def mutate(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        at, span = rng.randrange(len(data) + 1), rng.choice([0, 1, 1, 1, 4, 40])
        data[at : at + span] = rng.choice([b"", rng.randbytes(span), data[at : at + span] * 2])
    return bytes(data)


@pytest.mark.parametrize("target", SEEDS, ids=lambda target: target.__name__)
def test_mutated_input_is_refused_or_harmless(target):
    rng = random.Random(target.__name__)
    for seed in SEEDS[target]:
        target(seed)
    for _ in range(600):
        target(mutate(rng.choice(SEEDS[target]), rng))
