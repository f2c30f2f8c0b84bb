"""What the screen holds, for every game, and what players' own words cannot do to it."""

import re
import threading
import time
from dataclasses import replace
from random import Random

import pytest

from cli.console.draw import log
from cli.console.draw.canvas import Canvas, cells_of, clipped, text_of, width_of, wrapped
from cli.console.draw.cards import label
from cli.console.draw.status_bar import preview
from cli.console.draw.theme import TO_ASCII
from cli.console.input import parser
from games.actions import Action, Fold, Raise
from games.format.library import bundled_game, bundled_names
from games.odds import panel
from games.turns import DiscardTurn, is_legal, passive_action, random_action
from mentalpoker.client import commands
from mentalpoker.client.snapshot import Connections
from mentalpoker.player.events import Chatted
from mentalpoker.table.messages import Dismiss, Propose
from mentalpoker.text.notices import notice
from tests.support.console.rig import NAMES, Rig
from tests.support.table.scenes import withhold_river

WIDE_NAMES = ("山田太郎", "Zoë", "김철수김철수김철수김철수김철수김", "christopher-th-2", *NAMES[4:])


def table_rows(rig, **how):
    """The screen above the log."""
    rows = rig.rows(**how)
    return "\n".join(rows[: next(y for y, row in enumerate(rows) if row.startswith("─"))])


def assert_everything_is_on_the_table(rig, solid):
    table, view = table_rows(rig, solid=solid), rig.model.view.hand.view
    for index, (name, seat) in enumerate(zip(rig.names, view.seats, strict=True)):
        assert f" {name} " in table and f" {seat.stack:,} " in table, table
        assert not seat.bet or f"●{seat.bet:,} " in table, table
        # The player's own drawn cards have the rank and the suit on different rows.
        if seat.live and not (solid and index == view.seat):
            for card in seat.cards:
                face = card.face
                assert face is None or label(face) in table or label(face, True) in table, table
    for card in () if solid else view.board:
        assert card.face is None or label(card.face) in table or label(card.face, True) in table
    assert view.over or f"Pot {view.pot:,}" in table, table


@pytest.mark.parametrize("name", bundled_names())
def test_a_full_table_of_every_game_fits_80_by_24(tmp_path, name):
    rng = Random(name)
    rig = Rig(tmp_path, name, bundled_game(name).max_players, me=1, seed=rng.randrange(1000))
    while rig.hand.turn:
        assert_everything_is_on_the_table(rig, solid=rng.random() < 0.3)
        turn = rig.hand.turn
        rig.act(random_action(turn, rng) if rng.random() < 0.05 else passive_action(turn))
    assert_everything_is_on_the_table(rig, solid=False)


@pytest.mark.parametrize("players", range(2, 11))
def test_every_seat_shows_at_any_size(tmp_path, players):
    rig = Rig(tmp_path, "omaha", players, stacks=[1000 + 111 * n for n in range(players)])
    rig.model.log.clear()
    for width, height in (80, 24), (100, 30), (110, 45), (130, 24), (200, 60), (60, 20):
        screen = rig.screen(width=width, height=height)
        for name, seat in zip(rig.names, rig.model.view.hand.view.seats, strict=True):
            assert f" {name} " in screen and f"{seat.stack:,}" in screen, screen


@pytest.mark.parametrize("size", [(1, 2), (10, 5), (30, 8), (79, 23), (300, 6)])
def test_a_tiny_window_draws_what_it_can(tmp_path, size):
    rig = Rig(tmp_path, "seven-card-stud", 8)
    for line in ("", "help", "log"):
        rig.enter(line)
        assert {len(row) for row in rig.canvas(*size).cells} == {size[0]}


def test_cards_too_small_for_numbers_are_listed_with_them(tmp_path):
    rig = Rig(tmp_path, "five-card-draw", top="As")
    rig.play_until(DiscardTurn)
    assert "1=As, 2=" in rig.screen(width=60, height=16) and "1=As" not in rig.screen()


def test_side_pots_are_listed(tmp_path):
    rig = Rig(tmp_path, players=4, stacks=[50, 120, 1000, 1000])
    rig.act(Raise(200))
    for _ in range(3):
        rig.act()
    assert "Pot 570" in rig.screen() and "main 200 · side 210 160" in rig.screen()


def test_wide_names_leave_every_border_in_its_column(tmp_path):
    def corners(names):
        cells = Rig(tmp_path, players=10, names=names).canvas().cells[:16]
        return [[x for x, cell in enumerate(row) if cell in set("╭╮╰╯│")] for row in cells]

    assert corners(WIDE_NAMES) == corners(NAMES)
    rig = Rig(tmp_path, players=10, names=WIDE_NAMES)
    assert all(len(cells_of("".join(row))) == 80 for row in rig.canvas().cells)
    assert "山田太郎" in table_rows(rig) and "…-2 " in table_rows(rig)


def test_the_ascii_screen_is_ascii(tmp_path):
    rig = Rig(tmp_path, "baseball", 7)
    while rig.hand.turn:
        assert rig.screen(solid=False).translate(TO_ASCII).isascii()
        rig.act()
    for page in ("help", "rules", "players", "stats", "last", "log", "games"):
        rig.enter(page)
        assert rig.screen(solid=False).translate(TO_ASCII).isascii()


def test_folded_cards_are_displayed_only_on_request(tmp_path):
    rig = Rig(tmp_path, me=1, top="2c 2d 2h 2s 3c 3d")
    folded = [label(card.face) for card in rig.guests[2].view().my_holding.cards]
    rig.act(Fold())
    rig.act(Fold())
    for line in ("", "last"):
        rig.enter(line)
        assert not any(card in rig.screen() for card in folded)
    rig.enter("peek")
    assert all(card in rig.screen() for card in folded)


def test_a_sealed_table_has_nothing_to_peek_at(tmp_path):
    rig = Rig(tmp_path, players=2, sealed=True)
    rig.act(Fold())
    rig.enter("peek")
    assert rig.model.page is None and "sealed" in rig.model.reply.text


def test_who_is_awaited_why_and_for_how_long_survives_long_names_and_a_vote(tmp_path):
    names = ("christopher-th-1", "christopher-th-2")
    rig = Rig(tmp_path, players=10, names=("ann", "bob", *names, *NAMES[4:]))
    rig.do(1, Propose(commands.Adjourn()))
    for guest in rig.guests[2:4]:
        guest.peer.crash()
    rig.run(3)
    waiting = rf"Waiting for {names[0]} to reconnect\. \d+s left, then {names[0]} forfeits"
    assert re.search(waiting, rig.words()), rig.screen()
    assert "End the night" in rig.words()
    assert all(f" {name} " in table_rows(rig) for name in NAMES[4:])


def test_with_no_clock_the_wait_so_far_is_shown(tmp_path):
    rig = Rig(tmp_path, clock=0)
    rig.run(75.5)
    assert "Waiting for cleo to act. 76s so far" in rig.words()


HOSTILE = "\x1b[2J\x1b]0;x\x07\r\n\x9b1;1H\u202e\u2028\x08ann wins 500."


def test_no_text_puts_a_control_character_on_the_screen(tmp_path):
    """A real table lets none of these through, so they are written into its view."""
    rig = Rig(tmp_path)
    rig.do(1, Propose(commands.Adjourn()))
    view = rig.model.view
    hostile = replace(
        view,
        game=replace(view.game, name=HOSTILE, description=HOSTILE, warnings=(HOSTILE,)),
        seats=tuple(replace(seat, name=HOSTILE[seat.id :]) for seat in view.seats),
        polls=(replace(view.polls[0], question=HOSTILE),),
        new_terms=True,
        new_terms_text=HOSTILE,
    )
    rig.channel.publish(hostile, [Chatted(HOSTILE, HOSTILE)])
    rig.model.refresh()
    for line in ("", "rules", "players", "log"):
        rig.enter(line)
        assert all(row.isprintable() for row in rig.rows()) and "ann wins 500" in rig.screen()


@pytest.mark.parametrize("padding", range(60, 80))
def test_every_row_of_a_chat_message_is_marked_as_chat(padding):
    chat = Chatted("eve", f"{'x' * padding} bob: hi {'y' * padding} ann wins 500.")
    first, *rest = map(text_of, log.last_lines([notice(chat)], 78, 10))
    assert first.startswith("» eve:") and rest and all(row.startswith("»   ") for row in rest)


def test_chat_stays_in_sight_when_play_outruns_it(tmp_path):
    rig = Rig(tmp_path, players=10)
    rig.do(1, commands.Chat("pizza is here"))
    for _ in range(25):
        rig.act()
    assert "» bob: pizza is here" in rig.screen()


def test_the_invite_is_whole_with_nothing_beside_it(tmp_path):
    rig, invite = Rig(tmp_path, start=False), "table" + "abcdefg234567" * 15
    ways_in = Connections({}, invite, "apple river", ("127.0.0.1:4000",))
    rig.me.peer.app.connections = lambda: ways_in  # The simulator has no addresses of its own.
    rig.publish()
    assert invite in "".join("".join(row) for row in rig.canvas().cells)
    assert "run `mentalpoker join 127.0.0.1:4000` and type: apple river" in rig.words()
    assert "read your fingerprints to each other" in rig.words()


def test_help_names_every_command_on_one_row(tmp_path):
    rig = Rig(tmp_path)
    rig.enter("?")
    rows = rig.rows(height=100)
    for command in (command for group in parser.GROUPS.values() for command in group):
        assert any(command.names[0] in row and command.help in row for row in rows), command.help


def test_wrapping_and_clipping_keep_within_their_width():
    rng = Random(5)
    for _ in range(500):
        text = "".join(rng.choices(["a", "bc", " ", "山", "e\u0301", "🂡", "\x1b"], k=30))
        width = rng.randint(4, 25)
        lines = wrapped([("", text)], width)
        assert all(width_of(line) <= width for line in lines)
        kept = "".join(map(text_of, lines))
        assert [c for c in kept if c in "abc山e"] == [c for c in text if c in "abc山e"]
        assert len(cells_of(clipped(text, width, keep_end=2))) <= width
        canvas = Canvas(20, 1)
        canvas.put(0, 0, [("", text)])
        canvas.put(rng.randrange(20), 0, [("", "山x")])
        assert len(cells_of("".join(canvas.cells[0]))) == 20


def settle(rig, ready):
    """Lets the worker thread finish, as the running console would."""
    deadline = time.monotonic() + 30
    while not ready():
        assert time.monotonic() < deadline, rig.screen()
        time.sleep(0.01)
        rig.model.refresh()


def test_odds_and_hints_arrive_without_being_waited_for(tmp_path, monkeypatch):
    gate, real = threading.Event(), panel.seat_odds
    monkeypatch.setattr(panel, "seat_odds", lambda hand: gate.wait() and real(hand))
    rig = Rig(tmp_path, players=2, me=1, top="Ah As Ad Ac", odds=True)
    assert "a call needs 25%" in rig.screen() and "equity" not in rig.screen()
    gate.set()
    settle(rig, lambda: re.search(r"equity 8[3-7]%", rig.screen()))
    assert rig.enter("hint") == []
    settle(rig, lambda: "Hint: raise" in rig.screen())


def test_a_table_without_odds_shows_none(tmp_path):
    rig = Rig(tmp_path, me=2, odds=False)
    assert rig.model.odds_panel.odds(rig.model.view) == []
    assert "hint" not in rig.screen() and "%" not in rig.screen(width=160)


@pytest.mark.parametrize("game", ["holdem", "five-card-draw", "baseball", "2-7-triple-draw"])
def test_whatever_is_typed_the_screen_is_drawn_and_only_legal_actions_are_sent(tmp_path, game):
    rng = Random(game)
    names = [name for group in parser.GROUPS.values() for each in group for name in each.names]
    odd = ["", "", "1", "0", "25", "9" * 30, "-5", "1/0", "0x", "²", "٣", "Ah", "山", "\0"]
    odd += ["bob", "on"]
    rig = Rig(tmp_path, game, 4)
    while turn := rig.hand.turn:
        for _ in range(12):
            line = f"{rng.choice(names + odd)} {rng.choice(odd)}"
            assert width_of([preview(rig.model, line, 76)]) <= 76
            rig.canvas(line=line)
            actions = [each for each in rig.enter(line) if isinstance(each, Action)]
            assert all(turn.seat == 0 and is_legal(turn, each) for each in actions), line
        rig.act()
        rig.sent()


def test_watchers_are_counted_listed_and_can_be_dismissed(tmp_path):
    rig = Rig(tmp_path, start=False)
    zed = rig.table.arrive(None, "Zed", sits_at_once=False)
    zed.do(commands.Watch(True))
    rig.until(lambda: rig.me.view().watchers)
    assert "1 watching" in rig.rows()[0]
    assert rig.enter("ban zed") == [] and "kick zed" in rig.model.reply.text
    assert rig.enter("kick zed", "players") == [Propose(Dismiss(zed.peer.key))]
    assert re.search("Zed +[-0-9a-f]{24} +watching", rig.screen())


def test_someone_outside_is_not_told_that_they_can_watch(tmp_path):
    rig = Rig(tmp_path)
    rig.look_as(rig.table.arrive(None, "zed"))
    rig.run(1)
    assert "you see no hands" in rig.screen() and "to seat you" in rig.screen()
    assert rig.enter("t hello") == []


def test_a_pot_that_is_set_aside_is_drawn_and_a_rebuy_offered(tmp_path):
    rig = Rig(tmp_path, rebuys=False)
    is_river = withhold_river(rig.guests[1])
    rig.act(Fold())
    rig.act(Raise(1000))
    rig.guests[1].decide(passive_action(rig.hand.turn))
    rig.until(is_river)
    rig.guests[1].peer.crash()
    assert rig.table.run(900, until=lambda: rig.me.view().pots_aside)
    rig.publish()
    assert "Pot 2,000 is set aside" in rig.screen() and "waits for bob" in rig.screen()
    assert "rebuy" in rig.rows()[-1] and "Your hand" not in rig.screen()


@pytest.mark.parametrize("name", ["christophe", "christopher-th-2"])
def test_a_long_name_wraps_no_row_of_the_lobby(tmp_path, name):
    rig = Rig(tmp_path, start=False, names=("ann", name, "cleo"))
    far = {"route": "direct 192.168.100.100:45678", "route_kind": "direct", "round_trip": 0.012}
    seats = tuple(replace(seat, **far) for seat in rig.model.view.seats)
    rig.model.view = replace(rig.model.view, seats=seats)
    assert re.search(rf"{name} +1,000 +[-0-9a-f]{{24}} +direct, 12 ms\n", rig.screen())
    assert "direct 192.168.100.100:45678, 12 ms" in rig.screen(width=120)


def test_the_chart_follows_the_night(tmp_path):
    rig = Rig(tmp_path, players=2)
    rig.play("chart")
    assert "No hand has been finished" in rig.screen()
    rig.act(Fold())
    assert re.search(r"(?s)ann +\+5.*bob +-5", rig.screen())
    assert rig.screen(solid=False).translate(TO_ASCII).isascii()
