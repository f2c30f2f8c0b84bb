"""Turns a new connection into a link to a known peer: opening, knock, TLS, then a greeting.

The opening is six unencrypted bytes with the protocol version and what the caller wants. It is the
same in every version, so that we can tell the user about a mismatch.
"""

import secrets
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import IntEnum
from typing import NoReturn

import trio

from netmesh.links.credentials import Credentials, certified_key
from netmesh.links.frames import Greeting, Hello, LinkRefusal, Reason
from netmesh.links.invite import version_advice
from netmesh.links.link import Link
from netmesh.links.pipe import LinkError, Pipe
from netmesh.wire import LINK_VERSION, WireError, decode, encode

_MAGIC = b"nmsh"
HANDSHAKE_SECONDS = 6.0
_GREETING_BYTES = 64
_REFUSALS: dict[Reason, str] = {
    "barred": "says that you were removed from this table",
    "full": "has too many visitors already: try again later",
    "self": "has your own key: a second player on one machine needs another --home",
}


class Opcode(IntEnum):
    """The caller sends LINK, CODE or DOOR. The other side repeats it, or says why it refuses."""

    LINK = 1
    CODE = 2
    OTHER_VERSION = 3
    OTHER_TABLE = 4
    NO_CODE = 5
    BUSY = 6
    DOOR = 7


class Rejection(LinkError):
    """The other side runs this program and refused us, so advice on networks would mislead."""


class OtherVersion(Rejection):
    def __init__(self, theirs: int) -> None:
        super().__init__(f"speaks {version_advice(theirs)}")


class WrongPlace(Rejection):
    """Another table or player has this address now. The one that we want may have moved."""


class Busy(Rejection):
    pass


def _rejection(opcode: int) -> Rejection:
    match opcode:
        case Opcode.OTHER_TABLE:
            return WrongPlace(
                "is running another table, so this invite is wrong or old: get a new one"
            )
        case Opcode.NO_CODE:
            return Rejection(
                "has a short code whose guesses ran out: ask for a new code or the invite"
            )
        case Opcode.BUSY:
            return Busy("is busy with other callers: try again in a moment")
    return Rejection("gave an answer that makes no sense")


def opening(opcode: Opcode) -> bytes:
    return _MAGIC + bytes([LINK_VERSION, opcode])


async def _read_opening(pipe: Pipe) -> tuple[int, int]:
    data = await pipe.receive_exactly(len(_MAGIC) + 2)
    if not data.startswith(_MAGIC):
        raise LinkError("is some other program")
    return data[-2], data[-1]


async def expect(pipe: Pipe, wanted: Opcode) -> None:
    version, opcode = await _read_opening(pipe)
    if version != LINK_VERSION:
        raise OtherVersion(version)
    if opcode != wanted:
        raise _rejection(opcode)


async def read_request(pipe: Pipe, credentials: Credentials) -> int:
    """What the caller wants. Raises OtherVersion only if a caller has the invite."""
    version, opcode = await _read_opening(pipe)
    if version == LINK_VERSION:
        return opcode
    await pipe.send(opening(Opcode.OTHER_VERSION))
    is_known = opcode == Opcode.LINK and await credentials.hears_knock(pipe)
    await _see_off(pipe)
    raise OtherVersion(version) if is_known else LinkError("was turned away")


async def expect_request(pipe: Pipe, wanted: Opcode) -> None:
    """For a relay token that has only one purpose."""
    if await _read_opening(pipe) != (LINK_VERSION, wanted):
        await reject(pipe, Opcode.OTHER_VERSION)


async def reject(pipe: Pipe, opcode: Opcode) -> NoReturn:
    """Tell the caller why not, then raise LinkError."""
    await pipe.send(opening(opcode))
    await _see_off(pipe)
    raise LinkError(f"was turned away ({opcode.name})")


async def _see_off(pipe: Pipe) -> None:
    """Read what is left. Closing with bytes unread resets the connection, losing our answer."""
    with suppress(LinkError):
        for _ in range(4):
            await pipe.receive()


@contextmanager
def handshaking(pipe: Pipe) -> Iterator[None]:
    """Limit a handshake in time, and close the pipe unless the handshake succeeds."""
    try:
        with pipe.closed_on_error(), trio.fail_after(HANDSHAKE_SECONDS):
            yield
    except trio.TooSlowError:
        raise LinkError("took the connection but did not answer") from None


class Handshaker:
    """Makes links for one run of one node. `refusal` says why a key gets none."""

    def __init__(self, credentials: Credentials, refusal: Callable[[bytes], Reason | None]) -> None:
        self.credentials = credentials
        self._client, self._server = credentials.contexts
        self._refusal = refusal
        self._run = secrets.token_bytes(16)

    async def call(self, pipe: Pipe, key: bytes | None) -> Link:
        """Be the TLS client, and insist on `key` if one is given."""
        await pipe.send(opening(Opcode.LINK) + self.credentials.knock())
        await expect(pipe, Opcode.LINK)
        return await self._greet(pipe, self._client, key)

    async def check_knock(self, pipe: Pipe) -> None:
        """Turn the caller away unless it proves that it has the invite."""
        if not await self.credentials.hears_knock(pipe):
            await reject(pipe, Opcode.OTHER_TABLE)

    async def answer(self, pipe: Pipe, key: bytes | None) -> Link:
        """Be the TLS server to a caller whose knock was good."""
        await pipe.send(opening(Opcode.LINK))
        return await self._greet(pipe, self._server, key)

    async def meet(self, pipe: Pipe, is_caller: bool, key: bytes | None) -> Link:
        """The whole handshake, for either side of a connection that we opened."""
        with handshaking(pipe):
            if is_caller:
                return await self.call(pipe, key)
            await read_request(pipe, self.credentials)
            await self.check_knock(pipe)
            return await self.answer(pipe, key)

    async def _greet(self, pipe: Pipe, context: ssl.SSLContext, key: bytes | None) -> Link:
        link = Link(pipe, context)
        found = certified_key(await link.start_tls())
        if found is None or key not in (None, found):
            raise WrongPlace("is another player than the one expected: ask for a new invite")
        reason = self._refusal(found)
        nonce = secrets.token_bytes(16)
        link.send(encode(LinkRefusal(reason) if reason else Hello(self._run, nonce)))
        link.flush()
        # A TLS 1.3 client finishes before the server has judged its certificate.
        try:
            greeting: Greeting = decode(await link.receive(_GREETING_BYTES), Greeting)
        except WireError:
            raise LinkError("gave an answer that makes no sense") from None
        if isinstance(greeting, LinkRefusal):
            raise Rejection(_REFUSALS[greeting.reason])
        if reason:
            raise LinkError(f"was refused a link ({reason})")
        link.key, link.run, link.nonce = found, greeting.run, min(nonce, greeting.nonce)
        return link
