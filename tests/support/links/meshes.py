"""Meshes on loopback with no log behind them, for tests of the links alone."""

import socket
from contextlib import asynccontextmanager

import trio

from netmesh.errors import errors_in
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.links.frames import Data
from netmesh.links.listener import listen
from netmesh.links.mesh import Mesh
from netmesh.links.settings import NetOptions, choose_settings

TABLE_ID = bytes(range(32))
SECRET = bytes(range(16))
LOOPBACK = Address("127.0.0.1", 0)


async def until(condition, seconds=20):
    with trio.fail_after(seconds):
        while not condition():
            await trio.sleep(0.01)


def closed_port():
    """A socket that holds a loopback port and refuses connections, and its address."""
    holder = socket.socket()
    holder.bind(("127.0.0.1", 0))
    return holder, Address(*holder.getsockname())


class Peer:
    """A mesh, and an inbox that records what arrives."""

    def __init__(self, identity):
        self.identity = identity
        self.key = identity.key
        self.frames = []
        self.notes = []
        self.letters = []
        self.mesh = None
        self.scope = trio.CancelScope()
        self.stopped = trio.Event()

    def frame(self, sender, frame, now):
        self.frames.append((sender, frame))

    def note(self, sender, data):
        self.notes.append((sender, data))

    def letter(self, sender, data):
        self.letters.append((sender, data))

    def committed(self):
        return 0

    def measured(self):
        pass

    def send(self, peer, frame):
        self.queue(peer, Data(frame))
        self.mesh.router.flush()

    def queue(self, peer, message):
        """For one peer, or with None for all in reach."""
        router = self.mesh.router
        router.send_each([peer.key] if peer else router.in_reach(), message)

    def route(self, peer):
        return self.mesh.router.routes().get(peer.key)

    def kind(self, peer):
        route = self.route(peer)
        return route and route.kind

    async def stop(self):
        self.scope.cancel()
        await self.stopped.wait()


class Table:
    """Starts peers. A `hidden` one gives out a closed port, like a player behind a NAT."""

    def __init__(self, nursery, nowhere):
        self.nursery = nursery
        self.nowhere = nowhere

    async def add(self, invite=None, *, hidden=False, identity=None, stored=None, **options):
        options.setdefault("listen", LOOPBACK)
        if hidden:
            options["advertise"] = self.nowhere
        if isinstance(invite, Peer):
            invite = invite.mesh.invite()
        access = (invite.table_id, invite.secret) if invite else (TABLE_ID, SECRET)
        settings = choose_settings(stored, NetOptions(**options), *access, invite)
        peer = Peer(identity or Identity.generate())
        try:
            await self.nursery.start(self._run, peer, settings, invite)
        except ExceptionGroup as group:
            raise errors_in(group)[0] from None
        return peer

    async def restart(self, peer, **options):
        stored = peer.mesh.settings()
        await peer.stop()
        return await self.add(identity=peer.identity, stored=stored, **options)

    async def _run(self, peer, settings, invite, task_status):
        with peer.scope, await listen(settings.listen, settings.port) as listener:
            async with trio.open_nursery() as nursery:
                peer.mesh = Mesh(peer.identity, settings, listener, nursery, peer, lambda: None)
                await peer.mesh.start(invite)
                task_status.started()
        peer.stopped.set()


@asynccontextmanager
async def open_table(seconds=60):
    """The time limit makes a test that hangs fail."""
    holder, nowhere = closed_port()
    with holder, trio.fail_after(seconds):
        async with trio.open_nursery() as nursery:
            yield Table(nursery, nowhere)
            nursery.cancel_scope.cancel()


def seat(*peers):
    for peer in peers:
        peer.mesh.topology.set_roster(frozenset(p.key for p in peers), frozenset())


async def connected(*peers, kinds=("direct", "relay", "forwarded")):
    await until(lambda: all(a.kind(b) in kinds for a in peers for b in peers if a is not b))


async def exchange(*peers):
    """Check that a broadcast from each peer reaches each other one, under the right name."""
    for peer in peers:
        peer.frames.clear()
    for peer in peers:
        peer.send(None, b"from " + peer.key)
    await until(lambda: all(len(peer.frames) >= len(peers) - 1 for peer in peers))
    for peer in peers:
        expected = [(p.key, b"from " + p.key) for p in peers if p is not peer]
        assert sorted(peer.frames) == sorted(expected)
