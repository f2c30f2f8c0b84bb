"""Looking for the tables that keep any of some doors."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing
from dataclasses import dataclass, field
from functools import partial
from itertools import product
from typing import Self

import trio

from netmesh.finding.doors import DAY_SECONDS, Door, make_doors
from netmesh.finding.notices import Notice
from netmesh.finding.search import Search, Visit, open_search
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.links.handshake import OtherVersion
from netmesh.links.invite import Invite
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.relay import PUBLIC_RELAYS
from netmesh.links.settings import NetOptions
from netmesh.links.wakeups import Flag

_FALLBACK_SECONDS = 1.0
_FALLBACK_STAGGER_SECONDS = 0.02
_MOST_KEEPERS = 256


@dataclass(frozen=True)
class Found:
    key: bytes  # the keeper's
    invite: Invite
    payload: bytes = field(repr=False)


class Seeker:
    """Iterates over each keeper who lets us in, and again if its table or payload changes.

    `refused_by` holds the keepers whose latest answer was no. They are asked again.
    """

    def __init__(self, key: bytes, doors: list[Door]) -> None:
        self.refused_by: set[bytes] = set()
        self._key = key
        self._doors = doors
        self._unread: dict[bytes, Found] = {}
        self._latest: dict[bytes, tuple[bytes, int] | None] = {}  # each keeper's last welcome
        self._arrived = Flag()
        self._failure: str | None = None
        self._relay_failures: dict[Address, LinkError] = {}

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> Found:
        await trio.lowlevel.checkpoint()
        while not self._unread:
            await self._arrived.wait()
        return self._unread.pop(next(iter(self._unread)))

    def trouble(self) -> str | None:
        """What may explain finding nothing, such as `relay HOST:PORT did not answer`."""
        down = [f"relay {relay} {error}" for relay, error in self._relay_failures.items()]
        return "; ".join(filter(None, (self._failure, *down))) or None

    def start(self, search: Search, relays: Sequence[Address]) -> None:
        self._relay_failures = search.relay_failures
        search.nursery.start_soon(search.keep_looking, self._choose)
        for rank, door in enumerate(self._doors):
            delay = _FALLBACK_SECONDS + rank * _FALLBACK_STAGGER_SECONDS if rank else 0.0
            # For the likely door we try two days' tokens, in case the keeper's clock differs.
            offsets = [0.0] if rank else [-DAY_SECONDS / 2, DAY_SECONDS / 2]
            for relay, offset in product(relays, offsets):
                token, visit = partial(door.relay_token, offset), partial(self._visit, door)
                search.nursery.start_soon(search.keep_calling, relay, token, visit, delay)

    def failed(self, address: Address, error: LinkError) -> None:
        # On loopback there is no firewall to blame: the notice has outlived its program.
        if isinstance(error, OtherVersion) or (self._failure is None and not address.is_loopback):
            self._failure = f"a table at {address} {error}"

    def _choose(self, notice: Notice) -> Visit | None:
        door = next((door for door in self._doors if notice.is_about(door.topic)), None)
        return partial(self._visit, door) if door else None

    async def _visit(self, door: Door, pipe: Pipe) -> None:
        with closing(pipe):
            key, welcome = await door.call(pipe)
        if key == self._key:
            return
        before = self._latest.pop(key, None)
        if welcome is None:
            self._latest[key] = before
            self.refused_by.add(key)
        else:
            invite, payload = welcome
            self._latest[key] = invite.table_id, hash(payload)
            self.refused_by.discard(key)
            if self._latest[key] != before:
                invite = invite.by_way_of(pipe.address, pipe.direct)
                self._unread[key] = Found(key, invite, payload)
                self._arrived.set()
        # Whoever holds a secret can make up keepers, and must not fill our memory with them.
        if len(self._latest) > _MOST_KEEPERS:
            del self._latest[oldest := next(iter(self._latest))]
            self.refused_by.discard(oldest)
            self._unread.pop(oldest, None)


@asynccontextmanager
async def seek(
    identity: Identity, secrets: Sequence[bytes], options: NetOptions
) -> AsyncIterator[Seeker]:
    """Keep looking while the block lasts. At relays, all but the first secret start a bit later."""
    seeker = Seeker(identity.key, list(make_doors(identity, secrets).values()))
    async with open_search(options, seeker.failed) as search:
        seeker.start(search, options.relays or (PUBLIC_RELAYS if options.internet else ()))
        yield seeker
