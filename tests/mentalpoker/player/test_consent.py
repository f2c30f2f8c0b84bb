"""Nobody is dealt into a game, or at stakes, that they did not accept."""

import pytest
from msgspec.structs import replace

from games.format.library import bundled_game
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from tests.support.table.games import BET, deal, game
from tests.support.table.scenes import folds, next_hand, people, refusal, restart, vote_through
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


def vote(yes, *guests):
    for guest in guests:
        guest.do(m.Vote(guest.state.lasting.polls[-1].id, yes))


def is_asked(evening, guest):
    """Before the next hand, and not dealt into it."""
    number, asked = guest.state.lasting.hands, guest.player.consent.terms_to_accept
    evening.play_until(lambda: asked() or guest.state.lasting.hands > number, folds)
    return bool(asked())


COSTLY = [
    m.ChangeRules(unit=500),
    m.ChangeRules(straddle=True),
    m.ChangeGame(replace(rules_for().mix, unit=500)),
    m.BombPot(),
]


@pytest.mark.parametrize("motion", COSTLY)
def test_a_yes_that_stands_is_a_yes_even_after_a_restart(motion):
    evening, (ann, bob, cat) = people(3)
    ann.do(m.Propose(motion))
    vote(False, cat)
    vote(True, cat)
    restart(cat)
    evening.run(3)
    assert is_asked(evening, bob) and not cat.view().new_terms and not ann.view().new_terms


@pytest.mark.parametrize("is_logged", [True, False])
@pytest.mark.parametrize("motion", COSTLY)
def test_a_yes_that_is_taken_back_is_no_yes_even_if_the_log_lacks_the_no(motion, is_logged):
    evening, (ann, bob, cat, dan) = people(4)
    vote_through(motion, ann, cat)
    cat.doctor = lambda app, sent: [sent] * (is_logged or not isinstance(sent, m.Vote))
    vote(False, cat)
    vote(True, *[bob, dan][: 1 + is_logged])
    assert is_asked(evening, cat)


@pytest.mark.parametrize("motion", COSTLY)
def test_a_yes_in_a_lost_vote_does_not_last(motion):
    evening, (ann, bob, cat) = people(3)
    cat.do(m.Propose(motion))
    vote(False, ann, bob)
    vote_through(motion, ann, bob)
    assert is_asked(evening, cat)


def test_a_yes_to_a_package_is_no_yes_to_a_part_of_it():
    evening, (ann, bob, cat, dan) = people(4)
    vote_through(m.ChangeRules(unit=2, bomb_pot_every=1), ann, cat)
    vote_through(m.ChangeRules(bomb_pot_every=1), ann, bob, dan)
    assert is_asked(evening, cat)


def test_a_yes_to_stakes_is_no_yes_to_a_game_that_comes_first(tmp_path):
    evening, (ann, bob, cat, dan) = people(4)
    vote_through(m.ChangeRules(unit=500), cat)
    vote_through(m.ChangeGame(find_mix("omaha", tmp_path)), ann, bob, dan)
    vote(True, ann, bob)
    assert is_asked(evening, cat)


def test_going_back_to_earlier_stakes_needs_a_new_yes():
    evening, (ann, bob, cat) = people(3, replace(rules_for().mix, unit=200))
    vote_through(m.ChangeRules(unit=2, bomb_pot_every=1), ann, cat)
    vote_through(m.ChangeRules(unit=200), ann, bob)
    assert is_asked(evening, cat)


@pytest.mark.parametrize(
    ("name", "risky", "safe"),
    [("sealed", False, True), ("straddle", True, False), ("bomb_pot_every", 9, 0)],
)
def test_whoever_sits_in_has_accepted_the_rules_as_they_now_are(name, risky, safe):
    evening, (ann, bob, cat) = people(3, **{name: risky})
    cat.do(m.SitOut())
    vote_through(m.ChangeRules(**{name: safe}), ann, bob)
    next_hand(evening, ann)
    cat.do(m.SitIn())
    vote_through(m.ChangeRules(**{name: risky}), ann, bob)
    assert is_asked(evening, cat)
