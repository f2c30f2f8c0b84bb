"""Writes a stored table's committed log, or one hand of it, as a transcript."""

from collections.abc import Iterator
from typing import BinaryIO

from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.errors import TableError
from mentalpoker.table.first_entry import read_rules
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


def write_transcript(store: TableStore, file: BinaryIO, hand: int | None = None) -> None:
    genesis, certificate = store.genesis(), store.log.certificate(store.valid_until())
    if genesis is None or certificate is None:
        raise TableError("its log has no valid entry")
    version = VERSIONS[read_rules(genesis).version]
    if hand is None:
        beside = _beside_the_log(store, genesis)
        records = _entries(store, 0, certificate, beside)
    else:
        beside, records = [], _one_hand(store, version, genesis, hand)
    file.write(FIRST_LINES[version_for(version, bool(beside))])
    for record in records:
        file.write(framed(record))


def _beside_the_log(store: TableStore, genesis: Entry) -> list[Record]:
    evidence = store.evidence()
    ejected = CommittedLog(store.log, genesis.digest).chain.convicted if evidence else frozenset()
    lies = [Lie(evidence[key]) for key in sorted(evidence.keys() - ejected)]
    return [*lies, *(LateClaim(said.signed) for said in store.claims())]


def _one_hand(store: TableStore, version: Version, genesis: Entry, hand: int) -> Iterator[Record]:
    start, record = store.start(hand), store.record(hand)
    certificate = record and store.log.certificate_from(record.last_entry)
    if start is None or not certificate:
        raise TableError(f"it has no finished hand {hand}")
    yield Logged(genesis)
    yield Skip(start.checkpoint)
    yield from map(Pass, start.passes)
    first = Chain.restore(version.codec.decode(start.checkpoint, Checkpoint).chain).index + 1
    yield from _entries(store, first, certificate, [])


def _entries(
    store: TableStore, index: int, certificate: Certificate, beside: list[Record]
) -> Iterator[Record]:
    while index <= certificate.index:
        entries = store.log.committed(index, min(_BATCH, certificate.index + 1 - index))
        if not entries:
            raise TableError(f"entry {index} is missing from its log")
        yield from map(Logged, entries)
        index += len(entries)
    yield from beside
    yield End(certificate)
