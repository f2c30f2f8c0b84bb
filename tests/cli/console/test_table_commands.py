"""Every feature of the table has a typed command."""

import pytest

from cli.console.input import parser
from games.actions import Fold
from games.format.library import bundled_game, find_game
from games.turns import BetTurn
from mentalpoker.client.commands import AcceptTerms, AddBot, CloseHere, DealNow, Prefer, Recall, Sit
from mentalpoker.table import messages as asks
from mentalpoker.table.messages import Propose
from mentalpoker.table.rules import Mix, Order
from tests.support.console.rig import Rig


@pytest.fixture
def rig(tmp_path):
    """The seats' ids are cleo 0, ann 1 and Bob Lee 2."""
    return Rig(tmp_path, names=("ann", "Bob Lee", "cleo"), straddle=True, run_twice=True)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("sit out", asks.SitOut()),
        ("back", asks.SitIn()),
        ("seat 7", asks.SitIn(6)),
        ("stand", asks.StandUp()),
        ("rebuy", asks.BuyChips(at_most=1000)),
        ("top up 1,200", asks.BuyChips(1200)),
        ("time", asks.UseTimeBank()),
        ("pause", asks.Pause(True)),
        ("resume", asks.Pause(False)),
        ("bot", AddBot("smart", "Ada", 1000)),
        ("add bot smart:easy Robo", AddBot("smart:easy", "Robo", 1000)),
        ("remove bob lee", Propose(asks.Remove(2, ban=False))),
        ("ban cleo", Propose(asks.Remove(0, ban=True))),
        ("grant Bob Lee 500", Propose(asks.Grant(2, 500))),
        ("bomb pot", Propose(asks.BombPot())),
        ("adjourn", Propose(asks.Adjourn())),
        ("straddle", Prefer(straddle=True)),
        ("run it twice on", Prefer(run_twice=True)),
        ("next", DealNow()),
    ],
)
def test_a_line_is_its_request(rig, line, command):
    assert rig.enter(line) == [command]


@pytest.mark.parametrize(
    "line",
    ["seat 2", "seat 11", "rebuy 0", "grant ann", "ban zed", "y", "same", "close", "ok", "game zz"],
)
def test_a_request_that_cannot_be_made_is_explained(rig, line):
    assert rig.enter(line) == []
    assert rig.model.reply.text.endswith((".", "adjourn", "500", "?"))


def test_quit_keeps_the_seat_and_leave_gives_it_up(rig):
    assert rig.enter("quit") == rig.enter("leave") == []
    assert rig.enter("quit", "y") == [asks.Leave(for_good=False)]
    assert rig.enter("leave", "y") == [asks.Leave(for_good=True)]


def test_only_ones_own_bot_goes_without_a_vote(tmp_path):
    rig = Rig(tmp_path, start=False)
    rig.play("bot call Robo")
    rig.do(1, AddBot("call", "Rival"))
    ids = {seat.name: seat.id for seat in rig.model.view.seats}
    assert rig.enter("remove Robo", "remove Rival") == [
        asks.RemoveBot(ids["Robo"]),
        Propose(asks.Remove(ids["Rival"], ban=False)),
    ]


def test_a_vote_goes_to_the_question_that_was_on_the_screen(rig):
    rig.do(1, Propose(asks.BombPot()))
    seen = rig.model.view
    [poll] = seen.polls
    assert "bomb pot? Type y or n. It has 1 of the" in rig.words()
    assert rig.enter("y", "no") == [asks.Vote(poll.id, True), asks.Vote(poll.id, False)]
    rig.do(2, asks.Vote(poll.id, False))
    rig.play("n")
    rig.do(1, Propose(asks.Adjourn()))
    rig.model.enter("y", seen)
    assert rig.sent() == [] and "table changed" in rig.model.reply.text


def test_games_and_stakes_are_proposed(rig):
    [proposal, stakes] = rig.enter("game omaha", "stakes 50")
    assert proposal.motion.mix.games == (bundled_game("omaha").source,)
    assert (stakes.motion.mix.games, stakes.motion.mix.unit) == ((rig.game.source,), 50)


def test_the_next_dealer_chooses_the_game(tmp_path):
    omaha = bundled_game("omaha").source
    rig = Rig(tmp_path, Mix((bundled_game("holdem").source,), Order.DEALERS_CHOICE))
    rig.do(-1, asks.Choose(None))
    rig.until(rig.guests[-1].turn)
    assert "You deal next" in rig.screen() and "Waiting for cleo to act" in rig.screen()
    assert rig.enter("omaha", "game omaha") == [asks.Choose(omaha)]
    rig.act(Fold())
    rig.act(Fold())
    assert rig.enter("") == [] and "omaha" in rig.screen() and "kuhn" not in rig.screen()
    for line, game in (("omaha", omaha), ("game omaha", omaha), ("same", None)):
        rig.publish()
        assert rig.enter(line) == [asks.Choose(game)]


def test_the_tables_game_is_kept_in_the_home(rig, tmp_path):
    rig.enter("keep")
    [path] = (tmp_path / "games").iterdir()
    assert find_game(path.stem, tmp_path / "games") == rig.game
    lines = [line for line, _ in parser.completions(rig.model.view, tmp_path, "game no")]
    assert lines == [f"game {path.stem}"]


def test_enter_alone_sits_down_but_accepts_no_new_terms(rig):
    rig.change_game("omaha")
    rig.sent()
    terms = rig.model.view.new_terms
    assert terms and rig.enter("", "ok") == [DealNow(), AcceptTerms(terms)]
    rig.look_as(rig.table.arrive(None, "zed", sits_at_once=False))
    shown = {"mix": rig.model.view.mix, "game": rig.model.view.game, "rules": rig.model.view.rules}
    expected = [Sit(**shown), Sit(place=4, **shown), Sit(name="Zoë", **shown)]
    assert rig.enter("", "sit 5", "sit as Zoë") == expected


def test_a_stalled_table_can_be_closed(rig):
    rig.play_until(BetTurn)
    for guest in rig.guests[1:]:
        guest.peer.crash()
    rig.until(lambda: rig.me.view().stalled)
    assert "cleo and Bob Lee" in rig.words() and "Your turn" not in rig.screen()
    assert rig.enter("close", "y") == [CloseHere()]


def test_stepping_through_earlier_hands(rig):
    for _ in range(3):
        rig.next_hand()
    rig.sent()
    assert rig.enter("hand 4", "last") == [Recall(3)]
    for step in (-1, -1, -1, 1):
        rig.model.step_hand(step)
    assert rig.sent() == [Recall(2), Recall(1), Recall(1), Recall(2)]
    assert "Fetching" in rig.screen()
    rig.play("hand 2")
    assert "Hand 2 at " in rig.screen()


def test_rules_that_forbid_a_thing_say_so(tmp_path):
    rig = Rig(tmp_path, me=2)
    for line in ("straddle", "twice", "hint"):
        assert rig.enter(line) == []
        assert "rules" in rig.model.reply.text


def test_completion(rig, tmp_path):
    def offered(line):
        return [text for text, _ in parser.completions(rig.model.view, tmp_path, line)]

    assert offered("le") == ["ledger", "leave"]
    assert offered("ban b") == ["ban Bob Lee"]
    assert offered("raise h") == ["raise half"]


def test_no_two_commands_share_a_name():
    names = [name for group in parser.GROUPS.values() for each in group for name in each.names]
    assert len(names) == len(set(names))


def test_settings_are_kept_except_auto_check(rig, tmp_path):
    rig.enter("bell off", "auto-check")
    assert rig.model.settings["auto-check"]
    later = Rig(tmp_path).model.settings
    assert (later["bell"], later["auto-check"], later["odds"]) == (False, False, True)
    (tmp_path / "console.json").write_bytes(b"\xff{")
    assert Rig(tmp_path).model.settings["bell"]


def test_a_newcomer_is_offered_the_range_of_buy_ins(tmp_path):
    money = {"chip_value": "0.05", "currency": "$"}
    rig = Rig(tmp_path, start=False, least_buy_in=500, most_buy_in=2000, **money)
    rig.look_as(rig.table.arrive(None, "zed", sits_at_once=False))
    assert "type buy in and 500 to 2,000" in rig.words()
    assert rig.enter("buy in 499") == [] and "500 to 2,000" in rig.model.reply.text
    assert rig.model.meaning("buy in 700").label.endswith("700 chips ($35.00)")
    rig.play("sit 700")
    assert rig.model.view.my_seat.stack == 700


def test_a_newcomer_is_shown_the_stack_that_they_asked_for_at_the_start(tmp_path):
    rig = Rig(tmp_path, start=False, least_buy_in=200, most_buy_in=2000)
    rig.look_as(rig.table.arrive(None, "zed", sits_at_once=False, buy_in=300))
    assert "You sit down with 300 chips" in rig.words()
    rig.play("sit")
    assert rig.model.view.my_seat.stack == 300
