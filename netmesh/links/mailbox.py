"""Letters that have arrived and wait for the application to read them."""

from collections import deque

import trio

from netmesh.links.limits import UNREAD_BYTES, UNREAD_BYTES_PER_SENDER, UNREAD_PER_SENDER
from netmesh.links.wakeups import Flag

_MOST_SENDERS = 256


class Mailbox(trio.abc.ReceiveChannel[tuple[bytes, bytes]]):
    """Gives (sender, data). Senders take turns, so one who floods delays and loses only its own."""

    def __init__(self) -> None:
        self._unread: dict[bytes, deque[bytes]] = {}
        self._bytes = 0
        self._arrived = Flag()
        self._is_closed = False

    def put(self, sender: bytes, data: bytes) -> None:
        size, count = self._size(sender) + len(data), len(self._unread.get(sender, ()))
        if self._is_closed or size > UNREAD_BYTES_PER_SENDER or count >= UNREAD_PER_SENDER:
            return
        self._unread.setdefault(sender, deque()).append(data)
        self._bytes += len(data)
        # Anyone with the invite can make up keys.
        while self._bytes > UNREAD_BYTES or len(self._unread) > _MOST_SENDERS:
            self._take(max(self._unread, key=self._size))
        self._arrived.set()

    def receive_nowait(self) -> tuple[bytes, bytes]:
        if self._is_closed:
            raise trio.ClosedResourceError
        if not self._unread:
            raise trio.WouldBlock
        sender = next(iter(self._unread))
        return sender, self._take(sender)

    async def receive(self) -> tuple[bytes, bytes]:
        await trio.lowlevel.checkpoint()
        while not (self._unread or self._is_closed):
            await self._arrived.wait()
        return self.receive_nowait()

    async def aclose(self) -> None:
        self._is_closed = True
        self._arrived.set()
        await trio.lowlevel.checkpoint()

    def _size(self, sender: bytes) -> int:
        return sum(map(len, self._unread.get(sender, ())))

    def _take(self, sender: bytes) -> bytes:
        """Remove the sender's oldest letter, and send it to the back of the line."""
        letters = self._unread.pop(sender)
        data = letters.popleft()
        self._bytes -= len(data)
        if letters:
            self._unread[sender] = letters
        return data
