"""The time bank runs by itself for someone who is thinking, and a timeout says so."""

from games.actions import Call, Raise
from mentalpoker.player.waiting import Consequence
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.rules import Mix, Order
from tests.support.table.games import SHORT
from tests.support.table.scenes import calls, folds, in_play, people, vote_through


def seconds_to_timeout(evening, guest):
    began, before = evening.now, len(guest.heard("timeout"))
    evening.until(lambda: len(guest.heard("timeout")) > before, 200)
    return round(evening.now - began)


def test_a_player_who_is_thinking_keeps_their_hand():
    evening, (ann, bob) = in_play(2, clock=10, grace=0)
    evening.run(1)
    assert bob.view().wait.consequence is Consequence.TIME_BANK
    evening.run(35)
    assert ann.view().wait.consequence is Consequence.CHECK_OR_FOLD
    ann.decide(Call(5))
    assert bob.turn() and ann.seat.time_bank == 90 and not bob.heard("timeout")
    assert [told.text for told in bob.heard("time_bank")] == [
        "ann takes 30 s from their time bank."
    ]


def test_a_player_who_has_a_bet_to_lose_gets_the_whole_bank():
    evening, (ann, bob) = in_play(2, clock=10, grace=0, time_bank=70)
    ann.decide(Call(5))
    bob.decide(Raise(100), seconds=0)
    assert seconds_to_timeout(evening, bob) == 80 and ann.seat.time_bank == 0
    for guest in ann, bob:
        texts = [told.text for told in guest.notices]
        at = texts.index("ann is out of time, so the clock folds for them.")
        assert texts[at + 1] == "ann folds." and not guest.heard("forfeit")


def test_an_idle_player_costs_one_helping_and_then_sits_out():
    evening, (ann, bob) = in_play(2, clock=10)
    assert seconds_to_timeout(evening, bob) == 40
    evening.until(bob.turn)
    bob.decide(calls(bob, bob.state.play.hand.turn), seconds=0)
    assert seconds_to_timeout(evening, bob) == 10
    assert [told.data["move"] for told in ann.heard("timeout")] == ["fold", "check"]
    assert (ann.seat.standing, ann.seat.time_bank) == (Standing.SITTING_OUT, 90)


def test_the_bank_is_kept_for_whoever_sits_out_or_has_dropped():
    evening, (ann, bob, cat, *_) = in_play(3, clock=10, grace=1)
    ann.do(m.SitOut(), seconds=0)
    assert seconds_to_timeout(evening, cat) == 10
    bob.peer.crash()
    evening.until(lambda: cat.heard("forfeit"), 20)
    assert [seat.time_bank for seat in cat.state.people] == [120] * 3


def test_running_out_of_time_between_hands_says_so():
    evening, (ann, bob, cat) = people(3, Mix((SHORT.encode(),), Order.DEALERS_CHOICE), clock=10)
    evening.until(lambda: ann.heard("timeout"), 20)
    assert "to choose a game ran out" in ann.heard("timeout")[0].text
    evening.until(lambda: ann.state.running)
    vote_through(m.ChangeRules(straddle=True), ann, bob)
    evening.play_until(lambda: cat.seat.standing is Standing.SITTING_OUT, folds)
    assert "before you accepted the new terms" in cat.heard("timeout")[-1].text
