"""The clubs and tables in a home, as the menu lists them."""

import time
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home, HomeError, StoredTable


def clubs(home: Path) -> Clubs:
    return Clubs(Home(home))


def key(home: Path) -> bytes | None:
    return Home(home).key()


def club_names(files: Sequence[ClubFile]) -> list[tuple[ClubFile, str]]:
    """Two that share a name are told apart by their ids."""
    uses = Counter(file.name for file in files)
    return [(file, file.name + f" ({file.short_id})" * (uses[file.name] > 1)) for file in files]


def table_count(home: Path) -> int:
    return len(_table_files(home))


def latest_tables(home: Path, count: int | None) -> list[StoredTable]:
    """Those with other people, among the last `count` that were written. Only those are opened."""
    tables = [] if count else Home(home).tables()
    for path in sorted(_table_files(home), key=_written_at, reverse=True)[: count or 0]:
        with suppress(HomeError):  # `mentalpoker tables` reports it.
            tables.append(Home(home).find(path.stem))
    played = [table for table in tables if not table.rules.practice]
    return sorted(played, key=lambda table: -table.used_at)


def has_seat(table: StoredTable, own_key: bytes | None) -> bool:
    is_over = table.lasting.closed or table.closed_here
    return not is_over and any(s.key == own_key and not s.is_gone for s in table.lasting.seats)


def day(table: StoredTable) -> str:
    return time.strftime("%a %Y-%m-%d", time.localtime(table.rules.founded_at))


def players(table: StoredTable) -> str:
    return ", ".join(dict.fromkeys(seat.name for seat in table.lasting.seats))


def _table_files(home: Path) -> list[Path]:
    return list((home / "tables").glob("*.sqlite"))


def _written_at(path: Path) -> float:
    """Merely reading a table leaves a fresh and empty write-ahead log."""
    times = [0.0]
    for each in (path, path.with_name(f"{path.name}-wal")):
        with suppress(OSError):
            if (status := each.stat()).st_size:
                times.append(status.st_mtime)
    return max(times)
