"""Writes a stored table's committed log, or one hand of it, as a transcript."""

from itertools import chain
from typing import BinaryIO

from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.errors import TableError
from mentalpoker.table.first_entry import read_rules
from mentalpoker.table.versions import VERSIONS
from mentalpoker.transcript import format as f
from netmesh.chain.chain import Chain
from netmesh.chain.entries import Entry
from netmesh.replica.committed import CommittedLog


def write_transcript(store: TableStore, file: BinaryIO, hand: int | None = None) -> None:
    genesis, certificate = store.genesis(), store.log.certificate(store.valid_until())
    if genesis is None or certificate is None:
        raise TableError("its log has no valid entry")
    version, first = VERSIONS[read_rules(genesis).version], 1
    opening: list[f.Record] = [f.Logged(genesis)]
    beside = _beside_the_log(store, genesis) if hand is None else []
    if hand is not None:
        start, record = store.start(hand), store.record(hand)
        certificate = store.log.certificate_from(record.last_entry) if record else None
        if start is None or certificate is None:
            raise TableError(f"it has no finished hand {hand}")
        opening += [f.Skip(start.checkpoint), *map(f.Pass, start.passes)]
        first = Chain.restore(version.codec.decode(start.checkpoint, Checkpoint).chain).index + 1
    file.write(f.FIRST_LINES[f.version_for(version, bool(beside))])
    logged = map(f.Logged, store.entries(first, certificate.index))
    file.writelines(map(f.framed, chain(opening, logged, beside, [f.End(certificate)])))


def _beside_the_log(store: TableStore, genesis: Entry) -> list[f.Record]:
    evidence = store.evidence()
    ejected = CommittedLog(store.log, genesis.digest).chain.convicted if evidence else frozenset()
    lies = [f.Lie(evidence[key]) for key in sorted(evidence.keys() - ejected)]
    return [*lies, *(f.LateClaim(said.signed) for said in store.claims())]
