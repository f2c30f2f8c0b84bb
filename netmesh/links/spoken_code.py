"""Trading the words of a short code for the invite, through the SPAKE2 password exchange.

Each exchange lets the caller test one guess, and an eavesdropper none. The caller proves its key
first, so the server has counted the guess before the caller learns whether it was right.
"""

import hmac
from collections.abc import Callable
from contextlib import closing

import trio
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from netmesh.debug_log import debug_logger
from netmesh.errors import InviteError, JoinError, SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.credentials import derive
from netmesh.links.frames import GUESSES
from netmesh.links.handshake import Opcode, Rejection, expect, opening, reject
from netmesh.links.invite import Invite
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.short_code import read_words
from netmesh.links.table_code import MARK_BYTES, TableCode
from netmesh.rate_limit import Bucket, Rate

_log = debug_logger(__name__)
_EXCHANGES = Rate(2, 12)
# After a wrong guess, time for the other peers to hear of it and for us to hear of theirs.
_SPREAD_SECONDS = 0.5
_MESSAGE_BYTES = 33
_PROOF_BYTES = 32
_FETCH_SECONDS = 10.0
# Each key encrypts only one message.
_NONCE = bytes(12)


class _Exchange:
    """One side of SPAKE2. The library is pure Python and slow, so run this in a thread."""

    def __init__(self, words: str, calling: bool) -> None:
        import spake2

        side = spake2.SPAKE2_A if calling else spake2.SPAKE2_B
        self._state = side(words.encode(), idA=b"netmesh caller", idB=b"netmesh desk")
        self.message: bytes = self._state.start()

    def finish(self, theirs: bytes) -> tuple[bytes, ChaCha20Poly1305]:
        """The caller's proof, and the cipher for the invite."""
        try:
            key = self._state.finish(theirs)
        except Exception:  # The library's errors for a bad point share no narrower class.
            raise LinkError("gave an answer that makes no sense") from None
        return derive(key, b"", b"code proof"), ChaCha20Poly1305(derive(key, b"", b"code invite"))


class CodeServer:
    """Gives the invite to callers who know the words."""

    def __init__(self, table: TableCode, invite: Callable[[], Invite]) -> None:
        self._table = table
        self._invite = invite
        self._exchanges = Bucket()
        self._thread = trio.CapacityLimiter(1)
        self._judges_from = float("-inf")

    async def serve(self, pipe: Pipe) -> None:
        table = self._table
        words, mark = table.code.words, table.mark
        if not table.guesses_left:
            await reject(pipe, Opcode.NO_CODE)
        await pipe.send(opening(Opcode.CODE) + mark)
        theirs = await pipe.receive_exactly(_MESSAGE_BYTES)
        if not self._exchanges.take(_EXCHANGES, 1, trio.current_time()):
            await reject(pipe, Opcode.BUSY)
        exchange = await trio.to_thread.run_sync(_Exchange, words, False, limiter=self._thread)
        await pipe.send(opening(Opcode.CODE) + exchange.message)
        proof, cipher = await trio.to_thread.run_sync(exchange.finish, theirs, limiter=self._thread)
        shown = await pipe.receive_exactly(_PROOF_BYTES)
        while trio.current_time() < self._judges_from:
            await trio.sleep_until(self._judges_from)
        box = b""
        # Checked again with no wait before the count, or parallel callers would get extra guesses.
        if table.guesses_left and mark == table.mark:
            if hmac.compare_digest(shown, proof):
                box = cipher.encrypt(_NONCE, self._invite().code.encode(), None)
            else:
                table.miss()
                self._judges_from = trio.current_time() + _SPREAD_SECONDS
                _log.debug("a caller gave a wrong short code; %d guesses left", table.guesses_left)
        await pipe.send(bytes([table.guesses_left]) + len(box).to_bytes(2) + box)


async def greet(pipe: Pipe) -> bytes:
    """Open an exchange and return the table's mark. Hanging up after this costs no guess."""
    await pipe.send(opening(Opcode.CODE))
    await expect(pipe, Opcode.CODE)
    return await pipe.receive_exactly(MARK_BYTES)


async def prove(pipe: Pipe, words: str) -> ChaCha20Poly1305:
    """Make our guess. This also lets the other side test one guess at our words."""
    exchange = await trio.to_thread.run_sync(_Exchange, words, True)
    await pipe.send(exchange.message)
    await expect(pipe, Opcode.CODE)
    theirs = await pipe.receive_exactly(_MESSAGE_BYTES)
    proof, cipher = await trio.to_thread.run_sync(exchange.finish, theirs)
    await pipe.send(proof)
    return cipher


async def collect(pipe: Pipe, cipher: ChaCha20Poly1305) -> Invite:
    """The answer to our guess. Raises SpokenCodeError if it was wrong."""
    head = await pipe.receive_exactly(3)
    guesses, size = min(head[0], GUESSES), int.from_bytes(head[1:])
    if not size:
        left = f"{guesses} more {'try' if guesses == 1 else 'tries'} allowed"
        advice = left if guesses else "its guesses have run out, so ask for a new one"
        raise SpokenCodeError(f"Those are not the words of the table's short code: {advice}.")
    try:
        code = cipher.decrypt(_NONCE, await pipe.receive_exactly(size), None)
        return Invite.parse(code.decode("ascii", "replace"))
    except InvalidTag:
        raise Rejection("does not know the short code, so it is not your friend's table") from None
    except InviteError:
        raise LinkError("gave an answer that makes no sense") from None


async def fetch(address: Address, text: str) -> Invite:
    """The invite, from the peer at a known address."""
    words = read_words(text)
    try:
        with trio.fail_after(_FETCH_SECONDS), closing(await Pipe.connect(address)) as pipe:
            await greet(pipe)
            return await collect(pipe, await prove(pipe, words))
    except Rejection as error:
        raise JoinError(f"{address} {error}.") from None
    except (LinkError, trio.TooSlowError) as error:
        raise JoinError(
            f"{address} {str(error) or 'did not answer'}: check the address, that the table is "
            "open and that its firewall lets you in, or ask for the invite instead."
        ) from None
