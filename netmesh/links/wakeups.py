"""Ways for trio tasks to wake and wait for each other."""

import random
from collections.abc import Awaitable, Callable

import trio

_HEAD_START_SECONDS = 1.0


class Flag:
    """Stays set until a waiter has seen it, so that no wake-up is lost."""

    def __init__(self) -> None:
        self._event = trio.Event()

    def set(self) -> None:
        self._event.set()

    async def wait(self) -> None:
        event = self._event
        await event.wait()
        if event is self._event:
            self._event = trio.Event()


async def give_head_start(nursery: trio.Nursery, work: Callable[[], Awaitable[None]]) -> None:
    """Start `work` and wait a moment for it. If it takes longer, it goes on alone."""
    waiting = trio.move_on_after(_HEAD_START_SECONDS)

    async def run() -> None:
        await work()
        waiting.cancel()

    nursery.start_soon(run)
    with waiting:
        await trio.sleep_forever()


def jitter(seconds: float) -> float:
    """An uneven pause, so that peers who retry do not fall into step."""
    return seconds * random.uniform(0.5, 1.0)
