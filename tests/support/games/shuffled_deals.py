"""Deals with some known cards on top, and stacks too deep for odd chips to matter."""

from games.cards import parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game
from games.rules.stakes import first_levels

UNIT = 10**6


def deal(name, players, rng, top=""):
    game, first = bundled_game(name), list(parse_cards(top))
    rest = [card for card in game.deck if card not in first]
    hand = Hand(game, [1000 * UNIT] * players, first_levels(game, UNIT).stakes)
    return Dealer(hand, rng, first + rng.sample(rest, len(rest)))
