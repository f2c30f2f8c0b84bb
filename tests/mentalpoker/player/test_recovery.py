"""Crashes, leavers and the boundaries between hands."""

import pytest

from games.actions import Fold, Raise
from games.turns import BetTurn, default_action, passive_action
from mentalpoker.player.clocks import IN_FLIGHT_SECONDS
from mentalpoker.player.commands import CloseHere
from mentalpoker.player.events import WarningKind
from mentalpoker.storage import log_reader
from mentalpoker.table import messages as m
from mentalpoker.table.events import NewDeck
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.table.messages import ChangeGame, Leave, Propose, SitOut, Task
from mentalpoker.text.ledger import ledger_lines
from tests.support.table.cheats import BadShuffle
from tests.support.table.games import ODD_GAMES
from tests.support.table.referee import Referee
from tests.support.table.sim_table import rules_for, table_of


def calls(guest, turn):
    return passive_action(turn)


def at_first_turn(players, **rules):
    evening, guests = table_of(players, strategy=None, **rules)
    Referee(evening)
    evening.until(lambda: any(guest.turn() for guest in guests))
    actor = next(guest for guest in guests if guest.turn())
    return evening, actor, [guest for guest in guests if guest is not actor]


def test_the_others_finish_with_the_cards_they_had_and_keep_the_leavers_bet():
    evening, leaver, (one, other) = at_first_turn(3, clock=5, grace=10)
    held = {guest: guest.player.cards.known() for guest in (one, other)}
    leaver.decide(Raise(300))
    leaver.peer.crash()
    evening.play_until(lambda: one.heard("hand_settled"), calls)
    record = one.store.record(1)
    assert all(cards.items() <= dict(record.face_up).items() for cards in held.values())
    assert one.heard("hand_settled")[0].data["stacks"][leaver.name] == 700
    assert any(isinstance(note, NewDeck) for note in record.notes)
    evening.play_until(lambda: len(one.heard("hand_verified")) == 1, calls)
    leaver.peer.start()
    evening.play_until(lambda: leaver.name in one.heard("hand_started")[-1].data["players"], calls)
    assert one.store.record(1).verdict.outcome is Outcome.VERIFIED


def test_an_uncalled_bet_does_not_come_back_to_a_leaver():
    evening, leaver, (one, _) = at_first_turn(3)
    leaver.decide(Raise(999))
    leaver.do(Leave(for_good=True))
    evening.play_until(lambda: one.heard("hand_settled"), lambda _, turn: default_action(turn))
    assert one.heard("hand_settled")[0].data["stacks"][leaver.name] == 1
    assert not one.heard("new_deck")


def test_back_within_the_grace_period_a_player_keeps_their_cards():
    evening, actor, (one, _) = at_first_turn(3, clock=5, grace=30)
    cards = actor.player.cards.known()
    actor.peer.crash()
    evening.run(20)
    wait = one.view().wait
    assert (wait.names, wait.reason) == ((actor.name,), Task.PRESENCE)
    assert 10 < wait.deadline - one.peer.now < 25
    actor.peer.start()
    evening.until(actor.turn)
    assert actor.player.cards.known() == cards
    evening.play_until(lambda: one.heard("hand_verified"), calls)
    assert not one.heard("forfeit")


def test_the_grace_period_is_a_budget_for_the_whole_hand():
    evening, actor, (one, _) = at_first_turn(3, clock=1, grace=10)
    for _ in range(3):
        actor.peer.crash()
        back_at = evening.now + 1 + IN_FLIGHT_SECONDS + 6
        evening.play_until(lambda end=back_at: evening.now > end, calls)
        actor.peer.start()
        evening.play_until(
            lambda: actor.turn() or one.heard("forfeit"),
            lambda g, t: g is not actor and calls(g, t),
        )
        if one.heard("forfeit"):
            return
        actor.decide(passive_action(actor.state.play.hand.turn), seconds=0.02)
    pytest.fail("three overruns of 6 s fitted in a grace period of 10 s")


def test_a_folder_who_vanishes_costs_one_election():
    evening, folder, (one, _) = at_first_turn(3)
    folder.decide(Fold())
    folder.peer.crash(is_noticed=False)
    evening.play_until(lambda: one.heard("hand_settled"), calls, seconds=5)
    assert not one.heard("new_deck") and not one.heard("forfeit")


def test_with_no_clock_only_silence_runs_out():
    evening, actor, (one, _) = at_first_turn(3, clock=0, grace=5)
    evening.run(200)
    assert actor.turn()
    actor.peer.crash()
    evening.until(lambda: one.heard("forfeit"), 15)


def test_without_a_majority_the_table_pauses_and_loses_nothing():
    evening, actor, others = at_first_turn(4, clock=10, grace=2)
    for guest in others[:2]:
        guest.peer.crash()
    evening.run(300)
    assert actor.turn() and actor.view().stalled.problem is WarningKind.NO_MAJORITY
    for guest in others[:2]:
        guest.peer.start()
    evening.play_until(lambda: actor.heard("hand_verified"), calls)
    assert not actor.heard("forfeit")


@pytest.mark.parametrize("clock_stops", [True, False])
def test_laptops_that_sleep_together_charge_nobody(clock_stops):
    evening, actor, others = at_first_turn(3, clock=20, grace=2)
    for peer in evening.peers:
        peer.sleep()
    evening.run(3600)
    for peer in evening.peers:
        peer.wake(clock_stops)
    evening.run(5)
    assert actor.turn() and not others[0].heard("forfeit")


def test_heads_up_the_hand_stays_unsettled_with_both_readings_and_can_still_be_finished():
    evening, leaver, (stayer,) = at_first_turn(2, grace=2)
    leaver.decide(Raise(100))
    leaver.peer.crash()
    evening.run(100)
    stayer.do(CloseHere())
    closure = stayer.store.closure(stayer.state.index)
    text = "\n".join(ledger_lines(stayer.state, known=stayer.store.outside_log(closure.missing)))
    assert "Hand 1 is unsettled" in text and stayer.player.finished
    assert f"If {leaver.name} left it: {stayer.name} +100, {leaver.name} -100." in text
    assert f"If {stayer.name} left it: {stayer.name} -10, {leaver.name} +10." in text
    stayer.peer.crash()
    evening.heal()
    evening.play_until(lambda: stayer.heard("hand_verified"), calls)
    assert stayer.store.closure(stayer.state.index) is None


def test_a_table_that_can_go_on_cannot_be_closed_here():
    _, actor, _ = at_first_turn(3)
    actor.do(CloseHere())
    assert actor.heard("refused") and not actor.player.finished


def test_every_peer_checks_a_hand_won_by_folds_though_the_next_has_begun():
    evening, actor, others = at_first_turn(3)
    late = others[0]
    late.do(SitOut())
    held_back = []
    late.doctor = lambda app, sent: (
        held_back.append(sent) or [] if isinstance(sent, m.Reveal) else [sent]
    )
    evening.play_until(lambda: len(actor.heard("hand_started")) == 2, lambda _, turn: Fold())
    assert not actor.heard("hand_verified")
    late.peer.act(late.peer.app.send, held_back[0])
    evening.run(1)
    for guest in (actor, *others):
        assert [notice.data["hand"] for notice in guest.heard("hand_verified")] == [1]


def test_no_timer_and_no_pot_outlives_its_hand():
    evening, actor, others = at_first_turn(3, clock=10, grace=3)
    stale = actor.turn()
    evening.run(9)
    evening.play_until(lambda: len(actor.heard("hand_started")) == 2, lambda _, turn: Fold())
    for guest in others:
        guest.peer.act(guest.peer.app.send, m.Overdue(stale.seat, stale.task), stale.turn)
    evening.run(8)
    assert not actor.heard("forfeit") and len(actor.heard("action")) == 2
    assert actor.view().hand.view.pot == 15


def test_a_broke_player_is_not_dealt_in_and_the_deck_made_with_them_is_dropped():
    evening, guests = table_of(3, strategy=None, chips=50)
    ann, decks = guests[0], set()

    def shove(guest, turn):
        if ann.state.running and ann.state.upcoming:
            decks.add((ann.state.upcoming.deck.name, ann.state.upcoming.plan.players))
        if isinstance(turn, BetTurn) and guest is ann:
            return default_action(turn)
        return Raise(turn.max_to) if getattr(turn, "can_raise", False) else passive_action(turn)

    evening.play_until(lambda: any(not seat.stack for seat in ann.state.lasting.seats), shove)
    evening.until(lambda: ann.state.running)
    play = ann.state.play
    assert len(play.deal.seats) == 2 and set(play.cards.jobs[0].players) == set(play.deal.seats)
    assert decks and play.cards.jobs[0].name not in {name for name, _ in decks}


def test_a_deck_made_for_another_game_is_never_used():
    evening, actor, others = at_first_turn(3)
    evening.until(lambda: actor.state.upcoming.deck.due is None)
    old = actor.state.upcoming.deck.name
    for guest in (actor, *others):
        guest.do(Propose(ChangeGame(rules_for("limit-holdem").mix)))
    evening.play_until(lambda: len(actor.heard("hand_started")) == 2, calls)
    assert actor.state.play.cards.jobs[0].name != old


@pytest.mark.parametrize("xml", ODD_GAMES, ids=range(len(ODD_GAMES)))
def test_a_restart_after_every_entry_changes_nothing(xml):
    evening, (ann, bob, _) = table_of(3, xml, "random", hands=2)
    Referee(evening)
    while not ann.heard("closed"):
        index = ann.state.index
        evening.until(lambda index=index: ann.state.index > index or ann.heard("closed"))
        bob.peer.crash(is_noticed=False)
        bob.peer.start()
    assert len(ann.heard("hand_verified")) == len(ann.heard("hand_started")) > 0
    assert not ann.heard("forfeit") and not ann.heard("ejected")


@pytest.mark.parametrize("with_cheat", [False, True])
def test_a_late_joiner_skims_old_hands_and_ends_in_the_same_state(with_cheat, monkeypatch):
    monkeypatch.setattr(log_reader, "SKIM_FROM_ENTRIES", 60)
    evening, (ann, bob, _) = table_of(3, chips=10**6)
    evening.until(lambda: ann.state.lasting.hands == 4)
    if with_cheat:
        BadShuffle(bob, "duplicated card")
    evening.until(lambda: ann.state.lasting.hands == 14)
    Referee(evening)
    dan = evening.arrive()
    evening.until(lambda: dan.heard("hand_verified") and dan.heard("cards"))
    anns, dans = list(ann.store.records()), list(dan.store.records())
    assert [(r.deal, r.moves) for r in anns[:14]] == [(r.deal, r.moves) for r in dans[:14]]
    assert dans[1].verdict == dans[9].verdict == Verdict(Outcome.UNCHECKED)
    assert dan.state.lasting.seats[1].is_barred == with_cheat
