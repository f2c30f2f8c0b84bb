"""Incoming connections. A caller gets little time and memory until it proves it has the invite."""

import errno
import ipaddress
import socket
from collections import Counter
from collections.abc import Awaitable, Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import trio

from netmesh.debug_log import debug_logger
from netmesh.errors import ListenError
from netmesh.links import handshake
from netmesh.links.address import Address
from netmesh.links.handshake import Handshaker, Opcode, OtherVersion
from netmesh.links.link import Link
from netmesh.links.pipe import LinkError, Pipe
from netmesh.rate_limit import Bucket, Rate

_log = debug_logger(__name__)
MAX_STRANGERS = 64
MAX_HANDSHAKES = 32
_ACCEPTS = Rate(500, 500)
_HANDSHAKES_PER_HOST = Rate(20, 100)
_HOSTS_REMEMBERED = 1024
DEFAULT_PORT = 7457
EVERYWHERE = "::"
_BACKLOG = 128

Service = Callable[[Pipe], Awaitable[None]]  # answers a caller who wants no link


class _WaitingRoom:
    """Limits callers. When it is full, the host with the most callers loses its oldest one.

    If we refused the newest instead, idle connections could keep everyone else out.
    """

    def __init__(self, size: int) -> None:
        self._size = size
        self._callers: dict[trio.CancelScope, str] = {}

    @contextmanager
    def seat(self, host: str) -> Iterator[None]:
        if len(self._callers) >= self._size:
            counts = Counter(self._callers.values())
            oldest = max(self._callers, key=lambda scope: counts[self._callers[scope]])
            del self._callers[oldest]
            oldest.cancel()
        with trio.CancelScope() as scope:
            self._callers[scope] = host
            try:
                yield
            finally:
                self._callers.pop(scope, None)
        if scope.cancelled_caught:
            raise LinkError("was crowded out")


@dataclass
class Listener:
    handshaker: Handshaker
    services: Mapping[int, Service]  # by opcode
    adopt: Callable[[Link], None]
    on_mismatch: Callable[[str], None]

    def __post_init__(self) -> None:
        self._strangers = _WaitingRoom(MAX_STRANGERS)
        self._handshakes = _WaitingRoom(MAX_HANDSHAKES)
        self._greeted: dict[str, Bucket] = {}

    async def serve(self, listener: socket.socket) -> None:
        accepted = Bucket()
        async with trio.open_nursery() as nursery:
            while True:
                await trio.lowlevel.wait_readable(listener)
                rest = accepted.charge(_ACCEPTS, 1, trio.current_time())
                try:
                    connection, origin = listener.accept()
                except (BlockingIOError, ConnectionError):
                    pass
                except OSError:
                    # Out of file descriptors: the caller stays queued until some are freed.
                    rest = 0.1
                else:
                    nursery.start_soon(self._receive, connection, caller_address(*origin[:2]))
                if rest:
                    await trio.sleep(rest)

    async def _receive(self, connection: socket.socket, caller: Address) -> None:
        with suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        pipe = Pipe(connection, caller)
        try:
            with handshake.handshaking(pipe):
                await self._answer(pipe, caller.host)
        except LinkError as error:
            _log.debug("no link: a caller from %s %s", caller.redacted, error)

    async def _answer(self, pipe: Pipe, host: str) -> None:
        with self._strangers.seat(host):
            try:
                opcode = await handshake.read_request(pipe, self.handshaker.credentials)
            except OtherVersion as error:
                self.on_mismatch(f"the player at {host} {error}")
                raise
            if service := self.services.get(opcode):
                await service(pipe)
                pipe.close()
                return
            await self.handshaker.check_knock(pipe)
            if not self._may_shake_hands(host):
                await handshake.reject(pipe, Opcode.BUSY)
        with self._handshakes.seat(host):
            link = await self.handshaker.answer(pipe, key=None)
        self.adopt(link)

    def _may_shake_hands(self, host: str) -> bool:
        if len(self._greeted) >= _HOSTS_REMEMBERED:
            self._greeted.clear()
        bucket = self._greeted.setdefault(host, Bucket())
        return bucket.take(_HANDSHAKES_PER_HOST, 1, trio.current_time())


async def listen(wanted: Address, preferred_port: int) -> socket.socket:
    """Listen at `wanted`. With port 0, take `preferred_port` if it is free, or else any."""
    try:
        found = await trio.socket.getaddrinfo(wanted.host, 0, type=socket.SOCK_STREAM)
        # If the name has several addresses, prefer IPv4, which every caller can use.
        family, *_, place = min(found, key=lambda info: info[0] != socket.AF_INET)
        if wanted.port == 0 and preferred_port:
            with suppress(OSError):
                return _bind(family, str(place[0]), preferred_port)
        return _bind(family, str(place[0]), wanted.port)
    except OSError as error:
        raise ListenError(_why_not_listening(wanted, error)) from None


def caller_address(host: str, port: int) -> Address:
    """A caller's plain address. A dual-stack socket reports IPv4 callers in IPv6 form."""
    ip = ipaddress.ip_address(host.partition("%")[0])
    return Address(str(getattr(ip, "ipv4_mapped", None) or ip), port)


def _bind(family: int, host: str, port: int) -> socket.socket:
    both = host == EVERYWHERE
    if both and not socket.has_dualstack_ipv6():
        family, host, both = socket.AF_INET, "0.0.0.0", False
    listener = socket.create_server(
        (host, port), family=family, backlog=_BACKLOG, dualstack_ipv6=both
    )
    listener.setblocking(False)
    return listener


def _why_not_listening(wanted: Address, error: OSError) -> str:
    if error.errno == errno.EADDRINUSE:
        return (
            f"Port {wanted.port} is already in use: stop the program that holds it, "
            "or give --listen another port (0 picks a free one)."
        )
    if error.errno == errno.EACCES:
        return f"You may not listen on port {wanted.port}: give --listen a port above 1023."
    if isinstance(error, socket.gaierror) or error.errno == errno.EADDRNOTAVAIL:
        return (
            f"{wanted.host} is not an address of this machine: give --listen one that is, "
            f"or :{wanted.port} for all of them."
        )
    return f"Cannot listen on {wanted}: {error.strerror}."
