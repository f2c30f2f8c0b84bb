"""Writing a stored table's histories and ledger."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from decimal import Decimal
from pathlib import Path
from typing import BinaryIO

import click

from cli.errors import BadInput, file_error
from games.text.wording import listed
from mentalpoker.storage.home import open_copy
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.rules import game_of
from mentalpoker.text.histories import hand_phh, hand_text, phhs_section
from mentalpoker.text.ledger import ledger_csv


@contextmanager
def replacing(output: str, home: Path) -> Iterator[BinaryIO]:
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
            raise file_error(output, error) from None
        finally:
            draft.unlink(missing_ok=True)


def write_ledger(store: TableStore, file: BinaryIO, value: Decimal | None) -> None:
    copy = open_copy(store).sound()
    file.write(ledger_csv(copy.table.state, value, copy.known).encode())


def write_histories(
    store: TableStore, file: BinaryIO, hand: int | None, *, as_phh: bool, folded: bool
) -> None:
    def records() -> Iterator[HandRecord]:
        return store.records() if hand is None else filter(None, [store.record(hand)])

    as_text: dict[str, None] = {}
    written = 0
    # A file of hands that PHH cannot hold at all is plain text; among PHH hands they are comments.
    as_phh_file = as_phh and any(hand_phh(record) for record in records())
    for record in records():
        phh = hand_phh(record, folded) if as_phh_file else None
        if phh is None:
            as_text[game_of(record.deal.game).name] = None
            file.write(_text(record, folded, "# " if as_phh_file else "").encode())
        else:
            file.write((phh if hand else phhs_section(record.deal.number, phh)).encode())
        written += 1
    if not written:
        raise BadInput("That table has no finished hand.")
    if as_phh and as_text:
        where = ", in comments" if as_phh_file else ""
        games = listed(list(as_text))
        click.echo(f"PHH has no code for hands of {games}: they went as text{where}.", err=True)


def _text(record: HandRecord, folded: bool, prefix: str) -> str:
    return "".join(f"{prefix}{line}\n" for line in hand_text(record, folded)) + "\n"
