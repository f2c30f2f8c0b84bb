import json
import threading
from random import Random

import pytest
from click.testing import CliRunner

from cli.main import main
from games.actions import Call, Check, Fold, Raise
from games.bots.base import Bot, BotError
from games.bots.guard import GuardedBot
from games.bots.registry import make_bot
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game
from games.rules.stakes import first_levels
from tests.support.paths import DOCS

EXAMPLE = DOCS / "example_bot.py"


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


@pytest.mark.parametrize(
    ("source", "spec", "message"),
    [
        ("", "clever", "no strategy called 'clever'"),
        ("", "smart:best", "easy, medium or hard"),
        ("", "{}", "Name the class"),
        ("", "{}x.py:Mine", "There is no file"),
        ("", "{}:Mine", "no class called Mine"),
        ("class Mine: pass", "{}:Mine", "must be a subclass"),
        ("class Mine(", "{}:Mine", "SyntaxError"),
        ("from games.bots.base import Bot\nclass Mine(Bot): pass", "{}:Mine", "decide"),
    ],
)
def test_a_bot_that_cannot_start(tmp_path, source, spec, message):
    path = tmp_path / "mine.py"
    path.write_text(source)
    with pytest.raises(BotError, match=message):
        make_bot(spec.format(path), Random(0))


def test_the_example_plays_without_a_fault():
    arguments = ["arena", f"{EXAMPLE}:Valuer", "call", "--hands", "20", "--seed", "1", "--json"]
    example, _ = map(json.loads, CliRunner().invoke(main, arguments).output.splitlines())
    assert (example["hands"], example["faults"]) == (20, 0)
    assert example["bb_per_100"] != 0
    assert len(EXAMPLE.read_text().splitlines()) <= 20
