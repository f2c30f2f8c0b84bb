"""The records that one copy of a club holds, each with every signature seen on it."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from mentalpoker.club import records
from mentalpoker.club.records import BadRecord, Record, Results, Signature, Signed, Signer, Stance

R = TypeVar("R", covariant=True)
T = TypeVar("T")
_SIGNATURE_BYTES = 100
_BATCH = 200  # records
# Others can draw any number of these from an honest key, so it answers for no record by them.
UNCHARGED = frozenset([Stance.READY, Stance.IN_FORCE, Stance.NO])


class Held(NamedTuple, Generic[R]):
    digest: bytes
    record: R
    body: bytes
    proofs: dict[Signer, bytes]

    def signers(self, *stances: Stance) -> set[bytes]:
        return {key for key, stance in self.proofs if stance in stances}

    def signed(self) -> Signed:
        signatures = (Signature(*signer, proof) for signer, proof in sorted(self.proofs.items()))
        return Signed(self.body, tuple(signatures))


class RecordSet:
    def __init__(self) -> None:
        self.held: dict[bytes, Held[Record]] = {}
        self.size = 0  # signatures. The set only grows, so this also tells that it has changed
        self.bytes_signed = defaultdict[bytes, int](int)  # by key

    def of(self, kind: type[T]) -> Iterator[Held[T]]:
        return (held for held in self.held.values() if isinstance(held.record, kind))  # type: ignore[misc]

    def add(self, new: Held[Record], signers: Iterable[Signer]) -> None:
        """Takes the record with just these of its signatures."""
        held = self.held.get(new.digest)
        if held is None:
            held = self.held[new.digest] = Held(new.digest, new.record, new.body, {})
        proofs, cost = held.proofs, cost_of(new)
        for signer in signers:
            if signer not in proofs:
                proofs[signer] = new.proofs[signer]
                self.size += 1
                if signer[1] not in UNCHARGED:
                    self.bytes_signed[signer[0]] += cost

    def checked(self, offered: Sequence[Signed]) -> list[Held[Record]]:
        """What is new in these. Raises BadRecord."""
        if len(offered) <= _BATCH:
            return [held for signed in offered if (held := self._news_in(signed))]
        from concurrent.futures import ThreadPoolExecutor

        # The library lets go of Python's lock while it checks a signature.
        batches = (offered[at : at + _BATCH] for at in range(0, len(offered), _BATCH))
        with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as pool:
            return list(chain.from_iterable(pool.map(self.checked, batches)))

    def _news_in(self, signed: Signed) -> Held[Record] | None:
        digest = records.digest_of(signed.body)
        ours = self.held.get(digest)
        proofs = {(each.key, each.stance): each.proof for each in signed.signatures}
        news = {s: proof for s, proof in proofs.items() if not ours or s not in ours.proofs}
        if not news:
            return None
        record = ours.record if ours else records.read(signed.body)
        if not records.holds(record, digest, news):
            raise BadRecord("a signature is false")
        return Held(digest, record, signed.body, news)


def cost_of(held: Held[Record]) -> int:
    """In bytes, with room for the signatures of a night's guests."""
    lines = held.record.tally.lines if isinstance(held.record, Results) else ()
    return len(held.body) + _SIGNATURE_BYTES * (1 + 2 * len(lines))
