"""Notices among one user's programs on one machine, as files in a temporary folder.

mDNS needs a socket on every interface, which a table on loopback must not open.
"""

import os
import stat
import sys
import tempfile
import time
from contextlib import suppress
from itertools import islice
from pathlib import Path

from netmesh.finding.notices import MAX_NOTICE_BYTES, MAX_NOTICES, Notice
from netmesh.wire import encode

# A program that is killed leaves its notice behind, so the living keep theirs fresh.
_STALE_SECONDS = 15.0


class LocalBoard:
    """Any trouble with the folder only loses the finding."""

    def __init__(self) -> None:
        self._notice: Notice | None = None
        self._network = _network_id()

    def post(self, notice: Notice | None) -> None:
        old, self._notice = self._notice, notice
        self.refresh()
        if old:
            with suppress(OSError):
                self._path(old).unlink()

    def refresh(self) -> None:
        if self._notice is None:
            return
        with suppress(OSError):
            path = self._path(self._notice)
            try:
                os.utime(path)
            except FileNotFoundError:
                path.write_bytes(encode(self._notice))
                self._sweep()

    def look(self) -> list[Notice]:
        notices = []
        with suppress(OSError):
            fresh = filter(_is_fresh, _folder().glob(f"{self._network}-*"))
            for path in islice(fresh, MAX_NOTICES):
                with suppress(OSError), path.open("rb") as file:
                    notices.append(Notice.read(file.read(MAX_NOTICE_BYTES + 1)))
        return [each for each in notices if each and all(a.is_loopback for a in each.addresses)]

    def _path(self, notice: Notice) -> Path:
        return _folder() / f"{self._network}-{notice.salt.hex()}"

    def _sweep(self) -> None:
        for path in _folder().iterdir():
            if not _is_fresh(path):
                path.unlink(missing_ok=True)


def _folder() -> Path:
    # On Windows, each user has a temporary folder of their own.
    user = 0 if sys.platform == "win32" else os.getuid()
    folder = Path(tempfile.gettempdir(), f"netmesh-notices-{user}")
    folder.mkdir(0o700, exist_ok=True)
    status = folder.lstat()
    if not stat.S_ISDIR(status.st_mode) or status.st_uid != user:
        raise PermissionError("someone else made the folder")
    return folder


def _network_id() -> int:
    """Containers can share a temporary folder while each has a loopback of its own."""
    with suppress(OSError):
        return os.stat("/proc/self/ns/net").st_ino
    return 0


def _is_fresh(path: Path) -> bool:
    with suppress(OSError):
        return abs(time.time() - path.stat().st_mtime) < _STALE_SECONDS
    return False
