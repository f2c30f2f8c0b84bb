"""The transcript file: a first line, then records, each behind its length and before a checksum.

The signatures are what make it evidence. The checksums only say where damage is.
"""

import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from msgspec import Struct

from netmesh.log.entries import Certificate, Entry
from netmesh.wire import WireError, decode, encode

TRANSCRIPT_VERSION = 1
MAX_RECORD_BYTES = 32_000_000
_NAME = b"mentalpoker transcript "
FIRST_LINE = _NAME + b"%d\n" % TRANSCRIPT_VERSION


class TranscriptError(Exception):
    """The text is one sentence with the place and the cause."""


class _Record(Struct, frozen=True, array_like=True, tag=True):
    pass


class Logged(_Record, frozen=True):
    entry: Entry


class Skip(_Record, frozen=True):
    """In the transcript of one hand: the table as that hand began, in place of earlier entries."""

    checkpoint: bytes


class Pass(_Record, frozen=True):
    """After a Skip: one of the signed messages that made the hand's deck."""

    signed: bytes


class End(_Record, frozen=True):
    certificate: Certificate


Record = Logged | Skip | Pass | End


def is_transcript(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_NAME)) == _NAME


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
    if line == FIRST_LINE:
        return
    if FIRST_LINE.startswith(line):
        raise TranscriptError(f"The file is cut short at byte {len(line)}, in its first line.")
    if line.startswith(_NAME) and line[-2:-1].isdigit() and line.endswith(b"\n"):
        raise TranscriptError(
            f"Byte {len(_NAME)} says that this is a transcript of version {line[-2:-1].decode()}, "
            f"and this program reads version {TRANSCRIPT_VERSION}."
        )
    at = next(at for at, byte in enumerate(line) if byte != FIRST_LINE[at])
    raise TranscriptError(f"This is not a transcript: its first line is wrong at byte {at}.")
