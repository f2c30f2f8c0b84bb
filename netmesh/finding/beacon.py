"""Keeps a node findable: by its table's secret, by its short code, and by its doors."""

from collections.abc import Awaitable, Callable, Collection
from functools import partial
from itertools import product

import trio

from netmesh.finding.boards import Boards
from netmesh.finding.code_search import code_token, code_topic
from netmesh.finding.doors import Answer, DoorKeeper
from netmesh.finding.relay_desk import attend
from netmesh.finding.reunion import reunite
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.links.handshake import Opcode
from netmesh.links.mesh import Mesh
from netmesh.links.relay import MOST_WAITS, any_public
from netmesh.links.wakeups import Flag
from netmesh.rate_limit import Bucket, Rate

# Any peer can renew the code, and must not make us flood the network or the relays by that.
_CHANGES = Rate(0.5, 10)

_Desk = tuple[Address, bytes]  # a relay, and the topic that we wait there for


class Beacon:
    def __init__(self, identity: Identity, mesh: Mesh, nursery: trio.Nursery) -> None:
        self._mesh = mesh
        self._nursery = nursery
        self._boards = Boards(mesh.bound)
        self._keeper = DoorKeeper(identity, mesh.invite)
        self._desks: dict[_Desk, trio.CancelScope] = {}
        self._news = Flag()
        mesh.services[Opcode.DOOR] = self._keeper.serve

    def keep_doors(self, secrets: Collection[bytes], answer: Answer) -> None:
        """Be found by each of `secrets`, in place of any given before: see `seek`.

        `answer` gets the key of a caller who holds one. It returns the payload to send with our
        invite, of up to MAX_LETTER_BYTES, or None to refuse. A caller may ask many times.
        """
        self._keeper.keep(secrets, answer)
        self._news.set()

    def mesh_changed(self) -> None:
        self._news.set()

    def start_looking(self) -> None:
        self._mesh.dialer.hopes_for_notice = True
        self._nursery.start_soon(self._boards.run)
        self._nursery.start_soon(reunite, self._mesh, self._boards)

    async def announce(self) -> None:
        """Run this once we are at the table, and so know its code."""
        changes, announced = Bucket(), None
        while True:
            if (wanted := (self._mesh.code.code.number, set(self._keeper.doors))) != announced:
                announced = wanted
                self._post()
                self._staff_desks()
                await trio.sleep(changes.charge(_CHANGES, 1, trio.current_time()))
            await self._news.wait()

    def _post(self) -> None:
        mesh = self._mesh
        # Behind a tunnel or a proxy, the loopback address is not to be given out.
        if mesh.bound.is_loopback and mesh.settings().advertise:
            return
        topic = mesh.credentials.notice_topic
        own = topic(), topic(mesh.topology.key), code_topic(mesh.code.code.number)
        self._boards.post(frozenset((*own, *(door.topic for door in self._keeper.doors.values()))))

    def _staff_desks(self) -> None:
        code, wanted = self._mesh.code.code, dict[_Desk, Callable[[], Awaitable[None]]]()
        relays, doors = self._mesh.dialer.relays, self._keeper.doors.values()
        # If there are too many, every door is still kept at the first relay.
        places = [*product(doors, relays[:1]), *product(doors, relays[1:])]
        for door, relay in places[:MOST_WAITS]:
            wanted[relay, door.topic] = partial(
                attend, relay, door.relay_token, Opcode.DOOR, self._keeper.serve
            )
        for relay in relays:
            # At a public relay, a short number would meet other tables' callers.
            if code.is_long or not any_public([relay]):
                token, serve = partial(code_token, code.number), self._mesh.code_server.serve
                wanted[relay, token()] = partial(attend, relay, token, Opcode.CODE, serve)
        for desk in self._desks.keys() - wanted.keys():
            self._desks.pop(desk).cancel()
        for desk in wanted.keys() - self._desks.keys():
            self._desks[desk] = trio.CancelScope()
            self._nursery.start_soon(_within, self._desks[desk], wanted[desk])


async def _within(scope: trio.CancelScope, work: Callable[[], Awaitable[None]]) -> None:
    with scope:
        await work()
