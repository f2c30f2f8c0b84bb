"""Trading a few spoken words for the invite, through SPAKE2.

An exchange lets the caller test one guess and a listener none. The caller proves his key first,
so the desk has counted the guess before he learns how it went.
"""

import hmac
from collections.abc import Callable
from contextlib import closing

import trio
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from netmesh.errors import JoinError, SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.credentials import derive
from netmesh.links.invite import Invite
from netmesh.links.limits import Bucket, Rate
from netmesh.links.opening import Rejection, Word, expect, opening, reject
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.words import new_code, read_code

GUESSES = 5
_EXCHANGES = Rate(2, 12)
_MESSAGE_BYTES = 33
_PROOF_BYTES = 32
_FETCH_SECONDS = 10.0
# Each key seals one message.
_NONCE = bytes(12)


class _Exchange:
    """One side of SPAKE2. The library is pure Python and slow, so run this in a thread."""

    def __init__(self, code: str, calling: bool) -> None:
        import spake2

        side = spake2.SPAKE2_A if calling else spake2.SPAKE2_B
        self._state = side(code.encode(), idA=b"netmesh caller", idB=b"netmesh desk")
        self.message: bytes = self._state.start()

    def finish(self, theirs: bytes) -> tuple[bytes, ChaCha20Poly1305]:
        """The caller's proof, and the cipher for the invite."""
        try:
            key = self._state.finish(theirs)
        except Exception:  # The library's errors for a bad point share no narrower class.
            raise LinkError("gave an answer that makes no sense") from None
        return derive(key, b"", b"code proof"), ChaCha20Poly1305(derive(key, b"", b"code invite"))


class CodeDesk:
    """Gives the invite to callers who know the code. There is no code until one is asked for."""

    def __init__(self, invite: Callable[[], Invite], on_used_up: Callable[[], None]) -> None:
        self._invite = invite
        self._on_used_up = on_used_up
        self._code = ""
        self._guesses = 0
        self._exchanges = Bucket()
        self._thread = trio.CapacityLimiter(1)

    def code(self) -> str | None:
        if not self._code:
            self.renew()
        return self._code if self._guesses else None

    def renew(self) -> str:
        self._code, self._guesses = new_code(), GUESSES
        return self._code

    async def serve(self, pipe: Pipe) -> None:
        code = self._code
        theirs = await pipe.receive_exactly(_MESSAGE_BYTES)
        if not self._guesses:
            await reject(pipe, Word.NO_CODE)
        if not self._exchanges.take(_EXCHANGES, 1, trio.current_time()):
            await reject(pipe, Word.BUSY)
        exchange = await trio.to_thread.run_sync(_Exchange, code, False, limiter=self._thread)
        await pipe.send(opening(Word.CODE) + exchange.message)
        shown = await pipe.receive_exactly(_PROOF_BYTES)
        proof, cipher = await trio.to_thread.run_sync(exchange.finish, theirs, limiter=self._thread)
        box = b""
        # Checked again with no wait before the count, or parallel callers would get extra guesses.
        if self._guesses and code == self._code:
            if hmac.compare_digest(shown, proof):
                box = cipher.encrypt(_NONCE, self._invite().code.encode(), None)
            else:
                self._guesses -= 1
                if not self._guesses:
                    self._on_used_up()
        await pipe.send(bytes([self._guesses]) + len(box).to_bytes(2) + box)


async def fetch(address: Address, words: str) -> Invite:
    exchange = await trio.to_thread.run_sync(_Exchange, read_code(words), True)
    try:
        with trio.fail_after(_FETCH_SECONDS), closing(await Pipe.connect(address)) as pipe:
            return await _ask(pipe, exchange)
    except Rejection as error:
        raise JoinError(f"{address} {error}.") from None
    except (LinkError, trio.TooSlowError) as error:
        raise JoinError(
            f"{address} {str(error) or 'did not answer'}: check the address, that the table is "
            "open and that its firewall lets you in, or ask for the invite instead."
        ) from None


async def _ask(pipe: Pipe, exchange: _Exchange) -> Invite:
    await pipe.send(opening(Word.CODE) + exchange.message)
    await expect(pipe, Word.CODE)
    theirs = await pipe.receive_exactly(_MESSAGE_BYTES)
    proof, cipher = await trio.to_thread.run_sync(exchange.finish, theirs)
    await pipe.send(proof)
    head = await pipe.receive_exactly(3)
    guesses, size = head[0], int.from_bytes(head[1:])
    if not size:
        left = f"{guesses} more {'try' if guesses == 1 else 'tries'} allowed"
        advice = left if guesses else "its guesses have run out, so ask for a new one"
        raise SpokenCodeError(f"That is not the table's spoken code: {advice}.")
    try:
        code = cipher.decrypt(_NONCE, await pipe.receive_exactly(size), None)
    except InvalidTag:
        raise Rejection("does not know the spoken code, so it is not your friend's table") from None
    return Invite.parse(code.decode("ascii", "replace"))
