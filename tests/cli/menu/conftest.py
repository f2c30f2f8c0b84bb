"""The menu with a scripted person at it. Commands are real, up to the opening of a table."""

import pytest

from cli import club_table, questions, run_table
from cli.main import main
from cli.menu.front import run_menu
from cli.menu.pages import Menu
from mentalpoker.client import club_night
from mentalpoker.storage.home import Home

ESC = object()


class Person:
    def __init__(self, home):
        self.home, self._steps = home, iter(())
        self.last_options, self.troubles, self.tables = [], [], []

    def does(self, *steps):
        """A step is the start of a label, a line to type, or ESC. Afterwards they press Ctrl-C."""
        self._steps = iter(steps)
        run_menu(Menu(self.home.folder, lambda line: main(line, standalone_mode=False)))
        assert list(self._steps) == []
        return dict(self.last_options)

    def choice(self, question, options, start, notes, keys):
        self.last_options = options
        step = self._next(notes)
        found = [index for index, (label, _) in enumerate(options) if label.startswith(step)]
        assert found, f"{question} has no {step!r}: {options}"
        return found[0] if step else start

    def prompt(self, question, problem, words, notes, typed, erase):
        while message := problem(text := self._next(notes)):
            notes = [("trouble", message)]
        return text

    def run_table(self, seat, visit, run, *arguments):
        self.tables.append((visit, arguments[-1]))

    def _next(self, notes):
        self.troubles += [text for kind, text in notes if kind == "trouble"]
        if (step := next(self._steps, None)) is None:
            raise KeyboardInterrupt
        if step is ESC:
            raise questions.GoBack
        return step


@pytest.fixture
def ann(tmp_path, monkeypatch):
    person = Person(Home(tmp_path / "home"))
    person.home.keep_name("Ann")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(questions, "choice", person.choice)
    monkeypatch.setattr(questions, "prompt", person.prompt)
    monkeypatch.setattr(run_table, "run_table", person.run_table)
    monkeypatch.setattr(club_table, "run_table", person.run_table)
    monkeypatch.setattr(club_night, "seek", lambda *_: pytest.fail("It would use the network."))
    return person
