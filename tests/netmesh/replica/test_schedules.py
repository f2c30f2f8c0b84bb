"""A sample of the random schedules. `python -m tests.long.log_schedules` runs any number."""

import pytest

from tests.long.log_planted_bugs import BUGS, first_catch, planted, seeds_for
from tests.long.log_schedules import build, play
from tests.support.log.pasts import offer, pasts


@pytest.mark.parametrize("first", range(10, 30, 10))
def test_schedules_keep_every_promise(first):
    assert "recovered" in [play(seed) for seed in range(first, first + 10)]


def test_a_seed_replays_exactly():
    def frames(seed):
        world, sent = build(seed), []
        world.taps.append(lambda peer, to, frame: sent.append((world.now, peer.number, to, frame)))
        world.run(25)
        return sent

    assert frames(7) == frames(7) != frames(8)


def test_a_made_up_past_is_taken_only_if_valid():
    for name in pasts():
        offer(name)


def test_every_bug_can_still_be_planted():
    for bug in BUGS:
        with planted(bug):
            pass


@pytest.mark.parametrize(
    "bug",
    [
        "chain: any index follows",
        "evidence: an honest report counts as a lie",
        "hard state: a move is not stored",
        "hard state: a signed branch is not stored",
        "hard state: a vote reports only what is committed",
        "hard state: frames leave before the sync",
        "approval: a change is judged by an old policy",
        "forks: a sequencer asks nobody",
        "forks: a contested certificate commits",
        "forks: any rival halts",
    ],
)
def test_a_planted_bug_is_caught(bug):
    """A sample. `python -m tests.long.log_planted_bugs` tries them all."""
    assert first_catch(bug, seeds_for(bug)[:60]) is not None
