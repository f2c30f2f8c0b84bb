"""`mentalpoker advise`: advice for a game that is played with real cards."""

import sys
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from cli.errors import BadInput
from cli.options import home_option, json_option

_CHIPS = click.IntRange(1, 10**15)
_USUAL_PLAYERS = 6
_USUAL_STACK = 100


@click.command("advise")
@click.option("--game", "game_name", default="holdem", metavar="G", help="A game's name or file.")
@click.option(
    "--players", type=click.IntRange(2, 10), metavar="N", help="You included.  [default: 6]"
)
@click.option(
    "--names", default="", metavar="A,B,...", help="The others, clockwise from your left."
)
@click.option(
    "--seat",
    type=click.IntRange(1, 10),
    metavar="N",
    help="Yours in the first hand; 1 is left of the dealer.  [default: the button]",
)
@click.option("--stakes", type=_CHIPS, metavar="N", help="The big blind, or the least bet.")
@click.option("--chips", type=_CHIPS, metavar="N", help="Each stack.  [default: 100 big blinds]")
@home_option
@json_option
def command(
    game_name: str,
    players: int | None,
    names: str,
    seat: int | None,
    stakes: int | None,
    chips: int | None,
    home: Path,
    as_json: bool,
) -> None:
    """Type what happens at a real table, and get advice with each option's expected value.

    \b
    Example:
      mentalpoker advise --players 6 --stakes 10
      then type, say:  AhKh f r30 f
    """
    from cli.advisor.dialogue import Dialogue
    from cli.advisor.session import HERO, AdvisorSession, table_names
    from games.format.library import find_game
    from games.format.loader import GameError
    from games.rules.stakes import first_levels

    try:
        game = find_game(game_name, home / "games")
    except GameError as error:
        raise BadInput(str(error)) from error
    given = names.lower().split("," if "," in names else None)
    others = ["-".join(name.split()) for name in given if name.strip()]
    usual = max(game.min_players, min(_USUAL_PLAYERS, game.max_players))
    players = players or (len(others) + 1 if others else usual)
    everyone = table_names(players, others)
    if not game.min_players <= players <= game.max_players:
        span = f"{game.min_players} to {game.max_players}"
        raise BadInput(f"{game.name} is for {span} players, not {players}.")
    if len(others) >= players or len(set(everyone)) < players:
        raise BadInput(f"--names takes up to {players - 1} different names, none of them {HERO}.")
    if seat and seat > players:
        raise BadInput(f"There is no seat {seat} with {players} players.")
    chips = chips or _USUAL_STACK * first_levels(game, stakes).stakes.unit
    session = AdvisorSession(game, everyone, chips, (seat or players) - 1, stakes)
    typing = sys.stdin.isatty() and not as_json
    if typing:
        click.echo("Type what happens at the table. `help` lists the words, and `u` undoes one.")
    dialogue = Dialogue(session, click.echo, as_json)
    for line in _typed(dialogue.prompt) if typing else sys.stdin:
        if not dialogue.read_line(line):
            break
    if dialogue.mistakes and not typing:
        raise BadInput("Some of the input could not be used.")


def _typed(prompt: Callable[[], str]) -> Iterator[str]:
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession()
    while True:
        try:
            yield session.prompt(prompt())
        except (EOFError, KeyboardInterrupt):
            return
