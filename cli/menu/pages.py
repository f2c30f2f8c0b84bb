"""What every page of the menu does: ask, run a command, and say why that failed."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

import click

from cli import questions
from cli.errors import explained
from cli.questions import GoBack, Note

T = TypeVar("T")

KEYS = "Arrows or a number choose, Enter confirms, Esc goes back."


class Item(NamedTuple):
    label: str
    remark: str
    action: Callable[[], object]


BACK = Item("Back", "", lambda: None)


class Page(NamedTuple):
    question: str
    items: Sequence[Item]
    note: str = ""
    keys: str = KEYS


class Leave(BaseException):
    """The user has been at a table, or has chosen to quit."""


class Menu:
    def __init__(self, home: Path, command: Callable[[list[str]], object]) -> None:
        """`command` runs a command line, and raises ClickException if that fails."""
        self.home, self._command = home, command
        self.trouble = ""  # shown once, with the next question

    def browse(self, page: Callable[[], Page]) -> None:
        """Offers a page, made afresh each time, until Escape or BACK is chosen."""
        last = Item("", "", lambda: None)
        while True:
            question, items, note, keys = page()
            options = [(item, item.label, item.remark) for item in items]
            alike = [item for item in items if item.label == last.label]
            default = min(alike, key=lambda item: item.remark != last.remark, default=None)
            if (last := self.pick(question, options, default, note, keys)) is BACK:
                raise GoBack
            try:
                last.action()
            except GoBack:
                pass
            except Exception as raised:
                self.trouble = problem_text(raised)

    def pick(
        self,
        question: str,
        options: Sequence[tuple[T, str, str]],
        default: T | None = None,
        note: str = "",
        keys: str = KEYS,
    ) -> T:
        return questions.pick(question, options, default, self._notes(note), keys)

    def ask(
        self,
        question: str,
        problem: Callable[[str], str | None] = lambda text: None,
        default: str = "",
        note: str = "",
        typed: str = "",
        words: Sequence[str] = (),
    ) -> str:
        return questions.ask(
            question, problem, default, words, self._notes(note), typed, erase=True
        )

    def confirm(self, question: str, yes: str, note: str = "") -> bool:
        """For what cannot be taken back, so Enter alone does nothing."""
        return self.pick(question, [(False, "No", ""), (True, yes, "")], note=note)

    def run(self, name: str, *arguments: str) -> bool:
        """Whether the command succeeded. What it prints stays on the screen."""
        try:
            return not self._command([name, f"--home={self.home}", *arguments])
        except click.ClickException as error:
            self.trouble = error.format_message()
        except click.Abort:
            pass
        finally:
            click.echo()
        return False

    def show(self, name: str, *arguments: str) -> None:
        """Waits afterwards, since the next page would push the output off the screen."""
        if self.run(name, *arguments):
            with suppress(GoBack):
                self.ask("Press Enter to go back.")

    def play(self, name: str, *arguments: str) -> None:
        """Returns only if the table could not be reached, or failed."""
        if self.run(name, *arguments):
            raise Leave

    def _notes(self, note: str) -> list[Note]:
        notes, self.trouble = [("note", note), ("trouble", self.trouble)], ""
        return [each for each in notes if each[1]]


def problem_text(raised: Exception) -> str:
    """Raises a bug again."""
    error = explained(raised)
    if not isinstance(error, click.ClickException):
        raise raised
    return error.format_message()
