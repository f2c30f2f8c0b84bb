"""A plain TCP connection that synchronous code can write to.

trio's streams need a writer task and several turns of the scheduler for each send, which triples
the CPU cost of a frame (see docs/links.md). A pipe writes at once, and waits only if that fails.
"""

import errno
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Self

import trio

from netmesh.errors import errors_in
from netmesh.links.address import Address

CONNECT_SECONDS = 5.0
_READ_BYTES = 64 * 1024
_NO_ROUTE = {errno.ENETUNREACH, errno.EHOSTUNREACH, errno.EADDRNOTAVAIL, errno.EAFNOSUPPORT}


class LinkError(Exception):
    """A connection failed. The text follows an address, as in `HOST did not answer`."""


class Pipe:
    def __init__(self, connected: socket.socket, address: Address) -> None:
        self.address = address
        self.direct = True  # False if the address is a relay's
        connected.setblocking(False)
        self._socket = connected

    @classmethod
    async def connect(cls, address: Address) -> Self:
        try:
            with trio.fail_after(CONNECT_SECONDS):
                stream = await trio.open_tcp_stream(address.host, address.port)
        except trio.TooSlowError:
            raise LinkError("did not answer") from None
        except OSError as error:
            raise LinkError(_why_not_connected(error)) from None
        return cls(socket.socket(fileno=stream.socket.detach()), address)

    async def receive(self, limit: int = _READ_BYTES) -> bytes:
        while True:
            await trio.lowlevel.wait_readable(self._socket)
            try:
                data = self._socket.recv(limit)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if not data:
                raise LinkError("closed the connection")
            return data

    async def receive_exactly(self, count: int) -> bytes:
        data = b""
        while len(data) < count:
            data += await self.receive(count - len(data))
        return data

    def send_some(self, data: bytes | bytearray) -> int:
        """Send what the socket takes now, and return how much that was."""
        try:
            return self._socket.send(data)
        except BlockingIOError:
            return 0
        except OSError:
            raise LinkError("closed the connection") from None

    async def send(self, data: bytes) -> None:
        while data := data[self.send_some(data) :]:
            await self.writable()

    async def writable(self) -> None:
        await trio.lowlevel.wait_writable(self._socket)

    def acknowledge(self) -> None:
        """Have TCP acknowledge what has arrived now, and not up to 40 ms later. Linux only."""
        if sys.platform == "linux":
            with suppress(OSError):
                self._socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_QUICKACK, True)

    @contextmanager
    def closed_on_error(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        """Call only once no task is waiting on the pipe."""
        if self._socket.fileno() != -1:
            trio.lowlevel.notify_closing(self._socket)
            self._socket.close()


def _why_not_connected(error: OSError) -> str:
    if isinstance(error, socket.gaierror):
        return "is a name that could not be looked up"
    # trio reports the failure of each of a name's addresses in a group.
    causes = errors_in(error.__cause__ or error)
    if any(isinstance(cause, ConnectionRefusedError) for cause in causes):
        return "refused the connection"
    if any(isinstance(cause, OSError) and cause.errno in _NO_ROUTE for cause in causes):
        return "cannot be reached from this network"
    return "did not answer"
