"""The real program on real terminals, played as people would play it."""

import re
import sys
import time
from contextlib import ExitStack

import pytest

from games.format.library import bundled_game
from tests.support.console.terminal import CTRL_C, DOWN, ENTER, ESCAPE, LEFT, TAB, UP, Terminal

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")

LOOPBACK = ("--listen", "127.0.0.1:0")


def stay_in(*terminals):
    """Checks, calls or stands pat for whoever is asked, rebuys if broke, and hurries the deal."""
    for terminal in terminals:
        terminal.read()
        status, buttons = terminal.rows[-3:-1]
        if "Your turn" in status:
            terminal.enter("k" if "Keep all" in buttons else "c")
            terminal.read(0.2)
        elif "Call all-in" in status:
            terminal.enter("y")
            terminal.read(0.2)
        elif "Buy more chips" in buttons:
            terminal.enter("rebuy")
            terminal.read(0.2)
        elif "Next hand" in buttons:
            terminal.enter("next")
            terminal.read(0.2)


def test_a_new_player_goes_from_the_menu_through_a_hand(tmp_path):
    with Terminal("--home", tmp_path) as screen:
        screen.expect("What would you like to do")
        screen.press(ENTER)
        screen.expect("Which game")
        screen.press(DOWN + UP + ENTER)
        screen.expect("How many bots")
        screen.enter("1")
        screen.expect("call you")
        screen.enter("=SUM(1)")
        screen.expect("starts with a letter")
        screen.press("\x15Zoë" + ENTER)
        screen.expect(r"Your turn: fold, call 5")
        assert screen.screen.bells == 1
        screen.expect(r"equity \d+% · a call needs 25%")
        screen.enter("hint")
        screen.expect("Hint: ")
        screen.enter("k")
        screen.expect("You cannot check now: you may fold, call 5 or raise")
        screen.press(UP + UP)
        screen.expect("Enter: raise to 30")
        screen.press(ESCAPE)
        screen.expect("Type one of the keys")
        # Pasted lines stay one chat message, and its escape codes do nothing.
        screen.press("\x1b[200~t hi\x1b[2J\rfold\r\x1b[201~" + ENTER)
        screen.expect(r"» Zoë: hi\[2J fold")
        screen.enter("a")
        screen.expect(r"Go all-in for 995\?")
        screen.enter("n")
        screen.expect("Call 5")
        time.sleep(0.7)
        screen.click("Call 5")
        screen.expect("Zoë calls 5")
        screen.expect("Hand 1 verified|Hand [2-9]", meanwhile=lambda: stay_in(screen))
        screen.expect("Hand [3-9]", meanwhile=lambda: stay_in(screen))
        screen.enter("hand 2")
        screen.expect(r"Hand 2 at [\d:]+ No-limit hold'em \(verified\)")
        screen.press(LEFT)
        screen.expect(r"(?s)Hand 1 at .*\(verified\).*Zoë calls 5")
        screen.press("ledg" + TAB)
        screen.expect("> ledger")
        screen.press(ENTER)
        screen.expect("Bought +Stack +Net")
        screen.press(CTRL_C)
        screen.read(0.3)
        screen.press(CTRL_C)
        assert screen.exit_status() == 0
        assert b"Bought" in screen.output.rpartition(b"\x1b[?1049l")[2]


def test_without_colour_and_in_ascii(tmp_path):
    arguments = ("practice", "--game", "razz", "--bots", 1, "--ascii", "--name", "ann")
    with Terminal(*arguments, "--home", tmp_path, env={"NO_COLOR": "1"}) as screen:
        screen.expect(r"(?s)\|[2-9TJQKA]0?[cdhs] ?\|.*Your turn")
        assert screen.output.isascii()
        cells = [cell for row in screen.screen.buffer.values() for cell in row.values()]
        assert {(cell.fg, cell.bg) for cell in cells} == {("default", "default")}


def test_plain_lines_on_a_terminal_never_move_the_cursor(tmp_path):
    arguments = ("practice", "--bots", 1, "--plain", "--name", "ann", "--home", tmp_path)
    with Terminal(*arguments) as screen:
        screen.expect(r"Your cards: \w\w \w\w\. Your hand")
        screen.enter("all-in")
        screen.expect(r"Go all-in for 995\? Type y or n")
        screen.enter("n")
        screen.enter("fold")
        screen.expect("Hand 1 verified")
        screen.press("\x04")
        assert screen.exit_status() == 0
        assert b"\x1b" not in screen.output


class Windows(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.invite = folder, ""

    def open(self, name, *arguments):
        home = ("--name", name, "--home", self.folder / name)
        return self.enter_context(Terminal(*arguments, *home))

    def host(self, name, *options):
        screen = self.open(name, "host", *LOOPBACK, "--same-network", *options)
        self.invite = screen.expect(r"(?m)^table[a-z0-9\n]+")[0]  # as selected with the mouse
        return screen

    def join(self, name):
        screen = self.open(name, "join", self.invite, *LOOPBACK)
        screen.expect(r"(?s)look at folded cards.*press Enter to sit down")
        screen.press(ENTER)
        return screen


def vote(question, *voters):
    for voter in voters:
        voter.expect(rf"{question}.*Type y or n")
        voter.enter("y")


def test_an_evening(tmp_path):
    custom = tmp_path / "kitchen.xml"
    source = bundled_game("five-card-draw").source.decode()
    custom.write_text(source.replace("Five-card draw", "Kitchen draw"), "utf-8")
    with Windows(tmp_path) as evening:
        ann = evening.host("ann", "--clock", 0, "--grace", 4, "--chips", 200)
        bob, cleo = evening.join("bob"), evening.join("山田")
        ann.expect(r"(?s)bob .* direct 127.0.0.1:\d+, \d+ ms.*山田 .* direct")
        bob.enter("t all-in")
        cleo.expect("» bob: all-in")
        ann.enter("start")
        vote("Start the game", bob)

        # During the first hand, a vote brings in a game from ann's own file.
        ann.expect("Hand 1")
        ann.enter(f"game {custom}")
        vote("Change to Kitchen draw", bob)
        bob.expect("Your turn", meanwhile=lambda: stay_in(ann, cleo))
        bob.enter("f")
        if bob.expect("bob folds|Fold anyway")[0] == "Fold anyway":
            bob.enter("y")
        for guest in (bob, cleo):
            guest.expect("Next: .*Kitchen draw", meanwhile=lambda: stay_in(ann, bob, cleo))
            guest.enter("ok")
        cleo.expect("Kitchen draw.*Hand 2", meanwhile=lambda: stay_in(ann, bob))
        cleo.enter("keep")
        cleo.expect("Kept as")
        assert (tmp_path / "山田/games/kitchen-draw.xml").read_bytes() == custom.read_bytes()

        dan = evening.join("dan")
        vote("Admit dan", ann, cleo)
        dan.expect("in from next hand")
        others = lambda: stay_in(ann, cleo)  # noqa: E731
        while "Pick cards" not in bob.expect("(?s)Your turn.*", meanwhile=others)[0]:
            stay_in(bob)
        bob.press("15")
        bob.expect(r"(?s)\[1\].* 2 .*\[5\].*Enter: discard \w\w \w\w")
        bob.press(ENTER)
        ann.expect("bob discards 2 cards")

        bob.kill()
        ann.expect(r"Waiting for bob to reconnect\. +\d+s left, then", meanwhile=others)
        dan.expect("Hand 3", meanwhile=lambda: stay_in(ann, cleo, dan))
        bob = evening.open("bob", "resume")
        bob.expect("bob is back")
        bob.enter("rebuy")
        ann.expect(r"bob buys \d+ chips")

        everyone = (ann, bob, cleo, dan)
        dan.enter("adjourn")
        vote("End the night", ann, bob)
        ledgers = set()
        for screen in everyone:
            screen.expect("Press Enter to exit", meanwhile=lambda: stay_in(*everyone))
            ledgers.add(tuple(re.findall(r"(\S+) +\d+ +\d+ +([-+]\d+)", screen.text)))
        [ledger] = ledgers
        assert [name for name, _ in ledger] == ["ann", "bob", "山田", "dan"]
        assert sum(int(net) for _, net in ledger) == 0
        for screen in everyone:
            screen.press(ENTER)
            assert screen.exit_status() == 0
