"""The absent post in a tournament, so nothing may be played for that they did not sign for."""

from pathlib import Path

import pytest
from msgspec.structs import replace

from mentalpoker.client.game_choice import every_choice, find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refusal
from mentalpoker.table.rules import Mix, Tournament
from mentalpoker.table.tournament import ENTRY_HANDS
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.support.table.games import BET, deal, game
from tests.support.table.scenes import calls, in_play, ledger, people, refusal, say, sit, stacks
from tests.support.table.sim_table import SimTable, rules_for, table_of

LEVELS = Tournament(20, 15)
COSTLY = game(deal("player", 2), BET).replace(">5<", ">1000<").encode()
CHOICE = find_mix("dealers-choice", Path("none"))


@pytest.mark.parametrize(("version", "is_chosen"), [(1, True), (2, False)])
def test_a_dealer_cannot_choose_a_game_that_nobody_entered_for(version, is_chosen):
    evening, guests = table_of(4, CHOICE, strategy=None, tournament=LEVELS, version=version)
    evening.until(lambda: guests[0].view().choosing)
    guests[0].do(m.Choose(COSTLY))
    assert (guests[1].state.lasting.choice == COSTLY) is is_chosen


def test_a_dealers_choice_tournament_lists_every_game_and_plays_them():
    evening, (ann, *_) = table_of(3, every_choice(CHOICE), tournament=LEVELS, hands=4, chips=10**4)
    evening.until(lambda: ann.heard("closed"))
    assert len({notice.data["game"] for notice in ann.heard("hand_started")}) > 2


@pytest.mark.parametrize("motion", ["stakes", "bomb pot"])
@pytest.mark.parametrize(("version", "passes"), [(1, True), (2, False)])
def test_a_majority_cannot_raise_the_stakes_on_the_rest(version, passes, motion):
    _, (ann, *others) = in_play(3, tournament=LEVELS, version=version)
    change = m.ChangeGame(replace(ann.state.lasting.mix, unit=400))
    for guest in others:
        guest.do(m.Propose(change if motion == "stakes" else m.BombPot()))
    assert (ann.heard("poll")[-1].data["outcome"] == "passed") is passes
    ann.do(m.Vote(1, True))
    assert ann.heard("poll")[-1].data["outcome"] == "passed"


def test_a_yes_for_a_title_cannot_bind_anyone_to_an_unseen_file():
    _, (ann, mal) = in_play(2, tournament=LEVELS)
    mal.do(m.Propose(m.ChangeGame(Mix((COSTLY,)))))
    ann.do(m.Vote(1, True))
    assert ann.heard("refused")[0].data["code"] == "unseen-game" and ann.state.lasting.polls


def test_the_rules_show_what_a_hosts_own_game_costs():
    evening = SimTable(1, rules_for(Mix((*CHOICE.games, COSTLY)), tournament=LEVELS))
    assert "own game, with ante 1000" in "\n".join(sit(evening).view().rules_text)


def test_games_changed_just_before_a_seat_is_given_are_not_entered_for():
    evening = SimTable(1, rules_for(players=2, tournament=LEVELS, clock=0))
    host, ann = sit(evening, "host"), evening.arrive(None, "ann", sits_at_once=False)
    evening.run(1)
    host.do(m.Propose(m.ChangeGame(Mix((*CHOICE.games, COSTLY)))), seconds=0)
    ann.do(c.Sit(), seconds=10)
    assert ann.state.lasting.started and not ann.seat.entered and not ann.state.lasting.hands
    assert "a tournament of" in ann.view().new_terms_text


@pytest.mark.parametrize(("version", "is_blinded_off"), [(1, True), (2, False)])
def test_the_last_one_present_is_not_dealt_the_absents_blinds(version, is_blinded_off):
    evening, (ann, bob, cat) = in_play(3, tournament=LEVELS, version=version)
    for guest, for_good in ((cat, True), (bob, False)):
        guest.do(m.Leave(for_good), seconds=3)
        guest.peer.crash()
    evening.run(30)
    assert (stacks(ann)["ann"] > 1015) is is_blinded_off
    if not is_blinded_off:
        assert "cannot go on without bob and cat" in ledger(ann) and not ann.heard("finish")
        assert "cat 1000 990 -10 not signed" in ledger(ann)


@pytest.mark.parametrize(("version", "kept"), [(1, 995), (2, 0)])
def test_leaving_is_no_way_for_a_finalist_to_cash_out(version, kept):
    _, (ann, bob) = in_play(2, tournament=LEVELS, version=version)
    ann.do(m.Leave(for_good=True), seconds=3)
    assert stacks(bob) == {"ann": kept, "bob": 2000 - kept} and "not signed" not in ledger(bob)


def test_a_player_and_their_bot_are_one_person_but_may_practise_alone():
    evening = SimTable(1, rules_for(players=3, tournament=LEVELS))
    mal, ann = sit(evening, "mal", "call"), sit(evening, "ann", "call")
    mal.do(c.AddBot("call"), seconds=3)
    ann.do(m.Leave(for_good=False), seconds=3)
    hands = mal.state.lasting.hands
    evening.run(20)
    assert mal.state.lasting.hands == hands > 0

    evening = SimTable(1, rules_for(players=2, tournament=Tournament(1)))
    alone = sit(evening, "mal", "random")
    alone.do(c.AddBot("random"))
    evening.until(lambda: alone.heard("closed"))
    assert alone.heard("finish")[-1].data["place"] == 1


@pytest.mark.parametrize(("version", "level"), [(1, 3), (2, 0)])
def test_bots_do_not_outvote_a_person_on_the_time_played(version, level):
    evening = SimTable(1, rules_for(players=4, tournament=LEVELS, version=version, hands=3))
    mal, ann = sit(evening, "mal", "call"), sit(evening, "ann", "call")
    mal.doctor = lambda app, s: [replace(s, played=86_400) if isinstance(s, m.Ready) else s]
    mal.do(c.AddBot("call"), c.AddBot("call"))
    evening.until(lambda: ann.heard("closed"))
    assert ann.state.lasting.level == level


@pytest.mark.parametrize("hands", [2, ENTRY_HANDS])
def test_holding_back_ones_entry_saves_no_blind_and_does_not_last(hands):
    evening = SimTable(1, rules_for(tournament=LEVELS))
    mal, *others = [sit(evening, name) for name in ("mal", "ann", "bob", "cat")]
    mal.do(m.SitOut())
    mal.doctor = lambda app, sent: [] if isinstance(sent, m.Back) else [sent]
    for guest in others:
        guest.do(m.Propose(m.Start()))
    ann = others[0]
    evening.play_until(lambda: ann.state.lasting.hands == hands, calls)
    say(mal, m.Back())
    evening.play_until(lambda: ann.state.lasting.hands == hands + 3, calls)
    assert (stacks(ann)["mal"] <= 990) is (hands == 2) is mal.seat.entered
    assert (mal.seat.place is None) is (hands == ENTRY_HANDS)


@pytest.mark.parametrize(("version", "loses"), [(1, True), (2, False)])
def test_a_real_request_for_a_seat_enters_nobody_in_a_made_up_tournament(version, loses):
    evening = SimTable(1, rules_for(tournament=Tournament(1), version=version, grace=0))
    host = sit(evening, "host")
    before = host.peer.store.clone()
    ann = sit(evening, "ann")
    for guest in (host, ann):
        guest.do(m.Propose(m.Start()))
    evening.play_until(lambda: ann.heard("hand_settled"), calls)
    hers = [
        message
        for entry in host.peer.store.entries
        for message in getattr(entry.payload, "messages", ())
        if message.author == ann.peer.key
    ]
    for guest in (host, ann):
        guest.peer.crash()
    host.peer.store = before
    host.peer.start()
    puppets = [sit(evening, name, "call") for name in ("one", "two")]
    puppets[0].peer.send(None, encode(Submission(hers[0])))
    evening.until(lambda: len(host.state.lasting.seats) == 4)
    say(host, m.Propose(m.Start()))
    for message in hers[1:]:
        puppets[0].peer.send(None, encode(Submission(message)))
        evening.run(0.3)
    evening.play_until(lambda: host.state.lasting.hands > 5 or host.state.lasting.closed, calls)
    made_up = evening.verify(host)[1].table.state
    assert (made_up.net(ann.peer.key) < 0) is loses


def test_standing_up_before_a_tournament_is_no_way_to_enter_it_late():
    evening = SimTable(1, rules_for(players=2, tournament=Tournament(5)))
    ann = evening.arrive(None)
    evening.run(1)
    ann.do(m.StandUp())
    evening.arrive(), evening.arrive()
    evening.until(lambda: ann.state.lasting.hands)
    assert "has begun" in refusal(ann, m.SitIn())


def test_the_ai_poker_tournament_runs_to_a_last_player_standing():
    evening, guests = table_of(3, "ai-poker", chips=200, tournament=Tournament(), seed=3)
    ann = guests[0]
    evening.until(lambda: ann.heard("closed"), 600)
    antes = [record.deal.stakes.ante for record in ann.store.records()]
    assert len(antes) > 20 and antes == [10 << (hand // 10) for hand in range(len(antes))]
    seats = sorted(ann.state.lasting.seats, key=lambda seat: seat.finish)
    assert [(seat.finish, seat.stack) for seat in seats] == [(1, 600), (2, 0), (3, 0)]


def test_in_a_tournament_the_absent_post_blinds_that_rise_and_nobody_enters_late():
    evening, (ann, bob, cat) = people(3, chips=100, tournament=Tournament(level_hands=2))
    cat.do(m.Leave(for_good=False))
    bob.do(m.SitOut())
    late = evening.arrive(None)
    evening.until(lambda: late.player.failure)
    evening.play_until(lambda: ann.heard("closed") or ann.state.lasting.hands > 6, calls)
    deals = [record.deal for record in ann.store.records()]
    assert [deal.stakes.big_blind for deal in deals[:4]] == [10, 10, 20, 20]
    assert all(len(deal.options.absent) == len(deal.seats) - 1 for deal in deals[1:])
    assert ann.seat.stack > 150
    assert late.player.failure == Refusal("entries-closed")
