"""The records that one copy of a club holds, each with every signature seen on it."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

from mentalpoker.club import records
from mentalpoker.club.records import BadRecord, Record, Signature, Signed, Stance

R = TypeVar("R", covariant=True)
T = TypeVar("T")
_SIGNATURE_BYTES = 100


class Held(NamedTuple, Generic[R]):
    digest: bytes
    record: R
    body: bytes
    proofs: dict[tuple[bytes, Stance], bytes]  # by key and stance

    def signers(self, *stances: Stance) -> set[bytes]:
        return {key for key, stance in self.proofs if stance in stances}

    def signed(self) -> Signed:
        signatures = (Signature(*signer, proof) for signer, proof in sorted(self.proofs.items()))
        return Signed(self.body, tuple(signatures))


class RecordSet:
    def __init__(self) -> None:
        self.held: dict[bytes, Held[Record]] = {}
        self.size = 0  # signatures. The set only grows, so this also tells that it has changed
        self.bytes_signed = Counter[bytes]()  # by key

    def of(self, kind: type[T]) -> Iterator[Held[T]]:
        return (held for held in self.held.values() if isinstance(held.record, kind))  # type: ignore[misc]

    def add(self, new: Held[Record], signers: Collection[tuple[bytes, Stance]]) -> None:
        """Takes the record with just these of its signatures."""
        held = self.held.setdefault(new.digest, new._replace(proofs={}))
        for signer in signers:
            if signer not in held.proofs:
                held.proofs[signer] = new.proofs[signer]
                self.size += 1
                if signer[1] is not Stance.READY:  # Anyone can bring those, for every hand.
                    self.bytes_signed[signer[0]] += len(new.body) + _SIGNATURE_BYTES

    def checked(self, offered: Iterable[Signed]) -> list[Held[Record]]:
        """What is new in these. Raises BadRecord. It changes nothing, so may run in a thread."""
        found = []
        for signed in offered:
            digest = records.digest_of(signed.body)
            ours = self.held.get(digest)
            known = ours.proofs if ours else {}
            if news := [s for s in signed.signatures if (s.key, s.stance) not in known]:
                record = ours.record if ours else records.read(signed.body)
                if not all(records.holds(record, digest, signature) for signature in news):
                    raise BadRecord("a signature is false")
                proofs = {(s.key, s.stance): s.proof for s in news}
                found.append(Held(digest, record, signed.body, proofs))
        return found
