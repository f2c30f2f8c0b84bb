import threading
from random import Random

import pytest

from games.actions import Call, Check, Fold, Raise
from games.bots.base import Bot
from games.bots.guard import GuardedBot
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game
from games.rules.stakes import first_levels


class Scripted(Bot):
    def __init__(self, *answers):
        self.answers = list(answers)

    def decide(self, view):
        return self.answers.pop(0)()


def first_view(*actions):
    game = bundled_game("holdem")
    dealer = Dealer(Hand(game, [1000, 1000], first_levels(game).stakes), Random(0))
    for action in actions:
        dealer.hand.act(dealer.next_turn().seat, action)
    return dealer.view(dealer.next_turn().seat)


def spin():
    while True:
        pass


def leave():
    raise SystemExit(3)


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        (lambda: 1 / 0, "ZeroDivisionError: division by zero (test_guard.py, line"),
        (leave, "SystemExit"),
        (spin, "took more than 0.3 seconds"),
        (lambda: Raise(11), "but may only fold, call 5 or raise to 20-1000"),
        (lambda: Raise(30.5), "answered Raise(to=30.5)"),
        (lambda: "call", "answered 'call'"),
        (lambda: None, "answered None"),
    ],
)
def test_a_faulty_bot_folds_with_a_message_and_plays_on(answer, message):
    reports = []
    bot = GuardedBot(Scripted(answer, lambda: Call(5)), reports.append, seconds=0.3)
    assert bot.decide(first_view()) == Fold()
    assert message in reports[0]
    assert bot.decide(first_view()) == Call(5)
    assert len(reports) == 1


def test_a_blocked_bot_checks_and_is_not_waited_for_again():
    gate, reports = threading.Event(), []
    bot = GuardedBot(Scripted(gate.wait), reports.append, seconds=0.05)
    assert bot.decide(first_view(Call(5))) == Check()
    assert bot.decide(first_view()) == Fold()
    assert "still stuck" in reports[1]
    gate.set()


def test_a_failure_on_an_event_is_reported_and_costs_nothing():
    class Deaf(Scripted):
        def observe(self, event, view):
            raise KeyError("seat")

    reports, view = [], first_view()
    bot = GuardedBot(Deaf(lambda: Call(5)), reports.append)
    for event in view.events:
        bot.observe(event, view)
    assert bot.decide(view) == Call(5)
    assert len(reports) == 1
    assert "KeyError" in reports[0]
