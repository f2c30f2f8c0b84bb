"""Leaving, quitting, and windows that close, with real processes."""

import json
import re
import signal
import subprocess
import sys
import time

import pytest

from mentalpoker.player.leaving import FAREWELL_SECONDS
from tests.support.console.terminal import Terminal
from tests.support.processes import COMMAND, Room, environment, ledger_line, run

needs_signals = pytest.mark.skipif(sys.platform == "win32", reason="needs SIGHUP and terminals")


def last_ledger(player):
    assert player.events[-1]["event"] == "ledger"
    return "\n".join(player.events[-1]["lines"])


def test_whoever_leaves_ends_with_the_line_that_the_others_have(room):
    ann, bob, cat = room.people(3)
    ann.type("raise 800\nleave")
    ann.finish()
    assert ann.wait_for("leaving", gives_up=800, net=-800)
    assert ledger_line(last_ledger(ann), "ann") == ("-800", "signed")
    assert ledger_line(run("ledger", "--home", ann.home).stdout, "ann") == ("-800", "signed")

    bob.wait_for("seat", name="ann", status="left")
    bob.type("stats")
    assert bob.wait_for("page", text="stats")["lines"][1].endswith("-800")

    # The player plays on, and the end of the script does not turn leaving into quitting.
    bob.type("leave after this hand\nall in")
    bob.popen.stdin.close()
    cat.type("fold")
    bob.finish()
    cat.wait_for("seat", name="bob", status="left")
    cat.type("quit")
    cat.finish()
    for player in (bob, cat):
        assert ledger_line(last_ledger(player), "ann") == ("-800", "signed")
        assert ledger_line(last_ledger(player), "bob") == ("+810", "signed")


def guest_arguments(room, name):
    home = room.folder / name
    return ["join", room.invite, "--listen", "127.0.0.1:0", "--name", name, "--home", str(home)]


@needs_signals
def test_a_guest_whose_window_closes_does_not_freeze_a_lobby_of_two(room):
    ann = room.host("ann", bot=None)

    def goes(name, how, popen):
        ann.wait_for("seat", name=name, status="playing")
        ann.wait_for_members(2)
        how()
        ann.wait_for("seat", 20, name=name, status="away")
        assert popen.wait(20) == 0

    with (
        Terminal(*guest_arguments(room, "bob")) as screen,
        Terminal(*guest_arguments(room, "cat"), "--plain") as lines,
        Terminal(*guest_arguments(room, "dan")) as living,
    ):
        eve = room.join("eve", bot=None)
        for name, terminal in (("bob", screen), ("cat", lines), ("dan", living)):
            terminal.expect("sit down")
            terminal.enter("sit")
            if terminal is living:
                goes(name, terminal.process.terminate, terminal.process)
                terminal.expect("Your seat is kept")
            else:
                goes(name, terminal.close, terminal.process)
    eve.type("sit")
    goes("eve", lambda: eve.popen.send_signal(signal.SIGHUP), eve.popen)
    eve.finish()

    command = [*COMMAND, *guest_arguments(room, "fay"), "--bot", "call"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=environment(), **pipes) as fay:
        try:
            goes("fay", lambda: (fay.stdout.close(), ann.type("say hello")), fay)
            assert fay.stderr.read() == b""
        finally:
            fay.kill()


@needs_signals
def test_an_all_in_is_played_out_after_the_window_has_closed(room):
    ann = room.host("ann", "--players", 4, "--clock", 0)
    _, invite, *options = guest_arguments(room, "bob")
    with Terminal("join", *options) as bob:
        cat, dan = room.join("cat", bot=None), room.join("dan", bot=None)
        bob.expect("paste the invite")
        bob.enter(invite)
        bob.expect("sit down")
        bob.enter()
        for player, before in ((cat, "bob"), (dan, "cat")):
            ann.wait_for("seat", name=before)
            player.type("sit")
        dan.type("all in")
        bob.expect("Your turn")
        bob.enter("a\ry")
        cat.wait_for("turn")
        bob.close()
        for _ in ("from the shell", "from the kernel"):
            bob.process.send_signal(signal.SIGHUP)
        for player in (ann, dan):
            player.popen.terminate()
            player.wait_to_say("stays until the hand is over")
            player.popen.send_signal(signal.SIGINT)
            player.wait_to_say("can cost you the pot")
        time.sleep(FAREWELL_SECONDS + 0.5)  # longer than any other departure takes
        cat.type("fold")
        ann.finish(), dan.finish()
        assert bob.process.wait(30) == 0
    stacks = cat.wait_for("hand_settled")["stacks"]
    assert stacks["cat"] == 990 and not cat.all("forfeit") + cat.all("set_aside")
    for name in ("ann", "bob", "dan"):
        cat.wait_to_say(f"{name} shows")
    for player in (ann, dan):
        net, _ = ledger_line(last_ledger(player), player.name)
        assert int(net) == stacks[player.name] - 1000


def rows(player, *kinds):
    lines = run("ledger", "--json", "--home", player.home).stdout.splitlines()
    found = map(json.loads, lines)
    return {(r["kind"], r.get("player")): r["net"] for r in found if r["kind"].startswith(kinds)}


def kill_when_all_in(room, *options):
    ann, bob, cat = room.people(3, "--grace", 0, *options)
    ann.type("all in")
    bob.wait_for("turn")
    ann.kill()
    bob.type("fold\nsit out")  # so that no other hand changes the ledger
    cat.type("call\nsit out")
    return bob, cat


def assert_run_out(room, ann, cat):
    ann.finish(), cat.finish()
    ledger = rows(ann, "tonight", "counted", "in dispute")
    assert ledger == rows(cat, "tonight", "counted", "in dispute")
    assert ("in dispute", None) not in ledger and sum(ledger.values()) == 0
    assert run("export", "--home", cat.home, "-o", room.folder / "night").returncode == 0
    result = run("verify", room.folder / "night", "--home", ann.home)
    held = " ".join(room.processes[0].wait_for("cards")["cards"])
    assert result.returncode == 0 and f"ann shows {held}" in result.stdout, result.stderr
    for player in (ann, cat):
        assert f"ann has {held}" in player.wait_to_say("In hand 1, the board is")["text"]
    won = sum(map(int, re.findall(r"(?m)^ *ann wins (\d+)", result.stdout)))
    assert sum(chips for (_, name), chips in ledger.items() if name == "ann") == won - 1000


def test_a_player_killed_when_all_in_comes_back_for_the_showdown(tmp_path):
    """At a table that plays on and at one that closes, side by side to share the wait."""
    with Room(tmp_path / "open") as playing, Room(tmp_path / "closed") as closed:
        (_, cat), others = kill_when_all_in(playing), kill_when_all_in(closed, "--hands", 1)
        assert cat.wait_for("set_aside", name="ann", chips=2005) and not cat.all("forfeit")
        ann = playing.resume("ann", bot=None)
        for player in (ann, cat):
            player.wait_for("run_out", hand=1)
        ann.type("quit"), cat.type("quit")
        assert_run_out(playing, ann, cat)

        for player in others:
            player.finish()
            assert "ann can claim it" in last_ledger(player)
        cat = closed.resume("cat", bot=None)
        cat.wait_to_say("can still be claimed")
        assert_run_out(closed, closed.resume("ann", bot=None), cat)
