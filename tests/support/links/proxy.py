"""A TCP proxy on loopback that can delay, record or swallow what passes through it."""

import math
import random
from contextlib import suppress

import trio

from netmesh.links.address import Address


class Proxy:
    """Each chunk takes `delay` seconds, give or take `jitter`, in each direction and in order."""

    def __init__(self, target=None, delay=0.0, jitter=0.0, record=False):
        self.target = target
        self.address = None
        self.recording = bytearray() if record else None
        self._delay, self._jitter = delay, jitter
        self._rng = random.Random(1)
        self._epoch = 0

    def go_silent(self):
        """Swallow all on the present connections and close nothing, like a pulled cable."""
        self._epoch += 1

    async def run(self, task_status=trio.TASK_STATUS_IGNORED):
        listeners = await trio.open_tcp_listeners(0, host="127.0.0.1")
        self.address = Address(*listeners[0].socket.getsockname())
        task_status.started(self)
        await trio.serve_listeners(self._serve, listeners)

    async def _serve(self, near):
        try:
            far = await trio.open_tcp_stream(self.target.host, self.target.port)
        except OSError:
            return
        async with far, trio.open_nursery() as nursery:
            for source, sink in ((near, far), (far, near)):
                sender, receiver = trio.open_memory_channel(math.inf)
                nursery.start_soon(self._read, source, sender)
                nursery.start_soon(self._write, receiver, sink, nursery.cancel_scope, self._epoch)

    async def _read(self, source, sender):
        with sender, suppress(trio.BrokenResourceError):
            async for data in source:
                if self.recording is not None:
                    self.recording += data
                delay = self._delay + self._rng.uniform(-self._jitter, self._jitter)
                sender.send_nowait((trio.current_time() + delay, data))

    async def _write(self, receiver, sink, connection, epoch):
        with suppress(trio.BrokenResourceError):
            async for due, data in receiver:
                await trio.sleep_until(due)
                if epoch == self._epoch:
                    await sink.send_all(data)
        if epoch == self._epoch:
            connection.cancel()
