"""The console's own switches, kept from one evening to the next."""

from contextlib import suppress
from pathlib import Path

import msgspec

HELP = {
    "auto-check": "Check whenever that is free",
    "auto-muck": "At the showdown, show a winner, muck a loser",
    "bell": "Ring on your turn",
    "odds": "Show your odds",
    "mouse": "Take clicks; off lets you select text",
}
_FILE = "console.json"
_VERSION = 1


class _Stored(msgspec.Struct):
    version: int
    off: list[str]


def load_settings(home: Path | None) -> dict[str, bool]:
    """Auto-check always starts off: it would play a forgetful player's hands for him."""
    off = {"auto-check"}
    # A few switches are not worth keeping a player from the table.
    with suppress(OSError, msgspec.DecodeError):
        stored = home and msgspec.json.decode((home / _FILE).read_bytes(), type=_Stored)
        if stored and stored.version == _VERSION:
            off.update(stored.off)
    return {name: name not in off for name in HELP}


def save_settings(home: Path, settings: dict[str, bool]) -> None:
    home.mkdir(parents=True, exist_ok=True)
    off = [name for name, on in settings.items() if not on]
    (home / _FILE).write_bytes(msgspec.json.encode(_Stored(_VERSION, off)))
