"""What is left of an evening: transcripts, histories and the ledger."""

import csv
import json
import shutil
import stat
import sys

import pytest

from netmesh.store.sqlite import SqliteStore
from tests.support.console.terminal import Terminal
from tests.support.processes import Room, run


def play(folder, *options, players=3, hands=3):
    with Room(folder) as room:
        table = room.table(players, "--hands", hands, *options)
        for player in table:
            player.finish()
    return table


@pytest.fixture(scope="module")
def evening(tmp_path_factory):
    return play(tmp_path_factory.mktemp("evening"))


def export(player, path, *options):
    result = run("export", "--home", player.home, "-o", path, *options)
    assert result.returncode == 0, result.stderr
    return path


def test_every_transcript_verifies_on_a_strangers_machine(evening, tmp_path):
    fingerprints = [event["text"].split("(")[1][:24] for event in evening[0].all("seat")]
    for player in evening:
        result = run("verify", export(player, tmp_path / "all"), "--home", tmp_path / "stranger")
        assert result.returncode == 0
        expected = [*fingerprints, "Last entry", "9 shuffle proofs", "whole deck of 3 hands"]
        assert all(text in result.stdout for text in expected)
        assert " ".join(player.wait_for("cards", hand=2)["cards"]) in result.stdout
    assert not (tmp_path / "stranger").exists()


def test_one_hand_verifies_by_itself_and_damage_is_placed(evening, tmp_path):
    path = export(evening[1], tmp_path / "one", "--hand", 2)
    result = run("verify", path, "--json", "--home", tmp_path)
    hand, verdict = map(json.loads, result.stdout.splitlines())
    assert hand["stacks"] == evening[0].stacks()[2] and verdict["event"] == "verified"
    data = bytearray(path.read_bytes())
    data[50_000] ^= 1
    for spoilt, cause in ((data, "was changed"), (data[:40_000], "cut short at byte 40000")):
        path.write_bytes(spoilt)
        result = run("verify", path, "--home", tmp_path)
        assert result.returncode == 1 and cause in result.stderr and "valid" not in result.stdout
    missing = run("export", "--hand", 9, "--home", evening[0].home, "-o", path)
    assert missing.returncode == 2 and path.read_bytes() == data[:40_000]


def test_a_transcript_made_with_fresh_keys_under_our_names_is_caught(evening, tmp_path):
    forged = export(play(tmp_path, players=2, hands=1)[0], tmp_path / "forged")
    assert run("verify", forged, "--home", tmp_path / "stranger").returncode == 0
    result = run("verify", forged, "--home", evening[2].home)
    assert result.returncode == 1 and "ann has the key" in result.stderr
    assert "agrees with your own copy" in run("verify", "--home", evening[2].home).stdout


def test_histories_replay_to_the_same_stacks(evening, tmp_path):
    ann = evening[0]
    for path in (export(ann, tmp_path / "a.phhs", "--format", "phh"), export(ann, tmp_path / "t")):
        lines = run("replay", path, "--json").stdout.splitlines()
        replayed = [sorted(json.loads(line)["finishing_stacks"]) for line in lines]
        assert replayed == [sorted(stacks.values()) for stacks in ann.stacks().values()]
    assert "Hand 3" in export(ann, tmp_path / "text", "--format", "text").read_text()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("no_colour", ["", "1"])
def test_on_a_terminal_the_ledger_has_a_chart(evening, no_colour):
    with Terminal("ledger", "--home", evening[0].home, height=40, env={"NO_COLOR": no_colour}) as t:
        t.expect(r"hand 3\s+Player +Bought")
        colours = {cell.fg for row in t.screen.buffer.values() for cell in row.values()}
    assert len(colours) == (1 if no_colour else 4)


def test_a_game_without_a_phh_code_exports_as_text(tmp_path):
    ann, _ = play(tmp_path, "--game", "kuhn", players=2, hands=1)
    result = run("export", "--format", "phh", "--home", ann.home, "-o", "-")
    assert "PHH cannot hold" in result.stderr and "Hand 1" in result.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such permission bits")
def test_secrets_are_for_their_owner_alone(evening):
    home = evening[0].home
    for path in (home / "identity", *home.glob("tables/*.sqlite")):
        assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_damaged_latest_table_is_not_passed_over(evening, tmp_path):
    home = shutil.copytree(evening[0].home, tmp_path / "home")
    (home / "tables" / "0123456789ab.sqlite").write_bytes(b"not a table" * 500)
    result = run("ledger", "--home", home)
    assert result.returncode == 2 and "0123456789ab" in result.stderr and not result.stdout


def test_an_interrupted_join_hides_no_table(evening, tmp_path):
    home = shutil.copytree(evening[0].home, tmp_path / "home")
    SqliteStore(home / "tables" / "0123456789ab.sqlite").close()
    assert "signed" in run("ledger", "--home", home).stdout


def test_a_table_cannot_be_resumed_under_another_identity(evening, tmp_path):
    home = shutil.copytree(evening[0].home, tmp_path / "home")
    shutil.copy(evening[1].home / "identity", home)
    assert "another identity" in run("resume", "--bot", "call", "--home", home).stderr
    (home / "identity").unlink()
    assert "no identity file" in run("resume", "--bot", "call", "--home", home).stderr


def test_next_month_continues_the_ledger_with_whoever_comes(tmp_path):
    ann, *_ = play(tmp_path, "--game", "razz", hands=1)
    first = json.loads(run("tables", "--json", "--home", ann.home).stdout)
    assert (first["state"], first["hands"]) == ("closed", 1)
    with Room(tmp_path) as room:
        host = room.host("ann", "--continue", first["table"], "--players", 2, "--hands", 1)
        bob = room.join("bob")
        host.finish(), bob.finish()
    assert host.wait_for("hand_started")["game"] == first["game"] and not bob.all("warning")
    with export(bob, tmp_path / "ledger.csv", "--format", "csv").open() as file:
        totals = {
            row["player"]: int(row["net"]) for row in csv.DictReader(file) if row["kind"] == "total"
        }
    nights = [ann.stacks()[1], host.stacks()[1]]
    assert totals == {
        name: sum(night.get(name, 1000) - 1000 for night in nights) for name in nights[0]
    }
    assert "Total" in run("ledger", "--value", "0.05", "--home", bob.home).stdout
