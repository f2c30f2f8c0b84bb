"""Starts and runs the tasks that keep one node connected: listening, dialing, gossip and pings."""

import socket
import time
from collections.abc import Callable

import msgspec
import trio

from netmesh.debug_log import debug_logger, short
from netmesh.errors import JoinError
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.links.credentials import Credentials
from netmesh.links.dialer import Dialer
from netmesh.links.frames import MAX_PEERS
from netmesh.links.handshake import Handshaker, Opcode
from netmesh.links.interfaces import machine_addresses
from netmesh.links.invite import MAX_ADDRESSES, Invite
from netmesh.links.link import Link
from netmesh.links.listener import Listener, Service
from netmesh.links.router import Inbox, Router
from netmesh.links.settings import NetSettings
from netmesh.links.spoken_code import CodeServer
from netmesh.links.table_code import TableCode
from netmesh.links.topology import Topology
from netmesh.links.upnp import PortMapping
from netmesh.links.wakeups import Flag
from netmesh.wire import encode

_log = debug_logger(__name__)
BEAT_SECONDS = 1.0
# Changes that come close together go out as one advert, however fast a peer makes them.
_SETTLE_SECONDS = 0.05
_ADDRESS_CHECK_SECONDS = 5.0
_MAPPING_WAIT_SECONDS = 4.0
_CODE_WAIT_SECONDS = 1.0
# In case the frame was lost to a full queue.
_CODE_REPEAT_SECONDS = 60.0


class Mesh:
    """Calls `on_change` when routes, addresses or the settings worth saving may have changed."""

    def __init__(
        self,
        identity: Identity,
        settings: NetSettings,
        listener: socket.socket,
        nursery: trio.Nursery,
        inbox: Inbox,
        on_change: Callable[[], None],
    ) -> None:
        self._listener = listener
        self.bound = Address(*listener.getsockname()[:2])
        self._settings = msgspec.structs.replace(settings, port=self.bound.port)
        self._nursery = nursery
        self._on_change = on_change
        self._unsettled = Flag()
        # Using the clock only saves a round of gossip: a serial that is too low gets raised.
        first_serial = max(0, time.time_ns() // 1_000_000)
        self.topology = Topology(identity, settings.table_id, first_serial, self._unsettled.set)
        self.topology.set_roster(frozenset(), frozenset(settings.barred))
        self.code = TableCode(settings, self._unsettled.set)
        self._shared_code = self.code.state
        self.router = Router(self.topology, inbox, self.code.hear)
        self.code_server = CodeServer(self.code, self.invite)
        self.services: dict[int, Service] = {Opcode.CODE: self.code_server.serve}
        self.mapping = PortMapping(self.bound)
        self.credentials = Credentials(identity, settings.table_id, settings.secret)
        self._handshaker = Handshaker(self.credentials, self.topology.refusal)
        self.dialer = Dialer(
            self.topology, self._handshaker, settings.relays, dict(settings.contacts), self._adopt
        )

    async def start(self, invite: Invite | None) -> None:
        """Return when our invite is complete or, given an invite, when we have a link."""
        dialer, start_soon = self.dialer, self._nursery.start_soon
        if invite is not None:
            if invite.inviter == self.topology.key and not dialer.remembered:
                raise JoinError(
                    "This invite is your own: a second player on one machine needs another --home."
                )
            dialer.remembered[invite.inviter] = invite.addresses
            dialer.joining = True
        own, relays = short(self.topology.key), len(self._settings.relays)
        _log.debug("listening as %s on %s, with %d relays", own, self.bound.redacted, relays)
        self._find_addresses()
        self._settle()
        listener = Listener(self._handshaker, self.services, self._adopt, dialer.note_mismatch)
        start_soon(listener.serve, self._listener)
        start_soon(dialer.run)
        start_soon(self._keep_settled)
        start_soon(_every, BEAT_SECONDS, self._beat)
        start_soon(_every, _CODE_REPEAT_SECONDS, self._share_code)
        if self.bound.is_wildcard:
            start_soon(_every, _ADDRESS_CHECK_SECONDS, self._find_addresses)
        maps_port = self._settings.internet and not self.bound.is_loopback
        if maps_port:
            start_soon(self.mapping.keep, self._find_addresses)
        if invite is not None:
            await dialer.await_first_link(invite)
            with trio.move_on_after(_CODE_WAIT_SECONDS):
                await self.code.heard.wait()
        elif maps_port:
            with trio.move_on_after(_MAPPING_WAIT_SECONDS):
                await self.mapping.tried.wait()

    def invite(self) -> Invite:
        settings, topology = self._settings, self.topology
        return Invite(
            settings.secret, settings.table_id, topology.key, topology.addresses, settings.relays
        )

    def rejection(self) -> str | None:
        dialer = self.dialer
        return dialer.last_mismatch or (None if self.topology.links else dialer.last_rejection)

    def settings(self) -> NetSettings:
        """All that the next run needs to find the table again."""
        topology, contacts = self.topology, self.dialer.contacts
        keys = sorted(contacts, key=lambda key: (key not in topology.roster, key))[:MAX_PEERS]
        return msgspec.structs.replace(
            self._settings,
            contacts=tuple((key, contacts[key][:MAX_ADDRESSES]) for key in keys),
            barred=tuple(sorted(topology.barred)),
            code=self.code.state,
        )

    def _adopt(self, link: Link) -> None:
        self.dialer.last_rejection = self.dialer.last_mismatch = None
        self.topology.add(link)
        link.send(encode(self.code.state))
        link.flush()
        self._nursery.start_soon(self._serve, link)

    async def _serve(self, link: Link) -> None:
        def handle(frame: bytes) -> float:
            return self.router.receive(link, frame, trio.current_time())

        way = "direct" if link.direct else "through the relay"
        _log.debug("link up: %s, %s at %s", short(link.key), way, link.address.redacted)
        try:
            await link.serve(handle, self.router.flush)
        finally:
            _log.debug("link down: %s %s", short(link.key), link.why_ended or "(we are stopping)")
            link.close()
            self.topology.remove(link)

    async def _keep_settled(self) -> None:
        while True:
            await self._unsettled.wait()
            self._settle()
            self._on_change()
            await trio.sleep(_SETTLE_SECONDS)

    def _settle(self) -> None:
        if self.code.state != self._shared_code:
            self._share_code()
        self.router.settle(trio.current_time())
        self.router.flush()
        self.dialer.settle()

    def _share_code(self) -> None:
        self._shared_code = self.code.state
        for link in self.topology.links.values():
            link.send(encode(self._shared_code))

    def _beat(self) -> None:
        self.router.beat(trio.current_time())
        self.router.flush()

    def _find_addresses(self) -> None:
        settings, port = self._settings, self.bound.port
        if self.bound.is_wildcard:
            own = machine_addresses(port, ipv6=self._listener.family == socket.AF_INET6)
        else:
            own = () if settings.advertise else (Address(settings.listen.host, port),)
        outside = filter(None, (settings.advertise, self.mapping.address))
        self.topology.set_addresses(tuple(dict.fromkeys((*own, *outside))))


async def _every(seconds: float, action: Callable[[], None]) -> None:
    while True:
        await trio.sleep(seconds)
        action()
