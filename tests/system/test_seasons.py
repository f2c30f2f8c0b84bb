"""A quick sample of a club's seasons, and of the bugs that are planted to test them."""

import pytest

from tests.long.schedules.planted import rewritten
from tests.long.seasons.planted import BUGS, first_catch
from tests.long.seasons.season import Season


@pytest.mark.parametrize(("is_real", "count"), [(False, 30), (True, 4)])
def test_no_minority_gains_in_a_season(is_real, count):
    for seed in range(count):
        verdict = Season(seed, is_real).play().verdict
        assert not verdict.failures and verdict.counts["nights"], f"seed {seed}"


def test_every_bug_still_fits_the_source():
    for module, old, new in BUGS.values():
        with rewritten(f"club.{module}", [(old, new)]):
            assert old != new


@pytest.mark.parametrize(
    "name", ["a line moves with no signature", "anyone signs for a payment", "records go to anyone"]
)
def test_a_planted_bug_is_caught(name):
    assert first_catch(name, range(50))
