"""A hand at the table: its clock, its moves, and what is counted after it."""

from games.actions import Fold, Raise
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from tests.support.table.scenes import calls, next_hand, people, refusal


def test_two_timeouts_in_a_row_sit_a_player_out():
    evening, (ann, bob, _) = people(3, clock=2)
    evening.play_until(lambda: bob.seat.standing, lambda g, turn: g is not bob and calls(g, turn))
    assert bob.seat.standing is Standing.SITTING_OUT and not ann.heard("forfeit")
    assert "bob" not in next_hand(evening, ann).deal.names
    bob.do(m.SitIn())
    assert "bob" in next_hand(evening, ann).deal.names


def test_the_time_bank_and_a_pause_hold_the_clock():
    evening, (ann, bob, _) = people(3, clock=5, time_bank=40, grace=1)
    ann.do(m.UseTimeBank(), m.UseTimeBank())
    assert "empty" in refusal(ann, m.UseTimeBank())
    evening.run(35)
    bob.do(m.Pause(True), seconds=500)
    assert ann.turn() and ann.view().paused_by == "bob"
    ann.do(m.Pause(False))
    assert "already paused once" in refusal(bob, m.Pause(True))
    evening.run(10)
    assert ann.heard("action")[0].data["action"] == "fold" and not ann.heard("forfeit")


def test_an_illegal_action_is_refused_and_the_turn_is_kept():
    _, (ann, _, _) = people(3)
    ann.decide(Raise(11))
    assert ann.heard("refused")[0].data == {"code": "illegal-action"} and ann.turn()


def test_showing_after_a_fold_works_at_a_sealed_table_and_waits_for_the_end():
    evening, (ann, bob, _) = people(3, sealed=True)
    cards = ann.heard("cards")[0].data["cards"]
    ann.decide(Fold())
    ann.do(c.ShowCards())
    assert not bob.heard("shown")
    next_hand(evening, ann)
    assert bob.heard("shown")[0].data["cards"] == cards
    assert len(bob.store.record(1).shown) == 2 and not bob.store.record(1).revealed


def test_statistics_count_the_first_round_and_the_showdown():
    evening, (ann, bob, cat) = people(3)
    ann.decide(Raise(30))
    bob.decide(Fold())
    next_hand(evening, ann, calls)
    counts = [guest.seat.statistics for guest in (ann, bob, cat)]
    assert [(s.hands, s.voluntarily_in, s.raised, s.showdowns) for s in counts] == [
        (1, 1, 1, 1),
        (1, 0, 0, 0),
        (1, 1, 0, 1),
    ]
    assert counts[0].showdowns_won + counts[2].showdowns_won >= 1
