"""A grid of styled cells. Whatever is drawn, it stays inside its cells and its line."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from prompt_toolkit.utils import get_cwidth

Span = tuple[str, str]  # the names of styles, and a text
Line = list[Span]


@dataclass(frozen=True)
class Box:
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
        width = get_cwidth(char)
        if width:
            cells += [char, ""] if width == 2 else [char]
        elif cells:
            cells[-1 if cells[-1] else -2] += char
    return tuple(cells)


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
    return text + " " * (width - len(cells_of(text)))


def _head(cells: tuple[str, ...], width: int) -> str:
    splits_a_character = 0 < width < len(cells) and not cells[width]
    return "".join(cells[: width - splits_a_character])


def wrapped(line: Line, width: int, indent: Span = ("", "  ")) -> list[Line]:
    """Breaks at spaces where it can. Every line but the first starts with `indent`."""
    if width_of(line) <= width:
        return [line]
    margin = width_of([indent])
    width = max(width, margin + 2)
    lines: list[Line] = [[]]
    used = 0
    for style, text in line:
        for index, word in enumerate(text.split(" ")):
            gap = " " if index else ""
            cells = cells_of(word)
            if used + len(gap) + len(cells) > width and used > margin:
                lines.append([indent])
                used, gap = margin, ""
            while used + len(gap) + len(cells) > width:
                part = _head(cells, width - used - len(gap))
                lines[-1].append((style, gap + part))
                lines.append([indent])
                cells, used, gap = cells[len(cells_of(part)) :], margin, ""
            lines[-1].append((style, gap + "".join(cells)))
            used += len(gap) + len(cells)
    return lines


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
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

    def centre(self, box: Box, y: int, line: Line, base: str = "") -> None:
        width = min(width_of(line), box.width)
        self.put(box.x + (box.width - width) // 2, y, line, base, width)

    def fill(self, box: Box, style: str, char: str = " ") -> None:
        for y in range(box.y, box.bottom):
            self.put(box.x, y, [(style, char * box.width)])

    def lines(self) -> list[str]:
        return ["".join(row).rstrip() for row in self.cells]
