"""Duplicate deals, the confidence interval, and what a bot in the arena is told."""

from random import Random

import pytest

from games.bots.arena import play_decks, win_rate
from games.bots.base import Bot
from games.events import Shown
from games.format.library import bundled_game
from games.turns import passive_action
from tests.support.games.bot_spots import match


def test_duplicate_deals_cancel_the_luck():
    result = win_rate(match("holdem", ["call"] * 3, 20), [0])
    assert (result.per_100, result.margin) == (pytest.approx(0), pytest.approx(0))


def test_the_interval_is_students():
    assert win_rate([[0], [2]] * 5, [0]).margin == pytest.approx(2.262 * 105.41 / 10**0.5, 0.002)


def test_a_bot_is_told_every_event_and_sees_no_hidden_card():
    hidden = []

    class Spy(Bot):
        def start_hand(self, names):
            self.events = []

        def observe(self, event, view):
            self.events.append(event)

        def decide(self, view):
            assert tuple(self.events) == view.events
            if not any(isinstance(event, Shown) for event in view.events):
                hidden.append([card.face for card in view.seats[1 - view.seat].cards])
            return passive_action(view.turn)

    list(play_decks(bundled_game("holdem"), [Spy(), Spy()], 3, 100, Random(0)))
    # Six hands, each with eight checks or calls and then the first show.
    assert hidden == [[None, None]] * 6 * 9
