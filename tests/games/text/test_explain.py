"""A game and its stakes in words."""

from games.format.library import bundled_game
from games.rules.stakes import first_levels
from games.text.explain import explain
from games.text.stakes import stakes_text


def test_a_game_in_plain_words():
    assert explain(bundled_game("kuhn"))[2:] == [
        "For 2 players; the deck allows up to 3.",
        "Played with 3 cards: 1 deck of only Js, Qs and Ks.",
        "1. Each player antes 1.",
        "2. Each player gets 1 card, face down.",
        "3. Betting in steps of 1, capped at 1 bet.",
        "Showdown: the pot goes to the best poker hand.",
    ]


def test_stakes_in_words():
    razz, holdem = bundled_game("razz"), bundled_game("holdem")
    assert stakes_text(razz, first_levels(razz, 20).stakes) == "ante 2, bring-in 6, limit 20/40"
    assert stakes_text(holdem, first_levels(holdem).stakes) == "blinds 5/10, no limit"
