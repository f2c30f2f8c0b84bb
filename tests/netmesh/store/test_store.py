"""The SQLite store, and that the simulator's store behaves like it."""

import sqlite3
import stat
import subprocess
import sys
from contextlib import closing

import pytest

from netmesh.replica.replica import Replica
from netmesh.store.interface import StoreBusy, StoreError
from netmesh.store.sqlite import SqliteStore
from tests.support.log.builder import ANN, Builder
from tests.support.paths import ROOT
from tests.support.sim.disk import MemoryStore


@pytest.fixture
def path(tmp_path):
    return tmp_path / "odd name?#%"[: 8 if sys.platform == "win32" else None] / "table.db"


@pytest.fixture(params=["sqlite", "memory"])
def store(request, path):
    if request.param == "memory":
        yield MemoryStore()
    else:
        with SqliteStore(path) as opened:
            yield opened


def test_names(store):
    for name in ["a/2", "a/1", "a%", "a/é'; --", "b"]:
        store.put(name, b"old")
    store.put("a/1", b"")
    store.delete("a/2")
    store.delete("absent")
    assert store.names("a/") == ["a/1", "a/é'; --"]
    assert (store.get("a/1"), store.get("a/2")) == (b"", None)


def test_a_transaction_that_raises_is_undone_alone(store):
    with store.transaction():
        store.put("kept", b"1")
        with pytest.raises(KeyError), store.transaction():
            store.put("kept", b"2")
            store.put("undone", b"")
            raise KeyError
    store.sync()
    assert (store.get("kept"), store.get("undone")) == (b"1", None)


def test_entries_and_certificates(store):
    assert (store.certificate(), store.committed(0, 9), store.digest(0)) == (None, [], None)
    built = Builder()
    for size in (10, 5000, 5000):
        built.append(built.batch(ANN, bytes(size)))
    first, last = built.certificates[0], built.certify()
    built.store(store)
    assert store.committed(1, 2) == built.entries[1:3]
    assert store.committed(1, 9, max_bytes=6000) == built.entries[1:3]
    assert store.committed(2, 9, max_bytes=1) == built.entries[2:3]
    assert store.digest(3) == built.chain.head
    assert (store.certificate(), store.certificate(2)) == (last, first)
    assert (store.certificate_from(1), store.certificate_from(4)) == (last, None)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no file modes")
def test_only_the_owner_can_read_it(path):
    with SqliteStore(path) as store:
        store.put("secret", b"key")
        store.sync()
        files = list(path.parent.iterdir())
        assert len(files) >= 3
        assert {stat.S_IMODE(each.stat().st_mode) for each in files} == {0o600}


def test_a_second_copy_is_refused_but_a_reader_sees_the_last_sync(path):
    with SqliteStore(path) as store:
        store.put("name", b"synced")
        store.sync()
        store.put("name", b"later")
        with pytest.raises(StoreBusy, match="Another running copy"):
            SqliteStore(path)
        with SqliteStore(path, read_only=True) as reader:
            store.sync()
            assert reader.get("name") == b"synced"
            with pytest.raises(StoreError):
                reader.put("name", b"")
    with SqliteStore(path) as store:
        assert store.get("name") == b"later"


def test_a_killed_process_leaves_its_last_sync_and_no_lock(path):
    script = (
        "import sys, pathlib; from netmesh.store.sqlite import SqliteStore\n"
        "store = SqliteStore(pathlib.Path(sys.argv[1]))\n"
        "store.put('synced', b'1'); store.sync(); store.put('unsynced', bytes(9_000_000))\n"
        "print(flush=True); input()"
    )
    command = [sys.executable, "-c", script, str(path)]
    with subprocess.Popen(
        command, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as child:
        child.stdout.readline()
        with pytest.raises(StoreBusy):
            SqliteStore(path)
        child.kill()
    with SqliteStore(path) as store:
        assert store.names("") == ["synced"]


def test_a_full_disk_is_named_and_nothing_synced_is_lost(path):
    with SqliteStore(path) as store:
        store.put("synced", b"1")
        store.sync()
        store._db.execute("PRAGMA max_page_count = 20")
        store.put("half of a pair", b"")
        with pytest.raises(StoreError, match="is full"):
            store.put("large", bytes(1_000_000))
        with pytest.raises(StoreError, match="is full"):
            store.sync()
    with SqliteStore(path) as store:
        assert store.names("") == ["synced"]


def test_files_that_are_not_ours_are_named_and_left_alone(tmp_path):
    junk, foreign, newer = (tmp_path / name for name in ("junk", "foreign", "newer"))
    junk.write_bytes(b"not a database" * 100)
    SqliteStore(newer).close()
    for file, statement in ((foreign, "CREATE TABLE t (x)"), (newer, "PRAGMA user_version = 9")):
        with closing(sqlite3.connect(file)) as db:
            db.execute(statement)
    for file, cause in ((junk, "damaged"), (foreign, "not the record"), (newer, "format 9")):
        before = file.read_bytes()
        for read_only in (False, True):
            with pytest.raises(StoreError, match=cause):
                SqliteStore(file, read_only)
        assert file.read_bytes() == before
    with pytest.raises(StoreError, match="Cannot open"):
        SqliteStore(tmp_path / "absent", read_only=True)


@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE entries SET entry = x'00' WHERE position = 1",
        "UPDATE entries SET entry = 7 WHERE position = 1",
        "DELETE FROM entries WHERE position = 1",
        "INSERT INTO named VALUES ('log/pledges', x'00')",
        "UPDATE named SET value = x'00'",
    ],
)
def test_a_replica_refuses_a_damaged_record(path, damage):
    built = Builder()
    built.commit(built.batch(ANN))
    with SqliteStore(path) as store:
        built.store(store).put("log/chain/0", Builder().chain.snapshot())
    with closing(sqlite3.connect(path)) as db, db:
        db.execute(damage)
    with SqliteStore(path) as store, pytest.raises(StoreError, match="damaged"):
        Replica(ANN, store, built.table_id, 0.0)


def test_a_replica_refuses_the_record_of_another_table():
    with pytest.raises(StoreError, match="another table"):
        Replica(ANN, Builder().store(), bytes(32), 0.0)


def test_an_interruption_while_erasing_loses_no_other_value(tmp_path, monkeypatch):
    path = tmp_path / "table"
    with pytest.raises(MemoryError), SqliteStore(path) as store:
        for number in range(10):
            store.put(f"seed/{number}", bytes([number]) * 32)
        store.sync()
        store.erase("seed/0")
        run = store._run

        def fails_once(statement, *arguments):
            if arguments[:1] == ("seed/3",):
                monkeypatch.undo()
                raise MemoryError
            return run(statement, *arguments)

        monkeypatch.setattr(store, "_run", fails_once)
        store.sync()
    with SqliteStore(path) as store:
        assert len(store.names("seed/")) == 9
