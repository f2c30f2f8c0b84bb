"""A sample of the random schedules. `python -m tests.log.schedules` runs any number."""

import pytest

from tests.log.planted import BUGS, first_catch
from tests.log.schedules import build, play


@pytest.mark.parametrize("first", range(0, 40, 20))
def test_schedules_keep_every_promise(first):
    assert "recovered" in [play(seed) for seed in range(first, first + 20)]


def test_a_seed_replays_exactly():
    def frames(seed):
        world, sent = build(seed), []
        world.taps.append(lambda peer, to, frame: sent.append((world.now, peer.number, to, frame)))
        world.run(25)
        return sent

    assert frames(7) == frames(7) != frames(8)


@pytest.mark.parametrize("bug", BUGS)
def test_a_planted_bug_is_caught(bug):
    start = 60 if "membership" in bug else 0  # only to find its seed sooner
    assert first_catch(bug, range(start, start + 300)) is not None
