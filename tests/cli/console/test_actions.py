"""Syntax lines become the action that the player meant, and no other."""

import pytest

from games.actions import Accept, BringIn, Call, Check, Discard, Fold, Muck, Raise, Show
from games.turns import BetTurn, DiscardTurn, OfferTurn, ShowTurn
from mentalpoker.client.commands import Chat, ShowCards
from tests.support.console.rig import Rig


@pytest.fixture
def rig(tmp_path):
    """Three-handed hold'em at 5/10. The player is the dealer, first to act, with 15 in the pot."""
    return Rig(tmp_path, me=2)


@pytest.fixture
def blind(tmp_path):
    """The same, with the player in the big blind and two others to act first."""
    return Rig(tmp_path, me=1)


@pytest.mark.parametrize(
    ("line", "action"),
    [
        ("f", Fold()),
        ("  FOLD ", Fold()),
        ("/fold", Fold()),
        ("c", Call(10)),
        ("call 10", Call(10)),
        ("r", Raise(20)),
        ("r60", Raise(60)),
        ("60", Raise(60)),
        ("raise to $60", Raise(60)),
        ("half", Raise(22)),
        ("half pot", Raise(22)),
        ("p", Raise(35)),
        ("bet 2/3", Raise(27)),
        ("raise 200%", Raise(60)),
        ("r 2.5x", Raise(25)),
        ("r 4bb", Raise(40)),
        ("check/fold", Fold()),
    ],
)
def test_a_line_is_its_action(rig, line, action):
    assert rig.enter(line) == [action]


@pytest.mark.parametrize(
    "line", ["k", "r 15", "r 5000", "call 5", "muck", "pat", "pay", "d 1", "0"]
)
def test_an_illegal_action_is_refused_with_the_choices_and_the_turn_is_kept(rig, line):
    assert rig.enter(line) == []
    assert "fold, call 10 or raise to 20-1000" in rig.model.reply.text
    assert rig.enter("c") == [Call(10)]


@pytest.mark.parametrize("line", ["a", "all in", "1000", "raise max", "r 100bb"])
def test_an_all_in_asks_first(rig, line):
    assert rig.enter(line, "") == rig.enter(line, "n") == rig.enter(line, line, "no") == []
    assert rig.enter(line) == []
    assert "Go all-in for 1,000?" in rig.screen()
    assert rig.enter("y") == [Raise(1000)]


def test_a_call_for_the_whole_stack_asks_even_when_chosen_in_advance(tmp_path):
    rig = Rig(tmp_path, me=1, stacks=[1000, 50, 1000])
    rig.act(Raise(200))
    assert rig.enter("c") == []
    rig.act()
    assert rig.sent() == rig.enter("c") == []
    assert rig.enter("y") == [Call(40)]


def test_a_question_lapses_with_its_turn(rig):
    rig.enter("a")
    rig.act(Fold())
    assert rig.enter("y") == []


def test_a_turn_is_answered_once(rig):
    assert rig.enter("c", "c", "f") == [Call(10)]
    assert rig.model.advance is None


@pytest.mark.parametrize("words", ["fold", "call", "a", "60", "all in", "y", "quit"])
def test_chat_is_never_an_action(rig, words):
    assert rig.enter(f"say {words}", f"t {words}") == [Chat(words)] * 2


@pytest.mark.parametrize(
    "words",
    ["call me later", "fold already", "a good hand", "raise your glass", "2 pair!", "no way"],
)
def test_words_that_start_like_a_command_are_offered_as_chat(rig, words):
    assert rig.model.enter(words, rig.model.view) == f"say {words}"
    assert rig.sent() == []


@pytest.mark.parametrize(("line", "meant"), [("cal", "call"), ("fodl", "fold"), ("chek", "check")])
def test_a_slip_of_the_finger_is_neither_an_action_nor_chat(rig, line, meant):
    assert rig.model.enter(line, rig.model.view) == ""
    assert rig.sent() == [] and f"Did you mean {meant}?" in rig.model.reply.text


@pytest.mark.parametrize("line", ["c", "call", "k", "check"])
def test_a_check_does_not_become_a_call_when_the_bet_changes_while_typing(blind, line):
    seen = blind.model.view
    blind.act(Raise(80))
    blind.act()
    blind.model.enter(line, seen)
    assert blind.sent() == []
    assert blind.model.reply.kind == "refused"


def test_a_line_begun_before_the_turn_stands_if_the_price_did_not_change(blind):
    seen = blind.model.view
    blind.play_until(BetTurn)
    blind.model.enter("k", seen)
    assert blind.sent() == [Check()]


def test_picks_typed_for_a_draw_that_has_passed_are_not_a_bet(tmp_path):
    rig = Rig(tmp_path, "five-card-draw")
    rig.play_until(DiscardTurn)
    seen = rig.model.view
    rig.play_until(BetTurn)
    rig.model.enter("135", seen)
    assert rig.sent() == []


@pytest.mark.parametrize(
    ("line", "raised", "sent"),
    [
        ("f", False, [Check()]),
        ("f", True, [Fold()]),
        ("k", False, [Check()]),
        ("k", True, []),
        ("c", True, []),
        ("auto-check on", False, [Check()]),
        ("auto-check on", True, []),
    ],
)
def test_actions_in_advance(blind, line, raised, sent):
    assert blind.enter(line) == []
    blind.act(Raise(30) if raised else None)
    blind.act()
    assert blind.sent() == sent


@pytest.mark.parametrize(("then", "sent"), [(None, [Call(20)]), (Raise(90), [])])
def test_a_call_in_advance_is_for_that_amount_only(blind, then, sent):
    blind.act(Raise(30))
    blind.enter("c")
    blind.act(then)
    assert blind.sent() == sent


def test_an_action_in_advance_can_be_cancelled_and_lapses_with_the_street(rig):
    rig.act()
    rig.enter("f", "cancel")
    assert rig.model.advance is None
    rig.enter("f")
    assert "I will check or fold" in rig.screen()
    rig.play_until(BetTurn)
    assert rig.sent() == []


def test_folding_for_nothing_asks_first(blind):
    blind.play_until(BetTurn)
    assert blind.enter("f") == []
    assert blind.enter("y") == [Fold()]


@pytest.mark.parametrize(
    ("line", "picks"),
    [("13", [0, 2]), ("d 1, 3", [0, 2]), ("1 3 1", [2]), ("k", []), ("discard all", range(5))],
)
def test_discards_are_picked_by_number(tmp_path, line, picks):
    rig = Rig(tmp_path, "five-card-draw")
    rig.play_until(DiscardTurn)
    assert rig.enter("6", "d") == []
    high_to_low = sorted(rig.model.view.my_holding.cards, key=lambda card: -card.face)
    assert rig.enter(line) == [Discard(tuple(high_to_low[n].slot for n in picks))]


def test_discards_are_picked_by_name(tmp_path):
    rig = Rig(tmp_path, "five-card-draw", top="Th 2c")
    rig.play_until(DiscardTurn)
    assert rig.enter("discard 10h 10h") == []
    assert rig.enter("discard 10h") == [Discard((0,))]


def test_a_bring_in_and_a_priced_card(tmp_path):
    stud = Rig(tmp_path, "seven-card-stud")
    stud.look_as(stud.guests[stud.hand.turn.seat])
    assert stud.enter("f", "c") == [BringIn()]
    offered = Rig(tmp_path, "baseball", 2, top="Ah Kh Qh Jh 3c 8d")
    assert isinstance(offered.hand.turn, OfferTurn)
    assert offered.enter("c", "pay") == [Accept()]


def test_auto_muck_shows_every_winner_and_mucks_some_losers(tmp_path):
    answers = set()
    for seed in range(12):
        rig = Rig(tmp_path, me=2, seed=seed)
        rig.play_until(ShowTurn)
        [answer] = rig.sent()
        rig.act(Show())
        assert (answer == Show()) == (rig.hand.stacks[2] >= 1000)
        answers.add(answer)
    assert answers == {Show(), Muck()}


def test_without_auto_muck_the_player_is_asked(rig):
    rig.enter("auto-muck off")
    rig.play_until(ShowTurn)
    assert rig.sent() == []
    assert rig.enter("s") == [Show()]


def test_show_after_folding(rig):
    rig.act(Fold())
    assert rig.enter("show") == [ShowCards()]
