"""Holds what someone else shows us against the tables that we sat at ourselves.

Anyone can make a flawless transcript with fresh keys under our friends' names, and a founder can
make up another past for his table. Only our own records can tell.
"""

from collections import defaultdict
from collections.abc import Iterable
from enum import Enum, auto
from pathlib import Path

from mentalpoker.storage.home import Home, StoredTable, reading
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.names import skeleton
from mentalpoker.table.rules import short_id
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
