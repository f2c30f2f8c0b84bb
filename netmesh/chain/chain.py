"""Checks the rules of a valid history, one entry at a time, and holds the state that results.

A history counts as committed only once `check_certificate` has accepted a certificate for its head.
"""

import copy
from typing import Self

from msgspec import Struct

from netmesh.chain.election_rule import BrokenTrail, is_majority, tally
from netmesh.chain.entries import (
    MAX_AUTHORS,
    MAX_MEMBERS,
    NO_PARENT,
    AddMember,
    Ballot,
    Batch,
    Certificate,
    Change,
    EjectMember,
    Entry,
    Genesis,
    Mark,
    Message,
    NewView,
    digest_of,
)
from netmesh.chain.events import Convicted, Event, Said
from netmesh.chain.evidence import evidence_holds, is_proposed
from netmesh.chain.signatures import mark_holds, message_holds, vote_holds
from netmesh.identity import fingerprint
from netmesh.wire import LOG_VERSION, Record, WireError, decode, encode

_MOST_ROUNDS_SKIPPED = 2**24  # or one member could use up all the round numbers
_NOTHING = Mark(Ballot(0, bytes(32)), 0, -1, NO_PARENT)


class ChainError(Exception):
    """An entry, certificate or message that breaks the rules. Its text names the rule."""


class _Snapshot(Record):
    version: int
    table_id: bytes
    mark: Mark
    members: list[bytes]
    former: list[bytes]
    changed_at: int
    veterans: list[bytes]
    convicted: list[bytes]
    counters: list[tuple[bytes, int]]
    views: list[tuple[Ballot, list[bytes]]]


class Chain(Struct):
    """The state after some entry. `Chain(table_id)` is the state before the first.

    Fields are replaced and never changed in place, so `copy` is cheap.
    """

    table_id: bytes
    mark: Mark = _NOTHING
    members: frozenset[bytes] = frozenset()
    former: frozenset[bytes] = frozenset()  # the members before the last change
    changed_at: int = 0
    veterans: frozenset[bytes] = frozenset()  # all who have ever been members
    convicted: frozenset[bytes] = frozenset()
    counters: dict[bytes, int] = {}  # the counter of each author's last message
    views: dict[Ballot, frozenset[bytes]] = {}  # each recent ballot's signers

    @classmethod
    def start(cls, genesis: Entry) -> Self:
        chain = cls(genesis.digest)
        chain.append(genesis)
        return chain

    @property
    def index(self) -> int:
        return self.mark.index

    @property
    def head(self) -> bytes:
        return self.mark.digest

    @property
    def sequencer(self) -> bytes:
        return self.mark.ballot.sequencer

    @property
    def signers(self) -> frozenset[bytes]:
        return self.views.get(self.mark.ballot, frozenset())

    @property
    def view_is_open(self) -> bool:
        """A membership change ends its view: only a new view may follow it."""
        return self.index == 0 or self.index > self.changed_at

    def copy(self) -> "Chain":
        return copy.copy(self)

    def append(self, entry: Entry, trusted: bool = False) -> list[Event]:
        """Apply the next entry, or raise `ChainError` and change nothing.

        `trusted` is for entries from our own store, which were checked on their way in.
        """
        mark = entry.header.mark
        if mark.index != self.index + 1 or entry.header.parent != self.head:
            raise ChainError(f"entry {mark.index} does not follow entry {self.index}")
        if not trusted:
            try:
                self._check(entry, mark)
            except ChainError as error:
                raise ChainError(f"entry {mark.index} {error}") from None
        events = self._apply(entry)
        self.mark = mark
        return events

    def check_certificate(self, certificate: Certificate) -> None:
        """Raise `ChainError` unless the certificate commits the head."""
        if certificate.mark != self.mark:
            raise ChainError(f"the certificate is not for entry {self.index}")
        if not self._is_complete(certificate):
            raise ChainError(f"the certificate of entry {self.index} lacks a signer's signature")

    def is_certified_by(self, certificate: Certificate) -> bool:
        return certificate.mark == self.mark and self._is_complete(certificate)

    def electorates(self, certified: int) -> list[frozenset[bytes]]:
        """The sets of members from entry `certified` on. A view needs a majority of each."""
        return [self.members] if certified >= self.changed_at else [self.former, self.members]

    def snapshot(self) -> bytes:
        return encode(
            _Snapshot(
                LOG_VERSION,
                self.table_id,
                self.mark,
                sorted(self.members),
                sorted(self.former),
                self.changed_at,
                sorted(self.veterans),
                sorted(self.convicted),
                sorted(self.counters.items()),
                [(ballot, sorted(signers)) for ballot, signers in self.views.items()],
            )
        )

    @classmethod
    def restore(cls, data: bytes) -> Self:
        try:
            saved = decode(data, _Snapshot)
        except WireError as error:
            raise ChainError(f"the snapshot of the log cannot be read: {error}") from None
        if saved.version != LOG_VERSION:
            raise ChainError(f"the snapshot of the log is of log version {saved.version}")
        return cls(
            saved.table_id,
            saved.mark,
            frozenset(saved.members),
            frozenset(saved.former),
            saved.changed_at,
            frozenset(saved.veterans),
            frozenset(saved.convicted),
            dict(saved.counters),
            {ballot: frozenset(signers) for ballot, signers in saved.views},
        )

    def _apply(self, entry: Entry) -> list[Event]:
        ballot, payload = entry.header.ballot, entry.payload
        if isinstance(payload, Batch):
            self.counters = self.counters | {m.author: m.counter for m in payload.messages}
            return [said_in(message) for message in payload.messages]
        if isinstance(payload, Genesis):
            self.members = self.veterans = frozenset([ballot.sequencer])
            self.views = {ballot: self.members}
        elif isinstance(payload, NewView):
            signers = frozenset(vote.voter for vote in payload.votes)
            oldest = payload.certificate.mark.ballot
            self.views = {b: s for b, s in self.views.items() if b >= oldest} | {ballot: signers}
        else:
            key = payload.key
            self.former, self.changed_at = self.members, entry.index
            if isinstance(payload, AddMember):
                self.members |= {key}
                self.veterans |= {key}
            else:
                self.members -= {key}
            if isinstance(payload, EjectMember):
                self.convicted |= {key}
                return [Convicted(key)]
        return []

    def _check(self, entry: Entry, mark: Mark) -> None:
        payload = entry.payload
        if isinstance(payload, Genesis) != (mark.index == 0):
            raise ChainError("is of the wrong kind: the first entry, and no other, founds a table")
        if mark.index and mark.ballot.sequencer not in self.veterans:
            raise ChainError("comes from a sequencer who was never a member")
        if not mark_holds(self.table_id, mark.ballot.sequencer, mark, entry.signature):
            raise ChainError("is not signed by its sequencer for this table")
        if digest_of(payload) != entry.header.content:
            raise ChainError("does not hold what its sequencer signed")
        if isinstance(payload, Genesis):
            self._check_genesis(payload, mark)
        elif isinstance(payload, NewView):
            self._check_voters(payload, mark)
            self._check_election(payload)
        elif (mark.ballot, mark.opened) != (self.mark.ballot, self.mark.opened):
            raise ChainError("does not belong to the current view")
        elif not self.view_is_open:
            raise ChainError("follows a membership change without a new view")
        elif isinstance(payload, Batch):
            self._check_batch(payload)
        else:
            self._check_change(payload)

    def _check_genesis(self, genesis: Genesis, mark: Mark) -> None:
        if genesis.version != LOG_VERSION:
            raise ChainError(f"is of log version {genesis.version}, not {LOG_VERSION}")
        if mark.digest != self.table_id or mark.ballot.round or mark.opened:
            raise ChainError("does not found this table")

    def _check_batch(self, batch: Batch) -> None:
        counters = self.counters.copy()
        for message in batch.messages:
            author = message.author
            if message.counter != counters.get(author, 0) + 1:
                raise ChainError(f"repeats or skips a message of {fingerprint(author)}")
            if not message_holds(self.table_id, message):
                raise ChainError(f"holds a message that {fingerprint(author)} did not sign")
            counters[author] = message.counter
        if len(counters) > MAX_AUTHORS:
            raise ChainError(f"brings the table to more than {MAX_AUTHORS} authors")

    def _check_change(self, change: Change) -> None:
        key = change.key
        if isinstance(change, AddMember):
            if key in self.members or key in self.convicted or len(self.members) >= MAX_MEMBERS:
                raise ChainError("adds a member, a convicted key or one member too many")
        elif key not in self.members or len(self.members) == 1:
            raise ChainError("removes the last member or a key that is no member")
        elif isinstance(change, EjectMember) and not evidence_holds(self.table_id, change.evidence):
            raise ChainError("ejects a member on false evidence")

    def _check_voters(self, view: NewView, mark: Mark) -> None:
        if mark.ballot <= self.mark.ballot or mark.opened != mark.index:
            raise ChainError("does not open a later ballot")
        if mark.ballot.round > self.mark.ballot.round + _MOST_ROUNDS_SKIPPED:
            raise ChainError("skips too many rounds")
        voters = [vote.voter for vote in view.votes]
        if voters != sorted(set(voters)) or mark.ballot.sequencer not in voters:
            raise ChainError("does not list each voter once, in order, with its sequencer")
        electorates = self.electorates(view.certificate.index)
        if not frozenset[bytes]().union(*electorates).difference(self.convicted) >= set(voters):
            raise ChainError("counts the vote of a key that is no member")
        if not all(is_majority(voters, members) for members in electorates):
            raise ChainError("lacks the votes of a majority")
        for vote in view.votes:
            if vote.ballot != mark.ballot or vote.report.ballot >= mark.ballot:
                raise ChainError("counts a vote that is not for its ballot")
            if not vote_holds(self.table_id, vote):
                raise ChainError(f"counts a vote that {fingerprint(vote.voter)} did not sign")

    def _check_election(self, view: NewView) -> None:
        # An older certificate would let two changes pass on the newer members' votes alone.
        if view.certificate.index < self.changed_at - 1 or not self._is_complete(view.certificate):
            raise ChainError("rests on a certificate that is false or too old")
        headers = {digest_of(signed.header): signed for signed in view.headers}
        try:
            result = tally(view.certificate.mark, view.votes, headers)
        except BrokenTrail:
            raise ChainError("does not show what its voters reported") from None
        proposed = (is_proposed(self.table_id, signed) for signed in view.headers)
        if result.headers != view.headers or not all(proposed):
            raise ChainError("shows entries that were not reported or not proposed")
        if result.kept != self.mark:
            raise ChainError("does not follow the entry that the election keeps")
        if any(vote.voter in result.forkers for vote in view.votes):
            raise ChainError("counts the vote of a sequencer who forked")
        if result.needs_evidence != (view.evidence is not None):
            raise ChainError(
                "must name a liar if, and only if, it drops an entry of a later ballot"
            )
        if view.evidence is not None and not (
            view.evidence.signed.key in self.veterans
            and evidence_holds(self.table_id, view.evidence)
        ):
            raise ChainError("names a liar on false evidence")

    def _is_complete(self, certificate: Certificate) -> bool:
        mark, signatures = certificate.mark, certificate.signatures
        signers = self.views.get(mark.ballot)
        if signers is None or [signer.key for signer in signatures] != sorted(signers):
            return False
        return all(mark_holds(self.table_id, each.key, mark, each.signature) for each in signatures)


def check_message(table_id: bytes, signed: bytes) -> Said:
    """Check a signed message by itself. This shows who said it, not that it was committed."""
    try:
        message = decode(signed, Message)
    except WireError as error:
        raise ChainError(f"the message cannot be read: {error}") from None
    if not message_holds(table_id, message):
        raise ChainError(f"the message is not signed by {fingerprint(message.author)}")
    return said_in(message)


def said_in(message: Message) -> Said:
    return Said(message.author, message.counter, message.turn, message.body, encode(message))
