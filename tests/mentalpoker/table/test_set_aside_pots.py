"""An all-in player who goes, by choice or not, keeps the hand that they paid for."""

import time

import pytest
from msgspec.structs import replace

from games.actions import Fold
from games.turns import passive_action
from mentalpoker.player import commands as c
from mentalpoker.player.waiting import Consequence
from mentalpoker.table import messages as m
from mentalpoker.table.disputes import CLAIM_SECONDS, OutsideLog
from mentalpoker.table.earlier_nights import check_nights
from mentalpoker.table.hand_record import HandRecord, Outcome
from mentalpoker.table.ledger import tonight
from mentalpoker.table.rules import Tournament
from tests.support.table.games import ODD_GAMES
from tests.support.table.scenes import (
    calls,
    in_play,
    ledger,
    next_hand,
    restart,
    say,
    shoves,
    stacks,
    vote_through,
    withhold_river,
)


def duel(game="holdem", **rules):
    """The first to act has gone all-in. Returns that player, the caller and the folder."""
    evening, guests = in_play(3, game, **{"grace": 2, "clock": 0} | rules)
    first = next(guest for guest in guests if guest.turn())
    first.decide(shoves(first, first.state.play.hand.turn))
    caller, folder = (guest for guest in guests if guest is not first)

    def others(guest, turn):
        return Fold() if guest is folder else passive_action(turn)

    return evening, first, caller, folder, others


def honest_result(**rules):
    evening, _, caller, _, others = duel(**rules)
    evening.play_until(lambda: caller.heard("hand_settled"), others)
    return caller.store.record(1)


def dropped(**rules):
    evening, first, caller, folder, others = duel(**rules)
    first.peer.crash()
    evening.play_until(lambda: caller.heard("hand_settled"), others)
    evening.run(1)
    return evening, first, caller, folder


def same_hand(one, other):
    return one.replay().stacks == other.replay().stacks and set(one.face_up) == set(other.face_up)


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("for_good", [False, True])
def test_quitting_when_all_in_plays_the_hand_out(version, for_good):
    evening, first, caller, _, others = duel(version=version)
    first.do(m.Leave(for_good), seconds=30)
    assert not first.player.finished and first.heard("leaving")
    evening.play_until(lambda: first.player.finished, others)
    assert same_hand(caller.store.record(1), honest_result(version=version))
    assert caller.heard("hand_verified") and (first.seat.is_gone if for_good else first.seat.away)


def test_closing_the_window_right_after_the_bet_does_not_fold_it():
    evening, guests = in_play(3)
    first = next(guest for guest in guests if guest.turn())
    bet = c.Decide(first.turn().turn, shoves(first, first.state.play.hand.turn))
    first.do(bet, m.Leave(for_good=False), seconds=10)
    assert guests[0].state.play.is_all_in(first.seat.id) and not first.player.finished
    evening.play_until(lambda: first.player.finished, calls)


def test_quitting_does_not_hand_the_pot_to_a_lone_opponent_who_stalls():
    evening, (ann, mal) = in_play(2, grace=2)
    is_river = withhold_river(mal)
    evening.play_until(is_river, shoves)
    evening.run(60)
    ann.do(m.Leave(for_good=False), seconds=1)
    assert ann.player.finished and mal.state.play.is_live(0)
    assert "its pot of 2000 is in dispute.\nThe table was waiting for bob." in ledger(ann)
    assert "If bob left it: bob -1000, ann +1000." in ledger(ann)


def test_the_table_waits_longer_for_an_all_in_and_says_why():
    evening, first, caller, _, others = duel(grace=10)
    first.peer.crash()
    evening.play_until(lambda: caller.state.play.hand.is_run_out, others)
    evening.run(25)
    wait = caller.view().wait
    assert wait.is_all_in and wait.consequence is Consequence.SET_ASIDE
    first.peer.start()
    evening.until(lambda: caller.heard("hand_settled"))
    assert same_hand(caller.store.record(1), honest_result(grace=10))


@pytest.mark.parametrize("rules", [{}, {"sealed": True}, {"seed": 2}, {"seed": 5}])
def test_a_pot_is_set_aside_and_run_out_as_it_lay_when_the_player_comes_back(rules):
    evening, first, caller, folder = dropped(**rules)
    pot = caller.heard("set_aside")[0].data["chips"]
    assert stacks(caller)[caller.name] == 0 and not caller.heard("forfeit")
    assert f"The pot of hand 1, {pot}, is set aside: {first.name} can claim it" in ledger(caller)
    assert f"{first.name} pays {caller.name} 1000." in ledger(caller)
    caller.do(m.BuyChips())
    assert caller.seat.stack == pot
    evening.play_until(lambda: len(folder.heard("hand_settled")) == 4, calls)
    restart(caller)
    first.peer.start()
    evening.until(lambda: folder.heard("run_out"))
    evening.run(1)
    truth = honest_result(**rules)
    for guest in (first, caller, folder):
        assert same_hand(guest.store.record(1), truth) and not guest.state.lasting.pots_aside
    assert first.seat.stack == truth.replay().stacks[truth.deal.names.index(first.name)]
    records = [found for found in evening.verify(folder)[0] if isinstance(found, HandRecord)]
    assert same_hand([record for record in records if record.deal.number == 1][-1], truth)
    assert evening.verify(folder, hand=2)[1].only_hand.settled


@pytest.mark.parametrize("game", ["seven-card-stud", "blind-mans-bluff", "omaha", *ODD_GAMES[:2]])
def test_any_game_is_run_out_to_the_result_that_it_would_have_had(game):
    def played(drops):
        evening, guests = in_play(3, game, grace=2, chips=30, run_twice=True, seed=4)
        ann, bob, cat = guests

        def choose(guest, turn):
            return Fold() if guest is cat and hasattr(turn, "to_call") else shoves(guest, turn)

        def vanishes(app, sent):
            return [] if isinstance(sent, m.Open) and app.state.play.hand.is_run_out else [sent]

        ann.doctor = vanishes if drops else ann.doctor
        evening.play_until(lambda: bob.heard("hand_settled"), choose)
        evening.run(2)
        assert bool(bob.heard("run_out")) is drops
        return bob.store.record(1)

    assert same_hand(played(drops=True), played(drops=False))


def test_reading_the_river_and_staying_away_gains_nothing():
    evening, first, caller, _, others = duel(rebuys=False)
    is_river = withhold_river(first)
    evening.play_until(is_river, others)
    first.doctor = lambda app, sent: [] if isinstance(sent, m.Open | m.Claim | m.Reveal) else [sent]
    evening.until(lambda: caller.heard("set_aside"))
    caller.do(m.BuyChips(), seconds=1)
    assert f"{first.name} pays {caller.name} 1000." in ledger(caller) and caller.seat.stack > 2000


def test_stalling_first_does_not_take_the_pot_from_an_opponent_who_then_drops():
    evening, guests = in_play(5, grace=2, clock=0)
    mal, ann, witness = guests[:3]
    mal.doctor = lambda app, s: (
        [] if isinstance(s, m.Open) and app.state.play.hand.is_run_out else [s]
    )
    ann.doctor = lambda app, sent: [] if isinstance(sent, m.Claim) else [sent]
    evening.play_until(
        lambda: witness.heard("set_aside"),
        lambda guest, turn: shoves(guest, turn) if guest in (mal, ann) else Fold(),
    )
    ann.peer.crash()
    evening.run(120)
    assert witness.state.lasting.pots_aside[0].awaited == [1] and not witness.heard("forfeit")
    assert not witness.state.seat(0).may_buy
    ann.doctor = lambda app, sent: [sent]
    ann.peer.start()
    evening.until(lambda: witness.heard("run_out"))


@pytest.mark.parametrize(
    "rules", [{"tournament": Tournament(20)}, {"version": 1}, {"game": "five-card-draw"}]
)
def test_where_a_late_claim_would_be_an_option_the_absentee_forfeits(rules):
    _, first, caller, _ = dropped(**rules)
    assert caller.heard("forfeit") and stacks(caller)[first.name] < 1000
    assert not caller.state.lasting.pots_aside


def test_with_two_callers_the_absentee_forfeits():
    evening, first, caller, *_ = duel()
    first.peer.crash()
    evening.play_until(lambda: caller.heard("hand_settled"), calls)
    assert caller.heard("forfeit") and not caller.state.lasting.pots_aside


@pytest.mark.parametrize("returns", [False, True])
def test_an_opponent_who_holds_back_keys_keeps_the_pot_only_until_the_absentee_opens(returns):
    evening, first, caller, folder, others = duel()
    first.peer.crash()
    caller.doctor = lambda app, sent: [] if isinstance(sent, m.Claim) else [sent]
    evening.play_until(lambda: folder.heard("set_aside"), others)
    if returns:
        first.peer.start()
    evening.run(3)
    holder = first if returns else caller
    assert f"the payments count it as {holder.name} +2010." in ledger(folder)


def test_an_opponent_who_has_opened_every_lock_need_not_stay_to_say_so():
    evening, guests = in_play(5, grace=2, clock=0)
    mal, ann, witness = guests[:3]
    is_river = withhold_river(mal)
    evening.play_until(is_river, lambda g, turn: shoves(g, turn) if g in (mal, ann) else Fold())
    evening.run(1)
    ann.peer.crash()
    evening.until(lambda: witness.heard("run_out"))
    assert witness.store.record(1).replay().pending is None


def test_a_pot_stays_on_the_ledger_once_a_line_that_leaves_it_out_is_signed():
    evening, first, caller, folder = dropped(seed=winning_seed(), rebuys=False)
    caller.do(m.Leave(for_good=True), seconds=3)
    first.peer.start()
    evening.until(lambda: folder.heard("run_out") and first.heard("run_out"))
    first.do(m.BuyChips(), seconds=1)
    assert first.seat.stack == 2010 and f"{caller.name} pays {first.name} 1000." in ledger(folder)
    night = tonight(folder.state, OutsideLog())
    check_nights([night])
    results = [replace(x, net=x.net + 2010 * (x.key == first.peer.key)) for x in night.results]
    with pytest.raises(ValueError, match="leaves out a pot"):
        check_nights([replace(night, results=tuple(results), disputes=())])


def closed_without_the_absentee(seed):
    evening, first, caller, folder = dropped(seed=seed, hands=1)
    assert caller.player.finished and "can claim it until" in ledger(caller)
    caller.peer.crash()
    folder.peer.crash()
    return evening, first, caller


def messages_of(guest):
    return [m for entry in guest.peer.store.entries for m in getattr(entry.payload, "messages", ())]


def test_the_opponent_alone_cannot_ban_the_absentee_out_of_their_claim():
    _, first, caller, folder = dropped()
    folder.do(m.Leave(for_good=True), seconds=3)
    absentee = caller.state.seats_of(first.peer.key)[0]
    caller.do(m.Propose(m.Remove(absentee.id, ban=True)))
    assert caller.state.lasting.polls and not absentee.is_gone


def winning_seed():
    return next(s for s in range(1, 20) if honest_result(seed=s).replay().stacks[2] > 2000)


def test_after_the_close_one_other_player_is_enough_to_claim():
    evening, first, caller = closed_without_the_absentee(winning_seed())
    caller.peer.start()
    evening.run(30)
    assert not caller.player.finished
    first.peer.start()
    evening.until(lambda: caller.player.finished and first.player.finished)
    for guest in (first, caller):
        assert f"{caller.name} pays {first.name} 1000." in ledger(guest)
    findings, verification = evening.verify(caller)
    assert sum(b"Claim" in said.body[:8] for said in messages_of(caller)) <= 2
    assert len(verification.known.claims) == 1 and findings[-1].verdict.outcome is Outcome.RUN_OUT


def test_a_claim_reaches_an_opponent_who_has_left():
    evening, first, caller, folder = dropped(seed=winning_seed(), rebuys=False)
    say(caller, m.Leave(for_good=True))
    evening.run(5)
    folder.peer.crash()
    first.peer.start()
    evening.until(lambda: caller.heard("claim"))
    assert f"{caller.name} pays {first.name} 1000." in ledger(caller)


def test_after_the_stated_time_the_pot_is_the_opponents(monkeypatch):
    evening, first, caller = closed_without_the_absentee(winning_seed())
    evening.now += CLAIM_SECONDS + 60
    monkeypatch.setattr(time, "time", caller.settings.wall_clock)
    caller.peer.start()
    first.peer.start()
    evening.run(10)
    assert "No claim reached this copy" in ledger(caller)
    assert f"{first.name} pays {caller.name} 1000." in ledger(caller)


def test_a_false_claim_is_misconduct():
    evening, first, caller, _ = dropped()
    first.doctor = lambda app, s: [
        m.Claim(s.seat, s.hand, s.keys[::-1]) if isinstance(s, m.Claim) else s
    ]
    first.peer.start()
    evening.until(lambda: caller.heard("ejected"))
    assert not caller.heard("run_out")


def test_a_player_who_was_voted_out_meanwhile_still_claims_the_pot():
    evening, first, caller, folder = dropped()
    absent = caller.state.person(first.peer.key)
    vote_through(m.Remove(absent.id, ban=False), caller, folder)
    caller.do(m.BuyChips())
    evening.play_until(lambda: absent.read_until, calls)
    next_hand(evening, caller, calls)
    first.peer.start()
    evening.until(lambda: caller.heard("run_out"), 20)
    assert first.player.here.briefed


@pytest.mark.parametrize("for_good", [False, True])
def test_those_present_cannot_close_on_a_pot_that_waits_for_someone_away(for_good):
    evening, first, caller, folder = dropped()
    say(folder, m.Leave(for_good=for_good))
    folder.doctor = lambda app, sent: [] if isinstance(sent, m.Back) else [sent]
    evening.run(2)
    caller.do(m.Propose(m.Adjourn()), seconds=2)
    assert caller.state.lasting.polls and not caller.state.lasting.closing
    first.peer.start()
    evening.until(lambda: first.heard("run_out"))
    first.do(m.Propose(m.Adjourn()))
    evening.play_until(lambda: caller.state.lasting.closed, calls)
