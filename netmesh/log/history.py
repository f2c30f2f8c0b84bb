"""The committed log: its store, the chain at its head, and checkpoints for a quick restart."""

from collections.abc import Sequence
from typing import TypeVar

from netmesh.chain import Chain, ChainError
from netmesh.log.entries import MAX_STUBS, Certificate, Entry
from netmesh.log.frames import Excerpt
from netmesh.store import Store, StoreError
from netmesh.wire import WireError, decode

CHECKPOINT_EVERY = 256
EXCERPT_ENTRIES = 512
EXCERPT_BYTES = 1_000_000

T = TypeVar("T")


def load(store: Store, name: str, kind: type[T]) -> T | None:
    data = store.get(name)
    try:
        return None if data is None else decode(data, kind)
    except WireError as error:
        raise StoreError(f"The record of this table is damaged at {name}: {error}.") from None


def load_all(store: Store, prefix: str, kind: type[T]) -> list[T]:
    return [each for name in store.names(prefix) if (each := load(store, name, kind)) is not None]


class History:
    def __init__(self, store: Store, table_id: bytes) -> None:
        if store.digest(0) not in (None, table_id):
            raise StoreError("This record belongs to another table.")
        self._store = store
        self._table_id = table_id
        self.certificate = store.certificate()
        self.chain = self.chain_at(-1 if self.certificate is None else self.certificate.index)

    def commit(self, entries: Sequence[Entry], chain: Chain, certificate: Certificate) -> None:
        """Store checked entries. `chain` is the state after them."""
        self._store.append(entries, certificate)
        if (stretch := chain.index // CHECKPOINT_EVERY) > self.chain.index // CHECKPOINT_EVERY:
            self._store.put(f"log/chain/{stretch}", chain.snapshot())
        self.chain, self.certificate = chain, certificate

    def chain_at(self, index: int) -> Chain:
        try:
            chain = self._checkpoint(index)
            while chain.index < index:
                entries = self._store.committed(chain.index + 1, index - chain.index)
                if not entries:
                    raise ChainError(f"entry {chain.index + 1} is missing")
                for entry in entries:
                    chain.append(entry, trusted=True)
        except ChainError as error:
            raise StoreError(f"The record of this table is damaged: {error}.") from None
        return chain

    def excerpt(self, start: int) -> Excerpt | None:
        """Entries from `start` up to a certificate, if we have committed that far."""
        entries = self._store.committed(start, EXCERPT_ENTRIES, EXCERPT_BYTES)
        if not entries:
            return None
        certificate = self._store.certificate(entries[-1].index)
        if certificate is None or certificate.index < start:
            # What lies between two of our certificates reached us in one frame, so it fits in one.
            certificate = self._store.certificate_from(start)
            if certificate is None:
                return None
            count = min(certificate.index - start + 1, MAX_STUBS)
            entries = self._store.committed(start, count, 2**24)
        return Excerpt(tuple(entries[: certificate.index - start + 1]), certificate)

    def _checkpoint(self, index: int) -> Chain:
        for stretch in range(index // CHECKPOINT_EVERY, -1, -1):
            data = self._store.get(f"log/chain/{stretch}")
            if data is not None and (chain := Chain.restore(data)).index <= index:
                return chain
        return Chain(self._table_id)
