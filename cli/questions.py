"""Questions at the terminal: a pick from a list, a line of text, or a number."""

from collections.abc import Callable, Sequence
from typing import TypeVar

import click
from prompt_toolkit import prompt
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.shortcuts import choice
from prompt_toolkit.styles import Style
from prompt_toolkit.validation import ValidationError, Validator

T = TypeVar("T")

_STYLE = Style.from_dict({"question": "bold", "selected-option": "bold ansigreen"})
_KEYS = KeyBindings()


class GoBack(click.Abort):
    """The user pressed Escape."""


@_KEYS.add("escape", eager=True)
def _go_back(event: KeyPressEvent) -> None:
    event.app.exit(exception=GoBack())


def pick(question: str, options: Sequence[tuple[T, str, str]], default: T | None = None) -> T:
    """Each option is a value, its label and a remark."""
    width = max((len(label) for _, label, aside in options if aside), default=0)
    try:
        return choice(
            [("class:question", question)],
            options=[(value, f"{label:{width}}  {aside}") for value, label, aside in options],
            default=default,
            style=_STYLE,
            key_bindings=_KEYS,
        )
    finally:
        click.echo()


def ask(
    question: str,
    problem: Callable[[str], str | None] = lambda text: None,
    default: str = "",
    words: Sequence[str] = (),
    plain: bool = False,
) -> str:
    """Asks until `problem` finds none. Tab completes `words`. `plain` never moves the cursor."""
    while plain:
        answer = click.prompt(
            question, default, prompt_suffix=" ", show_default=bool(default), err=True
        )
        if not (message := problem(answer.strip())):
            return str(answer.strip())
        click.echo(message, err=True)

    class Check(Validator):
        def validate(self, document: Document) -> None:
            if message := problem(document.text.strip() or default):
                raise ValidationError(len(document.text), message)

    answer = prompt(
        [("class:question", f" {question} "), ("", f"[{default}] " if default else "")],
        style=_STYLE,
        key_bindings=_KEYS,
        validator=Check(),
        validate_while_typing=False,
        completer=WordCompleter(list(words), sentence=True, match_middle=True) if words else None,
    )
    return answer.strip() or default


def ask_number(question: str, least: int, most: int, default: int) -> int:
    def problem(text: str) -> str | None:
        fits = text.isdecimal() and len(text) < 20 and least <= int(text) <= most
        return None if fits else f"Type a number from {least} to {most}."

    return int(ask(question, problem, str(max(least, min(default, most)))))
