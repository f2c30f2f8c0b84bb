"""`--debug`: a log file that is safe to attach to a public bug report."""

import logging
import os
import platform
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib.metadata import version
from logging.handlers import RotatingFileHandler
from pathlib import Path
from typing import Any

import click

from netmesh.errors import errors_in

_MAX_BYTES = 2_000_000
_log = logging.getLogger("cli")


class _OwnerOnlyFile(RotatingFileHandler):
    def _open(self) -> Any:
        return open(self.baseFilename, "a", encoding="utf-8", opener=partial(os.open, mode=0o600))


@contextmanager
def debug_log(home: Path, command: str | None) -> Iterator[None]:
    home.mkdir(0o700, parents=True, exist_ok=True)
    file = _OwnerOnlyFile(home / "debug.log", maxBytes=_MAX_BYTES, backupCount=1)
    file.setFormatter(logging.Formatter("%(asctime)s %(name)s %(message)s"))
    logging.raiseExceptions = False  # A full disk must not print over the console.
    for logger in map(logging.getLogger, ("cli", "mentalpoker", "netmesh")):
        logger.setLevel(logging.DEBUG)
        logger.handlers, logger.propagate = [file], False
    versions = version("p2p-poker"), platform.python_version(), platform.platform()
    _log.debug("mentalpoker %s, Python %s, %s: %s", *versions, command)
    try:
        yield
    except BaseException as raised:
        for error in errors_in(raised):  # Its message could hold a card or a path.
            _log.debug("stopped by %s", type(error).__name__)
            for frame, line in traceback.walk_tb(error.__traceback__):
                module = frame.f_globals.get("__name__")
                _log.debug("  %s:%d in %s", module, line, frame.f_code.co_name)
        raise
    finally:
        click.echo(f"The debug log is in {file.baseFilename}", err=True)
