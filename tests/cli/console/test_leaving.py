"""What leaving costs, and the ways out of the program."""

import threading
from dataclasses import replace

import pytest

from cli.console.door import Door
from cli.console.printer import print_farewell
from cli.hangup import windows_handler
from games.actions import Raise
from mentalpoker.client.commands import LeaveAfterHand
from mentalpoker.client.view import Exit, Phase
from mentalpoker.table.messages import Leave
from tests.support.console.rig import Rig


def words(rig):
    return " ".join(rig.screen().split())


@pytest.fixture
def rig(tmp_path):
    """The player has bet 800."""
    rig = Rig(tmp_path, me=2)
    rig.act(Raise(800))
    return rig


@pytest.mark.parametrize(("word", "for_good"), [("leave", True), ("quit", False)])
def test_going_says_what_it_costs_and_offers_to_wait(rig, word, for_good):
    assert rig.enter(word) == []
    assert "give up the 800" in words(rig) and "at -800" in words(rig)
    assert "after this hand" in rig.canvas().lines()[-1]
    assert rig.enter("after") == rig.enter(f"{word} after this hand") == [LeaveAfterHand(for_good)]
    rig.publish(leaves_after_hand=True)
    assert f"You {word} when this hand is over" in words(rig) and not rig.model.leaving
    assert rig.enter(word, "y") == [Leave(for_good)]


def test_the_question_follows_the_table(rig):
    rig.enter("leave")
    rig.publish(exit=Exit(True, True, gives_up=10, net=590))
    assert "give up the 10 " in words(rig) and "ends at +590" in words(rig)


def test_an_all_in_and_a_tournament_stack_are_explained(rig):
    rig.publish(exit=Exit(True, True, gives_up=1000, all_in=True, net=-1000))
    rig.enter("leave")
    assert "all-in is played out" in words(rig) and "give up" not in words(rig)
    rig.publish(exit=Exit(left_to_post=1500))
    assert rig.enter("n", "quit") == [] and "stack of 1,500 goes on posting" in words(rig)
    ann, *others = rig.model.view.seats
    rig.publish(seats=(replace(ann, stack=0), *others))
    assert rig.enter("leave") == [] and "the winner takes your 1,500" in words(rig)


def test_at_a_table_that_cannot_go_on_no_fold_or_signature_is_promised(rig):
    rig.publish(exit=replace(rig.model.view.exit, is_stuck=True))
    rig.enter("leave")
    assert "you lose the 800" in words(rig) and "stays unsigned" in words(rig)
    assert "You fold" not in words(rig) and "after" not in words(rig)


def test_with_nothing_to_lose_quitting_asks_nothing(rig):
    rig.publish(exit=Exit(), phase=Phase.BETWEEN_HANDS)
    assert rig.enter("quit after") == [Leave(for_good=False)]


def test_whoever_quits_in_mid_hand_is_told_what_the_ledger_has_yet_to_book(rig, capsys):
    folded = Exit(in_hand=True, net=-800)
    print_farewell(replace(rig.model.view, ledger_text=("cleo +0",), exit=folded), as_json=False)
    assert capsys.readouterr().out.endswith("With your bets in hand 1, your line is -800.\n")


def test_ctrl_c_abandons_an_all_in_only_after_a_warning(rig):
    door, all_in = Door(rig.channel), replace(rig.model.view, exit=Exit(all_in=True))
    door.quit()
    assert "cost you the pot" in door.interrupt(all_in)
    with pytest.raises(KeyboardInterrupt):
        door.interrupt(all_in)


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
