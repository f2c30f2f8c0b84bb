"""Compares what someone else shows us with the tables that we sat at ourselves.

Anyone can make a flawless transcript with fresh keys under our friends' names, and a host can make
up another past for a table or its earlier nights. Only our own records can tell.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

from mentalpoker.storage.home import Home, StoredTable, open_copy, reading
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.earlier_nights import signers
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.ledger import counted, results, totals
from mentalpoker.table.names import skeleton
from mentalpoker.table.rules import Night, Rules, short_id
from mentalpoker.table.table import Table
from mentalpoker.transcript.format import Logged, Skip, read_records
from netmesh.identity import fingerprint


class Comparison(Enum):
    """How a transcript stands to our own copy of its table."""

    AGREES = auto()
    ENDS_EARLIER = auto()
    GOES_FURTHER = auto()
    DIFFERS = auto()


def known_keys(tables: Iterable[StoredTable]) -> dict[str, set[bytes]]:
    """By what a name looks like. Not practice opponents, who have new keys every time."""
    keys = defaultdict(set)
    for table in tables:
        for seat in table.lasting.seats[: 1 if table.rules.practice else None]:
            if seat.owner is None:
                keys[skeleton(seat.name)].add(seat.key)
    return keys


def name_conflicts(known: dict[str, set[bytes]], seats: Iterable[Seat]) -> list[str]:
    return [
        f"{seat.name} has the key {fingerprint(seat.key)} here, but "
        f"{', '.join(sorted(map(fingerprint, keys)))} at your own tables."
        for seat in seats
        if seat.owner is None and (keys := known.get(skeleton(seat.name))) and seat.key not in keys
    ]


def compare_with_own_copy(home: Home, transcript: Path, table: Table) -> Comparison | None:
    """For a verified transcript. None if we hold nothing of it to compare."""
    name = short_id(table.state.table_id)
    ours = next((stored for stored in home.tables() if stored.id == name), None)
    if ours is None:
        return None
    with reading(ours.path) as store, transcript.open("rb") as file:
        compared = 0
        for _, record in read_records(file):
            if isinstance(record, Skip):
                hand = table.state.version.codec.decode(record.checkpoint, Checkpoint).deal.number
                start = store.start(hand)
                if start is None and not ours.lasting.closed:
                    return None
                if start is None or start.checkpoint != record.checkpoint:
                    return Comparison.DIFFERS
            elif isinstance(record, Logged):
                digest = store.log.digest(record.entry.index)
                if digest is None:
                    return Comparison.GOES_FURTHER if compared else None
                if digest != record.entry.digest:
                    return Comparison.DIFFERS
                compared = record.entry.index
        is_cut = store.log.digest(compared + 1) is not None and not table.state.lasting.closed
    return Comparison.ENDS_EARLIER if is_cut else Comparison.AGREES if compared else None


class DoubtKind(Enum):
    NO_RECORD = auto()  # the night gives us a result that we neither signed nor hold a copy of
    LEFT_OUT = auto()
    NOT_CLOSED = auto()
    STOPS_EARLY = auto()
    DIFFERS = auto()
    GOES_FURTHER = auto()


class Doubt(NamedTuple):
    kind: DoubtKind
    night: Night | None
    stated: int = 0  # our result, as the host gives it
    own: int = 0  # and as our copy does
    table: str = ""  # that is left out

    @property
    def is_conflict(self) -> bool:
        """Whether our own record says otherwise, where it might only have said less."""
        return self.kind in (DoubtKind.STOPS_EARLY, DoubtKind.DIFFERS)


def doubts(home: Home, table_id: bytes, rules: Rules) -> list[Doubt]:
    if not rules.nights:
        return []
    me = home.key()
    ours = {table.id: table for table in home.tables() if table.id != short_id(table_id)}
    found: list[Doubt] = []
    for night in rules.nights:
        if stored := ours.get(short_id(night.table_id)):
            found += _against_copy(night, stored, me)
        elif (net := _nets(night).get(me or b"")) and me not in signers(night):
            found.append(Doubt(DoubtKind.NO_RECORD, night, net))
    stated = {short_id(night.table_id) for night in rules.nights}
    for name in sorted(_same_ledger(ours, stated, short_id(table_id)) - stated):
        found.append(Doubt(DoubtKind.LEFT_OUT, None, table=name))
    return found


def _against_copy(night: Night, stored: StoredTable, me: bytes | None) -> Iterator[Doubt]:
    is_closed = stored.lasting.closed
    is_plain = not (night.disputes or stored.lasting.pots_aside)
    if is_closed and is_plain and results(stored.lasting) == night.results:
        return
    with reading(stored.path) as store:
        copy = open_copy(store)
        heads = map(store.log.digest, range(copy.table.state.index, -1, -1))
        is_within = night.head in heads
    ours, theirs = _nets(copy.night), _nets(night)
    own, stated = ours.get(me or b"", 0), theirs.get(me or b"", 0)
    if ours == theirs:
        if not is_closed and len(signers(night)) < len(night.results):
            yield Doubt(DoubtKind.NOT_CLOSED, night)
    elif is_closed or is_within:
        is_cut = is_within and night.head != copy.night.head
        yield Doubt(DoubtKind.STOPS_EARLY if is_cut else DoubtKind.DIFFERS, night, stated, own)
    elif own != stated and me not in signers(night):
        yield Doubt(DoubtKind.GOES_FURTHER, night, stated, own)


def _same_ledger(ours: dict[str, StoredTable], stated: set[str], this: str) -> set[str]:
    """The nights of every ledger of ours that shares one with this, and does not follow from it."""
    found: set[str] = set()
    for table in ours.values():
        nights = {short_id(night.table_id) for night in table.rules.nights}
        nights |= {table.id} if table.lasting.hands else set()
        if this not in nights and not nights.isdisjoint(stated):
            found |= nights
    return found


def _nets(night: Night) -> dict[bytes, int]:
    return {result.key: result.net for result in totals([counted(night)]) if result.net}
