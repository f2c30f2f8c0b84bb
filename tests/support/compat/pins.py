"""A pin is two files: players' homes as a release left them, and what it printed for them.

They are never regenerated. `record.py` adds new ones beside them.
"""

import json
import tarfile

from tests.support.paths import ROOT

FOLDER = ROOT / "tests/compat/v1"


class Pin:
    def __init__(self, name):
        self.name = name
        self.homes = FOLDER / f"{name}.tar.xz"
        self.results = FOLDER / f"{name}.json"

    def __repr__(self):
        return self.name

    def recorded(self):
        return json.loads(self.results.read_text("utf-8"))

    def pack(self, folder):
        """One archive, since every home holds the same log and xz then stores it once."""
        with tarfile.open(self.homes, "w:xz") as store:
            for path in sorted(folder.rglob("*")):
                if path.is_file() and path.suffix != ".lock":
                    member = tarfile.TarInfo(path.relative_to(folder).as_posix())
                    member.size, member.mode = path.stat().st_size, 0o600
                    with path.open("rb") as file:
                        store.addfile(member, file)

    def unpack(self, folder):
        """Leaves a home in `folder` for each player, under their name."""
        with tarfile.open(self.homes) as store:
            for member in store:
                path = folder / member.name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(store.extractfile(member).read())
        return folder


PINS = [Pin(path.stem) for path in sorted(FOLDER.glob("*.json"))]
