from decimal import Decimal
from pathlib import Path

import click

from cli.options import home_option, value_option

_BY_SUFFIX = {".phh": "phh", ".phhs": "phh", ".csv": "csv"}


@click.command("export")
@click.argument("table", required=False)
@click.option("--hand", type=click.IntRange(1), metavar="N", help="Only this hand.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(["transcript", "phh", "text", "csv"], case_sensitive=False),
    help="A transcript for `verify`, hand histories, or the ledger.  "
    "[default: transcript, unless the file ends in .phh, .phhs or .csv]",
)
@click.option("--folded", is_flag=True, help="In histories, add the folded cards of an open table.")
@value_option
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, allow_dash=True),
    required=True,
    metavar="FILE",
    help="Where to write it; - is standard output.",
)
@home_option
def command(
    table: str | None,
    hand: int | None,
    kind: str | None,
    folded: bool,
    value: Decimal | None,
    output: str,
    home: Path,
) -> None:
    """Write a table's transcript, hand histories or ledger to a file.

    \b
    Example:
      mentalpoker export --hand 12 -o hand-12.mpt
    """
    from cli.advice import plain_errors
    from cli.errors import BadInput
    from cli.exporting import replacing, write_histories, write_ledger
    from mentalpoker.storage.home import Home, reading
    from mentalpoker.transcript.writer import write_transcript

    kind = kind or _BY_SUFFIX.get(Path(output).suffix.lower(), "transcript")
    if hand and kind == "csv":
        raise BadInput("The ledger covers the whole table, so it cannot go with --hand.")
    with plain_errors():
        stored = Home(home).find(table)
        with reading(stored.path) as store, replacing(output, home) as file:
            if hand and store.record(hand) is None:
                raise BadInput(f"Table {stored.id} has no finished hand {hand}.")
            if kind == "transcript":
                write_transcript(store, file, hand)
            elif kind == "csv":
                write_ledger(store, file, value)
            else:
                write_histories(store, file, hand, as_phh=kind == "phh", folded=folded)
