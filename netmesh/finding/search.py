"""The caller's side: connecting to whoever posts a matching notice, or waits at a relay."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial

import trio

from netmesh.debug_log import debug_logger
from netmesh.errors import lone_error
from netmesh.finding.boards import Boards
from netmesh.finding.notices import Notice
from netmesh.links.address import Address
from netmesh.links.handshake import handshaking
from netmesh.links.listener import EVERYWHERE, listen
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.relay import MOST_WAITS, WAIT_SECONDS, Displaced, Side, await_partner
from netmesh.links.settings import NetOptions, check_options
from netmesh.links.wakeups import give_head_start, jitter
from netmesh.rate_limit import Bucket, Rate

_log = debug_logger(__name__)
LOOK_SECONDS = 0.2
_RECALL_SECONDS = 2.0
_MOST_CALLS = 32
# Long enough for those whom the relay dropped, when it paired us, to be waiting there again.
_RELAY_RECALL_SECONDS = 0.8
_DISPLACED_SECONDS = 0.25
_CALLS_ON_ONE_TOKEN = Rate(0.3, 60)

Visit = Callable[[Pipe], Awaitable[None]]  # it closes the pipe, unless it fails or keeps it


@dataclass
class Search:
    """Calls run side by side and are repeated, so that no peer who stalls can hold up another."""

    boards: Boards
    nursery: trio.Nursery
    on_failure: Callable[[Address, LinkError], None]
    calls_in_flight: int = 0
    relay_failures: dict[Address, LinkError] = field(default_factory=dict)  # those that are down

    def __post_init__(self) -> None:
        self._due: dict[tuple[Notice, Address], float] = {}
        self._relay_waits = trio.Semaphore(MOST_WAITS)

    def look(self, choose: Callable[[Notice], Visit | None]) -> None:
        """Read the boards once, and start each call that is due."""
        now = trio.current_time()
        self._due = {sighting: self._due.get(sighting, 0.0) for sighting in self.boards.look()}
        for (notice, address), due in sorted(self._due.items(), key=lambda item: item[1]):
            if due > now or self.calls_in_flight >= _MOST_CALLS:
                continue
            if visit := choose(notice):
                self._due[notice, address] = float("inf")
                self.calls_in_flight += 1
                self.nursery.start_soon(self._call, notice, address, visit)
            else:
                self._due[notice, address] = now + _RECALL_SECONDS

    async def keep_looking(self, choose: Callable[[Notice], Visit | None]) -> None:
        while True:
            self.look(choose)
            await trio.sleep(LOOK_SECONDS)

    async def keep_calling(
        self, relay: Address, token: Callable[[], bytes], visit: Visit, delay: float = 0.0
    ) -> None:
        """The relay picks one of those who wait, so it takes several calls to meet them all."""
        await trio.sleep(delay)
        calls = Bucket()
        while True:
            pause = _DISPLACED_SECONDS
            try:
                if pipe := await self._await_partner(relay, token()):
                    await give_head_start(self.nursery, partial(self._visit, pipe, visit))
                    pause = _RELAY_RECALL_SECONDS
            except Displaced:
                pass
            except LinkError as error:
                self.relay_failures[relay], pause = error, _RECALL_SECONDS
            rest = calls.charge(_CALLS_ON_ONE_TOKEN, 1, trio.current_time())
            await trio.sleep(max(rest, jitter(pause)))

    async def _await_partner(self, relay: Address, token: bytes) -> Pipe | None:
        async with self._relay_waits:
            with trio.move_on_after(WAIT_SECONDS):
                is_up = partial(self.relay_failures.pop, relay, None)
                return await await_partner(relay, token, Side.CALLER, is_up)
        return None

    async def _call(self, notice: Notice, address: Address, visit: Visit) -> None:
        _log.debug("calling %s, which posted a notice", address.redacted)
        try:
            await self._visit(await Pipe.connect(address), visit)
        except LinkError as error:
            self._failed(address, error)
        finally:
            self.calls_in_flight -= 1
            self._due[notice, address] = trio.current_time() + jitter(_RECALL_SECONDS)

    async def _visit(self, pipe: Pipe, visit: Visit) -> None:
        try:
            with handshaking(pipe):
                await visit(pipe)
        except LinkError as error:
            self._failed(pipe.address, error)

    def _failed(self, address: Address, error: LinkError) -> None:
        _log.debug("a call came to nothing: %s %s", address.redacted, error)
        self.on_failure(address, error)


@asynccontextmanager
async def open_search(
    options: NetOptions, on_failure: Callable[[Address, LinkError], None]
) -> AsyncIterator[Search]:
    """For a program that is at no table yet. It looks only where `options` let it listen."""
    check_options(options)
    place = options.listen or Address(EVERYWHERE, 0)
    if not place.is_wildcard:
        with await listen(Address(place.host, 0), 0) as trial:
            place = Address(trial.getsockname()[0], 0)
    with lone_error():
        async with trio.open_nursery() as nursery:
            boards = Boards(place)
            nursery.start_soon(boards.run)
            yield Search(boards, nursery, on_failure)
            nursery.cancel_scope.cancel()
