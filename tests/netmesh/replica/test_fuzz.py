"""Seeded mutations of real frames, and floods, against a replica."""

import tracemalloc
from random import Random
from typing import get_args

import pytest
from msgspec import msgpack

from netmesh.chain.entries import Ballot, Batch
from netmesh.chain.signatures import sign_message, sign_vote
from netmesh.identity import Identity
from netmesh.replica.frames import (
    Countersignature,
    Fetch,
    Frame,
    Heartbeat,
    Proposal,
    Submission,
    Voting,
)
from netmesh.replica.peers import MAX_PEERS
from netmesh.replica.pending_messages import MAX_GUESTS
from netmesh.replica.proposals import make_entry
from netmesh.wire import encode
from tests.long.fuzz_log import feed, samples
from tests.support.log.toy import commits, others, sequencer_of, table, views


def mutated(value, rng):
    """One part of a decoded frame changed, mostly to something that still has the right type."""
    if isinstance(value, list) and value:
        position = rng.randrange(len(value))
        before, item, after = value[:position], value[position], value[position + 1 :]
        choice = rng.random()
        middle = [] if choice < 0.05 else [item] * 2 if choice < 0.1 else [mutated(item, rng)]
        return before + middle + after
    if isinstance(value, bytes):
        return rng.choice([rng.randbytes(len(value)), bytes(len(value)), value[1:]])
    if isinstance(value, int):
        return rng.choice([0, 1, value + 1, value - 1, 2**62, not value])
    return rng.choice([None, [], 0])


def test_real_frames_of_every_kind_are_accepted():
    assert {sample[2] for sample in samples()} >= {k.__struct_config__.tag for k in get_args(Frame)}
    for sample in samples():
        feed(sample)


@pytest.mark.parametrize("seed", range(3))
def test_mutated_frames_do_no_harm(seed):
    rng = Random(seed)
    for sample in rng.choices(samples(), k=1000):
        feed(sample[:1] + msgpack.encode(mutated(msgpack.decode(sample[1:]), rng)))
        cut = rng.randrange(len(sample))
        feed(sample[:cut] + rng.randbytes(rng.randrange(3)) + sample[cut + rng.randrange(3) :])


def junk(world, identity, rng):
    """Well-formed frames that ask a replica to remember something."""
    chain, big = world.peers[0].app.chain, rng.randbytes(200_000)
    elsewhere = chain.copy()
    elsewhere.mark = type(chain.mark)(chain.mark.ballot, 0, 999, rng.randbytes(32))
    large = sign_message(identity, world.table_id, rng.randrange(3, 99), b"", big)
    orphan = make_entry(identity, elsewhere, chain.mark.ballot, Batch((large,)))
    ballot = Ballot(rng.randrange(99, 999), world.peers[0].key)
    frames = [
        Submission(large),
        Submission(sign_message(identity, world.table_id, rng.randrange(3, 9), b"", big[:8000])),
        Proposal((orphan,)),
        Voting(sign_vote(identity, world.table_id, ballot, chain.mark), (orphan,)),
        Countersignature(rng.randbytes(32), rng.randbytes(64)),
        Heartbeat(None, None, (), tuple(rng.randbytes(32) for _ in range(64)), True, False),
        Fetch(0),
    ]
    return [big, *map(encode, frames)]


@pytest.mark.parametrize("flooder", ["a member", "new keys"])
def test_a_flood_costs_bounded_memory_and_stalls_nothing(flooder):
    world, rng = table(3), Random(0)
    victim, member = world.peers[0], world.peers[1]
    before = views(victim)
    tracemalloc.start()
    try:
        for _ in range(400):  # 320 MB in all
            is_member = flooder == "a member"
            identity = member.identity if is_member else Identity.from_seed(rng.randbytes(32))
            for frame in junk(world, identity, rng):
                victim.act(victim.replica.receive, identity.key, frame, victim.now)
            world.run(0.01)
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    state = victim.replica._state
    assert held < 20_000_000
    assert len(state.peers.rows) <= MAX_PEERS and len(state.pending.queues) <= MAX_GUESTS + 1
    assert commits(world, world.peers[2], b"through", within=0.2) and views(victim) == before


@pytest.mark.parametrize("is_member", [True, False])
def test_valid_messages_without_end_are_slowed_and_others_are_not(is_member):
    world = table(3)
    honest, flooder = others(world, sequencer_of(world))
    if not is_member:
        flooder = world.join()
        flooder.app.wants_in = False
    before, body = views(honest), bytes(1_000_000 if is_member else 10)
    flooder.act(lambda: [flooder.app.say(body) for _ in range(100)])
    for number in range(6):
        assert commits(world, honest, b"%d" % number, within=2)
        world.run(1 - world.now % 1)
    assert 30 < sum(said.body == body for said in honest.app.said) < 90
    assert views(honest) == before


def test_a_crowd_that_only_the_sequencer_hears_causes_no_election():
    world, rng = table(3), Random(0)
    sequencer = sequencer_of(world)
    before = views(sequencer)

    def post(peers):
        identity = Identity.from_seed(rng.randbytes(32))
        frame = encode(Submission(sign_message(identity, world.table_id, 1, b"", b"new")))
        for peer in peers:
            peer.replica.receive(identity.key, frame, peer.now)

    sequencer.act(lambda: [post([sequencer]) for _ in range(MAX_GUESTS)])
    world.run(1)
    post(world.peers)
    world.run(15)
    assert sum(said.body == b"new" for said in sequencer.app.said) == MAX_GUESTS + 1
    assert views(sequencer) == before
