"""Hands dealt to the point where a bot has to decide, and short matches between bots."""

from random import Random

from games.actions import Call, Check
from games.bots.arena import play_decks
from games.bots.registry import make_bot
from games.cards import parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game
from games.rules.stakes import first_levels


def table(name, top, *actions, stacks=(1000, 1000)):
    """Cards go to the seats a whole hand at a time."""
    game, first = bundled_game(name), list(parse_cards(top))
    deck = first + [card for card in game.deck if card not in first]
    dealer = Dealer(Hand(game, stacks, first_levels(game).stakes), Random(0), deck)
    for action in actions:
        dealer.hand.act(dealer.next_turn().seat, action)
    return dealer


def to_act(dealer):
    return dealer.view(dealer.next_turn().seat)


def match(name, specs, decks):
    bots = [make_bot(spec, Random(seat)) for seat, spec in enumerate(specs)]
    return list(play_decks(bundled_game(name), bots, decks, 100, Random(7)))


def river(*actions):
    checks = [Check()] * 5
    return table("holdem", "Kc9d2c3dKh8s7d4cJs", Call(5), *checks, *actions)
