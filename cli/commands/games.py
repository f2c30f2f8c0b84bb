"""`mentalpoker games`: the games that can be played by name."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.options import home_option, json_option

if TYPE_CHECKING:
    from games.format.names import Listing


@click.command("games", short_help="List the games that you can play.")
@home_option
@json_option
def command(home: Path, as_json: bool) -> None:
    """List the games that come with mentalpoker, and your own.

    Your own games are the files in the `games` folder of your mentalpoker home (see --home).
    A game goes by its name, its title or its number here. `mentalpoker check` explains the
    rules of any game.

    \b
    Example:
      mentalpoker games
      mentalpoker check razz
    """
    from games.format.library import catalogue
    from mentalpoker.text.terminal import columns

    listings = catalogue(home / "games")
    if as_json:
        for each in listings:
            click.echo(json.dumps(_fields(each)))
        return
    rows = [("", "NAME", "PLAYERS", "GAME"), *map(_row, listings)]
    click.echo("\n".join(columns(rows, right=[0])))
    click.echo("For mixed games, use horse, eight-game, dealers-choice, or a list: razz,omaha.")


def _fields(listing: "Listing") -> dict[str, object]:
    from games.format.library import read_game
    from games.format.loader import GameError
    from games.text.explain import summary

    fields = {"name": listing.name, "number": listing.number, "bundled": listing.path is None}
    if listing.path is None:
        return fields | (summary(listing.game) if listing.game else {})
    fields["file"] = str(listing.path)
    try:
        return fields | summary(listing.game or read_game(listing.path))
    except GameError as error:
        return fields | {"error": str(error)}


def _row(listing: "Listing") -> tuple[str, ...]:
    number, name, game = str(listing.number), listing.name, listing.game
    if game is None:
        return number, name, "", "(yours; it has errors, which `check` lists)"
    yours = " (yours)" if listing.path else ""
    return number, name, game.player_span.replace(" to ", "-"), game.name + yours
