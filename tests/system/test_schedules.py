"""A quick sample of the long run, and of the bugs that are planted to test it."""

from random import Random

import pytest
from msgspec import Struct

from mentalpoker.table.messages import Message
from netmesh.replica.frames import Frame
from netmesh.wire import decode, encode
from tests.long.schedules.bugs import BUGS
from tests.long.schedules.casting import FORGED, IDEAL, LISTED, TIERS
from tests.long.schedules.inventing import Inventor, kinds_of
from tests.long.schedules.planted import first_catch, recorded_seeds, rewritten
from tests.long.schedules.schedule import Schedule
from tests.long.schedules.verdict import MOST_DEVIATIONS, Verdict

# Those that many seeds catch, so that a change which moves the seeds costs little time.
COMMON_BUGS = (
    "an owner opens their own card",
    "a fold opens the folder's cards",
    "a leaver gets their bets back",
    "revealed keys are not checked",
    "a deck's keys are not kept",
    "another copy's keys are used",
    "nobody keeps the others' time",
    "one vote passes a motion",
    "a broken deal is mended in part",
    "a new deck keeps the hand's tag",
    "the button leads the blinds",
    "a stopped hand is left out of the ledger",
    "anyone may read the log",
)


@pytest.mark.parametrize(("tier", "count"), [(IDEAL, 90), (FORGED, 9), (LISTED, 9)])
def test_every_promise_holds(tier, count):
    endings = []
    for seed in range(count):
        schedule = Schedule(seed, tier).play()
        assert not schedule.verdict.failures, f"seed {seed}"
        endings.append(schedule.ending)
    assert endings.count("played on") > count / 2


def test_each_tier_is_even_over_the_sizes():
    casts = [Schedule(seed).cast for seed in range(9 * len(TIERS))]
    for tier in set(TIERS):
        sizes = sorted(cast.size for cast in casts if cast.tier == tier)
        assert sizes == sorted([*range(2, 11)] * TIERS.count(tier))


@pytest.mark.parametrize("tier", [IDEAL, FORGED])
def test_a_seed_replays_exactly(tier):
    first, second = (Schedule(2, tier).play() for _ in range(2))
    assert first.story and first.story == second.story
    assert first.cast.opponent.diary == second.cast.opponent.diary


def test_every_kind_of_message_and_frame_can_be_invented():
    inventor = Inventor(Random(1))
    for union in (Message, Frame):
        for kind in kinds_of(union):
            assert type(decode(encode(inventor.invent(kind, {})), union)) is kind


def test_a_new_kind_of_message_is_filled_from_what_was_seen():
    class Boast(Struct):
        hand: bytes

    inventor = Inventor(Random(1))
    inventor.notice(Boast(b"this hand"))
    assert Boast(b"this hand") in [inventor.invent(Boast, {}) for _ in range(20)]


@pytest.mark.parametrize(("share", "is_fair"), [(20 / 52, True), (0.42, False)])
def test_high_cards_a_little_too_often_are_noticed(share, is_fair):
    verdict, rng = Verdict(), Random(1)
    for _ in range(10_000):
        verdict.count_card(rng.random() < share, 20 / 52)
    assert (abs(verdict.luck) < MOST_DEVIATIONS) == is_fair


def test_every_bug_still_fits_the_source_and_has_been_caught():
    for bug in BUGS:
        with rewritten(bug.module, bug.edits):
            assert bug.name in recorded_seeds()


@pytest.mark.parametrize("name", COMMON_BUGS)
def test_a_planted_bug_is_caught(name):
    (bug,) = (bug for bug in BUGS if bug.name == name)
    assert first_catch(bug, [recorded_seeds()[name], *range(400)])
