"""A grid of styled cells. Whatever is drawn, it stays inside its cells and its line."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from wcwidth import wcwidth

Span = tuple[str, str]  # the names of styles, and a text
Line = list[Span]


class Verbatim(Line):
    """A line that fills whole rows, with nothing beside it that a selection would pick up."""


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.x + self.width

    @property
    def bottom(self) -> int:
        return self.y + self.height

    @property
    def middle(self) -> int:
        return self.x + self.width // 2


@lru_cache(maxsize=4096)
def cells_of(text: str) -> tuple[str, ...]:
    """One item a column: accents join their letter, and a wide character is followed by ""."""
    if text.isascii() and text.isprintable():
        return tuple(text)
    cells: list[str] = []
    for char in text:
        if unicodedata.category(char) in ("Cc", "Cf", "Cs", "Zl", "Zp") or char == "\ufe0f":
            continue
        width = wcwidth(char)
        if width > 0:
            cells += [char, ""] if width == 2 else [char]
        elif cells:
            cells[-1 if cells[-1] else -2] += char
    return tuple(cells)


def text_width(text: str) -> int:
    return len(cells_of(text))


def width_of(line: Iterable[Span]) -> int:
    return sum(len(cells_of(text)) for _, text in line)


def text_of(line: Iterable[Span]) -> str:
    return "".join(text for _, text in line)


def clipped(text: str, width: int, keep_end: int = 0) -> str:
    """Shortened with an ellipsis. Names keep their end, which is what tells ann from ann-2."""
    cells = cells_of(text)
    if len(cells) <= width:
        return text
    if width < 1:
        return ""
    start = len(cells) - min(keep_end, (width - 1) // 2)
    if start < len(cells) and not cells[start]:
        start += 1
    return f"{_head(cells, width - 1 - (len(cells) - start))}…{''.join(cells[start:])}"


def padded(text: str, width: int) -> str:
    return text + " " * (width - text_width(text))


def _head(cells: tuple[str, ...], width: int) -> str:
    splits_a_character = 0 < width < len(cells) and not cells[width]
    return "".join(cells[: width - splits_a_character])


def wrapped(line: Line, width: int, indent: str = "  ") -> list[Line]:
    """Breaks at spaces where it can. Every line but the first starts with `indent`."""
    if width_of(line) <= width:
        return [line]
    margin = len(indent)
    width = max(width, margin + 2)
    lines: list[Line] = [[]]
    used = 0
    for style, text in line:
        for index, word in enumerate(text.split(" ")):
            gap = " " if index else ""
            cells = cells_of(word)
            if used + len(gap) + len(cells) > width and used > margin:
                lines.append([("", indent)])
                used, gap = margin, ""
            while used + len(gap) + len(cells) > width:
                part = _head(cells, width - used - len(gap))
                lines[-1].append((style, gap + part))
                lines.append([("", indent)])
                cells, used, gap = cells[len(cells_of(part)) :], margin, ""
            lines[-1].append((style, gap + "".join(cells)))
            used += len(gap) + len(cells)
    return lines


def frame(width: int, height: int, double: bool = False) -> list[str]:
    top, middle, bottom = ("╔═╗", "║ ║", "╚═╝") if double else ("╭─╮", "│ │", "╰─╯")
    rows = top, *[middle] * (height - 2), bottom
    return [left + fill * (width - 2) + right for left, fill, right in map(tuple, rows)]


class Canvas:
    def __init__(self, width: int, height: int, solid: bool = True) -> None:
        self.width, self.height = width, height
        self.solid = solid  # whether shapes are blocks of colour, or only outlines
        self.cells = [[" "] * width for _ in range(height)]
        self.styles = [[""] * width for _ in range(height)]
        self.targets: list[tuple[Box, str]] = []  # what a click there types

    def put(self, x: int, y: int, line: Iterable[Span], base: str = "", room: int = 10**6) -> int:
        """Draws at most `room` columns over the style `base`; returns the column after them."""
        if not 0 <= y < self.height:
            return x
        x = max(x, 0)
        end = min(self.width, x + room)
        row, styles = self.cells[y], self.styles[y]
        for style, text in line:
            cells = cells_of(text)
            if x + len(cells) > end:
                cells = cells_of(clipped(text, end - x))
            if not cells:
                continue
            after = x + len(cells)
            # Half of a wide character cannot stay on the screen.
            if not row[x]:
                row[x - 1] = " "
            if after < self.width and not row[after]:
                row[after] = " "
            row[x:after] = cells
            styles[x:after] = [f"{base} {style}"] * len(cells)
            x = after
        return x

    def write(self, x: int, y: int, style: str, *rows: str) -> None:
        for row, text in enumerate(rows, y):
            self.put(x, row, [(style, text)])

    def put_lines(self, box: Box, lines: list[Line]) -> None:
        for y, line in zip(range(box.y, box.bottom), lines, strict=False):
            x, room = (0, self.width) if isinstance(line, Verbatim) else (box.x, box.width)
            self.put(x, y, line, room=room)

    def centre(self, box: Box, y: int, line: Line, base: str = "") -> None:
        width = min(width_of(line), box.width)
        self.put(box.x + (box.width - width) // 2, y, line, base, width)
