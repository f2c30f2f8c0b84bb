"""A player's folder: their identity, name, tables and own games."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock

from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.sra.group import standard_group
from mentalpoker.storage.files import HomeError as HomeError
from mentalpoker.storage.files import write_private
from mentalpoker.storage.log_reader import LogReader
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import drift
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.errors import Drift, TableError
from mentalpoker.table.first_entry import read_rules
from mentalpoker.table.lasting_state import LastingState
from mentalpoker.table.ledger import tonight
from mentalpoker.table.rules import Night, Rules, short_id
from mentalpoker.table.table import Table
from netmesh.identity import KEY_BYTES, Identity
from netmesh.store.interface import StoreError
from netmesh.store.sqlite import SqliteStore

_IDENTITY_HEADER = "mentalpoker identity 1"
_SUFFIX = ".sqlite"


class StoredTable(NamedTuple):
    path: Path
    rules: Rules
    lasting: LastingState  # as last seen
    used_at: float
    closed_here: bool

    @property
    def id(self) -> str:
        return self.path.stem


class Home:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.games = folder / "games"
        self._tables = folder / "tables"

    def identity(self) -> Identity:
        """Made on first use. A damaged one is never replaced: seats and ledgers depend on it."""
        path = self.folder / "identity"
        self._make_folders()
        with FileLock(self.folder / "identity.lock"):
            if not path.exists():
                seed = Identity.generate().seed.hex()
                write_private(path, f"{_IDENTITY_HEADER}\n{seed}\n".encode())
        with suppress(ValueError):
            header, seed = path.read_text("ascii").strip().splitlines()
            if header == _IDENTITY_HEADER and len(seed) == 2 * KEY_BYTES:
                return Identity.from_seed(bytes.fromhex(seed))
        raise HomeError(f"{path} is damaged or from a later release: restore it from a backup.")

    def key(self) -> bytes | None:
        return self.identity().key if self.has_identity() else None

    def has_identity(self) -> bool:
        return (self.folder / "identity").exists()

    def name(self) -> str:
        """The one last given with --name."""
        path = self.folder / "name"
        return path.read_text("utf-8", "replace").strip() if path.exists() else ""

    def keep_name(self, name: str) -> None:
        self._make_folders()
        write_private(self.folder / "name", f"{name}\n".encode())

    def table_path(self, table_id: bytes) -> Path:
        self._make_folders()
        return self._tables / f"{short_id(table_id)}{_SUFFIX}"

    def survey(self, since: float = 0) -> tuple[list[StoredTable], list[str]]:
        """The tables, the latest first, and a sentence for each that cannot be read."""
        found: list[StoredTable] = []
        problems = []
        for path in self._paths():
            try:
                found += filter(None, [self._describe(path)] if _written_at(path) >= since else [])
            except HomeError as error:
                problems.append(str(error))
        return sorted(found, key=lambda table: table.used_at, reverse=True), problems

    def tables(self, since: float = 0) -> list[StoredTable]:
        """With `since`, only those written after that time, which saves opening the rest."""
        return self.survey(since)[0]

    def find(self, name: str | None) -> StoredTable:
        """By the start of its id or, with None, the latest that is not for practice."""
        if name is None:
            tables = self.tables()
            latest = min(tables, key=lambda table: table.rules.practice, default=None)
            readable = {table.path for table in tables}
            for path in set(self._paths()) - readable:
                # Falling back on an older table would settle the wrong night.
                if not latest or latest.rules.practice or path.stat().st_mtime > latest.used_at:
                    self._describe(path)
            if latest is None:
                raise HomeError(f"{self.folder} holds no tables.")
            return latest
        paths = [path for path in self._paths() if path.stem.startswith(name.strip().lower())]
        if len(paths) != 1:
            problem = "Several tables start with" if paths else "No stored table is called"
            raise HomeError(f"{problem} {json.dumps(name[:40])}: `mentalpoker tables` lists them.")
        if table := self._describe(paths[0]):
            return table
        raise HomeError(f"Table {paths[0].stem} was never joined: join it with its invite.")

    def discard(self, path: Path) -> None:
        for each in path.parent.glob(f"{path.name}*"):
            each.unlink(missing_ok=True)

    def _paths(self) -> list[Path]:
        with suppress(FileNotFoundError):
            return sorted(path for path in self._tables.iterdir() if path.suffix == _SUFFIX)
        return []

    def _describe(self, path: Path) -> StoredTable | None:
        """None for what an interrupted join left behind."""
        with reading(path) as store:
            genesis, certificate = store.genesis(), store.log.certificate()
            if genesis is None or certificate is None:
                return None
            rules = read_rules(genesis)
            lasting = store.lasting() or LastingState(rules.mix)
            used_at = store.load("used_at", int) or 0
            closed_here = store.closure(certificate.index) is not None
            return StoredTable(path, rules, lasting, used_at / 1e9, closed_here)

    def _make_folders(self) -> None:
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._tables.mkdir(mode=0o700, exist_ok=True)
        except OSError as error:
            raise HomeError(f"{self.folder} cannot be used: {error.strerror}.") from None


def _written_at(path: Path) -> float:
    with suppress(OSError):
        return path.with_name(f"{path.name}-wal").stat().st_mtime
    with suppress(OSError):
        return path.stat().st_mtime
    return math.inf  # so that opening it says what is wrong


@contextmanager
def reading(path: Path) -> Iterator[TableStore]:
    """A stored table as it stands, even while it is being played."""
    try:
        with SqliteStore(path, read_only=True) as store:
            yield TableStore(store)
    except TableError as error:
        raise HomeError(f"Table {path.stem} cannot be used: {error}.") from None
    except StoreError as error:
        raise HomeError(str(error)) from None


class TableCopy(NamedTuple):
    """A stored table as of its last committed entry, or the last that can be trusted."""

    table: Table
    known: OutsideLog
    fault: TableError | None  # why later entries are left out

    def sound(self) -> "TableCopy":
        """Raises Drift if our own count may be wrong. An invalid entry spoils only what follows."""
        if isinstance(self.fault, Drift):
            raise self.fault
        return self

    @property
    def night(self) -> Night:
        return tonight(self.table.state, self.known, self.table.chain.head)


def open_copy(store: TableStore) -> TableCopy:
    certificate = store.log.certificate()
    table, fault, agreed = _follow(store, certificate.index if certificate else 0)
    if isinstance(fault, Drift):
        table, _, _ = _follow(store, agreed)
    state = table.state
    return TableCopy(table, store.outside_log(store.missing_seats(state.index)), fault)


def _follow(store: TableStore, last: int) -> tuple[Table, TableError | None, int]:
    """The table, what stopped it, and the last entry before most had signed otherwise."""
    reader, agreed = LogReader(store, ProofChecker(standard_group()), b""), 0
    for entry in reader.unread(lambda: last):
        reader.apply(entry)
        if reader.table and not drift.is_suspected(reader.table.state):
            agreed = reader.table.state.index
    if reader.table is None:
        raise TableError("it was never joined")
    return reader.table, reader.fault, agreed
