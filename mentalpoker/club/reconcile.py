"""Swapping records with the others at a table. Each side fetches what it lacks, and trusts nothing.

Everyone says what they hold, as one digest. Whoever holds something else asks with a digest for
each of 256 buckets, and is sent the buckets that differ, a page at a time.
"""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from mentalpoker.club.club import Club
from mentalpoker.club.record_set import RecordSet
from mentalpoker.club.records import Signed
from mentalpoker.table.codec import Packed
from mentalpoker.table.rules import Count
from netmesh.rate_limit import Bucket, Rate
from netmesh.wire import encode

_BUCKETS = 256
_BUCKET_BYTES = 16
_SUMMARY_BYTES = _BUCKETS * _BUCKET_BYTES
_PAGE_BYTES = 250_000
MAX_FETCH_BYTES = 64_000_000
_REPEAT_SECONDS = 2.0
_PAGES = Rate(10, 300)  # sent to one member
_FETCHES = Rate(2, 10)  # begun from one member

Short = Annotated[bytes, Meta(max_length=32)]


class Have(Packed, tag="Have"):
    """Both are empty from someone who is no member."""

    roster: Short
    records: Short  # empty to someone who is no member


class Want(Packed, tag="Want"):
    buckets: Annotated[bytes, Meta(min_length=_SUMMARY_BYTES, max_length=_SUMMARY_BYTES)]
    after: Short  # the digest of the last record received
    number: Count


class Page(Packed, tag="Page"):
    number: Count  # of the request
    records: tuple[Signed, ...]
    last: Short  # empty if there are no more


class Farewell(Packed, tag="Farewell"):
    """How the night ended for the sender, who may be a guest."""

    results: Annotated[tuple[Signed, ...], Meta(max_length=2)]


Letter = Have | Want | Page | Farewell


class Summary:
    def __init__(self, records: RecordSet) -> None:
        self.size, self.digests = records.size, sorted(records.held)
        hashes = [hashlib.sha256() for _ in range(_BUCKETS)]
        for digest in self.digests:
            hashes[digest[0]].update(encode((digest, sorted(records.held[digest].proofs))))
        self.buckets = b"".join(each.digest()[:_BUCKET_BYTES] for each in hashes)
        self.root = hashlib.sha256(self.buckets).digest()

    def differing(self, theirs: bytes, after: bytes) -> Iterator[bytes]:
        for digest in self.digests:
            place = slice(digest[0] * _BUCKET_BYTES, (digest[0] + 1) * _BUCKET_BYTES)
            if digest > after and self.buckets[place] != theirs[place]:
                yield digest


@dataclass
class _Fetch:
    of: tuple[bytes, bytes]  # what they said they had, and our roster then
    want: Want
    began_at: float
    asked_at: float = -math.inf
    records: list[Signed] = field(default_factory=list)
    size: int = 0


@dataclass
class _Peer:
    has: Have | None = None
    told: Have | None = None
    told_at: float = 0.0
    fetch: _Fetch | None = None
    fetched: tuple[bytes, bytes] | None = None
    pages: Bucket = field(default_factory=Bucket)
    fetches: Bucket = field(default_factory=Bucket)


class Reconciler:
    """Give it letters and call `step`, then send `outbox`. Check and merge what is in `fetched`."""

    def __init__(self, club: Club | None) -> None:
        self.club = club  # None for a guest, or a member who has yet to get a copy
        self.outbox: list[tuple[bytes, Letter]] = []
        self.fetched: list[tuple[bytes, list[Signed]]] = []
        self._peers: dict[bytes, _Peer] = {}
        self._summary = Summary(RecordSet())
        self._requests = 0
        self._ignored: set[bytes] = set()

    def receive(self, sender: bytes, letter: Have | Want | Page, now: float) -> None:
        peer = self._peers.setdefault(sender, _Peer())
        if isinstance(letter, Have):
            peer.has = letter
        elif isinstance(letter, Page):
            self._take_page(sender, peer, letter)
        elif self._shares_with(sender) and peer.pages.take(_PAGES, 1, now):
            self.outbox.append((sender, self._page(letter)))

    def step(self, in_reach: frozenset[bytes], now: float) -> None:
        club, summary = self.club, self._summed_up()
        roster = club.roster.digest if club and club.is_member else b""
        self._peers = {key: self._peers.get(key) or _Peer() for key in sorted(in_reach)}
        for key, peer in self._peers.items():
            have = Have(roster, summary.root if self._shares_with(key) else b"")
            if have != peer.told or now >= peer.told_at + _REPEAT_SECONDS:
                peer.told, peer.told_at = have, now
                self.outbox.append((key, have))
            is_due = key not in self._ignored and self._has_news(peer) and self._may_fetch(now)
            if peer.has and is_due and peer.fetches.take(_FETCHES, 1, now):
                want = self._want(summary.buckets, b"")
                peer.fetch = _Fetch((peer.has.records, roster), want, now)
            if peer.fetch and now >= peer.fetch.asked_at + _REPEAT_SECONDS:
                peer.fetch.asked_at = now
                self.outbox.append((key, peer.fetch.want))

    def ignore(self, sender: bytes) -> None:
        """Fetch nothing more from someone who has sent what no honest member would."""
        self._ignored.add(sender)

    def offers(self) -> dict[bytes, Have]:
        return {key: peer.has for key, peer in self._peers.items() if peer.has}

    def is_level(self) -> bool:
        """Whether every member in reach says that they hold just what we do."""
        root, peers = self._summed_up().root, self._peers.items()
        members = [
            peer for key, peer in peers if self._shares_with(key) and key not in self._ignored
        ]
        return all(peer.has and peer.has.records == root for peer in members)

    def _shares_with(self, key: bytes) -> bool:
        return self.club is not None and self.club.is_member and key in self.club.roster.keys

    def _has_news(self, peer: _Peer) -> bool:
        """Someone whom we do not know as a member may bring the change that admitted them."""
        if not (peer.has and peer.has.records) or peer.fetch:
            return False
        roster = peer.told.roster if peer.told else b""
        return peer.has.records != self._summary.root and peer.fetched != (peer.has.records, roster)

    def _may_fetch(self, now: float) -> bool:
        """One at a time saves fetching the same from all. One that drags on holds up no other."""
        return not any(
            peer.fetch and now < peer.fetch.began_at + _REPEAT_SECONDS
            for peer in self._peers.values()
        )

    def _want(self, buckets: bytes, after: bytes) -> Want:
        self._requests += 1
        return Want(buckets, after, self._requests)

    def _take_page(self, sender: bytes, peer: _Peer, page: Page) -> None:
        fetch = peer.fetch
        if fetch is None or page.number != fetch.want.number:
            return
        fetch.records += page.records
        fetch.size += len(encode(page))
        if fetch.size > MAX_FETCH_BYTES:
            peer.fetch = None
            self.ignore(sender)
        elif page.last:
            fetch.want, fetch.asked_at = self._want(fetch.want.buckets, page.last), -math.inf
        else:
            peer.fetch, peer.fetched = None, fetch.of
            self.fetched.append((sender, fetch.records))

    def _page(self, want: Want) -> Page:
        held = self.club.records.held if self.club else {}
        found: list[Signed] = []
        size, last = 0, b""
        for digest in self._summed_up().differing(want.buckets, want.after):
            signed = held[digest].signed()
            size += len(encode(signed))
            if size > _PAGE_BYTES and found:
                return Page(want.number, tuple(found), last)
            found.append(signed)
            last = digest
        return Page(want.number, tuple(found), b"")

    def _summed_up(self) -> Summary:
        if self.club and self.club.records.size != self._summary.size:
            self._summary = Summary(self.club.records)
        return self._summary
