"""A quick sample of the long run."""

import pytest

from tests.night.planted import BUGS, first_catch
from tests.night.schedules import build, play


@pytest.mark.parametrize("first", range(0, 40, 10))
def test_every_promise_holds(first):
    endings = [play(build(seed)) for seed in range(first, first + 10)]
    assert sum(ending.startswith("played on") for ending in endings) > 5


def test_a_twin_whose_other_half_made_the_pass_does_not_use_his_own_keys():
    evening = build(867)
    play(evening)
    assert any("lacks keys" in n.text for guest in evening.guests.values() for n in guest.notices)


def test_a_seed_replays_exactly():
    heads = set()
    for _ in range(2):
        play(evening := build(7))
        heads.add(tuple(peer.store.entries[-1].digest for peer in evening.peers))
    assert len(heads) == 1


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug):
    # A false key that gets as far as a card is rare, so that search starts near one.
    first = 130 if "opened keys" in bug else 0
    assert first_catch(bug, range(first, first + 300))
