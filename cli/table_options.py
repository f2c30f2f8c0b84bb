"""Options of the commands that sit down at a table."""

import re
from collections.abc import Callable
from typing import Any, TypeVar

import click

from cli.options import home_option, json_option

F = TypeVar("F", bound=Callable[..., Any])


class _Chips(click.IntRange):
    name = "whole number"

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        grouped = re.fullmatch(r"\d{1,3}(,\d{3})+", str(value))  # as the console prints them
        return super().convert(value.replace(",", "") if grouped else value, param, ctx)


_CHIPS = _Chips(1, 10**12)
_COUNT = click.IntRange(1, 10**9)
_SECONDS = click.IntRange(0, 86_400)


def _together(*options: Callable[[Any], Any]) -> Callable[[F], F]:
    def decorate(function: F) -> F:
        for option in reversed(options):
            function = option(function)
        return function

    return decorate


seat_options = _together(
    click.option("--name", help="Your name at the table; it is remembered."),
    click.option(
        "--bot",
        metavar="STRATEGY",
        help="Let call, random, smart or path.py:Class play the seat, with no console.",
    ),
    click.option("--plain", is_flag=True, help="Plain lines, for screen readers and pipes."),
    click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII only."),
    json_option,
    home_option,
)

network_options = _together(
    click.option(
        "--listen", metavar="ADDR:PORT", help="Listen here alone; port 0 picks a free one."
    ),
    click.option(
        "--internet/--same-network",
        default=None,
        help="Whether to ask your router for a port and use public relays.  [default: no]",
    ),
    click.option(
        "--relay",
        "relays",
        metavar="HOST:PORT",
        multiple=True,
        envvar="MENTALPOKER_RELAY",
        help="A transit relay to use in place of the public ones. May be repeated.",
    ),
    click.option("--advertise", metavar="HOST:PORT", help="A port that you forwarded by hand."),
)

# All default to None, so that `--continue` can tell what was left as it was.
rule_options = _together(
    click.option(
        "--game",
        metavar="GAME",
        help="A name, a file, several with commas, horse, eight-game or dealers-choice.  "
        "[default: holdem]",
    ),
    click.option("--chips", type=_CHIPS, metavar="N", help="Starting stack.  [default: 1000]"),
    click.option("--stakes", type=_CHIPS, metavar="N", help="Scale games to this big blind."),
    click.option("--hands", type=_COUNT, metavar="N", help="Close the table after N hands."),
    click.option("--hands-each", type=_COUNT, metavar="N", help="Hands of each game in a mix."),
    click.option("--clock", type=_SECONDS, metavar="SECONDS", help="For a turn; 0 is no clock."),
    click.option("--time-bank", type=_SECONDS, metavar="SECONDS", help="[default: 120]"),
    click.option("--sealed/--open", default=None, help="Keep folded cards secret for good."),
    click.option("--rebuys/--no-rebuys", default=None, help="[default: rebuys]"),
    click.option("--tournament/--cash", default=None, help="Play until one has all the chips."),
    click.option("--level-hands", type=_COUNT, metavar="N", help="Double the stakes this often."),
    click.option("--level-minutes", type=_COUNT, metavar="N", help="Or this often."),
    click.option("--straddle/--no-straddle", default=None, help="Allow a straddle."),
    click.option("--run-it-twice/--run-it-once", "run_twice", default=None, help="For all-ins."),
    click.option(
        "--bomb-pots", "bomb_pot_every", type=_COUNT, metavar="N", help="One every N hands."
    ),
    click.option("--odds/--no-odds", default=None, help="Allow the odds panel and hints."),
)

grace_option = click.option(
    "--grace", type=_SECONDS, metavar="SECONDS", help="For a dropped player.  [default: 60]"
)
