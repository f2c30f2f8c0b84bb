"""What travels on a link once TLS is up. docs/links.md describes each frame."""

from typing import Annotated, Literal

from msgspec import Meta

from netmesh.links.address import Address
from netmesh.links.invite import MAX_ADDRESSES
from netmesh.wire import Key, Record, Signature

MAX_LOG_FRAME_BYTES = 16 * 1024 * 1024
# Room for the envelope of a forwarded frame around the largest frame of the log.
MAX_FRAME_BYTES = MAX_LOG_FRAME_BYTES + 4096
MAX_NOTE_BYTES = 4096
MAX_LETTER_BYTES = 256 * 1024
MAX_PEERS = 64
MAX_PATH_KEYS = 16
GUESSES = 5
MISS_BYTES = 8

Count = Annotated[int, Meta(ge=0, le=2**63 - 1)]
Nonce = Annotated[bytes, Meta(min_length=16, max_length=16)]
Miss = Annotated[bytes, Meta(min_length=MISS_BYTES, max_length=MISS_BYTES)]
Reason = Literal["barred", "full", "self"]


class Hello(Record, tag=0):
    run: Nonce  # new at each start of the program
    nonce: Nonce  # new on each link


class LinkRefusal(Record, tag=1):
    reason: Reason


class Data(Record, tag=2):
    frame: bytes  # of the log


class Note(Record, tag=3):
    data: Annotated[bytes, Meta(max_length=MAX_NOTE_BYTES)]  # stays out of the log


class Ping(Record, tag=4):
    stamp: Count  # the sender's clock in microseconds
    sent: Count  # how many frames it has had forwarded to us


class Pong(Record, tag=5):
    stamp: Count  # the ping's
    missing: Count  # how many of those frames never came
    index: int  # of our last committed entry


class Gossip(Record, tag=6):
    advert: Annotated[bytes, Meta(max_length=8192)]  # encoded, as its author signed it
    signature: Signature


class Forward(Record, tag=7):
    """A frame that the first key of `path` encrypted for the last. Those between carry it."""

    path: Annotated[tuple[Key, ...], Meta(min_length=3, max_length=MAX_PATH_KEYS)]
    counter: Count
    box: bytes


class Letter(Record, tag=8):
    data: Annotated[bytes, Meta(max_length=MAX_LETTER_BYTES)]  # for one peer, and not logged


class CodeState(Record, tag=9):
    """Which short code the table is on, and a random name for each wrong guess at it."""

    generation: Count = 0
    is_long: bool = False
    misses: Annotated[tuple[Miss, ...], Meta(max_length=GUESSES)] = ()

    @property
    def edition(self) -> tuple[int, bool]:
        """Of two codes, the one with the greater edition is the table's."""
        return self.generation, self.is_long


class Advert(Record):
    """Where a peer listens and whom it has links to. A higher serial replaces a lower one."""

    key: Key
    serial: Count
    exchange_key: Key
    addresses: Annotated[tuple[Address, ...], Meta(max_length=MAX_ADDRESSES)]
    neighbours: Annotated[tuple[Key, ...], Meta(max_length=MAX_PEERS)]


Greeting = Hello | LinkRefusal  # the first frame
Cargo = Data | Note | Letter  # what the mesh carries for others
Deliverable = Cargo | Ping | Pong
Frame = Deliverable | Gossip | Forward | CodeState
