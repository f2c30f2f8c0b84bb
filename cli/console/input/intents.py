"""A typed command, and its meaning: an `Intent`, whose label the prompt shows before Enter."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from games.text.choices import ACTION_WORDS
from mentalpoker.client.auto_actions import AdvanceAction
from mentalpoker.client.commands import Command
from mentalpoker.client.view import EVERY_HAND, MAX_CHIPS, TableView


class Mistake(Exception):
    """Why a line cannot be carried out now, as a sentence."""


class NotACommand(Mistake):
    """The line reads as words, which may be meant for the chat."""


class Page(NamedTuple):
    name: str
    hand: int = 0  # the number of a finished hand, if the page shows one
    peek: bool = False  # and whether it shows the folded cards

    @property
    def recalls(self) -> int:
        """What the table must fetch for it, or 0."""
        return EVERY_HAND if self.name == "chart" else self.hand


class Switch(NamedTuple):
    setting: str
    on: bool | None  # None turns it the other way


class PickGame(NamedTuple):
    spec: str  # its file is read only on Enter
    is_bare: bool = False  # typed with no command before it


Local = Enum("Local", "CANCEL COPY HINT KEEP")  # what the console does without the table
Effect = Command | AdvanceAction | Page | Switch | PickGame | Local


class Intent(NamedTuple):
    label: str
    effect: Effect
    question: str = ""  # asked first, if there is one


Options = Iterable[str | tuple[str, str]]  # what may follow a command, perhaps with its help


@dataclass
class Syntax:
    """A command that can be typed."""

    words: str  # its names with | between them, or the main word of an action
    help: str
    parse: Callable[[TableView, str], Intent]  # reads the rest of the line
    usage: str = ""  # what may follow the name
    options: Options | Callable[[TableView, Path], Options] = ()  # for Tab

    def __post_init__(self) -> None:
        self.names = ACTION_WORDS.get(self.words) or self.words.split("|")


ON_OFF = "[on|off]", ("on", "off")  # a usage and its options


def fixed(names: str, label: str, effect: Effect) -> Syntax:
    """A command that always means the same."""
    return Syntax(names, label.capitalize(), lambda view, rest: Intent(label, effect))


def number(text: str) -> int:
    digits = text.lstrip("$").replace(",", "")
    if not (digits.isdecimal() and len(digits) <= 16):
        raise NotACommand(f'"{text[:20]}" is not a whole number.')
    return int(digits)


def chip_count(text: str) -> int:
    chips = number(text)
    if not 1 <= chips <= MAX_CHIPS:
        raise Mistake(f"A number of chips is between 1 and {MAX_CHIPS:,}.")
    return chips


def on_or_off(text: str) -> bool | None:
    if text.lower() not in ("", "on", "off"):
        raise NotACommand("Say on or off.")
    return text.lower() == "on" if text else None
