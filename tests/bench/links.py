"""What the mesh costs: joining, each frame, and sitting idle. `python -m tests.bench.links`"""

import socket
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

import trio

from netmesh.identity import Identity
from netmesh.links import limits
from netmesh.links.credentials import Credentials
from netmesh.links.link import Framer, Link
from netmesh.links.pipe import Pipe
from netmesh.links.wakeups import Flag
from tests.support.links.meshes import LOOPBACK, SECRET, TABLE_ID, connected, open_table, until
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


class StreamLink:
    """The part of `Link` that carries frames, built on trio's own `SSLStream` for comparison.

    Frames are sent from synchronous code, so a task has to do the writing.
    """

    def __init__(self, connection, context, is_server):
        transport = trio.SocketStream(trio.socket.from_stdlib_socket(connection))
        self._stream = trio.SSLStream(transport, context, server_side=is_server)
        self._queued, self._flushed = bytearray(), Flag()
        self.start_tls, self.flush = self._stream.do_handshake, self._flushed.set

    def send(self, frame):
        self._queued += len(frame).to_bytes(4) + frame

    async def serve(self, handle, done):
        framer = Framer()
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._write)
            async for data in self._stream:
                framer.feed(data)
                while (frame := framer.next(len(FRAME))) is not None:
                    handle(frame)
                done()

    async def _write(self):
        while True:
            await self._flushed.wait()
            data, self._queued = self._queued, bytearray()
            await self._stream.send_all(data)


def our_link(connection, context, is_server):
    return Link(Pipe(connection, LOOPBACK), context)


async def round_trips(make_link, peers):
    """CPU seconds per frame when a hub sends to all its peers and waits for every answer."""
    credentials = Credentials(Identity.generate(), TABLE_ID, SECRET)
    hub, spokes, answers = [], [], 0

    def broadcast():
        for link in hub:
            link.send(FRAME)
            link.flush()

    def count(frame):
        nonlocal answers
        answers += 1
        if answers == ROUNDS * peers:
            nursery.cancel_scope.cancel()
        elif answers % peers == 0:
            broadcast()

    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as sockets:
        for _ in range(peers):
            near, far = socket.create_connection(listener.getsockname()), listener.accept()[0]
            for end in (near, far):
                sockets.enter_context(end).setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            hub.append(make_link(near, credentials.contexts[0], False))
            spokes.append(make_link(far, credentials.contexts[1], True))
        async with trio.open_nursery() as nursery:
            for link in hub:
                nursery.start_soon(_greet, link)
            for link in spokes:
                nursery.start_soon(link.start_tls)
        start = time.process_time()
        async with trio.open_nursery() as nursery:
            for link in hub:
                nursery.start_soon(link.serve, count, lambda: None)
            for link in spokes:
                nursery.start_soon(link.serve, link.send, link.flush)
            broadcast()
        return (time.process_time() - start) / (2 * answers)


async def _greet(link):
    """Our link sends the last bytes of its TLS handshake with its first frame."""
    await link.start_tls()
    if isinstance(link, Link):
        await link._pipe.send(link._outgoing.read())


async def against_trio_streams():
    for peers in (1, 9):
        runs = [
            [await round_trips(kind, peers) for kind in (our_link, StreamLink)] for _ in range(5)
        ]
        ours, theirs = (statistics.median(costs) * 1e6 for costs in zip(*runs, strict=True))
        print(f"TLS frame, {peers + 1} peers: {ours:.0f} us of CPU; trio.SSLStream {theirs:.0f} us")


async def frames():
    assert limits.MEMBER.rate.burst > ROUNDS
    async with open_table() as table:
        hub = await table.add()
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        for name, pair in (("direct", (bob, hub)), ("forwarded", (bob, cat))):
            cost = await ping_pong(*pair)
            print(f"{name} frame: {cost * 1e6:.0f} us of CPU")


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
    trio.run(against_trio_streams)


if __name__ == "__main__":
    main()
