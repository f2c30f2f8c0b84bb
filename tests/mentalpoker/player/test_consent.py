"""Nobody is dealt into a game, or at stakes, that they did not accept."""

from games.format.library import bundled_game
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from tests.support.table.games import BET, deal, game
from tests.support.table.scenes import folds, next_hand, people, refusal, vote_through
from tests.support.table.sim_table import rules_for


def test_nobody_is_dealt_in_at_stakes_they_did_not_accept(tmp_path):
    evening, (ann, bob, cat) = people(3, clock=20)
    vote_through(m.ChangeGame(find_mix("omaha", tmp_path, 100)), ann, bob)
    evening.play_until(lambda: cat.view().new_terms, folds)
    assert "50/100" in cat.view().new_terms_text and not bob.view().new_terms
    assert "cat" not in next_hand(evening, ann).deal.names
    cat.do(m.SitIn())
    evening.play_until(lambda: cat.view().new_terms, folds)
    cat.do(c.AcceptTerms(cat.view().new_terms), seconds=2)
    assert "cat" in ann.state.play.deal.names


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


def test_sitting_down_accepts_the_stakes_that_were_shown_and_not_those_that_came_since(tmp_path):
    evening, (ann, bob) = people(2)
    dan = evening.arrive(None, "dan", sits_at_once=False)
    evening.until(lambda: dan.view() and dan.view().may_sit)
    shown = dan.view()
    vote_through(m.ChangeGame(find_mix("holdem", tmp_path, 400)), ann, bob)
    evening.until(lambda: dan.view().mix.unit == 400)
    dan.do(c.Sit(mix=shown.mix, game=shown.game), seconds=1)
    for guest in (ann, bob):
        guest.do(m.Vote(guest.state.lasting.polls[0].id, True))
    evening.play_until(lambda: dan.view().new_terms or dan.view().exit.in_hand, folds)
    assert dan.view().new_terms.unit == 400 and not dan.view().exit.in_hand
