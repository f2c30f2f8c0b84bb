"""Stores the evidence against each liar, and the rival history if the log has halted."""

from collections.abc import Iterable

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Evidence
from netmesh.chain.evidence import evidence_holds
from netmesh.replica.frames import Accusation, Excerpt
from netmesh.store.interface import Store, load, load_all
from netmesh.wire import Record, encode

_EVIDENCE = "log/evidence/"
_HALT = "log/halt"


class Halt(Record):
    reason: str  # unused and now left empty, but stored records have the field
    rival: Excerpt  # the other history, from the entry where it leaves ours


class Convictions:
    def __init__(self, store: Store) -> None:
        self._store = store
        held = [accusation.evidence for accusation in load_all(store, _EVIDENCE, Accusation)]
        self.evidence = {evidence.signed.key: evidence for evidence in held}
        self.halt = load(store, _HALT, Halt)
        self.rival: Excerpt | None = None  # the latest rival history seen, which is not stored

    def hear(self, claims: Iterable[Evidence], chain: Chain) -> list[Evidence]:
        """Store and return the evidence that is valid and convicts someone new."""
        accepted = []
        for evidence in claims:
            key = evidence.signed.key
            is_news = key in chain.veterans and key not in self.evidence
            if is_news and evidence_holds(chain.table_id, evidence):
                self._store.put(_EVIDENCE + key.hex(), encode(Accusation(evidence)))
                self.evidence[key] = evidence
                accepted.append(evidence)
        return accepted

    def stop(self, rival: Excerpt) -> None:
        self.halt = Halt("", rival)
        self._store.put(_HALT, encode(self.halt))
