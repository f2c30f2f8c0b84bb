"""Meeting a peer at a magic-wormhole transit relay.

The relay joins two connections that name the same token and different sides, says `ok` to both,
and drops everyone else who waits on that token. It hangs up on a client that speaks before `ok`.
"""

from collections.abc import Callable, Iterable
from enum import Enum

from netmesh.links.address import Address
from netmesh.links.pipe import LinkError, Pipe

PUBLIC_RELAYS = (
    Address("transit.magic-wormhole.io", 4001),
    Address("relay.mw.leastauthority.com", 4001),
)
# A NAT may silently forget an idle connection, so a wait at a relay is renewed.
WAIT_SECONDS = 30.0
MOST_WAITS = 136  # for doors, at one time: macOS lets a program have 256 files open
_READY = b"ok\n"


class Side(Enum):
    """The sides are fixed, so that a peer is never paired with its own old connection."""

    CALLER = "0" * 16
    ANSWERER = "1" * 16


class Displaced(LinkError):
    """The relay hung up while we waited, which it does whenever it pairs another waiter."""


def any_public(relays: Iterable[Address]) -> bool:
    return any(relay in PUBLIC_RELAYS for relay in relays)


async def await_partner(
    relay: Address, token: bytes, side: Side, on_connect: Callable[[], object] = lambda: None
) -> Pipe:
    pipe = await Pipe.connect(relay)
    on_connect()
    pipe.direct = False
    with pipe.closed_on_error():
        try:
            await pipe.send(f"please relay {token.hex()} for side {side.value}\n".encode())
            answer = await pipe.receive_exactly(len(_READY))
        except LinkError:
            raise Displaced("closed the connection") from None
        if answer != _READY:
            raise LinkError("is not a transit relay")
    return pipe
