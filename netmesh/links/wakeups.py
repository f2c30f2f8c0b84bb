"""A way for one trio task to wake another."""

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
