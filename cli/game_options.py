"""What `advise`, `arena`, `games` and `odds` share. They work on a game, with no table."""

from collections.abc import Callable
from typing import TypeVar

import click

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
    # As the option's type, the range would be printed in --help: [1<=x<=1000000000000000].
    def in_range(context: click.Context, option: click.Parameter, value: int | None) -> object:
        return click.IntRange(least, most)(value, option, context)

    return click.option(name, type=int, callback=in_range, default=default, metavar="N", help=text)
