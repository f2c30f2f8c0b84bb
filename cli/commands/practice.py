from typing import Any

import click

from cli.table_options import rule_options, seat_options

_DEFAULT_OPPONENTS = 3


@click.command("practice")
@click.option("--bots", type=click.IntRange(1, 9), metavar="N", help="Opponents.  [default: 3]")
@click.option("--strategy", default="smart", show_default=True, help="How the opponents play.")
@click.option("--all-seats", is_flag=True, help="Play every seat yourself, face up.")
@rule_options
@seat_options
def command(bots: int | None, strategy: str, all_seats: bool, **options: Any) -> None:
    """Play against bots on this machine, with the real protocol and no clock.

    \b
    Example:
      mentalpoker practice --game omaha --bots 5
    """
    from functools import partial
    from random import Random

    from msgspec.structs import replace

    from cli.advice import plain_errors
    from cli.errors import BadInput
    from cli.run_table import attend, make_visit
    from cli.table_rules import build_rules, check_players
    from games.bots.registry import make_bot
    from mentalpoker.client.commands import AddBot
    from mentalpoker.client.open import BOT_NAMES, practise
    from mentalpoker.player.settings import MANUAL, RunSettings
    from mentalpoker.table.rules import fewest_players, most_seats

    with plain_errors():
        if all_seats and options["bot"]:
            raise BadInput("--all-seats is for a person, so it cannot go with --bot.")
        make_bot(strategy, Random())
        visit = make_visit(options, sits_at_once=True)
        options["clock"] = options["clock"] or 0
        rules = build_rules(visit.home, options)
        usual = min(max(_DEFAULT_OPPONENTS + 1, fewest_players(rules.mix)), most_seats(rules.mix))
        players = bots + 1 if bots else usual
        check_players(rules.mix, players)
        rules = replace(rules, players=players, practice=True)
        names = BOT_NAMES[: players - 1]
        opponents = [
            RunSettings(
                name,
                strategy,
                sits_at_once=True,
                agreeable=visit.settings.strategy is None,
                think_seconds=visit.settings.think_seconds,
            )
            for name in (() if all_seats else names)
        ]
        for name in names if all_seats else ():
            visit.channel.send(AddBot(MANUAL, name))
        attend(visit, options, partial(practise, visit, rules, opponents))
