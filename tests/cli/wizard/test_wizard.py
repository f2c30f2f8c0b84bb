import sys
from random import Random

import pytest
from click.testing import CliRunner

from cli import questions
from cli.main import main
from cli.wizard.interview import write_game
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names, find_game
from games.phh.variants import variant_of
from games.rules.stakes import first_levels
from games.text.explain import explain
from games.turns import random_action
from tests.support.console.terminal import CTRL_C, DOWN, ENTER, ESCAPE, TAB, Terminal

needs_terminal = pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")


def answer(terminal, question, keys=""):
    """Waits until the question is the last one on the screen, and its prompt is drawn."""
    terminal.expect(rf"{question}[^\n?]*(\n +>? +\d+\. .*)*\s*\Z")
    terminal.enter(keys)


@needs_terminal
def test_a_game_from_nothing_is_saved_and_tried(tmp_path):
    with Terminal("new", "--home", tmp_path, height=40) as terminal:
        answer(terminal, r"start\?")
        answer(terminal, r"dealt\?", DOWN * 2)
        answer(terminal, r"get\?", "40")
        terminal.expect("Type a number from 1 to 9")
        terminal.press("\x7f" + ENTER)
        answer(terminal, r"draws are there\?", "2")
        answer(terminal, r"in a draw\?")
        answer(terminal, r"player bet\?", "2")
        answer(terminal, r"starts the pot\?")
        answer(terminal, r"big blind\?", "20")
        answer(terminal, r"small blind\?")
        answer(terminal, r"rise\?")
        answer(terminal, r"wild\?", "2")
        terminal.expect(r"Who wins the pot\?")
        terminal.press(ESCAPE)
        answer(terminal, r"wild\?", "3")
        answer(terminal, r"wins the pot\?", "6")
        answer(terminal, r"called\?", "Ann & Bob's <best>")
        answer(terminal, "press Enter:")
        terminal.expect(r"Ann & Bob's <best>: blinds 10/20, pot limit\.[\s\S]*Wild: Jh and Js")
        answer(terminal, r"What now\?")
        terminal.expect("host --game ann-bobs-best")
        answer(terminal, r"Try it now\?", "2")
        terminal.expect(r"(?i)fold[\s\S]*call")
    game = find_game("ann-bobs-best", tmp_path / "games")
    assert game.shares == bundled_game("badugi").shares


@needs_terminal
def test_a_bundled_game_is_changed_broken_and_mended(tmp_path):
    with Terminal("new", "--home", tmp_path, height=40) as terminal:
        answer(terminal, r"start\?", "2")
        terminal.expect("Which one")
        terminal.press("kuh")
        terminal.expect(r"kuh\n +kuhn")
        terminal.press(TAB)
        terminal.expect(r"\[holdem\] kuhn")
        terminal.enter()
        answer(terminal, r"called\?")
        answer(terminal, "press Enter:")
        answer(terminal, r"What now\?", "2")
        answer(terminal, r"the steps\?", "4")
        answer(terminal, r"Which deal\?")
        answer(terminal, r"How many cards\?", "2")
        terminal.expect(r"cannot be played yet[\s\S]*1\. Undo")
        answer(terminal, r"What now\?")
        terminal.expect(r"cannot be played yet[\s\S]*1\. Save it")
        answer(terminal, r"What now\?")
        answer(terminal, r"Try it now\?", "3")
        assert terminal.exit_status() == 0
    assert find_game("house-kuhn", tmp_path / "games").steps == bundled_game("kuhn").steps


@needs_terminal
def test_giving_up_saves_nothing(tmp_path):
    with Terminal("new", "--from", "Hold'em", "--home", tmp_path) as terminal:
        terminal.expect("House holdem")
        terminal.press(CTRL_C)
        terminal.expect("Nothing was saved")
        assert terminal.exit_status() == 0
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("args", "said"), [([], "needs a terminal"), (["--from", "x"], "No bundled")]
)
def test_it_says_why_it_cannot_start(args, said):
    result = CliRunner().invoke(main, ["new", *args])
    assert result.exit_code == 2
    assert said in result.stderr


def test_the_default_answers_make_holdem(monkeypatch):
    monkeypatch.setattr(questions, "choice", lambda *args: 0)
    monkeypatch.setattr(questions, "prompt", lambda *args, **more: "")
    game = write_game(None, lambda game: True)
    variant, *_ = variant_of(game, first_levels(game).stakes)
    assert variant.code == "NT"


class Monkey:
    """Gives any answer that a question accepts, and sometimes goes back."""

    def __init__(self, rng):
        self.rng, self.left = rng, 40

    def choice(self, question, options, *more):
        self.left -= 1
        verbs = [label.split()[0].lower() for label, _ in options]
        indexes = range(len(options))
        if "quit" in verbs:
            if self.left < 0:
                return verbs.index(next(v for v in ("save", "undo", "quit") if v in verbs))
            indexes = [index for index in indexes if verbs[index] not in ("save", "quit")]
        elif self.rng.random() < 0.03:
            raise questions.GoBack
        return self.rng.choice(indexes)

    def prompt(self, question, problem, *more):
        while True:
            text = self.rng.choice(
                ["", "", "0", "1", "2", "4", "9", "2 2", "jokers", "Qs", "<&>", "\ufffe"]
            )
            if not problem(text):
                return text


def test_any_answers_give_a_game_that_plays(monkeypatch):
    saved = 0
    for seed, model in enumerate([*bundled_names(), *[None] * 30]):
        rng = Random(seed)
        monkey = Monkey(rng)
        monkeypatch.setattr(questions, "choice", monkey.choice)
        monkeypatch.setattr(questions, "prompt", monkey.prompt)
        if game := write_game(model, lambda game: True):
            saved += bool(explain(game))
            hand = Hand(game, [100] * game.max_players, first_levels(game).stakes)
            stacks = Dealer(hand, rng).play(lambda turn, rng=rng: random_action(turn, rng))
            assert sum(stacks) == 100 * game.max_players
    assert saved > 50
