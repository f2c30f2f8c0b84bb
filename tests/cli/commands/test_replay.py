import json
import subprocess
import sys

import pytest
from click.testing import CliRunner
from pokerkit import HandHistory

from cli.main import main
from tests.support.games.phh_records import record

FOLDED = record(
    [50, 50], "AcAd ????", "p2 cbr 15 # a steal, p1 f", players=["ann", "b\x1bob"], hand=7
)
FOLDED = FOLDED.replace("'b\\x1bob'", '"b\\u001bob"')
ILLEGAL = record([50, 50], "AcAd ????", "p1 f")
UNFINISHED = record([50, 50], "AcAd ????", "p2 cbr 12.5")


def run(*args):
    return CliRunner().invoke(main, list(map(str, args)), catch_exceptions=False)


def lines(result):
    return [json.loads(line) for line in result.stdout.splitlines()]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    several = f"[1]\n{FOLDED}[2]\n{ILLEGAL}[3]\n{UNFINISHED}"
    for name, text in {"a.phh": FOLDED, "b.phh": ILLEGAL, "c.phhs": several}.items():
        (tmp_path / name).write_text(text)


def test_a_hand_in_words():
    assert run("replay", "a.phh").stdout.splitlines() == [
        "Hand 7: No-limit hold'em",
        "Stacks: ann 50, b?ob 50 (dealer)",
        "  b?ob posts the small blind, 3.",
        "  ann posts the big blind, 6.",
        "Preflop",
        "  ann is dealt 2 cards [Ac Ad].",
        "  b?ob is dealt 2 cards.",
        "  b?ob raises to 15.",
        "  ann folds.",
        "  b?ob takes back 9 that nobody called.",
        "  b?ob wins 12.",
        "Result: ann 44 (-6), b?ob 56 (+6)",
        "Comment at action 3: a steal",
        "",
    ]


def test_a_bad_hand_does_not_stop_the_others():
    result = run("replay", "--json", "b.phh", "a.phh", "c.phhs")
    error = "Action 3 ('p1 f') is illegal: It is p2's turn to fold, call 3 or raise to 12-50."
    assert result.exit_code == 1
    assert lines(result) == [
        {"file": "b.phh", "error": error},
        {"file": "a.phh", "finishing_stacks": [44, 56]},
        {"file": "c.phhs", "hand": 7, "finishing_stacks": [44, 56]},
        {"file": "c.phhs", "hand": 2, "error": error},
        {"file": "c.phhs", "hand": 3, "finishing_stacks": [44, 37.5], "finished": False},
    ]
    assert len(lines(run("replay", "--json", "."))) == 5


def test_the_stacks_are_the_engines_and_not_the_files(tmp_path):
    (tmp_path / "raked.phh").write_text(FOLDED + "finishing_stacks = [44, 55]")
    (line,) = lines(run("replay", "--json", "raked.phh"))
    assert (line["finishing_stacks"], line["recorded_stacks"]) == ([44, 56], [44, 55])


def test_one_hand_by_its_number_or_its_place():
    assert [lines(run("replay", "--json", "c.phhs", "--hand", n))[0]["hand"] for n in (7, 3)] == [
        7,
        3,
    ]
    missing = run("replay", "c.phhs", "--hand", 4)
    assert (missing.exit_code, missing.stderr) == (
        2,
        "Error: c.phhs: There is no hand 4 among its 3.\n",
    )


def test_a_file_that_cannot_be_read(tmp_path):
    (tmp_path / "wide.phh").write_text(FOLDED, "utf-16")
    result = run("replay", "wide.phh", "gone.phh")
    assert result.exit_code == 2
    assert "Save it as UTF-8" in result.stderr
    assert "gone.phh: The file cannot be read" in result.stderr


def test_a_real_table_replays_alike_from_its_transcript_and_its_phh(tmp_path):
    home = ["--home", str(tmp_path / "home")]
    table = ["practice", "--bots", "2", "--hands", "3", "--bot", "call", "--strategy", "call"]
    subprocess.run([sys.executable, "-m", "cli", *table, *home], check=True, timeout=120)
    run("export", *home, "-o", "night.transcript")
    run("export", *home, "--format", "phh", "-o", "night.phhs")
    signed, plain = (
        lines(run("replay", "--json", f"night.{end}")) for end in ("transcript", "phhs")
    )
    stacks = [line["finishing_stacks"] for line in signed]
    assert len(stacks) == 3
    assert [line["finishing_stacks"] for line in plain] == stacks
    theirs = HandHistory.loads_all((tmp_path / "night.phhs").read_text("utf-8"))
    assert [list(history)[-1].stacks for history in theirs] == stacks
    assert run("replay", "night.transcript", "--hand", 2).stdout.startswith("Hand 2: No-limit")

    damaged = bytearray((tmp_path / "night.transcript").read_bytes())
    damaged[len(damaged) // 2] ^= 1
    (tmp_path / "night.transcript").write_bytes(damaged)
    assert run("replay", "night.transcript").exit_code == 1
