"""`mentalpoker replay`: hands from PHH files and transcripts, through the engine."""

from pathlib import Path

import click

from cli.options import json_option


@click.command("replay")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--hand", type=int, metavar="N", help="Only the hand with this number.")
@click.option(
    "--folded", is_flag=True, help="From a transcript, also the cards that nobody showed."
)
@json_option
@click.option("--home", hidden=True, expose_value=False)  # scripts pass it to every command
def command(files: tuple[str, ...], hand: int | None, folded: bool, as_json: bool) -> None:
    """Show the hands in transcripts and in PHH files (.phh, .phhs), finished or not.

    Every action is played through the rules, and the stacks are worked out afresh. A folder stands
    for the PHH files in it. Exits with 1 if an action is illegal, and 2 if a file cannot be read.

    \b
    Example:
      mentalpoker replay friday.phhs --hand 12
    """
    from cli.replaying import Replaying

    replaying = Replaying(hand, folded, as_json)
    for file in files:
        if Path(file).is_dir():
            replaying.folder(file)
        else:
            replaying.file(file)
    if replaying.status:
        raise click.exceptions.Exit(replaying.status)
