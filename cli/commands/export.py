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
    from mentalpoker.storage.home import Home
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
@click.option("--club", metavar="NAME", help="A page of this club's season.")
@click.option("--no-club", is_flag=True, help="A page of a club's table, without the season.")
@value_option
@click.option("-o", "--output", required=True, metavar="FILE", help="Use - for standard output.")
@home_option
def command(
    table: str | None,
    hand: int | None,
    kind: str | None,
    folded: bool,
    club: str | None,
    no_club: bool,
    value: Decimal | None,
    output: str,
    home: Path,
) -> None:
    """Save a table's transcript, hands, ledger or web page.

    \b
    Example:
      mentalpoker export --hand 12 -o hand-12.mpt
      mentalpoker export -o friday.html
    """
    from mentalpoker.storage.home import Home, open_copy, reading
    from mentalpoker.text.ledger import ledger_csv
    from mentalpoker.transcript.writer import write_transcript

    kind = kind or _BY_SUFFIX.get(Path(output).suffix.lower(), "html" if club else "transcript")
    if (club or no_club) and kind != "html":
        raise BadInput("Only a page covers a club's season: add --format html.")
    if club and no_club:
        raise BadInput("Give --club or --no-club, not both.")
    if hand and kind in ("csv", "html"):
        raise BadInput(f"The {_FORMATS[kind]} covers the whole table, so it cannot go with --hand.")
    if kind == "html":
        page, subject = _page(Home(home), table, club, no_club, value, folded)
        with _replacing(output, home) as file:
            file.write(page.encode())
        _say_written(f"page of {subject}", output)
        return
    stored = Home(home).find(table)
    with reading(stored.path) as store, _replacing(output, home) as file:
        if hand and store.record(hand) is None:
            raise BadInput(f"Table {stored.id} has no finished hand {hand}.")
        if kind == "transcript":
            write_transcript(store, file, hand)
        elif kind == "csv":
            copy = open_copy(store).sound()
            file.write(ledger_csv(copy.table.state, value, copy.known).encode())
        else:
            _write_histories(store, file, hand, kind == "phh", folded)
    scope = f"hand {hand} of table" if hand else "table"
    _say_written(f"{_FORMATS[kind]} of {scope} {stored.id}", output)


def _page(
    home: "Home",
    table: str | None,
    club: str | None,
    no_club: bool,
    value: Decimal | None,
    folded: bool,
) -> tuple[str, str]:
    """The page, and what it is about."""
    from cli.group_page import club_page, table_page
    from mentalpoker.storage.clubs import Clubs

    clubs, stored = Clubs(home), None
    if club and table is None:
        file = clubs.find(club)
    else:
        stored = home.find(table)
        held = clubs.held(stored.rules.club) if stored.rules.club and not no_club else None
        if club and (held is None or held.path != clubs.find(club).path):
            raise BadInput(f"Table {stored.id} is not a night of the club {clubs.find(club).name}.")
        if held is None:
            return table_page(home, stored, value, folded), f"table {stored.id}"
        file = held
    return club_page(home, clubs.open(file), stored, value, folded), f"the club {file.name}"


def _say_written(what: str, output: str) -> None:
    if output != "-":
        click.echo(f"Wrote the {what} to {output}.", err=True)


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
        folders = [(home / name).resolve() for name in ("tables", "clubs")]
        if path.parent in folders or path == (home / "identity").resolve():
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
