"""The store as one SQLite file that only its owner can read.

All writes between two syncs share one SQLite transaction, so a sync is one fsync of the WAL.

Erasing a secret takes three steps. `secure_delete` zeroes the freed space. The secret's table is
rewritten, because SQLite leaves copies of rows in pages that it has rearranged; short values such
as keys have their own table, to keep that cheap. Last, the WAL is emptied into the file.
"""

import os
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any, Self, TypeVar

from filelock import FileLock, Timeout

from netmesh.chain.entries import Certificate, Entry
from netmesh.store.interface import StoreBusy, StoreError
from netmesh.wire import WireError, decode, encode

STORE_VERSION = 2
_SHORT_BYTES = 64
_TABLES = "named", "short"
_NAMED = "(name TEXT PRIMARY KEY, value BLOB NOT NULL)"
_APPLICATION_ID = int.from_bytes(b"nmsh")
_SCHEMA = f"""
BEGIN;
CREATE TABLE entries (position INTEGER PRIMARY KEY, digest BLOB NOT NULL, entry BLOB NOT NULL);
CREATE TABLE certificates (position INTEGER PRIMARY KEY, certificate BLOB NOT NULL);
CREATE TABLE named {_NAMED};
CREATE TABLE short {_NAMED};
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {STORE_VERSION};
COMMIT;
"""
_LAST_CHARACTER = chr(0x10FFFF)
_LAST_POSITION = 2**63 - 1
_BUSY_MS = 5000

T = TypeVar("T")


class SqliteStore:
    """A `Store` on disk. Use it from one thread at a time, and `close` it or use `with`.

    A `read_only` store takes no lock, and sees the file as it was at the writer's last sync before
    the opening, however long it stays open.
    """

    def __init__(self, path: Path, read_only: bool = False) -> None:
        self.path = path
        self._failure: StoreError | None = None
        self._tainted: set[str] = set()  # tables that may hold a copy of an erased value
        self._is_wal_tainted = not read_only  # the last run may have died before emptying it
        with ExitStack() as self._opened:
            try:
                self._db = self._opened.enter_context(closing(self._connect(read_only)))
            except Timeout:
                raise StoreBusy(f"Another running copy of the program is using {path}.") from None
            except (OSError, sqlite3.Error) as error:
                raise self._explain(error) from None
            self._prepare(read_only)
            self._opened = self._opened.pop_all()  # all went well, so keep the file and its lock

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Sync, unless a write has failed, and let go of the file."""
        try:
            if self._failure is None:
                self.sync()
        finally:
            self._failure = StoreError(f"{self.path} has been closed.")
            self._opened.close()

    def get(self, name: str) -> bytes | None:
        query = "SELECT value FROM {} WHERE name = ?"
        value = self._blob(query.format("short"), name)
        return self._blob(query.format("named"), name) if value is None else value

    def put(self, name: str, value: bytes) -> None:
        replace = "ON CONFLICT (name) DO UPDATE SET value = excluded.value"
        table, other = ("short", "named") if len(value) <= _SHORT_BYTES else ("named", "short")
        self._write(f"INSERT INTO {table} VALUES (?, ?) {replace}", name, value)
        if self._remove(other, name):
            self._tainted.add(other)  # a later `erase` would not look in that table

    def delete(self, name: str) -> None:
        if not self._remove("named", name):
            self._remove("short", name)

    def erase(self, name: str) -> None:
        self._tainted.update(table for table in _TABLES if self._remove(table, name))

    def names(self, prefix: str) -> list[str]:
        query, end = "SELECT name FROM {} WHERE name >= ? AND name < ?", prefix + _LAST_CHARACTER
        rows = [row for table in _TABLES for row in self._run(query.format(table), prefix, end)]
        return sorted(name for (name,) in rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        self._write("SAVEPOINT block")
        try:
            yield
        except BaseException:
            if self._failure is None:
                self._run("ROLLBACK TO block")
                self._run("RELEASE block")
            raise
        self._run("RELEASE block")

    def sync(self) -> None:
        for table in sorted(self._tainted):
            self._rewrite(table)
            self._tainted.remove(table)
        if self._failure is not None or self._db.in_transaction:
            self._run("COMMIT")
        if self._is_wal_tainted:
            # If some program is in the middle of a read, the next sync tries again.
            self._run("PRAGMA busy_timeout = 0")
            [(self._is_wal_tainted, _, _)] = self._run("PRAGMA wal_checkpoint(TRUNCATE)")
            self._run(f"PRAGMA busy_timeout = {_BUSY_MS}")

    def append(self, entries: Sequence[Entry], certificate: Certificate) -> None:
        # Entries without their certificate must never be synced, even by a `close` after Ctrl-C.
        with self.transaction():
            for entry in entries:
                row = entry.index, entry.digest, encode(entry)
                self._run("INSERT INTO entries VALUES (?, ?, ?)", *row)
            sealed = certificate.index, encode(certificate)
            self._run("INSERT INTO certificates VALUES (?, ?)", *sealed)

    def committed(self, start: int, limit: int, max_bytes: int = 16_000_000) -> list[Entry]:
        query = (
            "SELECT CAST(entry AS BLOB) FROM entries WHERE position >= ? ORDER BY position LIMIT ?"
        )
        entries: list[Entry] = []
        self._require_health()
        try:
            with closing(self._db.execute(query, (start, limit))) as rows:
                for (data,) in rows:
                    max_bytes -= len(data)
                    if entries and max_bytes < 0:
                        break
                    entries.append(self._decode(data, Entry))
        except sqlite3.Error as error:
            raise self._explain(error) from None
        return entries

    def digest(self, index: int) -> bytes | None:
        return self._blob("SELECT digest FROM entries WHERE position = ?", index)

    def certificate(self, at_most: int | None = None) -> Certificate | None:
        last = _LAST_POSITION if at_most is None else at_most
        return self._certificate("position <= ? ORDER BY position DESC", last)

    def certificate_from(self, index: int) -> Certificate | None:
        return self._certificate("position >= ? ORDER BY position", index)

    def _certificate(self, where: str, index: int) -> Certificate | None:
        data = self._blob(f"SELECT certificate FROM certificates WHERE {where} LIMIT 1", index)
        return None if data is None else self._decode(data, Certificate)

    def _connect(self, read_only: bool) -> sqlite3.Connection:
        if read_only:
            self.path.stat()  # names the cause, where SQLite says only "unable to open"
        else:
            self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(f"{self.path}.lock", mode=0o600, thread_local=False)
            self._opened.enter_context(lock.acquire(blocking=False))
            if not self.path.exists():
                # SQLite gives its side files the mode of this one.
                os.close(os.open(self.path, os.O_CREAT | os.O_WRONLY, 0o600))
        address = f"{self.path.absolute().as_uri()}?mode={'ro' if read_only else 'rw'}"
        return sqlite3.connect(address, uri=True, isolation_level=None, check_same_thread=False)

    def _prepare(self, read_only: bool) -> None:
        if read_only:
            self._run("PRAGMA temp_store = MEMORY")
            self._run("BEGIN")
        is_new = not read_only and not self._run("SELECT name FROM sqlite_master")
        version = STORE_VERSION if is_new else self._version()
        if read_only:
            self._freeze(version)
            return
        # macOS needs fullfsync for a sync to reach the disk. Elsewhere it does nothing.
        for setting in ("journal_mode = WAL", "synchronous = FULL", "fullfsync = ON"):
            self._run(f"PRAGMA {setting}")
        self._run("PRAGMA journal_size_limit = 8388608")
        self._run("PRAGMA secure_delete = ON")
        if is_new:
            for statement in _SCHEMA.split(";"):
                self._run(statement)
        elif version == 1:
            self._upgrade()
        self._run("PRAGMA temp_store = MEMORY")  # or savepoints could spill old pages to a file
        self.sync()

    def _version(self) -> int:
        if self._run("PRAGMA application_id") != [(_APPLICATION_ID,)]:
            raise StoreError(f"{self.path} is not the record of a table.")
        version: int = self._run("PRAGMA user_version")[0][0]
        if not 1 <= version <= STORE_VERSION:
            raise StoreError(
                f"{self.path} is in format {version}; this version reads {STORE_VERSION}."
            )
        return version

    def _upgrade(self) -> None:
        """Format 1 had one table of names, and may have left deleted values anywhere."""
        self._run("VACUUM")
        is_short = f"length(value) <= {_SHORT_BYTES}"
        self._write(f"CREATE TABLE short {_NAMED}")
        self._run(f"INSERT INTO short SELECT * FROM named WHERE {is_short}")
        self._run(f"DELETE FROM named WHERE {is_short}")
        self._run(f"PRAGMA user_version = {STORE_VERSION}")
        self._rewrite("named")
        self._run("COMMIT")

    def _freeze(self, version: int) -> None:
        """Read from copies, since a read held open would keep erased values in the file."""
        for table in _TABLES:
            self._run(f"CREATE TEMP TABLE {table} {_NAMED}")
            if version > 1 or table == "named":
                self._run(f"INSERT INTO temp.{table} SELECT * FROM main.{table}")
        for table in ("entries", "certificates"):  # these only grow
            [(last,)] = self._run(f"SELECT coalesce(max(position), -1) FROM main.{table}")
            rows = f"SELECT * FROM main.{table} WHERE position <= {last:d}"
            self._run(f"CREATE TEMP VIEW {table} AS {rows}")
        self._run("COMMIT")
        self._run("PRAGMA query_only = ON")

    def _remove(self, table: str, name: str) -> bool:
        self._require_health()
        before = self._db.total_changes
        self._write(f"DELETE FROM {table} WHERE name = ?", name)
        return self._db.total_changes > before

    def _rewrite(self, table: str) -> None:
        rows = self._run(f"SELECT name, value FROM {table}")
        with self.transaction():  # or a `close` after an interruption would sync half of it
            self._run(f"DELETE FROM {table}")
            for row in rows:
                self._run(f"INSERT INTO {table} VALUES (?, ?)", *row)
        self._is_wal_tainted = True

    def _blob(self, query: str, argument: object) -> bytes | None:
        rows = self._run(query, argument)
        if rows and not isinstance(rows[0][0], bytes):
            raise StoreError(f"{self.path} is damaged: a value is of the wrong type.")
        return rows[0][0] if rows else None

    def _write(self, statement: str, *arguments: object) -> None:
        self._require_health()
        if not self._db.in_transaction:
            self._run("BEGIN")
        self._run(statement, *arguments)

    def _run(self, statement: str, *arguments: object) -> list[Any]:
        self._require_health()
        try:
            return self._db.execute(statement, arguments).fetchall()
        except sqlite3.Error as error:
            self._failure = self._explain(error)
            raise self._failure from None

    def _require_health(self) -> None:
        if self._failure is not None:
            raise self._failure

    def _decode(self, data: bytes, kind: type[T]) -> T:
        try:
            return decode(data, kind)
        except WireError as error:
            raise StoreError(f"{self.path} is damaged: {error}.") from None

    def _explain(self, error: OSError | sqlite3.Error) -> StoreError:
        if isinstance(error, OSError):
            return StoreError(f"Cannot open {self.path}: {error.strerror}.")
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_FULL:
            return StoreError(
                f"The disk that holds {self.path} is full; free some space and resume."
            )
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            return StoreError(f"{self.path} is damaged: {error}.")
        return StoreError(f"Cannot use {self.path}: {error}.")
