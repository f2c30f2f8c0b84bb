"""Runs a console on the main thread until its table's side has finished."""

import os
import sys
from pathlib import Path

from cli.console.door import Door
from mentalpoker.client.channel import Channel


def run_console(
    channel: Channel,
    home: Path,
    *,
    plain: bool,
    ascii_only: bool,
    as_json: bool,
    door: Door | None = None,
) -> None:
    """The full screen on a terminal; plain lines when asked for, or in a pipe."""
    door = door or Door(channel)
    sys.stdin = sys.stdin or open(os.devnull, encoding="utf-8")  # noqa: SIM115 (closed is empty)
    on_terminal = sys.stdin.isatty() and sys.stdout.isatty() and os.environ.get("TERM") != "dumb"
    if plain or as_json or not on_terminal:
        from cli.console.plain import run_plain

        run_plain(door, home, as_json=as_json)
    else:
        from cli.console.full_screen import run_full_screen

        unicode = sys.stdout.encoding.lower().startswith("utf")
        run_full_screen(door, home, ascii_only=ascii_only or not unicode)
