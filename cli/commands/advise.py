"""`mentalpoker advise`: advice for a game that is played with real cards."""

import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click

from cli.errors import BadInput
from cli.game_options import game_option, number_option
from cli.options import home_option, json_option

_MOST_CHIPS = 10**15
_USUAL_PLAYERS = 6
_USUAL_STACK = 100


@click.command("advise", short_help="Get advice while you play with real cards.")
@game_option
@number_option("--players", 2, 10, "How many players, including you.  [default: 6]")
@click.option("--names", default="", metavar="A,B,...", help="The other players, from your left.")
@number_option("--seat", 1, 10, "Your first seat; 1 is left of the dealer.  [default: dealer]")
@number_option("--stakes", 1, _MOST_CHIPS, "The big blind or, without blinds, the minimum bet.")
@number_option("--chips", 1, _MOST_CHIPS, "Each player's stack.  [default: 100 big blinds]")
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
    """Get advice while you play with real cards.

    Type what happens at the table. On your turn you get advice, the reason for it, and the
    expected value (EV) of each option.

    \b
    Example:
      mentalpoker advise --players 6 --stakes 10
      then type, for example:  AhKh f r30 f
    """
    from cli.advisor.dialogue import Dialogue
    from cli.advisor.session import HERO, AdvisorSession, table_names
    from games.format.library import find_game
    from games.rules.stakes import first_levels

    given = names.lower().split("," if "," in names else None)
    others = ["-".join(name.split()) for name in given if name.strip()]
    game = find_game(game_name, home / "games")
    usual = max(game.min_players, min(_USUAL_PLAYERS, game.max_players))
    players = players or (len(others) + 1 if others else usual)
    game.check_players(players)
    everyone = table_names(players, others)
    if len(others) >= players or len(set(everyone)) < players:
        raise BadInput(f"--names takes up to {players - 1} different names, none of them {HERO}.")
    if seat and seat > players:
        raise BadInput(f"There is no seat {seat} with {players} players.")
    chips = chips or _USUAL_STACK * first_levels(game, stakes).stakes.unit
    session = AdvisorSession(game, everyone, chips, (seat or players) - 1, stakes)
    typing = sys.stdin.isatty() and not as_json
    if typing:
        click.echo("Type what happens at the table. `help` shows how; `u` undoes a mistake.")
    dialogue = Dialogue(session, click.echo, as_json)
    for line in _typed(dialogue.prompt) if typing else sys.stdin:
        if not dialogue.read_line(line):
            break
    if dialogue.mistakes and not typing:
        raise BadInput("Some of the input was skipped. The messages above say why.")


def _typed(prompt: Callable[[], str]) -> Iterator[str]:
    from prompt_toolkit import PromptSession

    session: PromptSession[str] = PromptSession()
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            yield session.prompt(prompt())
