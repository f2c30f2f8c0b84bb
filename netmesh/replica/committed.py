"""The committed log: reads and writes it, and saves snapshots so that a restart is quick."""

from bisect import bisect_right
from collections.abc import Sequence

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.entries import (
    MAX_HEADERS,
    Ballot,
    Certificate,
    Entry,
    MemberSignature,
    NewView,
    Receipt,
)
from netmesh.chain.signatures import receipt_of
from netmesh.replica.frames import Excerpt
from netmesh.store.interface import Store, StoreError

CHECKPOINT_EVERY = 256
EXCERPT_ENTRIES = 512
EXCERPT_BYTES = 1_000_000
_LONGEST_RUN_ON = 32  # entries past a reader's limit that we send to reach a certificate


def first_certificate(genesis: Entry) -> Certificate:
    """The first entry's certificate. The founder is its only signer."""
    header = genesis.header
    return Certificate(header.mark, (MemberSignature(header.ballot.sequencer, genesis.signature),))


class CommittedLog:
    def __init__(self, store: Store, table_id: bytes) -> None:
        if store.digest(0) not in (None, table_id):
            raise StoreError("This record belongs to another table.")
        self._store = store
        self._table_id = table_id
        self._receipts: dict[bytes, Receipt] = {}
        self.certificate = store.certificate()
        self.chain = self.chain_at(-1 if self.certificate is None else self.certificate.index)

    def commit(self, entries: Sequence[Entry], chain: Chain, certificate: Certificate) -> None:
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
            # The entries between two certificates reached us in one frame, so they fit in one.
            certificate = self._store.certificate_from(start)
            if certificate is None:
                return None
            count = min(certificate.index - start + 1, MAX_HEADERS)
            entries = self._store.committed(start, count, 2**24)
        return Excerpt(tuple(entries[: certificate.index - start + 1]), certificate)

    def excerpt_within(self, start: int, limit: int, ceiling: int) -> Excerpt | None:
        """An excerpt that ends at the first certificate from `limit` on, never past `ceiling`."""
        end = min(limit, ceiling)
        if start > max(0, end) or (excerpt := self.excerpt(start)) is None:
            return None
        if excerpt.certificate.index <= end:
            return excerpt
        entries = excerpt.entries
        known = [each.payload.certificate for each in entries if isinstance(each.payload, NewView)]
        known += [first_certificate(entries[0])] if start == 0 else []
        known += filter(None, [self._store.certificate(end)])
        if limit > 0 and all(each.index != limit for each in known):
            after = self._store.certificate_from(limit)
            if after and after.index <= min(ceiling, limit + _LONGEST_RUN_ON):
                known.append(after)
                end = after.index
        end = max(0, min(end, entries[-1].index))
        fitting = [each for each in known if start <= each.index <= end]
        last = max(fitting, key=lambda each: each.index, default=None)
        return None if last is None else Excerpt(entries[: last.index - start + 1], last)

    def view_after(self, ballot: Ballot) -> Excerpt | None:
        """Our first view after `ballot`, from the certificate that it builds on to its own."""

        def entry_at(index: int) -> Entry:
            return self._store.committed(index, 1)[0]

        indices = range(self.chain.index + 1)
        opened = bisect_right(indices, ballot, key=lambda index: entry_at(index).header.ballot)
        certificate = self._store.certificate_from(opened)
        if certificate is None or not isinstance(view := entry_at(opened).payload, NewView):
            return None
        start = view.certificate.index + 1
        count = certificate.index - start + 1
        entries = tuple(self._store.committed(start, min(count, MAX_HEADERS)))
        return Excerpt(entries, certificate) if len(entries) == count else None

    def last_receipt(self, author: bytes) -> Receipt | None:
        counter = self.chain.counters.get(author)
        if counter is None:
            return None
        if author not in self._receipts or self._receipts[author].counter != counter:
            self._receipts[author] = self._find_receipt(author, counter)
        return self._receipts[author]

    def _find_receipt(self, author: bytes, counter: int) -> Receipt:
        end = self.chain.index
        while (earlier := self._checkpoint(end - 1)).counters.get(author) == counter:
            end = earlier.index
        for index in range(end, 0, -1):
            for entry in self._store.committed(index, 1):
                for message in entry.messages:
                    if (message.author, message.counter) == (author, counter):
                        return receipt_of(message)
        raise StoreError("The record of this table is damaged: a message is missing.")

    def _checkpoint(self, index: int) -> Chain:
        for stretch in range(index // CHECKPOINT_EVERY, -1, -1):
            data = self._store.get(f"log/chain/{stretch}")
            if data is not None and (chain := Chain.restore(data)).index <= index:
                return chain
        return Chain(self._table_id)
