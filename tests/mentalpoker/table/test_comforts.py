"""Seats, votes, mixed games and tournaments."""

import pytest

from games.actions import Fold, Raise
from games.events import Posted, RunTwice
from games.format.library import bundled_game, bundled_names
from games.turns import default_action, passive_action
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.errors import Refusal
from mentalpoker.table.hand_record import Outcome
from mentalpoker.table.lasting_state import Standing
from mentalpoker.table.rules import Tournament, game_of
from tests.support.table.games import BET, deal, game
from tests.support.table.referee import Referee
from tests.support.table.sim_table import SimTable, rules_for, table_of


def calls(guest, turn):
    return passive_action(turn)


def folds(guest, turn):
    return default_action(turn)


def people(players, game="holdem", **rules):
    evening, guests = table_of(players, game, strategy=None, **{"clock": 0} | rules)
    Referee(evening)
    evening.run(1)
    return evening, guests


def next_hand(evening, guest, choose=folds):
    """Plays until another hand is dealt, and returns it."""
    number = guest.state.lasting.hands
    evening.play_until(lambda: guest.state.lasting.hands > number, choose)
    return guest.state.play


def vote_through(motion, proposer, *supporters):
    proposer.do(m.Propose(motion))
    for guest in supporters:
        guest.do(m.Vote(guest.state.lasting.polls[-1].id, True))


def refusal(guest, command):
    guest.do(command)
    return guest.heard("refused")[-1].text


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_game_plays_over_the_protocol(name):
    players = min(bundled_game(name).max_players, 4)
    evening, (ann, *_) = table_of(players, name, hands=1)
    Referee(evening)
    evening.until(lambda: ann.heard("closed"))
    assert (
        ann.heard("hand_verified") and evening.verify(ann)[0][0].verdict.outcome is Outcome.VERIFIED
    )


def test_without_a_number_of_players_a_majority_starts_the_game():
    evening = SimTable(1, rules_for())
    ann, bob, cat = (evening.arrive(None) for _ in range(3))
    evening.run(5)
    ann.do(m.Propose(m.Start()))
    assert not ann.state.lasting.started and cat.view().polls[0].asks_me
    bob.do(m.Propose(m.Start()), seconds=2)
    assert len(cat.state.play.deal.seats) == 3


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


def test_a_late_joiner_needs_a_majority_and_a_banned_player_stays_out():
    evening, (ann, bob, cat) = people(3)
    dan = evening.arrive(None)
    evening.run(3)
    ann.do(m.Vote(1, True))
    assert not dan.state.seats_of(dan.peer.key)
    bob.do(m.Vote(1, True), seconds=2)
    assert "dan" in next_hand(evening, ann).deal.names
    vote_through(m.Remove(dan.seat.id, ban=True), ann, bob, cat)
    assert "dan" not in next_hand(evening, ann, calls).deal.names
    evening.run(2)
    assert dan.peer.key in ann.player.reader.table.barred() - ann.state.members
    assert "banned" in dan.failure


def test_a_vote_against_turns_a_joiner_away():
    evening, (ann, _) = people(2)
    dan = evening.arrive(None)
    evening.run(3)
    ann.do(m.Vote(1, False))
    assert "not to admit" in dan.failure


def test_a_spectator_sees_the_hand_and_no_hidden_card():
    evening, players = people(2)
    watcher = evening.arrive(None, sits_at_once=False)
    watcher.do(c.Watch(True), seconds=2)
    for player in players:
        player.do(m.Vote(1, True), seconds=2)
    view = watcher.view()
    assert view.watching and not view.may_sit and view.hand.view.pot == 15
    assert [card.face for seat in view.hand.view.seats for card in seat.cards] == [None] * 4


def test_a_full_table_says_so():
    evening, _ = people(2, "kuhn")
    late = evening.arrive(None)
    evening.until(lambda: late.player.finished)
    assert late.failure == "The table is full: all 2 seats are taken."


def test_the_founder_has_no_powers():
    _, (ann, bob, _) = people(3)
    ann.do(m.Propose(m.Grant(0, 500)), m.Propose(m.Remove(1, False)))
    assert ann.seat.stack == 1000 and not bob.seat.is_gone
    bob.do(m.Vote(1, True))
    assert (ann.seat.stack, ann.seat.bought) == (1500, 1500)


def test_a_top_up_waits_for_the_end_of_the_hand_and_stops_at_the_starting_stack():
    evening, (ann, bob, _) = people(3)
    bob.do(m.BuyChips())
    assert bob.seat.bought == 1000
    next_hand(evening, ann)
    assert (bob.seat.stack, bob.seat.bought) == (1000, 1005)
    _, (ann, _) = people(2, rebuys=False)
    assert "no rebuys" in refusal(ann, m.BuyChips(5))
    assert "out of range" in refusal(ann, m.BuyChips(10**30))


def test_standing_up_frees_a_place_that_another_can_choose():
    evening, (ann, bob, cat, dan) = people(4)
    bob.do(m.StandUp())
    dan.do(m.SitOut())
    assert set(next_hand(evening, ann).deal.names) == {"ann", "cat"}
    assert bob.seat.place is None and "not free" in refusal(dan, m.SitIn(cat.seat.place))
    dan.do(m.SitIn(1))
    assert dan.seat.place == 1 and bob.view().hand.view.seat is None


def test_a_bot_sits_under_its_owner_and_has_no_vote_and_no_open_cards():
    evening, (ann, bob) = people(2)
    ann.do(c.AddBot("call", "robo"))
    bob.do(m.Vote(1, True))
    play = next_hand(evening, ann)
    evening.run(1)
    assert "robo" in play.deal.names and len(ann.state.members) == 2
    assert bob.view().seats[2].owner == "ann" and len(ann.player.cards.known()) == 2
    ann.do(m.Propose(m.Adjourn()))
    assert bob.view().polls[0].needed == 2
    assert "takes a vote" in refusal(bob, m.RemoveBot(2))
    ann.do(m.RemoveBot(2))
    assert "robo" not in next_hand(evening, ann, calls).deal.names


def test_nobody_is_dealt_in_at_stakes_he_did_not_accept(tmp_path):
    evening, (ann, bob, cat) = people(3, clock=20)
    vote_through(m.ChangeGame(find_mix("omaha", tmp_path, 100)), ann, bob)
    evening.play_until(lambda: cat.view().new_terms, folds)
    assert "50/100" in cat.view().new_terms_text and not bob.view().new_terms
    assert "cat" not in next_hand(evening, ann).deal.names
    cat.do(m.SitIn())
    evening.play_until(lambda: cat.view().new_terms, folds)
    cat.do(c.AcceptTerms(cat.view().new_terms), seconds=2)
    assert "cat" in ann.state.play.deal.names


def test_a_rotation_gives_each_game_an_orbit_and_skips_what_does_not_fit(tmp_path):
    mix = find_mix("holdem,kuhn,razz", tmp_path, 20)
    evening, (ann, *_) = table_of(3, mix, hands=7, chips=10**5)
    evening.until(lambda: ann.heard("closed"))
    deals = [record.deal for record in ann.store.records()]
    holdem, _, razz = mix.games
    assert [deal.game for deal in deals] == [holdem] * 3 + [razz] * 3 + [holdem]
    assert {deal.stakes.unit for deal in deals} == {20}
    assert [deal.names[-1] for deal in deals[:4]] == ["ann", "bob", "cat", "ann"]


def test_the_dealer_chooses_and_a_home_made_game_must_be_accepted(tmp_path):
    evening, (ann, bob, cat) = people(3, find_mix("dealers-choice", tmp_path))
    assert ann.view().choosing and not bob.view().choosing
    assert "not your choice" in refusal(bob, m.Choose(bundled_game("razz").source))
    assert "a table of 3" in refusal(ann, m.Choose(bundled_game("kuhn").source))
    assert "not valid" in refusal(ann, m.Choose(b"<PokerGame"))
    ann.do(m.Choose(bundled_game("razz").source), seconds=2)
    assert ann.state.play.hand.game.name == bundled_game("razz").name
    own = game(deal("player", 2), BET).encode()
    bob.do(m.Choose(own))
    evening.play_until(lambda: ann.view().new_terms and cat.view().new_terms, folds)
    for guest in (ann, cat):
        guest.do(c.AcceptTerms(guest.view().new_terms), seconds=1)
    assert bob.state.play.deal.game == own


def test_a_vote_for_a_title_does_not_accept_a_home_made_file():
    evening, (ann, bob, cat) = people(3)
    costly = bundled_game("holdem").source.replace(b"<BigBlind>10<", b"<BigBlind>1000<")
    assert costly != bundled_game("holdem").source
    vote_through(m.ChangeGame(rules_for(costly).mix), cat, ann)
    evening.play_until(lambda: ann.view().new_terms, folds)
    evening.run(5)
    assert "a player's own game" in bob.view().new_terms_text and ann.state.lasting.hands == 1


def test_standing_up_before_a_tournament_is_no_way_to_enter_it_late():
    evening = SimTable(1, rules_for(players=2, tournament=Tournament(5)))
    ann = evening.arrive(None)
    evening.run(1)
    ann.do(m.StandUp())
    evening.arrive(), evening.arrive()
    evening.until(lambda: ann.state.lasting.hands)
    assert "has begun" in refusal(ann, m.SitIn())


def test_change_rules_go_by_deals_and_by_the_median_of_play_time():
    rule = "<ChangeRules><Deals>3</Deals><Minutes>2</Minutes><Expression>value 2 *</Expression>"
    xml = game(deal("player"), BET).replace("</Ante>", f"{rule}</ChangeRules></Ante>")
    evening, (ann, *_) = people(3, xml)
    antes = [next_hand(evening, ann, calls).deal.stakes.ante for _ in range(3)]
    evening.run(130)
    antes += [next_hand(evening, ann, calls).deal.stakes.ante for _ in range(2)]
    assert antes == [5, 5, 10, 10, 20]


def test_straddle_bomb_pot_and_running_it_twice():
    evening, guests = people(3, straddle=True, run_twice=True, bomb_pot_every=3)
    ann = guests[0]
    for guest in guests:
        guest.do(c.Prefer(straddle=True, run_twice=True))
    posts = [e for e in next_hand(evening, ann).hand.events if isinstance(e, Posted)]
    assert [post.amount for post in posts] == [5, 10, 20]
    play = next_hand(evening, ann)
    assert [e.amount for e in play.hand.events if isinstance(e, Posted)] == [20, 20, 20]
    evening.play_until(
        lambda: play.verdict.outcome is Outcome.VERIFIED,
        lambda g, turn: Raise(turn.max_to) if turn.can_raise else calls(g, turn),
    )
    assert RunTwice() in play.hand.events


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


def test_adjourning_finishes_the_hand_and_everyone_signs():
    evening, (ann, bob, cat) = people(3)
    vote_through(m.Adjourn(), ann, bob)
    assert ann.state.running
    evening.play_until(lambda: cat.player.finished, calls)
    assert cat.state.lasting.hands == 1 and all(seat.signed for seat in cat.state.lasting.seats)


def test_the_table_outlives_its_founder_and_closes_when_everyone_has_left():
    evening, (ann, bob, cat) = people(3)
    ann.do(m.Leave(for_good=True), seconds=2)
    assert ann.player.finished
    ann.peer.crash()
    assert set(next_hand(evening, bob).deal.names) == {"bob", "cat"}
    for guest in (bob, cat):
        guest.do(m.Leave(for_good=True), seconds=2)
        assert guest.player.finished
    assert cat.state.lasting.closed and all(seat.signed for seat in cat.state.lasting.seats)


def test_a_game_that_is_too_small_for_the_table_cannot_be_voted_in():
    _, (ann, *_) = people(3)
    mix = rules_for("kuhn").mix
    assert game_of(mix.games[0]).name in refusal(ann, m.Propose(m.ChangeGame(mix)))
