"""What a typed line means. The prompt shows its label before Enter carries it out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from games.actions import Action
from mentalpoker.client.commands import Command
from mentalpoker.client.view import TableView


class Mistake(Exception):
    """Why a line cannot be carried out now, as a sentence."""


class NotACommand(Mistake):
    """The line reads as words, which may be meant for the chat."""


@dataclass(frozen=True)
class Advance:
    """An action chosen before one's turn. It lapses when more cards are dealt."""

    action: Action  # Fold stands for check/fold
    round: tuple[int, int]
    label: str


@dataclass(frozen=True)
class Page:
    name: str
    hand: int = 0  # for "hand", its number
    peek: bool = False  # for "hand", whether folded cards are displayed


@dataclass(frozen=True)
class Switch:
    """One of the console's own settings. With no `on`, it is turned the other way."""

    name: str
    on: bool | None


@dataclass(frozen=True)
class PickGame:
    """Files are read only on Enter."""

    spec: str


@dataclass(frozen=True)
class Local:
    """Something that the console does by itself: cancel, copy, hint or keep."""

    name: str


Effect = Command | Advance | Page | Switch | PickGame | Local


@dataclass(frozen=True)
class Intent:
    label: str
    effect: Effect
    question: str = ""  # asked first, if there is one


@dataclass(frozen=True)
class Syntax:
    """A command: its names, the usual one first, and how to read what follows them."""

    names: tuple[str, ...]
    usage: str  # what may follow the name; empty if nothing may
    help: str
    read: Callable[[TableView, str], Intent]
    options: Callable[[TableView, Path], Iterable[str]] = lambda view, home: ()


def always(label: str, effect: Effect, question: str = "") -> Callable[[TableView, str], Intent]:
    return lambda view, rest: Intent(label, effect, question)


def number(text: str) -> int:
    digits = text.lstrip("$").replace(",", "")
    if not (digits.isdecimal() and len(digits) <= 16):
        raise NotACommand(f'"{text[:20]}" is not a whole number.')
    return int(digits)


def on_or_off(text: str) -> bool | None:
    if text.lower() not in ("", "on", "off"):
        raise NotACommand("Say on or off.")
    return text.lower() == "on" if text else None
