"""Whole nights at version 2: signed, continued, cut short, and counted differently."""

import json
import sys

import pytest

from mentalpoker.storage.home import Home, reading
from mentalpoker.transcript.format import FIRST_LINE, End, Logged, framed, read_records
from tests.support.console.terminal import Terminal
from tests.support.processes import NAMES, ledger_line, run

MISCOUNTING = [sys.executable, "-m", "tests.support.miscounting"]


def verdict(path, home):
    result = run("verify", path, "--json", "--brief", "--home", home)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout.splitlines()[-1])


def test_three_players_sign_a_night_and_carry_it_on(room, tmp_path):
    ann, bob, cat = room.table(3, "--hands", 2)
    for player in (ann, bob, cat):
        player.finish()
    whole, cut, stranger = tmp_path / "whole", tmp_path / "cut", tmp_path / "stranger"
    assert run("export", "--home", bob.home, "-o", whole).returncode == 0
    assert whole.read_bytes().startswith(b"mentalpoker transcript 2\n")
    report = run("verify", whole, "--brief", "--home", stranger).stdout
    nets = {name: f"{stack - 1000:+}" for name, stack in ann.stacks()[2].items()}
    assert all(ledger_line(report, name) == (nets[name], "signed") for name in NAMES[:3])
    found = verdict(whole, cat.home)
    assert (found["event"], found["closed"], found["warnings"]) == ("verified", True, [])

    with whole.open("rb") as file:
        entries = [each.entry for _, each in read_records(file) if isinstance(each, Logged)]
    with reading(Home(bob.home).find(None).path) as store:
        certificate = store.log.certificate_from(len(entries) // 2)
    records = [*map(Logged, entries[: certificate.index + 1]), End(certificate)]
    cut.write_bytes(FIRST_LINE + b"".join(map(framed, records)))
    assert verdict(cut, stranger)["closed"] is False
    report = run("verify", cut, "--brief", "--home", stranger).stdout
    assert "the table has not closed" in report and "The transcript is valid." not in report

    host = room.host("ann", "--continue", found["table"], "--players", 2, "--hands", 1)
    dan = room.join("dan")
    host.finish(), dan.finish()
    # Dan has no copy of the first night, so only its signatures can vouch for it.
    report = run("verify", "--brief", "--home", dan.home).stdout
    assert "Total" in report and "ot signed" not in report and "The transcript is valid." in report
    assert not host.all("warning") + dan.all("warning")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_guest_sees_that_the_host_continues_from_a_copy_that_ended_early(room):
    ann, bob, cat = room.people(3, "--hands", 2)
    ann.type("fold")
    bob.type("fold")
    ann.wait_for("hand_started", hand=2)
    ann.type("quit")
    ann.finish()
    bob.type("fold")
    cat.type("fold")
    bob.finish(), cat.finish()
    table = json.loads(run("tables", "--json", "--home", ann.home).stdout)["table"]
    host = room.host("ann", "--continue", table, "--game", "seven-card-stud", bot=None)
    assert "never closed" in host.wait_for("warning")["text"]
    warning = r"Warning: The ledger for the night of[^:]*stops\s+before\s+the\s+end"
    options = ("join", room.invite, "--listen", "127.0.0.1:0", "--home")
    with Terminal(*options, bob.home) as screen, Terminal(*options, cat.home, "--plain") as lines:
        lines.expect(r"(?s)Showdown.*Warning: The ledger for.*Type sit")
        screen.expect(rf"(?s){warning}.*Read the warning")
        screen.enter()
        screen.expect(rf"(?s){warning}.*type start")
        screen.enter("ledger")
        screen.expect(rf"Ledger\n {warning}")


def test_a_program_that_counts_differently_stops_and_the_others_play_on(room, tmp_path):
    ann = room.host("ann", "--players", 3, "--hands", 2, "--grace", 0)
    bob, cat = room.join("bob"), room.join("cat", bot=None, command=MISCOUNTING)
    cat.type("check/fold\n" * 8)
    status, error = cat.failure()
    assert status != 0 and "does not compute" in error and "Traceback" not in error
    assert not cat.all("ledger")
    ann.finish(), bob.finish()
    assert ann.stacks() == bob.stacks() and len(ann.stacks()) == 2
    assert verdict_of(ann.home).returncode == 0
    result = verdict_of(ann.home, command=MISCOUNTING)
    assert result.returncode == 1 and "does not compute" in result.stderr
    assert "valid" not in result.stdout and "Bought" not in result.stdout


def verdict_of(home, **how):
    return run("verify", "--brief", "--home", home, **how)
