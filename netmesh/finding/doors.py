"""Doors: whoever holds a door's secret can find the node that keeps it, and ask for the invite.

A secret outlives any one table, so nothing that is sent in the clear stays the same for long.
"""

import secrets
import time
from collections.abc import Callable, Collection
from typing import Annotated

import trio
from msgspec import Meta

from netmesh.debug_log import debug_logger, short
from netmesh.errors import InviteError, NetError
from netmesh.finding.notices import MAX_DOORS
from netmesh.identity import Identity
from netmesh.links.credentials import KNOCK_BYTES, Credentials, certified_key, derive
from netmesh.links.frames import MAX_LETTER_BYTES
from netmesh.links.handshake import Opcode, expect, opening, reject
from netmesh.links.invite import Invite
from netmesh.links.link import Link
from netmesh.links.pipe import LinkError, Pipe
from netmesh.rate_limit import Bucket, Rate
from netmesh.wire import Record, WireError, decode, encode

_log = debug_logger(__name__)
DAY_SECONDS = 86_400
_SALT = b"door"
_CHALLENGE_BYTES = 16
_HANDSHAKES = Rate(20, 100)
_REPLY_BYTES = MAX_LETTER_BYTES + 8192

Answer = Callable[[bytes], bytes | None]


class _Welcome(Record):
    invite: str
    payload: Annotated[bytes, Meta(max_length=MAX_LETTER_BYTES)]


class Door:
    def __init__(self, identity: Identity, secret: bytes) -> None:
        self.credentials = Credentials(identity, _SALT, secret)
        self.topic = self.credentials.notice_topic()
        self.handshakes = Bucket()
        self._secret = secret

    def relay_token(self, seconds_ahead: float = 0.0) -> bytes:
        """It changes every day, so that a relay cannot tell by it who met last week."""
        day = int((time.time() + seconds_ahead) // DAY_SECONDS)
        return derive(self._secret, _SALT, b"relay day %d" % day)

    async def call(self, pipe: Pipe) -> tuple[bytes, tuple[Invite, bytes] | None]:
        """The keeper's key and, unless it refuses us, its invite and payload."""
        await pipe.send(opening(Opcode.DOOR))
        await expect(pipe, Opcode.DOOR)
        await pipe.send(self.credentials.knock(await pipe.receive_exactly(_CHALLENGE_BYTES)))
        await expect(pipe, Opcode.DOOR)
        link, key = await self.secure(pipe, is_caller=True)
        await link.send_now(b"")
        try:
            welcome: _Welcome | None = decode(await link.receive(_REPLY_BYTES), _Welcome | None)
            if welcome is None:
                return key, None
            if (invite := Invite.parse(welcome.invite)).inviter == key:
                return key, (invite, welcome.payload)
        except (WireError, InviteError):
            pass
        raise LinkError("gave an answer that makes no sense")

    async def secure(self, pipe: Pipe, is_caller: bool) -> tuple[Link, bytes]:
        """Start TLS, and learn the other side's identity key."""
        try:
            client, server = self.credentials.contexts
        except OSError:
            raise LinkError("could not be met, as our temporary folder is unusable") from None
        link = Link(pipe, client if is_caller else server)
        if key := certified_key(await link.start_tls()):
            return link, key
        raise LinkError("has no identity key")


def make_doors(identity: Identity, door_secrets: Collection[bytes]) -> dict[bytes, Door]:
    if len(door_secrets) > MAX_DOORS:
        raise NetError(f"That is too many secrets to find a table by: the limit is {MAX_DOORS}.")
    return {secret: Door(identity, secret) for secret in door_secrets}


class DoorKeeper:
    def __init__(self, identity: Identity, invite: Callable[[], Invite]) -> None:
        self.doors: dict[bytes, Door] = {}
        self._identity = identity
        self._invite = invite
        self._answer: Answer = lambda _: None

    def keep(self, door_secrets: Collection[bytes], answer: Answer) -> None:
        fresh = make_doors(self._identity, door_secrets)
        self.doors = {secret: self.doors.get(secret, door) for secret, door in fresh.items()}
        self._answer = answer

    async def serve(self, pipe: Pipe) -> None:
        # With a challenge, an overheard knock cannot be replayed to see who keeps this door.
        challenge = secrets.token_bytes(_CHALLENGE_BYTES)
        await pipe.send(opening(Opcode.DOOR) + challenge)
        knock = await pipe.receive_exactly(KNOCK_BYTES)
        known = (each for each in self.doors.values() if each.credentials.knows(knock, challenge))
        if (door := next(known, None)) is None:
            await reject(pipe, Opcode.OTHER_TABLE)
        if not door.handshakes.take(_HANDSHAKES, 1, trio.current_time()):
            await reject(pipe, Opcode.BUSY)
        await pipe.send(opening(Opcode.DOOR))
        link, key = await door.secure(pipe, is_caller=False)
        await link.receive(0)
        may_ask = key != self._identity.key and door in self.doors.values()
        payload = self._answer(key) if may_ask else None
        _log.debug("%s is %s at a door", short(key), "refused" if payload is None else "let in")
        welcome = None if payload is None else _Welcome(self._invite().code, payload)
        await link.send_now(encode(welcome))
