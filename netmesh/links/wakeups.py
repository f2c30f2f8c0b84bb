"""Two small ways for trio tasks to wait on one another."""

from collections.abc import Callable

import trio


class Flag:
    """Stays raised until a waiter has seen it, so that no wake-up is lost."""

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
    """Makes any number of tasks look again at the condition that each waits for."""

    def __init__(self) -> None:
        self._waiters = trio.lowlevel.ParkingLot()

    def fire(self) -> None:
        self._waiters.unpark_all()

    async def until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._waiters.park()
