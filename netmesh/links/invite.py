"""Invites: all that a newcomer needs, as one word that survives being pasted through a chat.

The code has only letters and digits, and states its own length. So the parser can drop everything
else (line breaks, quotes, `>` marks) and find the code inside a sentence.
"""

import base64
import hashlib
import ipaddress
import re
import unicodedata
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from msgspec import Meta

from netmesh.errors import InviteError
from netmesh.links.address import Address
from netmesh.wire import LINK_VERSION, Digest, Key, Record, WireError, decode, encode

SECRET_BYTES = 16
MAX_ADDRESSES = 8
MAX_RELAYS = 4
MAX_PASTE_CHARACTERS = 20_000

_PREFIX = "table"
_HEADER_BYTES = 3
_CHECKSUM_BYTES = 4
# Base 32 turns 5 bytes into 8 characters. Whole groups have no spare bits that could hide a typo.
_GROUP_BYTES = 5
_GROUP_CHARACTERS = 8
_SHORTEST_CODE = 140


class _Body(Record):
    secret: Annotated[bytes, Meta(min_length=SECRET_BYTES, max_length=SECRET_BYTES)]
    table_id: Digest
    inviter: Key
    addresses: Annotated[tuple[bytes, ...], Meta(max_length=MAX_ADDRESSES)]
    relays: Annotated[tuple[bytes, ...], Meta(max_length=MAX_RELAYS)]


@dataclass(frozen=True)
class Invite:
    secret: bytes = field(repr=False)
    table_id: bytes
    inviter: bytes
    addresses: tuple[Address, ...]
    relays: tuple[Address, ...] = ()

    @property
    def code(self) -> str:
        addresses, relays = tuple(map(_pack, self.addresses)), tuple(map(_pack, self.relays))
        body = encode(_Body(self.secret, self.table_id, self.inviter, addresses, relays))
        data = bytes([LINK_VERSION]) + len(body).to_bytes(2) + body
        data = data.ljust(_total_bytes(len(body)) - _CHECKSUM_BYTES, b"\0")
        return _PREFIX + base64.b32encode(data + _checksum(data)).decode("ascii").lower()

    def by_way_of(self, address: Address, is_direct: bool) -> Self:
        """With an address or relay that worked, though the inviter may not know it leads there."""
        if is_direct:
            addresses = tuple(dict.fromkeys((address, *self.addresses)))
            return replace(self, addresses=addresses[:MAX_ADDRESSES])
        return replace(self, relays=tuple(dict.fromkeys((address, *self.relays)))[:MAX_RELAYS])

    @classmethod
    def parse(cls, text: str) -> Self:
        """Find the invite in pasted text, or raise InviteError."""
        if len(text) > MAX_PASTE_CHARACTERS:
            raise InviteError("That is far too long for an invite: paste the invite alone.")
        version, data = _find_code(text)
        # An older invite still leads to its table, whose players may have upgraded since.
        if not 0 < version <= LINK_VERSION:
            raise InviteError(f"This invite is for {version_advice(version)}.")
        try:
            body = decode(data, _Body)
            addresses = tuple(map(_unpack, body.addresses))
            relays = tuple(map(_unpack, body.relays))
        except (WireError, ValueError):
            raise InviteError("This invite is not well formed: ask for a new one.") from None
        return cls(body.secret, body.table_id, body.inviter, addresses, relays)


def version_advice(theirs: int) -> str:
    """The end of a sentence about meeting another protocol version."""
    who = "you need" if theirs > LINK_VERSION else "the other side needs"
    return (
        f"protocol version {theirs} and this program speaks version {LINK_VERSION}, "
        f"so {who} to upgrade"
    )


def _find_code(text: str) -> tuple[int, bytes]:
    """The version and body of the first code in `text` whose checksum holds."""
    letters = re.sub("[^a-z0-9]", "", unicodedata.normalize("NFKC", text).lower())
    problem = f"That is not an invite: an invite is one long word that starts with '{_PREFIX}'."
    for start in re.finditer(_PREFIX, letters):
        rest = letters[start.end() :]
        head = _from_base32(rest[:_GROUP_CHARACTERS])
        size = int.from_bytes(head[1:_HEADER_BYTES])
        length = _total_bytes(size) // _GROUP_BYTES * _GROUP_CHARACTERS
        data = _from_base32(rest[:length])
        if data and data[-_CHECKSUM_BYTES:] == _checksum(data[:-_CHECKSUM_BYTES]):
            return data[0], data[_HEADER_BYTES : _HEADER_BYTES + size]
        if head and 0 < head[0] <= LINK_VERSION and len(rest) < length:
            problem = "This invite is cut short or mistyped: copy all of it and paste it again."
        elif len(rest) >= _SHORTEST_CODE:
            problem = "This invite is mistyped (its checksum fails): copy it and paste it again."
    raise InviteError(problem)


def _from_base32(text: str) -> bytes:
    try:
        return base64.b32decode(text, casefold=True)
    except ValueError:
        return b""


def _total_bytes(body_bytes: int) -> int:
    used = _HEADER_BYTES + body_bytes + _CHECKSUM_BYTES
    return used + -used % _GROUP_BYTES


def _checksum(data: bytes) -> bytes:
    return hashlib.sha256(data).digest()[:_CHECKSUM_BYTES]


def _pack(address: Address) -> bytes:
    ip = address.ip
    host = b"n" + address.host.encode("ascii") if ip is None else b"i" + ip.packed
    return host + address.port.to_bytes(2)


def _unpack(data: bytes) -> Address:
    kind, host, port = data[:1], data[1:-2], int.from_bytes(data[-2:])
    if kind == b"i":
        return Address(str(ipaddress.ip_address(host)), port)
    if kind == b"n":
        return Address(host.decode("ascii"), port)
    raise ValueError("unknown kind of address")
