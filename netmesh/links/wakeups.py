"""Two small ways for trio tasks to wake each other."""

from collections.abc import Callable

import trio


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


class Signal:
    """Makes every waiting task check its condition again."""

    def __init__(self) -> None:
        self._waiters = trio.lowlevel.ParkingLot()

    def fire(self) -> None:
        self._waiters.unpark_all()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._waiters.park()
