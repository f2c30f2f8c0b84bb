"""Runs a replica on trio: feeds it frames and time, and sends what it releases."""

from collections.abc import Callable
from contextlib import suppress

import trio

from netmesh.links.frames import Data
from netmesh.links.mesh import Mesh
from netmesh.links.settings import Settings, save_settings
from netmesh.links.wakeups import Flag
from netmesh.replica.replica import Replica
from netmesh.store.interface import Store

_NOTES_WAITING = 256
_LOOK_SECONDS = 0.2


class Driver:
    """The mesh's inbox. Every frame read in one turn of the scheduler shares one disk sync."""

    def __init__(self, replica: Replica, store: Store, on_change: Callable[[], None]) -> None:
        self.wanted: frozenset[bytes] = frozenset()
        self.barred: frozenset[bytes] = frozenset()
        self._note_sender, self.notes = trio.open_memory_channel[tuple[bytes, bytes]](
            _NOTES_WAITING
        )
        self._replica = replica
        self._store = store
        self._on_change = on_change
        self._work = Flag()
        self._status = replica.status(trio.current_time())
        self._reachable: frozenset[bytes] = frozenset()
        self._mesh_changed = True
        self._look_at = 0.0
        self._changes = 0
        self._saved: Settings | None = None

    def frame(self, sender: bytes, frame: bytes, now: float) -> None:
        self._replica.receive(sender, frame, now)
        if self._replica.has_work:  # most countersignatures complete nothing yet
            self._work.set()

    def note(self, sender: bytes, data: bytes) -> None:
        if self._replica.may_chat(sender):
            with suppress(trio.WouldBlock, trio.BrokenResourceError):
                self._note_sender.send_nowait((sender, data))

    def committed(self) -> int:
        return self._status.index

    def measured(self) -> None:
        self._on_change()

    def mesh_changed(self) -> None:
        self._mesh_changed = True
        self._work.set()

    def set_roster(self, wanted: frozenset[bytes], barred: frozenset[bytes]) -> None:
        if (wanted, barred) != (self.wanted, self.barred):
            self.wanted, self.barred, self._look_at = wanted, barred, 0
        self._work.set()

    def wake(self) -> None:
        self._work.set()

    async def run(self, mesh: Mesh) -> None:
        while True:
            with trio.move_on_at(self._replica.next_tick):
                await self._work.wait()
            self.step(mesh)

    def step(self, mesh: Mesh) -> None:
        replica, now = self._replica, trio.current_time()
        is_routine = self._status.can_commit and self._status.caught_up and now < self._look_at
        if self._mesh_changed:
            self._mesh_changed = is_routine = False
            self._follow_mesh(mesh, now)
        if now >= replica.next_tick:
            replica.tick(now)
        for recipient, frame in replica.flush():
            # Not to a link that is newer than the replica's knowledge: it may lead to an outsider.
            mesh.router.send_each(
                self._reachable if recipient is None else [recipient], Data(frame)
            )
        mesh.router.flush()
        has_changed, self._changes = replica.changes != self._changes, replica.changes
        if is_routine and replica.index == self._status.index and not has_changed:
            return
        status, self._look_at = replica.status(now), now + _LOOK_SECONDS
        mesh.topology.veterans = replica.veterans
        # A barred member keeps its links, since its removal may need its signature.
        roster, barred = self.wanted | status.members, self.barred - status.members
        mesh.topology.set_roster(roster, barred, status.caught_up)
        if has_changed or status != self._status:
            self._status = status
            self._on_change()

    def _follow_mesh(self, mesh: Mesh, now: float) -> None:
        if mesh.topology.reachable != self._reachable:
            self._reachable = mesh.topology.reachable
            self._replica.reachable(self._reachable, now)
        settings = mesh.settings()
        if settings != self._saved:
            save_settings(self._store, settings)
            self._store.sync()
            self._saved = settings
        self._on_change()
