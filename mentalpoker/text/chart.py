"""Running totals as a chart for the terminal.

A few players share one plot, each with a stroke of their own and their name where it ends. More
than that would be a tangle at this resolution, so each then gets a row, all on one scale.
"""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from wcwidth import wcswidth

from mentalpoker.table.winnings import Series
from mentalpoker.text.terminal import one_line

# A colour and some text. The colour is empty, or one of `COLOURS`: click takes those names as they
# are, and prompt_toolkit with "ansi" in front.
Span = tuple[str, str]
Line = list[Span]
COLOURS = ("cyan", "yellow", "magenta", "green", "red")
_AHEAD, _BEHIND = "cyan", "red"  # unlike green and red, they differ for the colour-blind
_LEAST_PLOT = 8  # columns
_LEAST_SHARED_HEIGHT, _LEAST_SHARED_COLUMNS = 7, 20
_LONGEST_NAME = 20  # columns


class _Glyphs(NamedTuple):
    strokes: Sequence[str]  # level, upright, then the corners of a rise and of a fall
    even: str
    ahead: str  # from a little to the most
    behind: str
    axis: str  # upright, tick, zero line, corner, base
    ellipsis: str


_UNICODE = _Glyphs(
    ("━┃┛┏┓┗", "─│╯╭╮╰", "═║╝╔╗╚", "╌╎┘┌┐└"), "_", "▁▂▃▄▅▆▇█", "⠁⠉⠋⠛⠟⠿⡿⣿", "│┤·└─", "…"
)
_ASCII = _Glyphs(("######", "oooooo", "++++++"), ".", "+*#", "-=%", "|+.+-", "~")


class _Scale(NamedTuple):
    """Levels of equal size, one of which is centred on zero."""

    low: int
    high: int
    levels: int

    @property
    def zero(self) -> int:
        fair = round((self.levels - 1) * -self.low / (self.high - self.low or 1))
        return min(max(fair, self.low < 0), self.levels - 1 - (self.high > 0))

    @property
    def unit(self) -> float:
        above = self.levels - 1 - self.zero
        return max(-self.low / (self.zero or 1), self.high / (above or 1)) or 1

    def level(self, total: int) -> int:
        return self.zero + round(total / self.unit)


def chart_lines(
    series: Sequence[Series],
    width: int = 80,
    height: int = 16,
    *,
    colour: bool = True,
    unicode: bool = True,
    step: str = "hand",
) -> list[Line]:
    """The leader comes first. Nobody is left out, so many players can need more than `height`."""
    if not any(each.totals for each in series):
        return []
    ranked = sorted(series, key=lambda each: -each.last)
    chart = _Chart(ranked, width, _UNICODE if unicode else _ASCII, step)
    is_few = len(series) <= 2 + colour + unicode  # as many as can be told apart
    is_roomy = height >= _LEAST_SHARED_HEIGHT and chart.shared_columns >= _LEAST_SHARED_COLUMNS
    if is_few and is_roomy:
        # Strokes go by the order given, so that nobody's changes when the lead does.
        pens = sorted(range(len(series)), key=lambda index: -series[index].last)
        lines = chart.shared_plot(height - 1, pens)
    else:
        lines = chart.rows(is_tall=unicode and 2 * len(series) + 2 <= height)
    return [_joined(line, colour) for line in lines]


def plain(lines: Sequence[Line]) -> list[str]:
    return ["".join(text for _, text in line) for line in lines]


class _Chart:
    def __init__(self, ranked: Sequence[Series], width: int, glyphs: _Glyphs, step: str) -> None:
        self.ranked, self.width, self.glyphs, self.step = ranked, width, glyphs, step
        self.steps = max(each.end for each in ranked)
        self.low = min(0, *(min(each.totals, default=0) for each in ranked))
        self.high = max(0, *(max(each.totals, default=0) for each in ranked))
        self.figure_width = max(len(signed(each.last)) for each in ranked)
        room = max(2, min(_LONGEST_NAME, (width - self.figure_width) // 3))
        self.names = [self._shortened(one_line(each.name), room) for each in ranked]
        self.name_width = max(map(wcswidth, self.names))
        self.tick_width = max(len(signed(self.low)), len(signed(self.high)))
        self.shared_columns = width - self.tick_width - self.name_width - self.figure_width - 6

    def shared_plot(self, height: int, pens: Sequence[int]) -> list[Line]:
        upright, tick, dot, corner, base = tuple(self.glyphs.axis)
        scale = _Scale(self.low, self.high, height)
        ticks = {scale.level(total): signed(total) for total in (self.low, self.high, 0)}
        margin, columns = self.tick_width, self.shared_columns
        grid = [[("", dot if row == scale.zero else " ")] * columns for row in range(height)]
        for each, pen in reversed(list(zip(self.ranked, pens, strict=True))):
            self._draw(grid, each, scale, pen)
        ends = _spread([scale.level(each.last) for each in self.ranked], height)
        for rank, (row, pen) in enumerate(zip(ends, pens, strict=True)):
            key = f" {self.glyphs.strokes[pen][0]} {self._name(rank)} {self._figure(rank)}"
            grid[row].append((COLOURS[pen], key))
        lines = [
            [("", f"{ticks.get(row, ''):>{margin}} {tick if row in ticks else upright}"), *cells]
            for row, cells in enumerate(grid)
            if min(*ticks, *ends) <= row <= max(*ticks, *ends)
        ]
        return [*reversed(lines), [("", f"{'':{margin}} {corner}{self._span(columns, base)}")]]

    def rows(self, is_tall: bool) -> list[Line]:
        """Gains rise and losses hang: from one line if `is_tall`, or else within the one row."""
        even, ahead, behind = self.glyphs.even, self.glyphs.ahead, self.glyphs.behind
        reach = max(self.high, -self.low)
        margin = self.name_width + self.figure_width + 2
        columns = max(_LEAST_PLOT, self.width - margin)

        def cell(total: int | None) -> Span:
            if not total:
                return "", " " if total is None else even
            marks = ahead if total > 0 else behind
            return _colour(total), marks[(abs(total) * len(marks) - 1) // reach]

        lines = []
        for rank, each in enumerate(self.ranked):
            label = [("", f"{self._name(rank)} "), (_colour(each.last), f"{self._figure(rank)} ")]
            cells = list(map(cell, self._samples(each, columns)))
            if is_tall:
                lines.append(label + [("", even) if at[0] == _BEHIND else at for at in cells])
                losses = [at if at[0] == _BEHIND else ("", " ") for at in cells]
                lines.append([("", " " * margin), *losses])
            else:
                lines.append(label + cells)
        lines.append([("", " " * margin + self._span(columns, self.glyphs.axis[-1]))])
        key = [(_BEHIND, f"{signed(-reach)} {behind[::-1]}"), ("", " 0 ")]
        key += [(_AHEAD, f"{ahead} {signed(reach)}")]
        spare = self.width - sum(len(text) for _, text in key)
        return lines + [[("", " " * min(margin, spare)), *key]] * (reach > 0 and spare >= 0)

    def _draw(self, grid: list[Line], series: Series, scale: _Scale, pen: int) -> None:
        level, upright, rise_from, rise_to, fall_from, fall_to = tuple(self.glyphs.strokes[pen])
        before = scale.zero
        for column, total in enumerate(self._samples(series, len(grid[0]))):
            if total is None:
                continue
            row = scale.level(total)
            marks = dict.fromkeys(range(min(before, row), max(before, row)), upright)
            marks[before] = rise_from if row > before else fall_from
            marks[row] = level if row == before else rise_to if row > before else fall_to
            for at, mark in marks.items():
                grid[at][column] = COLOURS[pen], mark
            before = row

    def _samples(self, series: Series, columns: int) -> list[int | None]:
        """The total at the right edge of each column, or None before the series begins."""
        # The first column is kept for the start, at zero.
        steps = (-(-column * self.steps // (columns - 1)) for column in range(columns))
        return [series.after(n) if n > series.start or not series.start else None for n in steps]

    def _span(self, columns: int, rule: str) -> str:
        first, last = f" {self.step} 1 ", f" {self.step} {self.steps:,}"
        first = first if self.steps > 1 and len(first + last) < columns else ""
        return (first + last.rjust(columns - len(first), rule))[-columns:]

    def _name(self, rank: int) -> str:
        return self.names[rank] + " " * (self.name_width - wcswidth(self.names[rank]))

    def _figure(self, rank: int) -> str:
        return signed(self.ranked[rank].last).rjust(self.figure_width)

    def _shortened(self, name: str, columns: int) -> str:
        if wcswidth(name) <= columns:
            return name
        while wcswidth(name) >= columns:
            name = name[:-1]
        return name + self.glyphs.ellipsis


def signed(chips: int) -> str:
    return f"{chips:+,}" if chips else "0"


def _colour(total: int) -> str:
    return _AHEAD if total > 0 else _BEHIND if total < 0 else ""


def _spread(wanted: Sequence[int], height: int) -> list[int]:
    """Rows for labels, from the top down: each near the one it wants, and no two the same."""
    rows, ceiling = [], height
    for rank, row in enumerate(wanted):
        ceiling = max(min(row, ceiling - 1), len(wanted) - 1 - rank)
        rows.append(ceiling)
    return rows


def _joined(line: Line, colour: bool) -> Line:
    """Runs of one colour as one span, and no blanks at the end."""
    while line and not line[-1][1].strip():
        line.pop()
    runs = groupby(line, key=lambda span: span[0] if colour else "")
    return [(name, "".join(text for _, text in run)) for name, run in runs]
