"""The table's side at a relay: waiting on a token for callers, one after another."""

from collections.abc import Callable
from contextlib import closing
from functools import partial

import trio

from netmesh.debug_log import debug_logger
from netmesh.links.address import Address
from netmesh.links.handshake import Opcode, expect_request, handshaking
from netmesh.links.listener import Service
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.relay import WAIT_SECONDS, Displaced, Side, await_partner
from netmesh.links.wakeups import give_head_start, jitter

_log = debug_logger(__name__)
# Shorter than a caller's pause, so that one who keeps calling cannot shut out the next.
_PAUSE_SECONDS = 0.25
_LONGEST_OUTAGE_PAUSE = 8.0


async def attend(
    relay: Address, token: Callable[[], bytes], opcode: Opcode, serve: Service
) -> None:
    outage_pause = 1.0
    async with trio.open_nursery() as nursery:
        while True:
            pipe, pause = None, _PAUSE_SECONDS
            try:
                with trio.move_on_after(WAIT_SECONDS):
                    pipe = await await_partner(relay, token(), Side.ANSWERER)
            except Displaced:
                outage_pause = 1.0
            except LinkError:
                pause, outage_pause = outage_pause, min(2 * outage_pause, _LONGEST_OUTAGE_PAUSE)
            if pipe:
                # A caller who stalls is served on the side, while we wait for the next.
                await give_head_start(nursery, partial(_serve, pipe, opcode, serve))
            await trio.sleep(jitter(pause))


async def _serve(pipe: Pipe, opcode: Opcode, serve: Service) -> None:
    try:
        with closing(pipe), handshaking(pipe):
            await expect_request(pipe, opcode)
            await serve(pipe)
    except LinkError as error:
        _log.debug("a caller at the relay at %s %s", pipe.address.redacted, error)
