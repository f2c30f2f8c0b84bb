"""Prints a chart at the terminal's size, in the colours and characters that it has."""

import os
import shutil
import sys
from collections.abc import Sequence

import click

from mentalpoker.table.winnings import Series
from mentalpoker.text.chart import chart_lines

_WIDEST, _TALLEST = 120, 18


def echo_chart(series: Sequence[Series], step: str = "hand", ascii_only: bool = False) -> None:
    """With a blank line after it. Prints nothing if nothing was played."""
    size = shutil.get_terminal_size()
    lines = chart_lines(
        series,
        min(size.columns, _WIDEST),
        min(max(size.lines // 2, 14), _TALLEST),
        colour=sys.stdout.isatty() and not os.environ.get("NO_COLOR"),
        unicode=sys.stdout.encoding.lower().startswith("utf") and not ascii_only,
        step=step,
    )
    for line in [*lines, []] if lines else ():
        click.echo("".join(click.style(text, fg=fg) if fg else text for fg, text in line))
