"""`mentalpoker new`: a game file from questions."""

import sys
from pathlib import Path

import click

from cli.errors import BadInput
from cli.options import home_option

_TRIALS: tuple[tuple[tuple[str, ...], str, str], ...] = (
    (("practice",), "Against bots", ""),
    (("practice", "--all-seats"), "By myself", "playing every seat, face up"),
    ((), "Not now", ""),
)


@click.command("new", short_help="Create your own game by answering questions.")
@click.option("--from", "model", metavar="GAME", help="Start from a copy of this bundled game.")
@home_option
def command(model: str | None, home: Path) -> None:
    """Create your own game by answering questions, and then try it.

    The game is saved in the `games` folder of your mentalpoker home, so --game finds it by name.

    \b
    Example:
      mentalpoker new --from seven-card-stud
    """
    from cli.questions import GoBack, pick
    from cli.wizard.interview import write_game
    from games.format.library import bundled_name, save_game
    from games.format.loader import GameError
    from games.rules.model import Game

    if model is not None and not bundled_name(model):
        raise BadInput(f'No bundled game is called "{model}". `mentalpoker games` lists them.')
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        raise BadInput("`new` asks questions, so it needs a terminal.")
    saved: list[Path] = []

    def save(game: Game) -> bool:
        try:
            saved.append(save_game(game, home / "games"))
        except GameError as error:
            click.secho(f" {error}", fg="red")
        return bool(saved)

    click.secho("\n A new game", bold=True)
    click.secho(" Choose with the arrows or a number, then Enter. Escape goes back.\n", dim=True)
    try:
        if write_game(model and bundled_name(model), save):
            name = saved[0].stem
            click.echo(f" Saved as {saved[0]}")
            click.echo(f" To play it with friends: mentalpoker host --game {name}\n")
            trial = pick("Try it now?", _TRIALS)
    except (GoBack, KeyboardInterrupt, EOFError):
        trial = ()
    if not saved:
        click.echo(" Nothing was saved.")
    elif trial:
        main = click.get_current_context().find_root().command
        main([*trial, "--game", name, "--home", str(home)], prog_name="mentalpoker")
