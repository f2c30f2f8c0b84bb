import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

import click

from cli.errors import BadInput
from cli.options import home_option, value_option

if TYPE_CHECKING:
    from mentalpoker.storage.table_store import TableStore

_BY_SUFFIX = {".phh": "phh", ".phhs": "phh", ".csv": "csv", ".html": "html", ".htm": "html"}
_FORMATS = {
    "transcript": "transcript",
    "phh": "history",
    "text": "history",
    "csv": "ledger",
    "html": "page",
}


@click.command("export")
@click.argument("table", required=False)
@click.option("--hand", type=click.IntRange(1), metavar="N", help="Only this hand.")
@click.option(
    "--format",
    "kind",
    type=click.Choice(list(_FORMATS), case_sensitive=False),
    help="A transcript for `verify`, hand histories, the ledger, or a page for the group.  "
    "[default: transcript, unless the file ends in .phh, .phhs, .csv or .html]",
)
@click.option("--folded", is_flag=True, help="Add the folded cards to histories and pages.")
@value_option
@click.option("-o", "--output", required=True, metavar="FILE", help="Use - for standard output.")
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
    """Save a table's transcript, hands or ledger in a file, or a web page of its results.

    \b
    Example:
      mentalpoker export --hand 12 -o hand-12.mpt
      mentalpoker export -o friday.html
    """
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.text.ledger import ledger_csv
    from mentalpoker.transcript.writer import write_transcript

    kind = kind or _BY_SUFFIX.get(Path(output).suffix.lower(), "transcript")
    if hand and kind in ("csv", "html"):
        raise BadInput(f"The {_FORMATS[kind]} covers the whole table, so it cannot go with --hand.")
    stored = Home(home).find(table)
    with reading(stored.path) as store, _replacing(output, home) as file:
        if hand and store.record(hand) is None:
            raise BadInput(f"Table {stored.id} has no finished hand {hand}.")
        if kind == "transcript":
            write_transcript(store, file, hand)
        elif kind == "html":
            from cli.group_page import table_page

            file.write(table_page(Home(home), stored, value, folded).encode())
        elif kind == "csv":
            copy = open_copy(store).sound()
            file.write(ledger_csv(copy.table.state, value, copy.known).encode())
        else:
            _write_histories(store, file, hand, kind == "phh", folded)
    if output != "-":
        scope = f"hand {hand} of table" if hand else "table"
        click.echo(f"Wrote the {_FORMATS[kind]} of {scope} {stored.id} to {output}.", err=True)


@contextmanager
def _replacing(output: str, home: Path) -> Iterator[BinaryIO]:
    """A failed export leaves the file as it was."""
    path = Path(output)
    if output == "-":
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as device:
            yield device
    else:
        path = path.resolve()
        if path.parent == (home / "tables").resolve() or path == (home / "identity").resolve():
            raise BadInput(f"{output} is part of your stored data: choose another file.")
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with draft.open("wb") as file:
                yield file
            draft.replace(path)
        except OSError as error:
            error.filename = output  # not the draft
            raise
        finally:
            draft.unlink(missing_ok=True)


def _write_histories(
    store: "TableStore", file: BinaryIO, hand: int | None, as_phh: bool, folded: bool
) -> None:
    from games.text.wording import listed
    from mentalpoker.table.rules import game_of
    from mentalpoker.text.histories import hand_phh, hand_text, phhs_section

    records = (lambda: filter(None, [store.record(hand)])) if hand else store.records
    if not any(records()):
        raise BadInput("That table has no finished hand.")
    # Hands that PHH cannot hold become comments, or plain text if it can hold none of them.
    prefix = "# " if as_phh and any(map(hand_phh, records())) else ""
    as_text: dict[str, None] = {}
    for record in records():
        if prefix and (phh := hand_phh(record, folded)):
            text = phh if hand else phhs_section(record.deal.number, phh)
        else:
            as_text[game_of(record.deal.game).name] = None
            text = "".join(f"{prefix}{line}\n" for line in hand_text(record, folded)) + "\n"
        file.write(text.encode())
    if as_phh and as_text:
        games, form = listed(list(as_text)), "comments" if prefix else "text"
        click.echo(f"PHH cannot hold some hands of {games}: they are written as {form}.", err=True)
