"""What the log costs: CPU per message, latency, failover, catching up and restarting.

    python -m tests.bench.log [ENTRIES]

Replicas run on real SQLite files and a virtual network. CPU is also given in signature checks,
measured in the same run. Each peer checks every signature itself, as it would on its own machine.
"""

import statistics
import sys
import tempfile
import time
import tracemalloc
from collections import defaultdict
from pathlib import Path
from unittest.mock import patch

from netmesh import identity
from netmesh.replica.replica import Replica
from netmesh.store.sqlite import SqliteStore
from tests.support.log.toy import Toy, commits, is_settled, others, say, sequencer_of, table
from tests.support.sim.world import Peer, World

FAR = {"delay": 0.05, "jitter": 0.005, "grain": 0.001}


class Disk(SqliteStore):
    is_dirty = False


class Forgetful(Toy):
    def _hear(self, said):
        super()._hear(said)
        self.said.clear()


def separate_machines():
    """Stop the simulated peers from sharing the signature checks that they remember."""
    memories, act = defaultdict(set), Peer.act

    def act_alone(peer, *arguments):
        identity._known_good = memories[peer]
        act(peer, *arguments)

    return patch.object(Peer, "act", act_alone)


def cpu(action, *arguments):
    started = time.process_time()
    action(*arguments)
    return time.process_time() - started


def check_seconds():
    signer, text = identity.Identity.generate(), bytes(600)
    signature = signer.sign(text)
    return cpu(lambda: [identity.is_signed(signer.key, text, signature) for _ in range(500)]) / 500


def table_on_disk(folder, size):
    world = World(1, Forgetful, **FAR)
    world.found(b"bench", store=Disk(folder / "0.db"))
    for number in range(1, size):
        world.join(store=Disk(folder / f"{number}.db"))
    assert world.run(30, until=lambda: is_settled(world.peers))
    return world


def play_hands(world, hands):
    """80 messages a hand: 12 large passes and 20 bets one by one, and 8 rounds of keys at once."""
    for _ in range(hands):
        for turn in range(32):
            say(world.peers[turn % 6], bytes(15_000 if turn < 12 else 100))
            world.run(0.2)
        for _ in range(8):
            for peer in world.peers:
                say(peer, bytes(200))
            world.run(0.3)


def messages(folder):
    world = table_on_disk(folder, 6)
    index, unit = world.peers[0].replica.index, check_seconds()
    each = cpu(play_hands, world, 10) / 800 / 6
    entries = (world.peers[0].replica.index - index) / 10
    print(f"six peers, 80 messages in {entries:.0f} entries a hand")
    print(
        f"  {each * 1000:.2f} ms of CPU per peer per message ({each / unit:.1f} signature checks)"
    )
    print(f"  idle: {cpu(world.run, 600) / 600 / 6:.4%} of a core per peer")


def waits():
    world, times = table(6, **FAR), []
    for number, peer in enumerate(others(world, sequencer_of(world)) * 4):
        started = world.now
        assert commits(world, peer, b"%d" % number, within=1)
        times.append(world.now - started)
    print(f"committed on every peer after {statistics.mean(times) / 0.105:.2f} round trips")
    for is_noticed, how in ((True, "its sockets close"), (False, "it falls silent")):
        times = []
        for seed in range(20):
            world = table(6, seed, **FAR)
            world.run(world.rng.random())
            gone, started = sequencer_of(world), world.now
            gone.crash(is_noticed)
            assert commits(world, others(world, gone)[0], b"on", within=9)
            times.append(world.now - started)
        print(f"a sequencer dies and {how}: next commit after {max(times):.1f} s at worst of 20")


def long_log(folder, length):
    world = table_on_disk(folder, 1)
    founder = world.peers[0]
    founder.store._db.execute("PRAGMA synchronous = OFF")  # only to fill it sooner
    for stop in (length // 100, length):
        while founder.replica.index < stop:
            say(founder, bytes(100))
            world.run(0.001)
        restart = cpu(Replica, founder.identity, founder.store, world.table_id, 0.0)
        tracemalloc.start()
        replica = Replica(founder.identity, founder.store, world.table_id, 0.0)
        held, _ = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        print(f"{replica.index} entries: restart {restart * 1000:.1f} ms, {held // 1000} kB held")
    started, unit = world.now, check_seconds()
    late = world.join(store=Disk(folder / "late.db"))
    each = cpu(world.run, 600, lambda: late.replica.index >= length) / length
    print(
        f"catching up: {each * 1000:.3f} ms of CPU per entry ({each / unit:.1f} signature checks)"
    )
    print(f"  and {(world.now - started) / 0.105:.0f} round trips")


def main():
    length = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    waits()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder, separate_machines():
        messages(Path(folder, "six"))
        long_log(Path(folder, "long"), length)


if __name__ == "__main__":
    main()
