"""The menu and `join`'s questions, on a real terminal."""

import sys

import pytest

from mentalpoker.storage.home import Home
from tests.support.console.terminal import CTRL_C, DOWN, ENTER, ESCAPE, Terminal
from tests.support.processes import Process, run
from tests.support.seasons import Season

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

LOOPBACK = ("--listen", "127.0.0.1:0")


def test_pages_fit_the_screen_and_leave_nothing_behind(tmp_path):
    Season(Home(tmp_path), "山" * 40, ["Ann", "Ben"]).save()
    # With a relay that is no address, a wrong turn opens no table on a real network.
    with Terminal("--home", tmp_path, env={"MENTALPOKER_RELAY": "none"}) as screen:
        screen.expect(r"> +1\. Tonight's table +山+\.\.\.\n +2\. Practice")
        screen.enter("3")
        screen.expect(r"> +1\. 山+\.\.\. +its next night.*\n +2\. Found")
        screen.enter()
        screen.expect(r"(?s)no trusted host.*Tonight's rules.*13\. Straddles.*Esc goes back")
        screen.enter("13")
        screen.expect(r"Straddles\n +> +1\. Off")
        screen.press(DOWN + ENTER)
        screen.expect(r"> 13\. Straddles +allowed")
        screen.enter("3")
        screen.expect("Another game")
        screen.enter("6")
        screen.expect(r"(?s)^ Which other game.*\n 1 of \d\d\. ")
        screen.press("29")
        screen.expect(r"(?s)^ Which other game.*> 29\. ")
        for page in ("Which game", "Tonight's rules", "like to host", "like to do"):
            screen.press(ESCAPE)
            screen.expect(page)
        screen.enter("4")
        screen.expect("paste the invite")
        screen.press("\x1b[200~\x1b[2J417\r<b>\x1b[201~" + ENTER)
        screen.expect(r'(?s)"\\u001b\[2J417\\n<b>" is not a short code.*Your\s+clubs are')
        screen.press(ESCAPE)
        screen.expect("like to do")
        screen.press(CTRL_C)
        assert screen.exit_status() == 0 and screen.text.strip() == ""


def test_a_newcomer_is_asked_for_the_code_and_a_name(room, tmp_path):
    ann = room.host("ann", "--buy-in", "100-2000", bot=None)
    code, home = ann.wait_for("invite")["short"], tmp_path / "new"
    options = ("--sit-with", 300, "--home", home, *LOOPBACK)
    with Terminal("join", *options, env={"LOGNAME": "root"}) as screen:
        screen.expect("paste the invite")
        screen.enter(code.partition("-")[2])
        screen.expect("starts with its number")
        screen.enter(code.replace("-", " "))
        screen.expect(r"call you\?\n")
        screen.enter()
        screen.expect("A name ")
        screen.enter("Ben")
        screen.expect("sit down")
        screen.enter()
        assert ann.wait_for("seat", name="Ben")["chips"] == 300
    assert Home(home).name() == "Ben"


@pytest.mark.parametrize(("account", "name"), [("root", "player"), ("maria", "maria")])
def test_with_nobody_to_ask_the_name_is_the_accounts_if_that_is_a_persons(
    room, tmp_path, monkeypatch, account, name
):
    monkeypatch.setenv("LOGNAME", account)
    room.processes.append(host := Process(name, tmp_path, ["host", *LOOPBACK]))
    assert host.wait_for("seat")["name"] == name
    assert Home(tmp_path).name() == "", "so that a terminal still asks"


def test_with_no_terminal_there_is_help_in_place_of_the_menu(tmp_path):
    done = run("--home", tmp_path)
    assert done.returncode == 0 and "Commands:" in done.stdout
