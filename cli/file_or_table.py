"""Tells a file's name from a stored table's id, where a command takes either."""

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from cli.errors import BadInput
from games.text.wording import printable

if TYPE_CHECKING:
    from mentalpoker.storage.home import StoredTable


def table_named(word: str | None, home: Path) -> "StoredTable | None":
    """The latest table if there is no word, and None if the word is meant as a file."""
    if word is not None and re.search(r"[./\\]", word):
        return None
    ids = [] if word is None else _ids_starting(word.lower(), home)
    if word is not None and os.path.exists(word):
        if not ids:
            return None
        forms = (ids[0][:length] for length in range(len(ids[0]), 0, -1))
        other = next((form for form in forms if not os.path.exists(form)), ids[0].upper())
        raise BadInput(
            f'"{word}" could be a file or a stored table: write .{os.sep}{word} for the file, '
            f"or {other} for the table."
        )
    if word is not None and not ids:
        raise BadInput(
            f'No file or stored table is called "{printable(word)}": '
            "`mentalpoker tables` lists your tables."
        )
    from mentalpoker.storage.home import Home

    return Home(home).find(word)


def _ids_starting(start: str, home: Path) -> list[str]:
    """By the files' names alone, so that replaying a history loads none of the table's code."""
    if not re.fullmatch("[0-9a-f]{1,64}", start):
        return []
    return sorted(path.stem for path in (home / "tables").glob(f"{start}*.sqlite"))
