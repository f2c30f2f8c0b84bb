"""One TLS 1.3 connection to a peer, carrying length-prefixed frames."""

import ssl
from collections.abc import Callable
from contextlib import suppress

import trio

from netmesh.links.limits import GUEST
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.wakeups import Flag

_LENGTH_BYTES = 4
_RECORD_BYTES = 16 * 1024
_FRAMES_PER_TURN = 64
_LINGER_SECONDS = 1.0


class Framer:
    """Cuts a byte stream into frames, and refuses an oversized one on seeing its length."""

    def __init__(self) -> None:
        self._buffer = bytearray()

    def feed(self, data: bytes) -> None:
        self._buffer += data

    def next(self, limit: int) -> bytes | None:
        buffer = self._buffer
        if len(buffer) < _LENGTH_BYTES:
            return None
        size = int.from_bytes(buffer[:_LENGTH_BYTES])
        if size > limit:
            raise LinkError("sent an oversized frame")
        end = _LENGTH_BYTES + size
        if len(buffer) < end:
            return None
        frame = bytes(memoryview(buffer)[_LENGTH_BYTES:end])
        del buffer[:end]
        return frame


class Link:
    """`send` and `flush` never wait. What a slow peer has not read is queued, up to a limit."""

    def __init__(self, pipe: Pipe, context: ssl.SSLContext) -> None:
        self.address, self.direct = pipe.address, pipe.direct
        self.close = pipe.close
        self.key = self.run = self.nonce = b""  # the handshake fills these in
        self.limits = GUEST
        self.quiet_beats = 0
        self.why_ended = ""  # completes "the peer ...", as the text of a LinkError does
        self._pipe = pipe
        self._incoming = ssl.MemoryBIO()
        self._outgoing = ssl.MemoryBIO()
        is_server = context.protocol == ssl.PROTOCOL_TLS_SERVER
        self._tls = context.wrap_bio(self._incoming, self._outgoing, is_server)
        self._framer = Framer()
        self.queued = bytearray()
        self._backlog = bytearray()
        self._backlogged = Flag()
        self._life = trio.CancelScope()
        self._resting = False

    async def start_tls(self) -> bytes:
        """Run the TLS handshake and return the peer's certificate."""
        while True:
            try:
                self._tls.do_handshake()
            except ssl.SSLWantReadError:
                await self._pipe.send(self._outgoing.read())
                self._incoming.write(await self._pipe.receive())
            except ssl.SSLError:
                raise LinkError("could not prove that it belongs to this table") from None
            else:
                return self._tls.getpeercert(binary_form=True) or b""

    async def receive(self, limit: int) -> bytes:
        """The next frame, for use before `serve`."""
        self._decrypt()
        while (frame := self._framer.next(limit)) is None:
            await self._read()
        return frame

    @property
    def unsent_bytes(self) -> int:
        return len(self.queued) + len(self._backlog)

    def send(self, frame: bytes) -> None:
        """Queue a frame until `flush`. If the queue is full it is dropped: the log resends."""
        if self.unsent_bytes < self.limits.backlog_bytes:
            self.queued += len(frame).to_bytes(_LENGTH_BYTES)
            self.queued += frame

    def flush(self) -> None:
        if not self.queued:
            return
        rest, self.queued = memoryview(self.queued), bytearray()
        was_idle = not self._backlog
        try:
            while rest:
                rest = rest[self._tls.write(rest) :]
            self._backlog += self._outgoing.read()
            if was_idle:
                self._send_backlog()
        except (ssl.SSLError, LinkError):
            # Stay open for now: the peer's last frames may still be waiting to be read.
            self._backlog.clear()
            self.retire("closed the connection")
        if was_idle and self._backlog:
            self._backlogged.set()

    async def send_now(self, frame: bytes) -> None:
        """Send a frame and wait until it has left, for use without `serve`."""
        self.send(frame)
        self.flush()
        await self._drain()

    async def serve(self, handle: Callable[[bytes], float], done: Callable[[], None]) -> None:
        """Until the link ends, pass each frame to `handle`, and call `done` after each batch.

        `handle` returns the seconds to wait before reading on, which slows down a peer who floods.
        """
        with self._life:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._write_backlog)
                try:
                    await self._read_frames(handle, done)
                except LinkError as error:
                    self.abort(str(error))

    def beat(self) -> int:
        """Called every second. Returns for how many beats we have listened and heard nothing."""
        self.quiet_beats = 0 if self._resting else self.quiet_beats + 1
        return self.quiet_beats

    def retire(self, why: str) -> None:
        """End soon, once the frames in flight have had time to arrive."""
        self.why_ended = self.why_ended or why
        self._life.deadline = min(self._life.deadline, trio.current_time() + _LINGER_SECONDS)

    def abort(self, why: str) -> None:
        self.why_ended = self.why_ended or why
        self._life.cancel()

    async def _read_frames(
        self, handle: Callable[[bytes], float], done: Callable[[], None]
    ) -> None:
        while True:
            rest, count = 0.0, 0
            while not rest and count < _FRAMES_PER_TURN:
                frame = self._framer.next(self.limits.frame_bytes)
                if frame is None:
                    break
                rest, count = handle(frame), count + 1
            done()
            if rest or count == _FRAMES_PER_TURN:
                self._resting = True
                # Resting in longer spells saves a wake-up for every frame of a flood.
                await trio.sleep(rest and max(rest, 0.02))
                self._resting = False
            else:
                await self._read()

    async def _read(self) -> None:
        self._incoming.write(await self._pipe.receive())
        if not self.direct:
            # The relay runs Nagle's algorithm: it holds our next frame until this is acknowledged.
            self._pipe.acknowledge()
        self._decrypt()

    def _decrypt(self) -> None:
        self.quiet_beats = 0
        try:
            while self._incoming.pending or self._tls.pending():
                data = self._tls.read(_RECORD_BYTES)
                if not data:
                    raise LinkError("closed the connection")
                self._framer.feed(data)
        except ssl.SSLWantReadError:
            pass
        except ssl.SSLError:
            raise LinkError("broke the encrypted connection") from None
        # TLS answers key updates by itself; a peer must not make those answers pile up.
        if self._outgoing.pending > _RECORD_BYTES:
            raise LinkError("broke the encrypted connection")

    async def _write_backlog(self) -> None:
        with suppress(LinkError):
            while True:
                await self._backlogged.wait()
                await self._drain()
        self.retire("closed the connection")

    async def _drain(self) -> None:
        while self._backlog:
            await self._pipe.writable()
            self._send_backlog()

    def _send_backlog(self) -> None:
        del self._backlog[: self._pipe.send_some(self._backlog)]
