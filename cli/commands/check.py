"""`mentalpoker check`: a game's errors, or the game in plain words."""

import json
import shutil
import textwrap
from pathlib import Path

import click

from cli.errors import BadInput
from cli.options import home_option, json_option


@click.command("check", short_help="Check a game file and explain its rules.")
@click.argument("game", metavar="FILE", required=False)
@click.option("--schema", is_flag=True, help="Print the XML Schema of game files, for an editor.")
@home_option
@json_option
def command(game: str | None, schema: bool, home: Path, as_json: bool) -> None:
    """Check a game file, and explain the game in plain words.

    FILE may also be the name of a bundled game or of one of your own. Each error is listed with
    its line number and a suggested fix.

    \b
    Example:
      mentalpoker check my-game.xml
    """
    from games.format.library import SCHEMA, find_game
    from games.format.loader import GameError
    from games.text.explain import explain, summary

    if schema:
        click.echo(SCHEMA.read_bytes(), nl=False)
        return
    if game is None:
        raise BadInput("Name a game file to check, as in `mentalpoker check my-game.xml`.")
    try:
        found = find_game(game, home / "games")
    except GameError as error:
        if as_json:
            errors = [problem._asdict() for problem in error.problems]
            click.echo(json.dumps({"file": game, "ok": False, "errors": errors}))
        count = len(error.problems)
        raise BadInput(f"{count} errors.\n{error}" if count > 1 else str(error)) from None
    lines = explain(found)
    if as_json:
        click.echo(json.dumps({"file": game, "ok": True, **summary(found), "explanation": lines}))
        return
    width = min(shutil.get_terminal_size().columns, 100)
    for line in lines:
        click.echo(textwrap.fill(line, width, subsequent_indent="   ", break_on_hyphens=False))
