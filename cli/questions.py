"""Questions at the terminal: a pick from a list, a line of text, or a number."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click

from cli.prompts import GoBack as GoBack
from cli.prompts import Note as Note
from cli.prompts import choice, prompt

T = TypeVar("T")

NETWORKS = (
    ("--same-network", "Same network", "one home or office; nothing else is contacted"),
    ("--internet", "Over the internet", "asks your router and public relays to connect you"),
)


def pick(
    question: str,
    options: Sequence[tuple[T, str, str]],
    default: T | None = None,
    notes: Sequence[Note] = (),
    keys: str = "",
) -> T:
    """Each option is a value, its label and a remark.

    With `keys`, a line of help, it is a page of a menu, and leaves nothing on the screen.
    """
    start = next((index for index, option in enumerate(options) if option[0] == default), 0)
    return options[choice(question, [option[1:] for option in options], start, notes, keys)][0]


def ask(
    question: str,
    problem: Callable[[str], str | None] = lambda text: None,
    default: str = "",
    words: Sequence[str] = (),
    notes: Sequence[Note] = (),
    typed: str = "",
    erase: bool = False,
) -> str:
    """Asks until `problem` finds none. Tab completes `words`, and `typed` is there to edit."""

    def meant(text: str) -> str:
        return text.strip() or default

    question = _offering(question, default)
    return meant(prompt(question, lambda text: problem(meant(text)), words, notes, typed, erase))


def ask_plainly(question: str, problem: Callable[[str], str | None], default: str = "") -> str:
    """Never moves the cursor, and writes nothing on standard output."""
    while True:
        click.echo(f"{_offering(question, default)} ", nl=False, err=True)
        answer = input().strip() or default
        if not (message := problem(answer)):
            return answer
        click.echo(message, err=True)


def ask_number(question: str, least: int, most: int, default: int, erase: bool = False) -> int:
    def problem(text: str) -> str | None:
        fits = text.isdecimal() and len(text) < 20 and least <= int(text) <= most
        return None if fits else f"Type a number from {least} to {most}."

    return int(ask(question, problem, str(max(least, min(default, most))), erase=erase))


def ask_network() -> str:
    return pick("Are your friends on the same network, or over the internet?", NETWORKS)


def _offering(question: str, default: str) -> str:
    return f"{question} [{default}]" if default else question
