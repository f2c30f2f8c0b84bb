import click

from cli.errors import BadInput
from cli.options import RuleOptions, SeatOptions, rule_options, seat_options

_USUAL_PLAYERS = 4


@click.command("practice")
@click.option("--bots", type=click.IntRange(1, 9), metavar="N", help="Opponents.  [default: 3]")
@click.option("--strategy", default="smart", show_default=True, help="How the opponents play.")
@click.option("--all-seats", is_flag=True, help="Play every seat yourself, face up.")
@rule_options
@seat_options
def command(
    bots: int | None, strategy: str, all_seats: bool, rules: RuleOptions, seat: SeatOptions
) -> None:
    """Play against bots on this machine, with no clock.

    \b
    Example:
      mentalpoker practice --game omaha --bots 5
    """
    from random import Random

    from msgspec.structs import replace

    from cli.run_table import make_visit, run_table
    from games.bots.registry import make_bot
    from mentalpoker.client.commands import AddBot
    from mentalpoker.client.open import BOT_NAMES, practise
    from mentalpoker.player.settings import MANUAL, RunSettings
    from mentalpoker.table.rules import fewest_players, most_seats

    if all_seats and seat.bot:
        raise BadInput("--all-seats is for a person, so it cannot go with --bot.")
    make_bot(strategy, Random())
    visit = make_visit(seat, None, sits_at_once=True)
    chosen = rules.build(seat.home, clock=rules.clock or 0, players=bots and bots + 1)
    usual = min(max(_USUAL_PLAYERS, fewest_players(chosen.mix)), most_seats(chosen.mix))
    players = chosen.players or usual
    opponents, pause = [], visit.settings.think_seconds
    for name in BOT_NAMES[: players - 1]:
        if all_seats:
            visit.channel.send(AddBot(MANUAL, name))
        else:
            opponents.append(
                RunSettings(name, strategy, True, agreeable=not seat.bot, think_seconds=pause)
            )
    run_table(seat, visit, practise, replace(chosen, players=players, practice=True), opponents)
