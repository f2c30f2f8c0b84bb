"""What a node announces: where it listens, and a tag for each secret that leads there."""

import hmac
import secrets
from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Self

from msgspec import Meta

from netmesh.links.address import Address
from netmesh.links.invite import MAX_ADDRESSES
from netmesh.wire import Record, WireError, decode, encode

MAX_DOORS = 128
MAX_NOTICE_BYTES = 2048
MAX_NOTICES = 256  # read from one board
_SALT_BYTES = 8
_TAG_BYTES = 8
_TAGS_ROUNDED_TO = 8


class Notice(Record):
    """Without one of its secrets, a notice looks random and unlike any other."""

    salt: Annotated[bytes, Meta(min_length=_SALT_BYTES, max_length=_SALT_BYTES)]
    addresses: Annotated[tuple[Address, ...], Meta(max_length=MAX_ADDRESSES)]
    tags: tuple[bytes, ...]

    @classmethod
    def make(cls, addresses: tuple[Address, ...], topics: Iterable[bytes]) -> Self:
        """A topic is a key derived from a secret for this purpose alone."""
        blank = cls(secrets.token_bytes(_SALT_BYTES), addresses, ())
        tags = [blank._tag(topic) for topic in topics]
        tags += [secrets.token_bytes(_TAG_BYTES) for _ in range(-len(tags) % _TAGS_ROUNDED_TO)]
        return cls(blank.salt, addresses, tuple(sorted(tags)))

    @classmethod
    def read(cls, data: bytes) -> Self | None:
        if len(data) <= MAX_NOTICE_BYTES:
            with suppress(WireError):
                return decode(data, cls)
        return None

    def is_about(self, topic: bytes) -> bool:
        return self._tag(topic) in self.tags

    def _tag(self, topic: bytes) -> bytes:
        # It covers the addresses, so that a copied tag cannot send callers elsewhere.
        return hmac.digest(topic, self.salt + encode(self.addresses), "sha256")[:_TAG_BYTES]
