"""What leaving costs, and the ways out of the program."""

import threading

import pytest

from cli.console.plain import Printer
from cli.hangup import windows_handler
from games.actions import Fold, Raise
from mentalpoker.client.commands import LeaveAfterHand
from mentalpoker.table.messages import Leave
from mentalpoker.table.rules import Tournament
from tests.support.console.rig import Rig


@pytest.fixture
def rig(tmp_path):
    """The player has bet 800."""
    rig = Rig(tmp_path, me=2)
    rig.act(Raise(800))
    return rig


@pytest.mark.parametrize(("word", "for_good"), [("leave", True), ("quit", False)])
def test_going_says_what_it_costs_and_offers_to_wait(rig, word, for_good):
    assert rig.enter(word) == []
    assert "give up the 800" in rig.words() and "is -800" in rig.words()
    assert "after this hand" in rig.rows()[-1] and "after to finish this hand" in rig.words()
    assert rig.enter("after") == rig.enter(f"{word} after this hand") == [LeaveAfterHand(for_good)]
    rig.play(f"{word} after")
    assert f"You {word} when this hand is over" in rig.words() and not rig.model.leaving
    assert rig.enter(word, "y") == [Leave(for_good)]


def test_the_question_follows_the_table(rig):
    rig.enter("leave")
    rig.act(Fold())
    assert "give up the 800 " in rig.words()
    rig.act(Fold())
    assert "give up" not in rig.words() and "final result is +15" in rig.words()


@pytest.fixture
def all_in(tmp_path):
    rig = Rig(tmp_path, me=2)
    rig.act(Raise(1000))
    return rig


def test_an_all_in_is_played_out(all_in):
    all_in.enter("leave")
    assert "all-in is played out" in all_in.words() and "give up" not in all_in.words()


@pytest.mark.parametrize(
    ("players", "word", "cost"),
    [(3, "quit", "stack of 1,000 goes on paying blinds"), (2, "leave", "winner takes your 995")],
)
def test_a_tournament_stack_is_explained(tmp_path, players, word, cost):
    rig = Rig(tmp_path, players=players, me=-1, tournament=Tournament(20))
    rig.act(Fold())
    assert rig.enter(word) == [] and cost in rig.words()


def test_at_a_table_that_cannot_go_on_no_fold_or_signature_is_promised(rig):
    for guest in rig.guests[:2]:
        guest.peer.crash()
    rig.until(lambda: rig.me.view().stalled)
    rig.enter("leave")
    assert "you lose the 800" in rig.words() and "stays unsigned" in rig.words()
    assert "You fold" not in rig.words() and "after" not in rig.words()


def test_with_nothing_to_lose_quitting_asks_nothing(rig):
    rig.act(Fold())
    rig.act(Fold())
    assert rig.enter("quit after") == [Leave(for_good=False)]


def test_whoever_quits_in_mid_hand_is_told_what_the_ledger_has_yet_to_book(tmp_path, capsys):
    rig = Rig(tmp_path, me=0)
    rig.act()
    rig.act(Raise(800))
    rig.act()
    rig.act()
    rig.act(Fold())
    Printer(rig.model, as_json=False).say_farewell()
    assert capsys.readouterr().out.endswith("With your bets in hand 1, your result is -800.\n")


def test_ctrl_c_abandons_an_all_in_only_after_a_warning(all_in):
    all_in.model.hang_up()
    all_in.model.interrupt()
    assert "cost you the pot" in all_in.model.reply.text
    with pytest.raises(KeyboardInterrupt):
        all_in.model.interrupt()


@pytest.mark.parametrize("event", [2, 5, 6], ids=["close", "logoff", "shutdown"])
def test_the_windows_handler_quits_and_holds_on_until_the_program_is_done(event):
    asked, done = threading.Event(), threading.Event()
    handler = windows_handler(asked.set, done)
    assert not handler(0) and not asked.is_set()  # Ctrl-C is Python's
    thread = threading.Thread(target=handler, args=[event], daemon=True)
    thread.start()
    assert asked.wait(10)
    thread.join(0.05)
    assert thread.is_alive()
    done.set()
    thread.join()
