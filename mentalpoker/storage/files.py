"""What every file in a player's folder has in common."""

import os
from pathlib import Path


class HomeError(Exception):
    """The text is one sentence for the user."""


def write_private(path: Path, data: bytes) -> None:
    """All of it or none, whenever the power goes."""
    draft = path.with_suffix(f".{os.getpid()}.new")
    with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    draft.replace(path)
