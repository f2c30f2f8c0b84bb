"""Stored tables in the menu."""

import os
import shutil

import pytest

from mentalpoker.storage import home as storage
from tests.support.processes import Room


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    with Room(tmp_path_factory.mktemp("night")) as room:
        players = room.table(2, "--hands", 2, "--chips", 300)
        for player in players:
            player.finish()
        return players[0].home


@pytest.fixture
def table(ann, played):
    shutil.copytree(played, ann.home.folder, dirs_exist_ok=True)
    return ann.home.find(None)


def test_all_that_can_be_done_with_a_night(ann, table, tmp_path, capsys):
    assert "Resume" not in ann.does()
    page = ann.does(
        *("Past", "", "Ledger", "", "Verify", "", "Replay", "3", "", "", ""),
        *("Save a web", "night", "Save the transcript", "night"),
    )
    said = capsys.readouterr().out
    assert "Bought" in said and "is valid" in said and said.count("Check: verified") == 2
    assert ann.troubles == ["Type 1 to 2, or all."] and "Verify" in page
    assert sorted(path.name for path in tmp_path.glob("night.*")) == ["night.html", "night.mpt"]


@pytest.mark.parametrize("steps", [("Continue",), ("Found", "Friday", "From the ledger")])
def test_the_last_table_goes_on_with_its_rules_and_ledger(ann, table, steps):
    assert ann.does("Host", *steps, "Open")["Starting stack"] == "300 chips"
    [(_, rules)] = ann.tables
    assert [night.table_id.hex()[:12] for night in rules.nights] == [table.id]
    assert rules.chips == 300 and bool(rules.club) == (steps[0] == "Found")


def test_only_the_latest_of_many_tables_are_opened(ann, table, monkeypatch):
    for number in range(60):
        os.utime(shutil.copy(table.path, table.path.with_stem(f"{number:012}")), (number, number))
    table.path.with_stem("f" * 12).write_bytes(b"damaged" * 100)
    ann.does("Past", "Earlier")
    assert len(ann.last_options) == 61 + len(["Back"])
    opened, reading = [], storage.reading
    monkeypatch.setattr(storage, "reading", lambda path: opened.append(path) or reading(path))
    assert "Past nights" in ann.does()
    assert table.path in opened and len(opened) == 10
