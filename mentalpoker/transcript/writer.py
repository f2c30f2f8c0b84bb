"""Writes a stored table's committed log, or one hand of it, as a transcript."""

from collections.abc import Iterator
from typing import BinaryIO

from mentalpoker.storage.table_store import Archive
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.errors import TableError
from mentalpoker.table.opening import read_rules
from mentalpoker.table.versions import VERSIONS, Version
from mentalpoker.transcript.format import (
    FIRST_LINES,
    End,
    LateClaim,
    Lie,
    Logged,
    Pass,
    Record,
    Skip,
    framed,
    version_for,
)
from netmesh.chain.chain import Chain
from netmesh.chain.entries import Certificate, Entry
from netmesh.replica.committed import CommittedLog

_BATCH = 256


def write_transcript(archive: Archive, file: BinaryIO, hand: int | None = None) -> None:
    genesis, certificate = archive.genesis(), archive.store.certificate(archive.valid_until())
    if genesis is None or certificate is None:
        raise TableError("its log has no valid entry")
    version = VERSIONS[read_rules(genesis).version]
    if hand is None:
        beside = _beside_the_log(archive, genesis)
        records = _entries(archive, 0, certificate, beside)
    else:
        beside, records = [], _one_hand(archive, version, genesis, hand)
    file.write(FIRST_LINES[version_for(version, bool(beside))])
    for record in records:
        file.write(framed(record))


def _beside_the_log(archive: Archive, genesis: Entry) -> list[Record]:
    evidence = archive.evidence()
    ejected = (
        CommittedLog(archive.store, genesis.digest).chain.convicted if evidence else frozenset()
    )
    lies = [Lie(evidence[key]) for key in sorted(evidence.keys() - ejected)]
    return [*lies, *(LateClaim(said.signed) for said in archive.claims())]


def _one_hand(archive: Archive, version: Version, genesis: Entry, hand: int) -> Iterator[Record]:
    start, record = archive.start(hand), archive.record(hand)
    certificate = record and archive.store.certificate_from(record.last_entry)
    if start is None or not certificate:
        raise TableError(f"it has no finished hand {hand}")
    yield Logged(genesis)
    yield Skip(start.checkpoint)
    yield from map(Pass, start.passes)
    first = Chain.restore(version.codec.decode(start.checkpoint, Checkpoint).chain).index + 1
    yield from _entries(archive, first, certificate, [])


def _entries(
    archive: Archive, index: int, certificate: Certificate, beside: list[Record]
) -> Iterator[Record]:
    while index <= certificate.index:
        entries = archive.store.committed(index, min(_BATCH, certificate.index + 1 - index))
        if not entries:
            raise TableError(f"entry {index} is missing from its log")
        yield from map(Logged, entries)
        index += len(entries)
    yield from beside
    yield End(certificate)
