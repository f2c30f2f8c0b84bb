"""A member's copy of a club on disk: a line for the version, one for each record, and a last line.

The last line has the count, and a MAC that only this identity can make. While that holds, opening
checks no signature again. Any other file, such as another member's, has every signature checked.
"""

import binascii
import hmac
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
from filelock import FileLock

from mentalpoker.club import records
from mentalpoker.club.club import Club
from mentalpoker.club.record_set import Held, RecordSet
from mentalpoker.club.records import BadRecord, Founding, Record, Signed
from mentalpoker.storage.files import HomeError, write_private
from netmesh.identity import Identity
from netmesh.wire import encode

FORMAT = 1
MAX_FILE_BYTES = 200_000_000
SUFFIX = ".club"
_HEADER = b"mentalpoker club "
_FIRST_LINE = b"%s%d" % (_HEADER, FORMAT)
_read_signed = msgspec.msgpack.Decoder(Signed).decode
_read_record = msgspec.msgpack.Decoder(Record).decode


class DamagedClub(HomeError):
    pass


class ClubFile:
    """Several programs may have it open: each write first takes in what the others have added."""

    def __init__(self, path: Path, identity: Identity) -> None:
        self.path, self._identity = path, identity
        self.short_id, _, self.name = path.stem.partition("-")
        self._seen: tuple[int, ...] = ()  # the file as we last read or wrote it
        self._size = 0  # of the records in it then

    def load(self) -> Club:
        self._seen, lines = self._stamp(), self._lines(self.path)
        if lines[-1:] == [self._last_line(lines[1:-1])]:
            founding, *rest = map(_unchecked, lines[1:-1])
            club = Club(self._identity, founding)
            club.restore(rest)
            self._size = club.records.size
            return club
        found, lost = _salvage(lines)
        if lost or (copy := self._rebuilt(found)) is None:
            raise DamagedClub(
                f"The file of the club {self.name} is damaged. Run `mentalpoker club "
                f"{self.short_id} --repair` to keep what is sound. The rest comes back from the "
                "other members at the next table, or at once with `--from` and a copy of theirs."
            )
        self._size = 0
        return copy

    def sync(self, club: Club) -> None:
        """Afterwards the file and the club hold the same."""
        if (self._stamp(), club.records.size) == (self._seen, self._size):
            return
        with FileLock(self.path.with_suffix(".lock")):
            if self.path.exists() and self._stamp() != self._seen:
                club.restore(self.load().records.held.values())
            if club.records.size != self._size or not self.path.exists():
                self._write(club)

    def repair(self, other: Path | None) -> tuple[Club | None, int]:
        """The club, or None if its founding is lost, and how many records could not be read."""
        with FileLock(self.path.with_suffix(".lock")):
            found, lost = _salvage(self._lines(self.path))
            theirs = _salvage(self._lines(other))[0] if other else []
            if other and self._rebuilt(theirs) is None:
                raise HomeError(f"{other} is not a copy of the club {self.name}.")
            club = self._rebuilt(found + theirs)
            if lost or club is None:
                write_private(self.path.with_suffix(".damaged"), self.path.read_bytes())
            if club is None:
                self.path.unlink()
            else:
                self._write(club)
        return club, lost

    def _rebuilt(self, found: Sequence[Held[Record]]) -> Club | None:
        for held in found:
            if isinstance(held.record, Founding) and held.digest.hex().startswith(self.short_id):
                return Club.copied(self._identity, held.digest, found, self._identity.key)
        return None

    def _write(self, club: Club) -> None:
        lines = []
        for held in club.records.held.values():  # The founding is the first.
            lines.append(binascii.b2a_base64(encode(held.signed()), newline=False))
        write_private(self.path, b"\n".join([_FIRST_LINE, *lines, self._last_line(lines), b""]))
        self._seen, self._size = self._stamp(), club.records.size

    def _last_line(self, lines: Sequence[bytes]) -> bytes:
        key = hmac.digest(self._identity.seed, b"mentalpoker club file", "sha256")
        mac = hmac.digest(key, b"\n".join([_FIRST_LINE, *lines]), "sha256")
        return b"end %d %s" % (len(lines), mac.hex().encode())

    def _lines(self, path: Path) -> list[bytes]:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise HomeError(f"{path} is too large: a club has at most {MAX_FILE_BYTES:,} bytes.")
        lines = path.read_bytes().strip().splitlines()
        version = re.search(_HEADER + rb"(\d{1,9})$", lines[0]) if lines else None
        # A file that we wrote ourselves is not from a later release, whatever became of that digit.
        if version and int(version[1]) > FORMAT and lines[-1] != self._last_line(lines[1:-1]):
            raise HomeError(
                f"{path} is from a later release, in format {int(version[1])}: upgrade."
            )
        return lines

    def _stamp(self) -> tuple[int, ...]:
        with suppress(FileNotFoundError):
            status = self.path.stat()
            return status.st_ino, status.st_mtime_ns, status.st_size
        return ()


def _unchecked(line: bytes) -> Held[Record]:
    signed = _read_signed(binascii.a2b_base64(line))
    proofs = {(each.key, each.stance): each.proof for each in signed.signatures}
    return Held(records.digest_of(signed.body), _read_record(signed.body), signed.body, proofs)


def _salvage(lines: Sequence[bytes]) -> tuple[list[Held[Record]], int]:
    """The sound records, and the least number that is missing."""
    found = list(_sound(lines))
    ending = re.fullmatch(rb"end (\d{1,9}) \S*", lines[-1]) if lines else None
    stated = max(int(ending[1]), len(lines) - 2) if ending else max(len(lines) - 1, len(found) + 1)
    return found, max(0, stated - len({held.digest for held in found}))


def _sound(lines: Sequence[bytes]) -> Iterator[Held[Record]]:
    empty = RecordSet()
    for line in lines:
        with suppress(binascii.Error, msgspec.DecodeError, BadRecord):
            yield from empty.checked([_read_signed(binascii.a2b_base64(line))])
