"""What travels on a link once TLS is up. docs/links.md describes each frame."""

from typing import Annotated, Literal

import msgspec

from netmesh.links.address import Address
from netmesh.links.invite import MAX_ADDRESSES
from netmesh.wire import Key, Record, Signature

MAX_LOG_FRAME_BYTES = 16 * 1024 * 1024
# Room for the envelope of a forwarded frame around the largest frame of the log.
MAX_FRAME_BYTES = MAX_LOG_FRAME_BYTES + 4096
MAX_NOTE_BYTES = 4096
MAX_PEERS = 64
MAX_PATH_KEYS = 16

Count = Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
Nonce = Annotated[bytes, msgspec.Meta(min_length=16, max_length=16)]
Addresses = Annotated[tuple[Address, ...], msgspec.Meta(max_length=MAX_ADDRESSES)]
Reason = Literal["barred", "full", "self"]


class Hello(Record, tag=0):
    """The first frame. `run` is new at each start of the program, `nonce` on each link."""

    run: Nonce
    nonce: Nonce


class Refusal(Record, tag=1):
    """Sent in place of Hello."""

    reason: Reason


class Data(Record, tag=2):
    """One frame of the log."""

    frame: bytes


class Note(Record, tag=3):
    """Bytes from the application that stay out of the log."""

    data: Annotated[bytes, msgspec.Meta(max_length=MAX_NOTE_BYTES)]


class Ping(Record, tag=4):
    """`stamp` is the sender's clock in microseconds. `sent` counts its forwarded frames to us."""

    stamp: Count
    sent: Count


class Pong(Record, tag=5):
    """The ping's stamp, how many forwarded frames never came, and our committed index."""

    stamp: Count
    missing: Count
    index: int


class Gossip(Record, tag=6):
    """An encoded Advert under its author's signature."""

    advert: Annotated[bytes, msgspec.Meta(max_length=8192)]
    signature: Signature


class Forward(Record, tag=7):
    """A frame that the first key of `path` encrypted for the last. Those between carry it."""

    path: Annotated[tuple[Key, ...], msgspec.Meta(min_length=3, max_length=MAX_PATH_KEYS)]
    counter: Count
    box: bytes


class Advert(Record):
    """Where a peer listens and whom it has links to. A higher serial replaces a lower one."""

    key: Key
    serial: Count
    exchange_key: Key
    addresses: Addresses
    neighbours: Annotated[tuple[Key, ...], msgspec.Meta(max_length=MAX_PEERS)]


Greeting = Hello | Refusal
Deliverable = Data | Note | Ping | Pong
Frame = Data | Note | Ping | Pong | Gossip | Forward
