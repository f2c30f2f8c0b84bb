"""Whole nodes on loopback, under the smallest application that admits and bars people."""

import random
from contextlib import closing

import trio

from netmesh.chain.chain import Chain
from netmesh.chain.events import Said
from netmesh.identity import Identity
from netmesh.node import NetOptions, open_node, stored_access
from netmesh.replica.replica import found
from netmesh.store.sqlite import SqliteStore
from tests.support.links.meshes import LOOPBACK, SECRET


class Club:
    """Whoever says `sit` becomes a member, and `ban` with a key bars that key."""

    def __init__(self, folder, invite=None, sits=True, readers=None, **options):
        self.sits, self.readers = sits, readers
        self.identity = Identity.generate()
        self.key = self.identity.key
        self.path = folder / f"{self.key.hex()}.db"
        self.invite = invite
        self.options = NetOptions(**{"listen": LOOPBACK, **options})

    async def run(self, task_status):
        self.said, self._chain = [], None
        self._wanted, self._barred = set(), set()
        self._scope, self._stopped = trio.CancelScope(), trio.Event()
        with self._scope, closing(SqliteStore(self.path)) as store:
            access = stored_access(store)
            invite = None if access else self.invite
            if invite:
                access = invite.table_id, invite.secret
            access = access or (found(self.identity, store, b"", random.Random()), SECRET)
            async with open_node(self.identity, store, self.options, *access, invite) as self.node:
                if invite and self.sits:
                    self.node.submit(b"sit", b"")
                task_status.started(self)
                while True:
                    self._apply(store)
                    await self.node.changed()
        self._stopped.set()

    async def stop(self):
        self._scope.cancel()
        await self._stopped.wait()

    def _apply(self, store):
        before = self._chain.index if self._chain else -1
        for entry in store.committed(before + 1, 100_000):
            if self._chain is None:
                self._chain = Chain.start(entry)
                self._wanted.update(self._chain.members)
                continue
            for event in self._chain.append(entry, trusted=True):
                if isinstance(event, Said):
                    self._hear(event)
        if self._chain and self._chain.index > before:
            wanted = frozenset(self._wanted - self._barred)
            self.node.applied(self._chain.index, wanted, frozenset(self._barred), self.readers)

    def _hear(self, said):
        if said.body == b"sit":
            self._wanted.add(said.author)
        elif said.body.startswith(b"ban"):
            self._barred.add(said.body[3:])
        else:
            self.said.append(said.body)


def all_sign(*clubs):
    keys = {club.key for club in clubs}
    return all(set(club.node.status().signers) == keys for club in clubs)
