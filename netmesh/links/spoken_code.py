"""Spoken codes: three words that fetch the invite, through the SPAKE2 password exchange.

Each exchange lets the caller test one guess, and an eavesdropper none. The caller proves its key
first, so the server has counted the guess before the caller learns whether it was right.
"""

import difflib
import hmac
import re
import secrets
from collections.abc import Callable
from contextlib import closing

import trio
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from netmesh.debug_log import debug_logger
from netmesh.errors import JoinError, SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.credentials import derive
from netmesh.links.handshake import Opcode, Rejection, expect, opening, reject
from netmesh.links.invite import Invite
from netmesh.links.pipe import LinkError, Pipe
from netmesh.rate_limit import Bucket, Rate

_log = debug_logger(__name__)
CODE_WORDS = 3

# Common, easy to spell, and unlike each other over a telephone.
_WORDS = """
acorn airport almond anchor apple apron arrow avocado bacon badger bamboo banana banjo barrel
basket beaver bicycle biscuit blanket bonfire bottle bracelet broccoli bucket buffalo butter
cabbage cactus camel candle canoe captain carpet castle cherry chicken chimney circus cobra
coconut coffee comet compass copper cowboy coyote cricket crystal cupcake curtain daisy dentist
diamond dinosaur doctor dolphin domino donkey dragon drummer eagle elbow elephant emerald engine
envelope eyebrow falcon farmer feather ferret fiddle finger flamingo flower forest fossil fountain
freezer garden garlic giraffe glacier goblin goldfish gorilla granite gravy guitar hammer hamster
harvest hedgehog helmet hippo hockey horizon hotel husky iceberg igloo insect island jacket jaguar
jasmine jelly jigsaw journal jungle jupiter kangaroo kayak kettle keyboard kitchen kiwi koala
ladder lagoon lantern laptop lemon leopard library lion lizard lobster luggage magnet mango marble
meadow mermaid microwave mirror monkey mosquito muffin museum mushroom mustard napkin necklace
needle notebook nutmeg oatmeal ocean octopus olive onion orange orchid ostrich otter oven oxygen
oyster panda paper parachute peanut pelican pencil penguin pepper piano picnic pigeon pillow
pineapple pirate pizza planet popcorn potato pretzel pumpkin puppy puzzle pyramid rabbit radio
rainbow raven ribbon river robot rocket rooster sailor salad sandwich sardine saturn sausage
scissors scooter shadow shampoo shovel silver skeleton snowman soldier spaghetti spider spinach
squirrel stadium statue sugar summer sunset teacher teapot telescope temple tennis thunder tiger
toaster tobacco tornado tractor treasure triangle trombone trumpet tulip tunnel turkey turtle
umbrella unicorn valley vampire vanilla velvet village vinegar violin volcano waffle wagon walnut
walrus weasel whistle window winter wizard yellow zebra zipper
"""
WORDS = _WORDS.split()


def new_code() -> str:
    return " ".join(secrets.choice(WORDS) for _ in range(CODE_WORDS))


def read_code(text: str) -> str:
    """The code as `new_code` wrote it. A misspelt word is caught here, and costs no guess."""
    words = re.findall(r"[^\W_]+", text.casefold())
    if len(words) != CODE_WORDS:
        raise SpokenCodeError(f"A spoken code has {CODE_WORDS} words, and that has {len(words)}.")
    for word in words:
        if word not in WORDS:
            close = difflib.get_close_matches(word[:40], WORDS, n=1)
            hint = f": did you mean {close[0]!r}?" if close else "."
            raise SpokenCodeError(f"{word[:40]!r} is not a word that spoken codes use{hint}")
    return " ".join(words)


GUESSES = 5
_EXCHANGES = Rate(2, 12)
_MESSAGE_BYTES = 33
_PROOF_BYTES = 32
_FETCH_SECONDS = 10.0
# Each key encrypts only one message.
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


class CodeServer:
    """Gives the invite to callers who know the code. There is no code until one is asked for."""

    def __init__(self, invite: Callable[[], Invite], on_used_up: Callable[[], None]) -> None:
        self._invite = invite
        self._on_used_up = on_used_up
        self._code = ""
        self._guesses = 0
        self._exchanges = Bucket()
        self._thread = trio.CapacityLimiter(1)

    def code(self) -> str | None:
        """None once its guesses have run out."""
        if not self._code:
            self.renew()
        return self._code if self._guesses else None

    def renew(self) -> str:
        """Only the user may ask for this, since each new code allows new guesses."""
        self._code, self._guesses = new_code(), GUESSES
        return self._code

    async def serve(self, pipe: Pipe) -> None:
        code = self._code
        theirs = await pipe.receive_exactly(_MESSAGE_BYTES)
        if not self._guesses:
            await reject(pipe, Opcode.NO_CODE)
        if not self._exchanges.take(_EXCHANGES, 1, trio.current_time()):
            await reject(pipe, Opcode.BUSY)
        exchange = await trio.to_thread.run_sync(_Exchange, code, False, limiter=self._thread)
        await pipe.send(opening(Opcode.CODE) + exchange.message)
        shown = await pipe.receive_exactly(_PROOF_BYTES)
        proof, cipher = await trio.to_thread.run_sync(exchange.finish, theirs, limiter=self._thread)
        box = b""
        # Checked again with no wait before the count, or parallel callers would get extra guesses.
        if self._guesses and code == self._code:
            if hmac.compare_digest(shown, proof):
                box = cipher.encrypt(_NONCE, self._invite().code.encode(), None)
            else:
                self._guesses -= 1
                _log.debug("a caller gave a wrong spoken code; %d guesses left", self._guesses)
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
    await pipe.send(opening(Opcode.CODE) + exchange.message)
    await expect(pipe, Opcode.CODE)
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
