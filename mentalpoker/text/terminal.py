"""Keeps players' own words from moving the cursor, and lines text up in columns."""

import unicodedata
from collections.abc import Container, Sequence

from wcwidth import wcswidth

MAX_CHAT = 400


def one_line(text: str, limit: int = MAX_CHAT) -> str:
    """Drops control and direction characters, and towers of accents that spill over lines."""
    kept: list[str] = []
    marks = 0
    for char in " ".join(text[: 4 * limit].split()):
        category = unicodedata.category(char)
        marks = marks + 1 if category[0] == "M" else 0
        if category[0] != "C" and marks <= 2:
            kept.append(char)
    return "".join(kept[:limit])


def columns(rows: Sequence[Sequence[str]], right: Container[int] = ()) -> list[str]:
    """Lines with their cells aligned, wide characters too; the `right` columns flush right."""
    widths = [max(map(wcswidth, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        pads = [" " * (width - wcswidth(cell)) for cell, width in zip(row, widths, strict=True)]
        cells = [pads[i] + cell if i in right else cell + pads[i] for i, cell in enumerate(row)]
        lines.append("  ".join(cells).rstrip())
    return lines
