"""What the mesh costs: joining, each frame, and sitting idle. `python -m tests.bench.links`"""

import socket
import tempfile
import time
from pathlib import Path

import trio

from netmesh.links import limits
from tests.support.links.meshes import connected, open_table, until
from tests.support.links.nodes import Club, all_sign

ROUNDS = 1500
IDLE_SECONDS = 10
FRAME = bytes(200)


async def ping_pong(ann, bob):
    """CPU seconds per frame when each waits for the last, so that nothing is batched."""
    finished, left = trio.Event(), ROUNDS

    def count_and_answer(sender, frame, now):
        nonlocal left
        left -= 1
        ann.send(bob, frame) if left else finished.set()

    ann.frame, bob.frame = count_and_answer, lambda sender, frame, now: bob.send(ann, frame)
    start = time.process_time()
    ann.send(bob, FRAME)
    await finished.wait()
    return (time.process_time() - start) / (2 * ROUNDS)


async def plain_ping_pong():
    """The same over trio's own streams, with no TLS, framing or routing."""
    near, far = (trio.SocketStream(trio.socket.from_stdlib_socket(s)) for s in socket.socketpair())

    async def echo():
        async for data in far:
            await far.send_all(data)

    start = time.process_time()
    async with far, trio.open_nursery() as nursery, near:
        nursery.start_soon(echo)
        for _ in range(ROUNDS):
            await near.send_all(FRAME)
            await near.receive_some()
    return (time.process_time() - start) / (2 * ROUNDS)


async def frames():
    assert limits.MEMBER.rate.burst > ROUNDS
    plain = await plain_ping_pong()
    async with open_table() as table:
        hub = await table.add()
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        for name, pair in (("direct", (bob, hub)), ("forwarded", (bob, cat))):
            cost = await ping_pong(*pair)
            print(f"{name} frame: {cost * 1e6:.0f} us of CPU, {cost / plain:.2f} x plain trio TCP")


async def ten_nodes(folder):
    async with open_table() as table:
        wall, cpu = time.perf_counter(), time.process_time()

        def report(what):
            seconds = time.perf_counter() - wall, time.process_time() - cpu
            print(f"ten nodes {what}: {seconds[0]:.2f} s ({seconds[1]:.2f} s of CPU)")

        clubs = [await table.nursery.start(Club(folder).run)]
        clubs += [Club(folder, clubs[0].node.invite()) for _ in range(9)]
        async with trio.open_nursery() as joiners:
            for club in clubs[1:]:
                joiners.start_soon(table.nursery.start, club.run)
        await until(lambda: all(len(club.node.routes()) == 9 for club in clubs))
        report("all in reach")
        await until(lambda: all_sign(*clubs))
        report("all signing")
        await trio.sleep(2)
        cpu = time.process_time()
        await trio.sleep(IDLE_SECONDS)
        print(f"idle: {(time.process_time() - cpu) / IDLE_SECONDS / 10:.2%} of a core per node")


def main():
    with tempfile.TemporaryDirectory() as folder:
        trio.run(ten_nodes, Path(folder))
    trio.run(frames)


if __name__ == "__main__":
    main()
