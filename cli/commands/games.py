"""`mentalpoker games`: the games that can be played by name."""

import json
from pathlib import Path

import click

from cli.options import home_option, json_option


@click.command("games", short_help="List the games that you can play.")
@home_option
@json_option
def command(home: Path, as_json: bool) -> None:
    """List the games that come with mentalpoker, and your own.

    Your own games are the files in the `games` folder of your mentalpoker home (see --home).
    `mentalpoker check` explains the rules of any game.

    \b
    Example:
      mentalpoker games
      mentalpoker check razz
    """
    from games.format.library import bundled_game, bundled_names, own_games, read_game
    from games.format.loader import GameError
    from games.text.explain import summary
    from games.text.wording import printable

    rows = [{"name": n, "bundled": True, **summary(bundled_game(n))} for n in bundled_names()]
    own = own_games(home / "games")
    for name, path in own.items():
        row = {"name": printable(name, 255), "bundled": False, "file": str(path)}
        try:
            rows.append({**row, **summary(read_game(path))})
        except GameError as error:
            rows.append({**row, "error": str(error)})
    if as_json:
        for each in rows:
            click.echo(json.dumps(each))
        return
    width = max(len(str(each["name"])) for each in rows)
    click.echo(f"{'NAME':{width}}  PLAYERS  GAME")
    for each in rows:
        click.echo(f"{each['name']:{width}}  {_described(each)}")
    click.echo("For mixed games, use horse, eight-game, dealers-choice, or a list: razz,omaha.")


def _described(row: dict[str, object]) -> str:
    if "error" in row:
        return f"{'':7}  (yours; it has errors, which `check` lists)"
    least, most = row["min_players"], row["max_players"]
    players = f"{least}" if least == most else f"{least}-{most}"
    return f"{players:7}  {row['title']}{'' if row['bundled'] else ' (yours)'}"
