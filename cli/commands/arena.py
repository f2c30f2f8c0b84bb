"""`mentalpoker arena`: which strategy is better, and by how much."""

import json
import sys
from collections import Counter
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from random import Random

import click

from cli.errors import BadInput
from cli.game_options import game_option, number_option
from cli.options import home_option, json_option

_MOST_REPORTS = 3


@click.command("arena", short_help="Play bots against each other and see which wins.")
@click.argument("strategies", nargs=-1, required=True, metavar="STRATEGY...")
@game_option
@number_option("--players", 2, 10, "How many seats.  [default: one for each strategy]")
@number_option("--hands", 1, None, "How many hands to play.  [default: 2000]", default=2000)
@number_option("--stack", 1, 10**6, "Big blinds in each stack.  [default: 100]", default=100)
@number_option("--seed", 0, None, "Use the same number again to repeat a run.")
@home_option
@json_option
def command(
    strategies: tuple[str, ...],
    game_name: str,
    players: int | None,
    hands: int,
    stack: int,
    seed: int | None,
    home: Path,
    as_json: bool,
) -> None:
    """Play bots against each other, and show how many big blinds each wins per 100 hands.

    A STRATEGY is smart, smart:easy, smart:medium, strength, call, random, allin or path.py:Class.
    The first strategy takes one seat, and the others take turns to fill the rest. Each shuffled
    deck is played once from every seat, which cancels much of the luck.

    \b
    Examples:
      mentalpoker arena smart call
      mentalpoker arena mybot.py:MyBot smart --game omaha --players 6
    """
    from games.bots.arena import play_decks, win_rate
    from games.bots.guard import GuardedBot
    from games.bots.registry import is_own_bot, make_bot
    from games.format.library import find_game

    if len(strategies) < 2:
        raise BadInput("Name at least two strategies, as in: arena smart call.")
    if players and players < len(strategies):
        raise BadInput(f"{len(strategies)} strategies do not fit in {players} seats.")
    seats = [strategies[0], *islice(cycle(strategies[1:]), (players or len(strategies)) - 1)]
    rng = Random(seed)
    faults: Counter[str] = Counter()

    def report(spec: str, message: str) -> None:
        faults[spec] += 1
        if faults[spec] <= _MOST_REPORTS:
            click.echo(message, err=True)

    game = find_game(game_name, home / "games")
    bots = [make_bot(spec, Random(rng.getrandbits(64))) for spec in seats]
    game.check_players(len(seats))
    bots = [
        GuardedBot(bot, partial(report, spec)) if is_own_bot(spec) else bot
        for spec, bot in zip(seats, bots, strict=True)
    ]
    count = max(2, -(-hands // len(seats)))
    playing = play_decks(game, bots, count, stack, rng)
    with click.progressbar(playing, count, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:
        decks = list(bar)
    played, width = count * len(seats), max(map(len, seats))
    if not as_json:
        click.echo(f"{game.name}, {len(seats)} players, {played:,} hands; ± is the 95% interval.")
    for spec in dict.fromkeys(seats):
        result = win_rate(decks, [seat for seat, name in enumerate(seats) if name == spec])
        figures = {"bb_per_100": result.per_100, "margin": result.margin, "faults": faults[spec]}
        line = f"{spec:<{width}}  {result.per_100:+8.1f} ± {result.margin:.1f} bb/100"
        line += f"  ({faults[spec]} faults)" if faults[spec] else ""
        click.echo(json.dumps({"strategy": spec, "hands": played, **figures}) if as_json else line)
