"""The transcript file: a first line, then records, each behind its length and before a checksum.

The signatures are what make it evidence. The checksums only say where damage is.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from mentalpoker.table.codec import Packed
from mentalpoker.table.versions import Version
from netmesh.chain.entries import Certificate, Entry, Evidence
from netmesh.wire import WireError, decode, encode

# Version 2 adds the records that stand beside the log. A table of version 1 with none is written as
# version 1, to the same bytes as ever.
TRANSCRIPT_VERSION = 2
MAX_RECORD_BYTES = 32_000_000
_NAME = b"mentalpoker transcript "
FIRST_LINES = {version: _NAME + b"%d\n" % version for version in (1, TRANSCRIPT_VERSION)}
FIRST_LINE = FIRST_LINES[TRANSCRIPT_VERSION]


class TranscriptError(Exception):
    """The text is one sentence with the place and the cause."""


class Logged(Packed, tag="Logged"):
    entry: Entry


class Skip(Packed, tag="Skip"):
    """In the transcript of one hand: the table as that hand began, in place of earlier entries."""

    checkpoint: bytes


class Pass(Packed, tag="Pass"):
    """After a Skip: a signed message that made the hand's deck, or agreed to its stakes."""

    signed: bytes


class Lie(Packed, tag="Lie"):
    """Proof that a key lied about the log, where the log itself never got to eject it."""

    evidence: Evidence


class LateClaim(Packed, tag="LateClaim"):
    """A signed claim to a pot that was set aside, which the log never got to commit."""

    signed: bytes


class End(Packed, tag="End"):
    certificate: Certificate


Record = Logged | Skip | Pass | Lie | LateClaim | End


def is_transcript(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_NAME)) == _NAME


def version_of(path: Path) -> int | None:
    with path.open("rb") as file:
        line = file.read(len(FIRST_LINE))
    return next((version for version, each in FIRST_LINES.items() if each == line), None)


def version_for(table: Version, has_more_than_log: bool) -> int:
    return TRANSCRIPT_VERSION if has_more_than_log else table.transcript


def framed(record: Record) -> bytes:
    body = encode(record)
    data = len(body).to_bytes(4) + body
    return data + zlib.crc32(data).to_bytes(4)


def read_records(file: BinaryIO) -> Iterator[tuple[int, Record]]:
    """Each record with the byte at which it starts, through the End and not a byte more."""
    _check_first_line(file.read(len(FIRST_LINE)))
    offset, record = len(FIRST_LINE), None
    while not isinstance(record, End):
        head = _read(file, 4, offset)
        size = int.from_bytes(head)
        if size > MAX_RECORD_BYTES:
            raise TranscriptError(f"The record at byte {offset} is damaged: it is far too long.")
        body, checksum = _read(file, size, offset), _read(file, 4, offset)
        if zlib.crc32(body, zlib.crc32(head)) != int.from_bytes(checksum):
            raise TranscriptError(
                f"The record at bytes {offset} to {offset + size + 7} was changed: "
                "its checksum does not match."
            )
        try:
            record = decode(body, Record)
        except WireError as error:
            raise TranscriptError(f"The record at byte {offset} holds {error}.") from None
        yield offset, record
        offset += size + 8
    if file.read(1):
        raise TranscriptError(f"Something was added at byte {offset}, after the transcript's end.")


def _read(file: BinaryIO, size: int, offset: int) -> bytes:
    data = file.read(size)
    if len(data) < size:
        raise TranscriptError(
            f"The file is cut short at byte {file.tell()}, or the length at byte {offset} is wrong."
        )
    return data


def _check_first_line(line: bytes) -> None:
    if line in FIRST_LINES.values():
        return
    if any(each.startswith(line) for each in FIRST_LINES.values()):
        raise TranscriptError(f"The file is cut short at byte {len(line)}, in its first line.")
    if line.startswith(_NAME) and line[-2:-1].isdigit() and line.endswith(b"\n"):
        raise TranscriptError(
            f"Byte {len(_NAME)} says that this is a transcript of version {line[-2:-1].decode()}, "
            f"and this program reads versions 1 to {TRANSCRIPT_VERSION}."
        )
    at = next(
        at for at, byte in enumerate(line) if all(byte != each[at] for each in FIRST_LINES.values())
    )
    raise TranscriptError(f"This is not a transcript: its first line is wrong at byte {at}.")
