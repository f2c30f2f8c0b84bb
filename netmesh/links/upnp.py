"""Asking the home router, by UPnP, to pass a port through to us."""

import random
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import trio

from netmesh.debug_log import debug_logger
from netmesh.links.address import Address

_log = debug_logger(__name__)
_DISCOVERY_MILLISECONDS = 1000
# A lease, so that the port closes by itself after a crash.
_LEASE_SECONDS = 3600
_RENEWAL_SECONDS = 300.0
_REMOVAL_SECONDS = 2.0
_PORTS_TRIED = 4
_in_thread = partial(trio.to_thread.run_sync, abandon_on_cancel=True)


class _NoMapping(Exception):
    pass


class PortMapping:
    """Keeps a mapping while `keep` runs. `problem` says why `address` is None."""

    def __init__(self, listening: Address) -> None:
        self.address: Address | None = None
        self.problem: str | None = None
        self.tried = trio.Event()
        self._listening = listening
        self._router: Any = None

    async def keep(self, on_change: Callable[[], None]) -> None:
        try:
            while True:
                try:
                    self.address = await _in_thread(self._map)
                    self.problem = None
                except _NoMapping as error:
                    self.address, self.problem = None, str(error)
                outcome = self.address.redacted if self.address else self.problem
                _log.debug("port mapping: %s", outcome)
                on_change()
                self.tried.set()
                await trio.sleep(_RENEWAL_SECONDS)
        finally:
            if self.address is not None:
                with trio.move_on_after(_REMOVAL_SECONDS, shield=True):
                    await _in_thread(self._unmap, self.address.port)

    # miniupnpc reports every failure as a plain Exception, so the methods below must catch that.

    def _map(self) -> Address:
        try:
            import miniupnpc
        except ImportError:
            raise _NoMapping("router mapping needs the 'upnp' extra") from None
        router = miniupnpc.UPnP(discoverdelay=_DISCOVERY_MILLISECONDS)
        try:
            router.discover()
            router.selectigd()
            outside = Address(router.externalipaddress(), self._listening.port)
        except Exception:
            raise _NoMapping("no router answered UPnP") from None
        if outside.ip is None or outside.is_wildcard:
            raise _NoMapping("the router has no outside address")
        if not self._listening.is_wildcard and self._listening.host != router.lanaddr:
            raise _NoMapping("the router cannot reach the address given to --listen")
        self._router = router
        first = (self.address or self._listening).port
        for port in (first, *random.sample(range(20_000, 60_000), _PORTS_TRIED - 1)):
            # Some routers take only mappings that never expire.
            for lease in (_LEASE_SECONDS, 0):
                with suppress(Exception):
                    router.addportmapping(
                        port, "TCP", router.lanaddr, self._listening.port, "netmesh", "", lease
                    )
                    return Address(outside.host, port)
        raise _NoMapping("the router refused to map a port")

    def _unmap(self, port: int) -> None:
        with suppress(Exception):
            self._router.deleteportmapping(port, "TCP")
