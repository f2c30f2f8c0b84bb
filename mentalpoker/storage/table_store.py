"""What a player keeps in a table's store beside the log: where hands begin, and how they went."""

import hashlib
from collections.abc import Iterator, Sequence
from typing import TypeVar

import msgspec

from mentalpoker.storage.migrations import AnyHandRecord, current_record
from mentalpoker.table.checkpoint import HandStart, Unsigned
from mentalpoker.table.codec import Packed
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.errors import TableError
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.lasting_state import LastingState
from netmesh.chain.entries import Batch, Entry, Evidence
from netmesh.chain.events import Said
from netmesh.replica.convictions import Convictions
from netmesh.store.interface import Store
from netmesh.wire import encode

# Later formats add fields at the ends of records. `migrations.py` has the one other change.
FORMAT = 3
_BATCH = 64
T = TypeVar("T")


class _StoredStart(Packed):
    """The passes are in the log already, so this only says where."""

    checkpoint: bytes
    passes: tuple[tuple[int, bytes], ...]  # an entry, and the digest of the message in it
    unsigned: Unsigned | None = None


class Closure(Packed):
    """Our own record that we gave up on a table. Any later entry cancels it."""

    index: int
    missing: tuple[int, ...]  # the seats that we were waiting for


class TableStore:
    def __init__(self, store: Store) -> None:
        self.log = store
        version = self.load("version", int)
        if version not in (None, *range(1, FORMAT + 1)):
            raise TableError(f"it was stored by a later release, in format {version}")

    def load(self, name: str, kind: type[T]) -> T | None:
        data = self.log.get(f"table/{name}")
        try:
            return None if data is None else msgspec.msgpack.decode(data, type=kind)
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            raise TableError(f"its stored record {name!r} is damaged: {error}") from None

    def save(self, name: str, value: object) -> None:
        self.log.put(f"table/{name}", encode(value))

    def mark_version(self) -> None:
        """Before writing anything, so that an earlier release says why it cannot read the store."""
        self.save("version", FORMAT)

    def genesis(self) -> Entry | None:
        return next(iter(self.log.committed(0, 1)), None)

    def entries(self, first: int, last: int) -> Iterator[Entry]:
        while first <= last:
            entries = self.log.committed(first, min(_BATCH, last + 1 - first))
            if not entries:
                raise TableError(f"entry {first} is missing from its log")
            yield from entries
            first += len(entries)

    def lasting(self) -> LastingState | None:
        """As last seen, for listing tables without replaying them."""
        return self.load("lobby", LastingState)

    def closure(self, index: int) -> Closure | None:
        closure = self.load("closure", Closure)
        return closure if closure and closure.index == index else None

    def missing_seats(self, index: int) -> tuple[int, ...]:
        """Those without whom the table was closed here; none if it was not."""
        closure = self.closure(index)
        return closure.missing if closure else ()

    def valid_until(self) -> int | None:
        """The last good entry, if the log goes on into an invalid history."""
        return self.load("valid_until", int)

    def claims(self) -> list[Said]:
        """To pots that were set aside, made when the log could not commit them."""
        return self.load("claims", list[Said]) or []

    def deadlines(self) -> dict[int, int]:
        return self.load("deadlines", dict[int, int]) or {}

    def evidence(self) -> dict[bytes, Evidence]:
        """Against each key that lied about the log."""
        return Convictions(self.log).evidence

    def outside_log(self, missing: Sequence[int]) -> OutsideLog:
        return OutsideLog(missing, frozenset(self.evidence()), self.claims(), self.deadlines())

    def save_start(self, hand: int, start: HandStart) -> None:
        digests = [hashlib.sha256(signed).digest() for signed in start.passes]
        places = tuple(zip(start.entries, digests, strict=True))
        self.save(f"start/{hand}", _StoredStart(start.checkpoint, places, start.unsigned))

    def start(self, hand: int) -> HandStart | None:
        stored = self.load(f"start/{hand}", _StoredStart)
        if stored is None:
            return None
        passes = tuple(self._message(index, digest) for index, digest in stored.passes)
        entries = tuple(index for index, _ in stored.passes)
        return HandStart(stored.checkpoint, passes, entries, stored.unsigned)

    def record(self, hand: int) -> HandRecord | None:
        stored = self.load(f"hand/{hand}", AnyHandRecord)
        return stored and current_record(stored)

    def records(self) -> Iterator[HandRecord]:
        hand = 1
        while record := self.record(hand):
            yield record
            hand += 1

    def _message(self, index: int, digest: bytes) -> bytes:
        for entry in self.entries(index, index):
            for message in entry.payload.messages if isinstance(entry.payload, Batch) else ():
                if hashlib.sha256(signed := encode(message)).digest() == digest:
                    return signed
        raise TableError(f"entry {index} of its log is damaged")
