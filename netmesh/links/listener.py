"""Incoming connections. Until a caller has proved anything he gets little time and no memory."""

import socket
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import trio

from netmesh.links.address import Address
from netmesh.links.handshake import Greeter, handshaking
from netmesh.links.limits import Bucket, Rate
from netmesh.links.link import Link
from netmesh.links.listening import caller_address
from netmesh.links.opening import OtherVersion, Word, read_request, reject
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.spoken_code import CodeDesk

MAX_STRANGERS = 64
MAX_HANDSHAKES = 32
_ACCEPTS = Rate(500, 500)
_HANDSHAKES_PER_HOST = Rate(20, 100)
_HOSTS_REMEMBERED = 1024


class _Room:
    """A waiting room. When it is full, the host with most callers loses its oldest.

    Turning the newest away instead would let idle connections lock the door.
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


class Door:
    def __init__(
        self,
        greeter: Greeter,
        desk: CodeDesk,
        adopt: Callable[[Link], None],
        on_mismatch: Callable[[str], None],
    ) -> None:
        self._on_mismatch = on_mismatch
        self._greeter = greeter
        self._desk = desk
        self._adopt = adopt
        self._strangers = _Room(MAX_STRANGERS)
        self._handshakes = _Room(MAX_HANDSHAKES)
        self._accepted = Bucket()
        self._greeted: dict[str, Bucket] = {}

    async def serve(self, listener: socket.socket) -> None:
        async with trio.open_nursery() as nursery:
            while True:
                await trio.lowlevel.wait_readable(listener)
                rest = self._accepted.charge(_ACCEPTS, 1, trio.current_time())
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
        pipe = Pipe(connection)
        with suppress(LinkError), handshaking(pipe):
            with self._strangers.seat(caller.host):
                try:
                    word = await read_request(pipe, self._greeter.credentials)
                except OtherVersion as error:
                    self._on_mismatch(f"the player at {caller.host} {error}")
                    raise
                if word == Word.CODE:
                    await self._desk.serve(pipe)
                    pipe.close()
                    return
                await self._greeter.check_knock(pipe)
                if not self._may_shake_hands(caller.host):
                    await reject(pipe, Word.BUSY)
            with self._handshakes.seat(caller.host):
                link = await self._greeter.answer(pipe, caller, direct=True, key=None)
            self._adopt(link)

    def _may_shake_hands(self, host: str) -> bool:
        if len(self._greeted) >= _HOSTS_REMEMBERED:
            self._greeted.clear()
        bucket = self._greeted.setdefault(host, Bucket())
        return bucket.take(_HANDSHAKES_PER_HOST, 1, trio.current_time())
