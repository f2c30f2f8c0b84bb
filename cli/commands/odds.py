"""`mentalpoker odds`: the equity of hands against each other, in any game."""

import json
from pathlib import Path

import click

from cli.errors import BadInput
from cli.game_options import game_option, number_option
from cli.options import home_option, json_option


@click.command("odds", short_help="Show how often each hand wins, in any game.")
@click.argument("hands", nargs=-1, required=True, metavar="HAND...")
@game_option
@click.option("--board", default="", metavar="CARDS", help="The community cards so far, in order.")
@click.option("--dead", default="", metavar="CARDS", help="Cards known to be out of the deck.")
@number_option("--opponents", 0, 9, "Add N random hands.  [default: 1 if you give one hand]")
@number_option("--draws", 0, None, "How many draws are left in a draw game.  [default: all]")
@number_option("--trials", 100, 10**9, "Estimate the odds from N random deals.")
@click.option("--exact", is_flag=True, help="Count every possible deal, even if that is slow.")
@number_option("--seed", 0, None, "Use the same number again to get the same estimate.")
@home_option
@json_option
def command(
    hands: tuple[str, ...],
    game_name: str,
    board: str,
    dead: str,
    opponents: int | None,
    draws: int | None,
    trials: int | None,
    exact: bool,
    seed: int | None,
    home: Path,
    as_json: bool,
) -> None:
    """Show how often each hand wins and ties, and its equity (its average share of the pot).

    A HAND is cards (AhKh), a range (QQ+,AKs) or `random`.

    \b
    Examples:
      mentalpoker odds AhKh QsQd
      mentalpoker odds AhKh QQ+,AKs --board Qh7h2c
      mentalpoker odds As2s3dKd --game omaha-hi-lo --opponents 3
    """
    import numpy as np

    from games.format.library import find_game
    from games.odds.equity import odds_of
    from games.odds.typed_hands import known_hand_from_text

    if exact and trials:
        raise BadInput("Give --exact or --trials, not both.")
    hands += ("random",) * (len(hands) == 1 if opponents is None else opponents)
    game = find_game(game_name, home / "games")
    known = known_hand_from_text(game, hands, board, dead, draws)
    odds = odds_of(known, np.random.default_rng(seed), trials, exact)
    if as_json:
        click.echo(json.dumps(vars(odds)))
        return
    width, digits = max(4, *map(len, hands)), 4 if odds.exact else 2
    click.echo(f"{'hand':<{width}}  {'win':>9}  {'tie':>9}  {'equity':>9}")
    rows = zip(hands, odds.error, odds.win, odds.tie, odds.equity, strict=True)
    for hand, error, *figures in rows:
        cells = "  ".join(f"{figure:>9.{digits}%}" for figure in figures)
        click.echo(f"{hand:<{width}}  {cells}" + ("" if odds.exact else f" ± {error:.2%}"))
    if odds.exact:
        click.echo(f"Exact, over {odds.deals:,} deal{'s' * (odds.deals > 1)}.")
    else:
        click.echo(f"Sampled from {odds.deals:,} deals; ± is the 95% interval.")
