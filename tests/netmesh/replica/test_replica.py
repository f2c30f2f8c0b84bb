"""Honest replicas in the simulator: ordering, membership, elections, restarts and catching up."""

import pytest

from netmesh.chain.entries import MAX_BODY_BYTES
from netmesh.replica.committed import CHECKPOINT_EVERY
from netmesh.replica.replica import Replica
from tests.support.log.checks import check_store
from tests.support.log.toy import (
    Toy,
    commits,
    has_said,
    is_settled,
    others,
    say,
    sequencer_of,
    table,
    views,
)
from tests.support.sim.disk import MemoryStore

FAR = {"delay": 0.05, "jitter": 0.0, "grain": 0.001}  # round trips of 100 ms


class Spectator(Toy):
    wants_in = False


def test_a_founder_alone_commits_at_once():
    [founder] = table(1).peers
    say(founder, b"alone")
    assert has_said(founder, b"alone") and founder.status().caught_up


def test_ten_join_with_no_wait_for_a_timer():
    assert table(10, delay=0.001, jitter=0.001).now < 0.4


def test_a_message_commits_everywhere_in_under_two_round_trips_even_behind_another():
    world = table(6, **FAR)
    first, second, *_ = others(world, sequencer_of(world))
    say(first, b"first")
    world.run(0.01)
    assert commits(world, second, b"second", within=0.17)


def test_one_message_from_each_commits_in_under_two_round_trips():
    world = table(6, **FAR | {"jitter": 0.01})
    for peer in world.peers:
        say(peer, b"key")
    world.run(0.2)
    assert all([said.body for said in peer.app.said].count(b"key") == 6 for peer in world.peers)


def test_a_burst_shares_entries_and_syncs():
    world = table(3, **FAR)
    peer = world.peers[0]
    index, syncs = peer.replica.index, peer.store.syncs
    for author in world.peers:
        author.act(lambda author=author: [author.app.say(b"%d" % n) for n in range(100)])
    assert commits(world, peer, b"last", within=5) and world.run(5, lambda: is_settled(world.peers))
    assert len(peer.app.said) == 303
    assert peer.replica.index - index < 40 and peer.store.syncs - syncs < 50


def test_an_idle_table_writes_nothing_and_elects_nobody():
    world = table(4)
    world.run(2)
    before = [(peer.store.syncs, peer.replica.index) for peer in world.peers]
    world.run(600)
    assert [(peer.store.syncs, peer.replica.index) for peer in world.peers] == before


def test_jitter_loss_and_a_stuttering_process_cause_no_election():
    class Chatty(Toy):
        chatter_s = 2.0

    world = table(5, app=Chatty, delay=0.05, jitter=0.15)
    world.network.loss, before = 0.01, views(world.peers[0])
    for peer in world.peers * 2:
        peer.sleep()
        world.run(0.7)
        peer.wake()
        world.run(5)
    assert views(world.peers[0]) == before


@pytest.mark.parametrize(("is_noticed", "within"), [(True, 1.2), (False, 4.0)])
@pytest.mark.parametrize("victim", ["sequencer", "signer"])
def test_play_goes_on_after_a_kill_and_the_victim_signs_again_later(victim, is_noticed, within):
    world = table(5, **FAR)
    sequencer = sequencer_of(world)
    gone = sequencer if victim == "sequencer" else others(world, sequencer)[0]
    gone.crash(is_noticed)
    assert commits(world, others(world, gone)[0], b"on", within)
    gone.start()
    assert commits(world, gone, b"back", within=0.6)
    assert world.run(35, until=lambda: is_settled(world.peers))


def test_a_dead_successor_costs_no_second_timeout():
    world = table(5, **FAR)
    ring = sorted(world.peers, key=lambda peer: peer.key) * 2
    position = ring.index(sequencer_of(world))
    for peer in ring[position : position + 2]:
        peer.crash(is_noticed=False)
    assert commits(world, ring[position + 2], b"on", within=4.5)


def test_without_a_majority_the_table_pauses_and_loses_nothing():
    world = table(4)
    stayer, *_, third, fourth = world.peers
    third.crash()
    fourth.crash()
    assert not commits(world, stayer, b"waiting", within=60)
    assert not stayer.status().can_commit
    assert [body for _, body in stayer.replica.unconfirmed()] == [b"waiting"]
    third.start()
    assert world.run(5, until=lambda: has_said(third, b"waiting") and stayer.status().can_commit)


def test_a_message_survives_the_death_of_everyone():
    world = table(3)
    author = others(world, sequencer_of(world))[0]
    say(author, b"once")
    for peer in world.peers:
        peer.crash()
    world.run(3600)
    world.heal()
    assert world.run(2, until=lambda: is_settled(world.peers))
    assert [said.body for said in world.peers[0].app.said].count(b"once") == 1


@pytest.mark.parametrize("clock_stopped", [False, True])
def test_a_sleeper_wakes_catches_up_and_blames_nobody(clock_stopped):
    world = table(3)
    sleeper = sequencer_of(world)
    sleeper.sleep()
    assert commits(world, others(world, sleeper)[0], b"missed", within=5)
    world.run(600)
    sleeper.wake(clock_stopped)
    assert world.run(3, until=lambda: is_settled(world.peers))
    assert has_said(sleeper, b"missed") and not sleeper.replica._detector.suspects()


@pytest.mark.parametrize("seed", range(4))
def test_members_leave_one_by_one_down_to_the_last(seed):
    world = table(4, seed)
    staying = list(world.peers)
    while len(staying) > 1:
        leaver = staying.pop(world.rng.randrange(len(staying)))
        leaver.app.wants_in = False
        say(leaver, b"drop" + leaver.key)
        assert world.run(1, lambda gone=leaver: gone.key not in gone.status().members, every=0.004)
        leaver.crash()
        assert commits(world, staying[0], b"%d left" % len(staying), within=0.4)


def test_a_newcomer_who_dies_after_asking_is_not_added():
    world = table(1)
    founder, newcomer = world.peers[0], world.join()
    assert world.run(1, until=lambda: newcomer.replica.unconfirmed(), every=0.004)
    newcomer.crash(is_noticed=False)
    world.run(10)
    assert newcomer.key in founder.app.wanted and founder.status().members == {founder.key}
    assert commits(world, founder, b"still going", within=0.1)
    newcomer.start()
    assert world.run(1, until=lambda: is_settled(world.peers))


def test_a_spectator_follows_without_signing_and_a_barred_key_is_not_heard():
    world = table(2)
    spectator = world.join(make_app=Spectator)
    assert not spectator.status().caught_up
    assert commits(world, spectator, b"let me watch", within=1)
    status = spectator.status()
    assert status.caught_up and spectator.key not in status.members | status.signers
    for peer in world.peers:
        wanted, barred = frozenset(peer.app.wanted), frozenset([spectator.key])
        peer.act(peer.replica.applied, peer.replica.index, wanted, barred)
    before = views(spectator)
    assert not commits(world, spectator, b"again", within=20)
    assert views(spectator) == before


def test_a_late_joiner_streams_a_long_log_and_restarts_from_a_checkpoint():
    world = table(1, **FAR)
    founder = world.peers[0]
    for number in range(1500):
        say(founder, b"%d" % number)
    late = world.join()
    assert world.run(1.5, until=lambda: is_settled(world.peers))
    check_store(late)
    read, committed = [], late.store.committed
    late.store.committed = lambda *span: read.append(committed(*span)) or read[-1]
    assert Replica(late.identity, late.store, world.table_id, 0.0).index == late.replica.index
    assert sum(map(len, read)) < CHECKPOINT_EVERY


def test_the_largest_messages_commit_over_a_slow_link_in_frames_that_fit():
    world = table(3)
    world.network.bytes_per_s = 1_500_000
    sizes, before = [], views(world.peers[0])
    world.taps.append(lambda _, __, frame: sizes.append(len(frame)))
    for peer in world.peers[:2]:
        say(peer, bytes(MAX_BODY_BYTES))
    assert commits(world, world.peers[0], b"after", within=60)
    assert views(world.peers[0]) == before
    world.join()
    assert world.run(60, until=lambda: is_settled(world.peers))
    assert MAX_BODY_BYTES < max(sizes) < 16_000_000
    with pytest.raises(ValueError, match="holds up to"):
        world.peers[0].replica.submit(bytes(MAX_BODY_BYTES + 1), b"", 0.0)


def test_a_message_that_was_never_synced_is_lost_in_a_crash_and_leaves_no_gap():
    world = table(2)
    peer = world.peers[1]
    peer.app.say(b"lost")
    peer.crash()
    peer.start()
    assert commits(world, peer, b"kept", within=3) and not has_said(peer, b"lost")


def test_a_member_who_lost_their_store_is_not_convicted_and_is_heard_again():
    class Forgetful(Toy):
        wants_in = False

        def _hear(self, said):
            self.said.append(said)
            self.wanted.add(said.author)

    world = table(3)
    loser = others(world, sequencer_of(world), world.peers[0])[0]
    assert commits(world, loser, b"before", within=1)
    loser.crash()
    loser.store, loser.make_app = MemoryStore(), Forgetful
    loser.start()
    assert commits(world, loser, b"after", within=3)
    sequencer_of(world).crash()
    assert commits(world, loser, b"elected", within=5)
    assert not any(peer.status().convicted for peer in world.peers if peer.is_running)
