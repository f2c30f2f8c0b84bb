"""What `advise`, `arena`, `games` and `odds` share. They work on a game, with no table."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

import click

from cli.errors import BadInput
from games.errors import InputError

F = TypeVar("F", bound=Callable[..., object])

game_option = click.option(
    "--game",
    "game_name",
    default="holdem",
    show_default=True,
    metavar="G",
    help="A game's name, or a game file.",
)


def number_option(
    name: str, least: int, most: int | None, text: str, default: int | None = None
) -> Callable[[F], F]:
    limits = click.IntRange(least, most)
    return click.option(
        name, type=limits, default=default, show_default=True, metavar="N", help=text
    )


@contextmanager
def input_errors() -> Iterator[None]:
    """Shows a mistake in a game, a card or a bot as a message, and exits with status 2."""
    try:
        yield
    except InputError as error:
        raise BadInput(str(error)) from None
