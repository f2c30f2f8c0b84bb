"""Small games and stacked decks, so that a test reads like a hand history."""

from collections import Counter
from random import Random

import pytest

from games.actions import Check, IllegalAction
from games.cards import cards_text, parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.events import Posted
from games.format.library import bundled_game
from games.format.loader import load_game
from games.rules.hand_options import HandOptions
from games.rules.stakes import first_levels
from games.text.narrate import narrate
from games.turns import passive_action

DOWN = 'dealcard cardtype="player" cardvisibility="player"'
UP = 'dealcard cardtype="player" cardvisibility="all"'
BOARD = 'dealcard cardtype="community" cardvisibility="all"'
TEN = "<Ante>10</Ante><MinBet>10</MinBet>"
BLINDS = "<BigBlind>10</BigBlind>"


def game_file(*steps, head=TEN):
    """Each step is its type, then its attributes. The head is on line 2, step n on line 3 + n."""
    parts = (step.partition(" ") for step in steps)
    lines = "\n".join(f'<Sequence type="{kind}" {rest}/>' for kind, _, rest in parts)
    text = f'<PokerGame name="Test">\n{head}\n<Sequences>\n{lines}\n</Sequences>\n</PokerGame>'
    return text.encode()


def game_of(*steps, head=TEN):
    return load_game(game_file(*steps, head=head))


class Table:
    """A hand whose first cards are `cards`, in the order dealt: seat by seat within each step."""

    def __init__(self, game, stacks, cards="", stakes=None, **options):
        game = bundled_game(game) if isinstance(game, str) else game
        stakes = stakes or first_levels(game).stakes
        self.hand = Hand(game, stacks, stakes, HandOptions(**options))
        top = parse_cards(cards)
        assert not Counter(top) - Counter(game.deck), "the deck does not hold these cards"
        rest = (Counter(game.deck) - Counter(top)).elements()
        self.dealer = Dealer(self.hand, Random(0), [*top, *rest])

    @property
    def turn(self):
        return self.dealer.next_turn()

    def play(self, *moves):
        """Each move is (seat, action), or a seat alone for a check, call, stand or show."""
        for move in moves:
            turn = self.turn
            seat, action = move if isinstance(move, tuple) else (move, passive_action(turn))
            self.hand.act(seat, action)
        return self

    def refuses(self, seat, action=Check()):  # noqa: B008
        before = (self.turn, self.hand.view(None, {}))
        with pytest.raises(IllegalAction):
            self.hand.act(seat, action)
        assert (self.turn, self.hand.view(None, {})) == before
        return self

    def finish(self):
        return self.dealer.play(passive_action)

    def events(self, kind):
        return [event for event in self.hand.events if isinstance(event, kind)]

    def story(self):
        return [line for event in self.hand.events if (line := narrate(event, "ABCDEFGHIJ"))]

    def sees(self, viewer, seat):
        cards = self.dealer.view(viewer).seats[seat].cards
        return " ".join("??" if card.face is None else cards_text([card.face]) for card in cards)


def named(name, *steps):
    return load_game(game_file(DOWN, *steps).replace(b"Test", name.encode()))


def limits(table):
    turn = table.turn
    return turn.seat, turn.to_call, turn.min_to, turn.max_to


def posts(table):
    return [(event.seat, event.amount) for event in table.events(Posted)]
