"""Writes a stored table's committed log, or one hand of it, as a transcript."""

from collections.abc import Iterator
from typing import BinaryIO

from mentalpoker.player.archive import Archive
from mentalpoker.table.errors import TableError
from mentalpoker.table.starting import Checkpoint
from mentalpoker.transcript.format import FIRST_LINE, End, Logged, Pass, Record, Skip, framed
from netmesh.chain import Chain
from netmesh.log.entries import Certificate
from netmesh.wire import decode

_BATCH = 256


def write_transcript(archive: Archive, file: BinaryIO, hand: int | None = None) -> None:
    file.write(FIRST_LINE)
    for record in _whole(archive) if hand is None else _one_hand(archive, hand):
        file.write(framed(record))


def _whole(archive: Archive) -> Iterator[Record]:
    return _entries(archive, 0, archive.store.certificate())


def _one_hand(archive: Archive, hand: int) -> Iterator[Record]:
    genesis, start, record = archive.genesis(), archive.start(hand), archive.record(hand)
    if genesis is None or start is None or record is None:
        raise TableError(f"it has no finished hand {hand}")
    yield Logged(genesis)
    yield Skip(start.checkpoint)
    yield from map(Pass, start.passes)
    first = Chain.restore(decode(start.checkpoint, Checkpoint).chain).index + 1
    yield from _entries(archive, first, archive.store.certificate_from(record.last_entry))


def _entries(archive: Archive, index: int, certificate: Certificate | None) -> Iterator[Record]:
    if certificate is None:
        raise TableError("its log is empty")
    while index <= certificate.index:
        entries = archive.store.committed(index, min(_BATCH, certificate.index + 1 - index))
        if not entries:
            raise TableError(f"entry {index} is missing from its log")
        yield from map(Logged, entries)
        index += len(entries)
    yield End(certificate)
