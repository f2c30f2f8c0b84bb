"""Real players at 100 ms round trips with jitter must hold no election that nobody caused.

    python -m tests.long.latency [--hands 200] [--players 3]

Each player gives out only the address of a delaying proxy, so every link passes through one.
"""

import argparse
import sys
import tempfile
import time
from contextlib import ExitStack
from itertools import takewhile

import trio

from netmesh.chain.entries import Batch, NewView
from netmesh.store.sqlite import SqliteStore
from tests.support.links.meshes import closed_port
from tests.support.links.proxy import Proxy
from tests.support.processes import NAMES, Room

ONE_WAY_SECONDS = 0.05
JITTER_SECONDS = 0.025


def needless_elections(path, players):
    """Elections from when all first signed together until somebody left."""
    with SqliteStore(path, read_only=True) as store:
        payloads = []
        while entries := store.committed(len(payloads), 1000):
            payloads += [entry.payload for entry in entries]
    steps = [payload for payload in payloads if not isinstance(payload, Batch)]
    full = [isinstance(step, NewView) and len(step.votes) == players for step in steps].index(True)
    return len(list(takewhile(lambda step: isinstance(step, NewView), steps[full + 1 :])))


def play(proxies, hands):
    with tempfile.TemporaryDirectory() as folder, Room(folder) as room:
        players = []
        for name, proxy in zip(NAMES, proxies, strict=False):
            rules = ["--players", len(proxies), "--chips", 10**9] if not players else []
            start = room.join if players else room.host
            players.append(start(name, "--advertise", proxy.address, *rules, listen=proxy.target))
        for hand in range(1, hands + 1):
            results = [player.wait_for("hand_settled", hand=hand) for player in players]
            assert all(result["stacks"] == results[0]["stacks"] for result in results)
        seconds = time.monotonic() - players[0].wait_for("hand_started")["at"]
        (path,) = players[0].home.rglob("*.sqlite")
        return needless_elections(path, len(players)), seconds


async def run(players, hands):
    """The number of needless elections, and the seconds that the hands took."""
    with ExitStack() as held:
        ports = [closed_port() for _ in range(players)]
        for holder, _ in ports:
            held.enter_context(holder)
        async with trio.open_nursery() as nursery:
            proxies = [
                await nursery.start(Proxy(address, ONE_WAY_SECONDS, JITTER_SECONDS).run)
                for _, address in ports
            ]
            held.close()
            result = await trio.to_thread.run_sync(play, proxies, hands)
            nursery.cancel_scope.cancel()
    return result


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--hands", type=int, default=200)
    parser.add_argument("--players", type=int, default=3)
    options = parser.parse_args()
    elections, seconds = trio.run(run, options.players, options.hands)
    print(f"{options.hands} hands in {seconds:.0f} s, with {elections} needless elections")
    sys.exit(elections > 0)


if __name__ == "__main__":
    main()
