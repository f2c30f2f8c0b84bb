"""One peer of one table on the network: runs a replica, its store and the mesh on trio."""

from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from socket import socket

import trio

from netmesh.chain.events import LogStatus
from netmesh.errors import NetError, lone_error
from netmesh.finding.beacon import Beacon
from netmesh.finding.code_search import fetch_by_code
from netmesh.finding.seeking import Found, seek
from netmesh.identity import Identity
from netmesh.links import spoken_code as spoken
from netmesh.links.address import Address
from netmesh.links.frames import MAX_LETTER_BYTES, MAX_NOTE_BYTES, Data, Note
from netmesh.links.invite import Invite
from netmesh.links.listener import listen
from netmesh.links.mailbox import Mailbox
from netmesh.links.mesh import Mesh
from netmesh.links.router import Route
from netmesh.links.settings import (
    NetOptions,
    NetSettings,
    choose_settings,
    load_settings,
    save_settings,
)
from netmesh.links.short_code import is_short_code
from netmesh.links.wakeups import Flag
from netmesh.replica.replica import Replica
from netmesh.store.interface import Store

__all__ = [
    "MAX_LETTER_BYTES",
    "Found",
    "NetOptions",
    "Node",
    "Route",
    "fetch_by_code",
    "fetch_invite",
    "is_short_code",
    "open_node",
    "seek",
    "stored_access",
]

_MAX_NOTES = 256
_STATUS_SECONDS = 0.2
_DRAIN_SECONDS = 3.0
_DRAIN_POLL_SECONDS = 0.05


class Node:
    """Feeds the replica frames and time, and sends what it returns. `open_node` makes one.

    All the frames that arrive in one turn of trio's scheduler share one step and one disk sync.
    """

    def __init__(
        self,
        identity: Identity,
        store: Store,
        settings: NetSettings,
        listener: socket,
        nursery: trio.Nursery,
    ) -> None:
        self.replica = Replica(identity, store, settings.table_id, trio.current_time())
        self._mesh = mesh = Mesh(identity, settings, listener, nursery, self, self._mesh_changed)
        # (author, bytes) of each note from another peer. Notes that nobody reads are dropped.
        self._note_sender, self.notes = trio.open_memory_channel[tuple[bytes, bytes]](_MAX_NOTES)
        self.letters = Mailbox()
        self.waiting = self.replica.waiting
        self.invite, self.routes = mesh.invite, mesh.router.routes
        self.spoken_code, self.renew_spoken_code = mesh.code.text, mesh.code.renew
        self._beacon = Beacon(identity, mesh, nursery)
        self.keep_doors = self._beacon.keep_doors
        self._store = store
        self._work = Flag()  # set to ask for a step
        self._changed = Flag()
        self._wanted, self._barred = frozenset[bytes](), frozenset(settings.barred)
        self._status = self.status()
        self._status_due_at = 0.0
        self._changes = 0
        self._reachable: frozenset[bytes] = frozenset()
        self._has_mesh_news = True
        self._saved: NetSettings | None = None

    def submit(self, body: bytes, turn: bytes) -> None:
        """Put a message on its way to the log. Nothing leaves before the caller next awaits."""
        self.replica.submit(body, turn, trio.current_time())
        self._work.set()

    def applied(
        self,
        index: int,
        wanted: frozenset[bytes],
        barred: frozenset[bytes],
        readers: Mapping[bytes, int] | None = None,
    ) -> None:
        """Say that the application has applied the log through `index`: see `Replica.applied`."""
        self.replica.applied(index, wanted, barred, readers)
        if (wanted, barred) != (self._wanted, self._barred):
            self._wanted, self._barred, self._status_due_at = wanted, barred, 0.0
        self._work.set()

    def brief(self, key: bytes, data: bytes) -> None:
        self.replica.brief(key, data)
        self._work.set()

    async def changed(self) -> None:
        """Wait until commits, status or routes have changed since this last returned."""
        await self._changed.wait()

    def status(self) -> LogStatus:
        return self.replica.status(trio.current_time())

    def tell(self, data: bytes) -> None:
        """Send a note, which is not kept in the log, to every reader in reach."""
        _check_size(data, MAX_NOTE_BYTES)
        router = self._mesh.router
        router.send_each(filter(self.replica.may_chat, router.in_reach()), Note(data))
        router.flush()

    def send_letter(self, key: bytes, data: bytes) -> None:
        """Send `data` to one peer, admitted or not, and to no log. It may be lost on the way."""
        _check_size(data, MAX_LETTER_BYTES)
        self._mesh.router.send_letter(key, data, trio.current_time())
        self._mesh.router.flush()

    def in_reach(self) -> frozenset[bytes]:
        """The peers that a letter can go to now. `changed` returns when these change."""
        return frozenset(self._mesh.router.in_reach())

    @property
    def addresses(self) -> tuple[Address, ...]:
        """Where others are told to find us."""
        return self._mesh.topology.addresses

    @property
    def mapping_problem(self) -> str | None:
        """Why the router gave us no port, if we asked: a phrase such as "no router answered"."""
        return self._mesh.mapping.problem

    @property
    def rejection(self) -> str | None:
        """Who runs another version. Or, while we have no link, who last refused us and why."""
        return self._mesh.rejection()

    async def drain(self) -> None:
        """Before leaving, wait a little for every reader in reach to commit all that we have."""
        router = self._mesh.router
        self._step()
        index = self._status.index
        with trio.move_on_after(_DRAIN_SECONDS):
            while behind := set(router.behind(index)) - self.status().outsiders:
                for key in behind:
                    router.ping(key, trio.current_time())
                router.flush()
                await trio.sleep(_DRAIN_POLL_SECONDS)

    # The next five methods make the node the mesh's `Inbox`.

    def frame(self, sender: bytes, frame: bytes, now: float) -> None:
        self.replica.receive(sender, frame, now)
        if self.replica.next_tick <= now:  # most countersignatures complete nothing yet
            self._work.set()

    def note(self, sender: bytes, data: bytes) -> None:
        if self.replica.may_chat(sender):
            with suppress(trio.WouldBlock, trio.BrokenResourceError):
                self._note_sender.send_nowait((sender, data))

    def letter(self, sender: bytes, data: bytes) -> None:
        self.letters.put(sender, data)

    def committed(self) -> int:
        return self._status.index

    def measured(self) -> None:
        self._changed.set()

    def _mesh_changed(self) -> None:
        self._has_mesh_news, self._status_due_at = True, 0.0
        self._beacon.mesh_changed()
        self._work.set()

    async def _start(self, invite: Invite | None, is_findable: bool, nursery: trio.Nursery) -> None:
        if is_findable:
            self._beacon.start_looking()
        await self._mesh.start(invite)
        self._step()
        nursery.start_soon(self._run)
        if is_findable:
            nursery.start_soon(self._beacon.announce)

    async def _run(self) -> None:
        while True:
            with trio.move_on_at(self.replica.next_tick):
                await self._work.wait()
            self._step()

    def _step(self) -> None:
        replica, router, now = self.replica, self._mesh.router, trio.current_time()
        if self._has_mesh_news:
            self._follow_mesh(now)
        replica.tick(now)
        for recipient, frame in replica.flush():
            # Skip links that the replica has not been told of: they may lead to outsiders.
            keys = self._reachable if recipient is None else [recipient]
            router.send_each(keys, Data(frame))
        router.flush()
        has_news = replica.changes != self._changes or replica.index != self._status.index
        if has_news or now >= self._status_due_at:
            self._report(now, has_news)

    def _report(self, now: float, has_news: bool) -> None:
        status = self.replica.status(now)
        # The status is slow to work out, and a healthy log's seldom changes between commits.
        is_healthy = status.can_commit and status.caught_up
        self._status_due_at = now + _STATUS_SECONDS if is_healthy else now
        self._mesh.topology.veterans = self.replica.veterans
        # A barred member keeps its links, since its removal may need its signature.
        roster, barred = self._wanted | status.members, self._barred - status.members
        self._mesh.topology.set_roster(roster, barred, status.caught_up)
        if has_news or status != self._status:
            self._status, self._changes = status, self.replica.changes
            self._changed.set()

    def _follow_mesh(self, now: float) -> None:
        self._has_mesh_news = False
        if self._mesh.topology.reachable != self._reachable:
            self._reachable = self._mesh.topology.reachable
            self.replica.reachable(self._reachable, now)
        settings = self._mesh.settings()
        if settings != self._saved:
            save_settings(self._store, settings)
            self._store.sync()
            self._saved = settings
        self._changed.set()


def _check_size(data: bytes, limit: int) -> None:
    if len(data) > limit:
        raise NetError(f"That is too long to send: the limit is {limit} bytes.")


@asynccontextmanager
async def open_node(
    identity: Identity,
    store: Store,
    options: NetOptions,
    table_id: bytes,
    secret: bytes,
    invite: Invite | None = None,
) -> AsyncIterator[Node]:
    """Found, resume or (given an invite) join a table. A join waits for its first link.

    Raises NetError if we cannot listen or join. A lone error from the block or from the node's
    own tasks, such as StoreError, comes out as itself and not in a group.
    """
    settings = choose_settings(load_settings(store), options, table_id, secret, invite)
    with await listen(settings.listen, settings.port) as listener, lone_error():
        async with trio.open_nursery() as nursery:
            node = Node(identity, store, settings, listener, nursery)
            await node._start(invite, options.findable, nursery)
            yield node
            nursery.cancel_scope.cancel()


def stored_access(store: Store) -> tuple[bytes, bytes] | None:
    """The table's id and secret, or None if no node ever got this store onto the network."""
    settings = load_settings(store)
    return None if settings is None else (settings.table_id, settings.secret)


async def fetch_invite(address: Address | str, words: str) -> Invite:
    """By a peer's address, and the words of the short code with or without its number."""
    if isinstance(address, str):
        address = Address.parse(address)
    return (await spoken.fetch(address, words)).by_way_of(address, is_direct=True)
