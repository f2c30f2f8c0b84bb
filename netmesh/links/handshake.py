"""From a fresh pipe to a link whose peer is known: knock, TLS, then one greeting each way."""

import secrets
import ssl
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import trio

from netmesh.links.address import Address
from netmesh.links.credentials import KNOCK_BYTES, Credentials, certified_key
from netmesh.links.frames import Greeting, Hello, Reason, Refusal
from netmesh.links.link import Link
from netmesh.links.opening import Rejection, Word, expect, opening, reject
from netmesh.links.pipe import LinkError, Pipe
from netmesh.wire import WireError, decode, encode

HANDSHAKE_SECONDS = 6.0
_GREETING_BYTES = 64
_REFUSALS: dict[Reason, str] = {
    "barred": "says that you were removed from this table",
    "full": "has too many visitors already: try again later",
    "self": "has your own key: a second player on one machine needs another --home",
}


@contextmanager
def handshaking(pipe: Pipe) -> Iterator[None]:
    """Limit a handshake in time, and close the pipe unless the handshake succeeds."""
    try:
        with trio.fail_after(HANDSHAKE_SECONDS):
            yield
    except trio.TooSlowError:
        pipe.close()
        raise LinkError("took the connection but did not answer") from None
    except BaseException:
        pipe.close()
        raise


class Greeter:
    """Makes links for one run of one node. `refusal` says why a key may not have one."""

    def __init__(self, credentials: Credentials, refusal: Callable[[bytes], Reason | None]) -> None:
        self.credentials = credentials
        self._refusal = refusal
        self._run = secrets.token_bytes(16)

    async def call(self, pipe: Pipe, address: Address, direct: bool, key: bytes | None) -> Link:
        """Be the TLS client, and insist on `key` if one is given."""
        await pipe.send(opening(Word.LINK) + self.credentials.knock())
        await expect(pipe, Word.LINK)
        return await self._greet(pipe, self.credentials.client, address, direct, key)

    async def check_knock(self, pipe: Pipe) -> None:
        if not self.credentials.accepts(await pipe.receive_exactly(KNOCK_BYTES)):
            await reject(pipe, Word.OTHER_TABLE)

    async def answer(self, pipe: Pipe, address: Address, direct: bool, key: bytes | None) -> Link:
        """Be the TLS server to a caller whose knock was good."""
        await pipe.send(opening(Word.LINK))
        return await self._greet(pipe, self.credentials.server, address, direct, key)

    async def _greet(
        self, pipe: Pipe, context: ssl.SSLContext, address: Address, direct: bool, key: bytes | None
    ) -> Link:
        link = Link(pipe, context, address, direct)
        found = certified_key(await link.start_tls())
        if found is None or key not in (None, found):
            raise Rejection("is another player than the one expected: ask for a new invite")
        reason = self._refusal(found)
        nonce = secrets.token_bytes(16)
        link.send(encode(Refusal(reason) if reason else Hello(self._run, nonce)))
        link.flush()
        # A TLS 1.3 client finishes before the server has judged its certificate.
        try:
            greeting: Greeting = decode(await link.receive(_GREETING_BYTES), Greeting)
        except WireError:
            raise LinkError("gave an answer that makes no sense") from None
        if isinstance(greeting, Refusal):
            raise Rejection(_REFUSALS[greeting.reason])
        if reason:
            raise LinkError("may not have a link")
        link.key, link.run = found, greeting.run
        link.nonce = min(nonce, greeting.nonce)
        return link
