"""Holds what someone else shows us against the tables that we sat at ourselves.

Anyone can make a flawless transcript, or a ledger of earlier nights, with fresh keys under our
friends' names. Only our own records can tell.
"""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from mentalpoker.home import Home, StoredTable, reading
from mentalpoker.table.ledger import results
from mentalpoker.table.lobby import Seat
from mentalpoker.table.rules import Rules, short_id
from mentalpoker.text import skeleton
from mentalpoker.transcript.format import Logged, read_records
from netmesh.identity import fingerprint


def known_keys(tables: Iterable[StoredTable]) -> dict[str, set[bytes]]:
    """By what a name looks like. Not practice opponents, who have new keys every time."""
    keys = defaultdict(set)
    for table in tables:
        for seat in table.lobby.seats[: 1 if table.rules.practice else None]:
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


def agrees_with_own_copy(home: Home, transcript: Path, table_id: bytes) -> bool | None:
    """For a verified transcript. None if we hold nothing of that table to compare."""
    ours = next((table for table in home.tables() if table.id == short_id(table_id)), None)
    if ours is None:
        return None
    with reading(ours.path) as archive, transcript.open("rb") as file:
        verdict = None
        for _, record in read_records(file):
            if isinstance(record, Logged):
                digest = archive.store.digest(record.entry.index)
                if digest is None:
                    break
                if digest != record.entry.digest:
                    return False
                verdict = True if record.entry.index else None
    return verdict


def disputed_nights(home: Home, rules: Rules) -> list[str]:
    """Earlier nights that a table's rules state otherwise than we saw them end."""
    if not rules.nights:
        return []
    ours = {table.id: table.lobby for table in home.tables() if table.lobby.closed}
    return [
        f"This table's ledger for the night of table {name} differs from your own record of it."
        for night in rules.nights
        if (name := short_id(night.table_id)) in ours and results(ours[name]) != night.results
    ]
