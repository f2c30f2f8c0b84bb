"""Where a program posts and reads notices, which follows from where it listens.

| It listens on   | mDNS on         | The local board |
|-----------------|-----------------|-----------------|
| Every interface | Every interface | Yes             |
| One address     | That interface  | No              |
| Loopback        | None            | Yes             |
"""

import trio

from netmesh.finding.local_board import LocalBoard
from netmesh.finding.mdns import Mdns
from netmesh.finding.notices import Notice
from netmesh.links.address import Address
from netmesh.links.interfaces import is_nearby, machine_addresses
from netmesh.links.listener import EVERYWHERE

_REFRESH_SECONDS = 3.0
# Enough for a slow machine to start zeroconf, and for a lost query to be repeated.
_MDNS_SECONDS = 4.0
_GOODBYE_SECONDS = 0.1


class Boards:
    """`bound` is the listener's numeric address. They work while `run` does."""

    def __init__(self, bound: Address) -> None:
        self.uses_network = not bound.is_loopback
        # How long it takes to be fairly sure that a notice is not there.
        self.patience = _MDNS_SECONDS if self.uses_network else 0.0
        self._bound = bound
        self._local = LocalBoard() if bound.is_loopback or bound.is_wildcard else None
        self._mdns: Mdns | None = None
        self._topics: frozenset[bytes] = frozenset()
        self._addresses: tuple[Address, ...] = ()
        self._nearby: dict[Address, bool] = {}

    def post(self, topics: frozenset[bytes]) -> None:
        if topics == self._topics:
            return
        self._topics = topics
        if self._local:
            loopback = Address("127.0.0.1", self._bound.port)
            self._local.post(self._notice((loopback if self._bound.is_wildcard else self._bound,)))
        self._announce()

    def look(self) -> list[tuple[Notice, Address]]:
        """Each notice, with each of its addresses that we may call."""
        local = self._local.look() if self._local else []
        heard = self._mdns.look() if self._mdns else []
        return [(notice, address) for notice in local for address in notice.addresses] + [
            (notice, address)
            for notice in heard
            for address in notice.addresses
            if self._is_nearby(address)
        ]

    async def run(self) -> None:
        self._mdns = mdns = Mdns() if self.uses_network else None
        try:
            while True:
                self._nearby.clear()
                if mdns and (addresses := self._own_addresses()) != self._addresses:
                    self._addresses = addresses
                    self._announce()
                await trio.sleep(_REFRESH_SECONDS)
                if self._local:
                    self._local.refresh()
        finally:
            if self._local:
                self._local.post(None)
            if mdns:
                mdns.close()
                with trio.move_on_after(_GOODBYE_SECONDS, shield=True):
                    while self._topics and mdns.is_running:
                        await trio.sleep(0.02)

    def _announce(self) -> None:
        if self._mdns:
            hosts = tuple(address.host for address in self._addresses)
            self._mdns.use(hosts, self._notice(self._addresses))

    def _notice(self, addresses: tuple[Address, ...]) -> Notice | None:
        return Notice.make(addresses, self._topics) if addresses and self._topics else None

    def _own_addresses(self) -> tuple[Address, ...]:
        if not self._bound.is_wildcard:
            return (self._bound,)
        own = machine_addresses(self._bound.port, ipv6=self._bound.host == EVERYWHERE)
        own = tuple(address for address in own if not address.is_loopback)
        # IPv6 only as a last resort, since such an address may identify the machine.
        return tuple(address for address in own if ":" not in address.host) or own

    def _is_nearby(self, address: Address) -> bool:
        """Anyone on the network can post a notice, and must not make us call the outside."""
        if address not in self._nearby:
            self._nearby[address] = is_nearby(address)
        return self._nearby[address]
