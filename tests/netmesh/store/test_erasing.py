"""Erased values must be in no file, even where SQLite leaves deleted bytes by default."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from random import Random

import pytest

from netmesh.store.sqlite import SqliteStore
from tests.support.log.builder import ANN, Builder
from tests.support.paths import ROOT

CONNECT = sqlite3.connect


@pytest.fixture
def path(tmp_path, monkeypatch):
    def connect(*arguments, **options):
        db = CONNECT(*arguments, **options)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", connect)
    return tmp_path / "table.db"


def found(path, secrets):
    """Read by another process, since closing a file here would drop SQLite's locks on it."""
    script = "import sys; [sys.stdout.buffer.write(open(f, 'rb').read()) for f in sys.argv[1:]]"
    files = [each for each in path.parent.iterdir() if each.suffix not in (".db-shm", ".lock")]
    data = subprocess.run([sys.executable, "-c", script, *files], capture_output=True, check=True)
    return [each for each in secrets if each[:16] in data.stdout or each[-16:] in data.stdout]


def churn(put, remove, rng, size, rounds):
    """Secrets come and go among values that stay. Returns those that are gone, and those left."""
    live, gone = {}, []
    for number in range(rounds):
        for _ in range(rng.randrange(60)):
            name = f"seed/{rng.randbytes(32).hex()}"
            live[name] = rng.randbytes(size)
            put(name, live[name])
            put(f"kept/{rng.randrange(300)}", bytes(rng.choice([8, 40, 64, size, size])))
        put(f"hand/{number}", bytes(rng.randrange(3000)))
        for name in rng.sample(sorted(live), len(live) // 3):
            gone.append(live.pop(name))
            remove(name)
    return gone, live


@pytest.mark.parametrize("size", [32, 300, 9000])
def test_erased_values_are_gone_after_the_sync(path, size):
    with SqliteStore(path) as store:
        gone, live = churn(store.put, store.erase, Random(size), size, 12 if size > 999 else 60)
        store.sync()
        assert not found(path, gone)
        assert len(found(path, live.values())) == len(live) > 10
        assert {name: store.get(name) for name in store.names("seed/")} == live


@pytest.mark.parametrize("sizes", [(32, 32, 32), (5000, 32, 32), (32, 32, 5000)])
def test_so_are_the_values_that_they_replaced(path, sizes):
    values = [os.urandom(size) for size in sizes]
    with SqliteStore(path) as store:
        for value in values:
            store.put("seed/1", value)
            store.sync()
        store.erase("seed/1")
        store.put("seed/1", b"new")
        store.sync()
        assert not found(path, values) and store.get("seed/1") == b"new"


def test_an_open_reader_keeps_its_view_and_nothing_in_the_files(path):
    secret, built = os.urandom(32), Builder()
    with SqliteStore(path) as store:
        store.put("seed/1", secret)
        built.store(store)
        with SqliteStore(path, read_only=True) as reader:
            store.append([built.commit(built.batch(ANN))], built.certificates[-1])
            store.erase("seed/1")
            store.sync()
            assert not found(path, [secret])
            assert reader.get("seed/1") == secret and reader.certificate().index == 0
            assert reader.committed(0, 9) == built.entries[:1] and reader.digest(1) is None


def test_another_programs_read_only_puts_it_off(path):
    secret = os.urandom(32)
    with SqliteStore(path) as store, closing(CONNECT(path)) as other:
        store.put("seed/1", secret)
        store.sync()
        other.execute("BEGIN")
        other.execute("SELECT * FROM short").fetchall()
        store.erase("seed/1")
        store.sync()
        assert found(path, [secret])
        other.rollback()
        store.sync()
        assert not found(path, [secret])


def test_a_crash_in_the_middle_is_made_good_at_the_next_start(path):
    secret = os.urandom(32)
    script = (
        "import os, sys, pathlib; from netmesh.store.sqlite import SqliteStore\n"
        "store = SqliteStore(pathlib.Path(sys.argv[1]))\n"
        "store.put('seed/1', bytes.fromhex(sys.argv[2])); store.sync(); store.erase('seed/1')\n"
        "store._db.set_trace_callback(lambda sql: 'checkpoint' in sql and os._exit(0))\n"
        "store.sync(); os._exit(1)"
    )
    command = [sys.executable, "-c", script, path, secret.hex()]
    subprocess.run(command, cwd=ROOT, check=True)
    assert found(path, [secret])
    with SqliteStore(path) as store:
        assert not found(path, [secret]) and store.get("seed/1") is None


def test_what_format_1_left_behind_is_cleared(path):
    with closing(sqlite3.connect(path, isolation_level=None)) as db:
        db.executescript(f"""
            PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA user_version = 1;
            PRAGMA application_id = {int.from_bytes(b"nmsh")};
            CREATE TABLE entries (position INTEGER PRIMARY KEY, digest BLOB, entry BLOB);
            CREATE TABLE certificates (position INTEGER PRIMARY KEY, certificate BLOB);
            CREATE TABLE named (name TEXT PRIMARY KEY, value BLOB NOT NULL);""")
        gone, live = churn(
            lambda *row: db.execute("REPLACE INTO named VALUES (?, ?)", row),
            lambda name: db.execute("DELETE FROM named WHERE name = ?", [name]),
            Random(1), 32, 20,
        )  # fmt: skip
    assert found(path, gone)
    for read_only in (True, False):
        with SqliteStore(path, read_only) as store:
            assert {name: store.get(name) for name in store.names("seed/")} == live
    with SqliteStore(path) as store:
        assert not found(path, gone)
        for name in live:
            store.erase(name)
        store.sync()
        assert not found(path, live.values())
