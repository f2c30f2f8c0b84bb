"""Commands on a stored table: by its id, by default, and as a chart."""

import json

import pytest

from tests.support.compat.pins import Pin
from tests.support.games.commands import run

TABLE = "c608ee4e3f43"  # which continues FIRST, and stops in its first hand
FIRST = "26b4f36fc530"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("MENTALPOKER_HOME", str(Pin("continued").unpack(tmp_path) / "ann"))


def objects(*words):
    result = run(*words, "--json")
    assert result.exit_code == 0, result.output
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_verify_takes_an_id_or_its_start_and_defaults_to_the_latest():
    hand, end = objects("verify", FIRST[:4].upper())
    assert (end["event"], end["table"], end["closed"]) == ("verified", FIRST, True)
    assert len(hand["board"]) == 5 and hand["cards"]
    end = objects("verify")[-1]
    assert (end["table"], end["closed"]) == (TABLE, False)


@pytest.mark.parametrize("table", [FIRST, TABLE])
@pytest.mark.parametrize("options", [[], ["--hand", 1], ["--hand", 2]])
def test_a_table_replays_as_its_transcript_does(table, options):
    run("export", table, "-o", "night.mpt")
    stored, exported = run("replay", table, *options), run("replay", "night.mpt", *options)
    assert (stored.stdout, stored.exit_code) == (exported.stdout, exported.exit_code)
    assert ("Hand 1" in stored.stdout) == (options != ["--hand", 2])


def test_replay_defaults_to_the_latest_and_takes_tables_among_files():
    assert [(hand["file"], hand["finished"]) for hand in objects("replay")] == [(TABLE, False)]
    run("export", FIRST, "-o", "a.phhs")
    from_file, from_table = objects("replay", "a.phhs", FIRST[:2])
    assert from_file["finishing_stacks"] == from_table["finishing_stacks"]


@pytest.mark.parametrize("command", ["verify", "replay"])
def test_a_word_that_is_neither_or_both(command):
    for word in ("friday", "ffff", "*", ""):
        result = run(command, word)
        assert (
            result.exit_code == 2 and f'No file or stored table is called "{word}"' in result.stderr
        )
    result = run(command, "friday.mpt")
    assert result.exit_code == 2 and "friday.mpt" in result.stderr
    run("export", FIRST, "-o", TABLE)
    result = run(command, TABLE)
    assert result.exit_code == 2 and f"{TABLE} for the file, or {TABLE[:-1]} for" in result.stderr
    assert "Result:" in run(command, f"./{TABLE}").stdout
    assert "Unfinished" in run(command, TABLE[:-1]).stdout


def test_the_ledger_has_a_chart_in_a_pipe_only_when_asked():
    plain, charted = run("ledger", FIRST).stdout, run("ledger", FIRST, "--chart", "--ascii").stdout
    assert plain.startswith("Player") and charted.endswith(f"hand 1\n\n{plain}")
    assert "bob +10" in charted and charted.isascii() and "\x1b" not in charted
    assert run("ledger", FIRST, "--chart", "--json").exit_code == 2
