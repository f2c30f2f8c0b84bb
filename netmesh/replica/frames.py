"""The frames that replicas send each other. Any of them may be lost on the way."""

from typing import Annotated

from msgspec import Meta

from netmesh.chain.entries import (
    MAX_HEADERS,
    MAX_MEMBERS,
    Ballot,
    BallotVote,
    Certificate,
    Complaint,
    Count,
    Entry,
    Evidence,
    Mark,
    Message,
    Receipt,
)
from netmesh.wire import Digest, Key, Record, Signature

MAX_BRIEFING_BYTES = 2_500_000
NO_LIMIT = 2**62  # as the last index that a key may read

Branch = Annotated[tuple[Entry, ...], Meta(max_length=MAX_HEADERS)]
Entries = Annotated[tuple[Entry, ...], Meta(min_length=1, max_length=MAX_HEADERS)]


class Submission(Record, tag=1):
    message: Message


class Proposal(Record, tag=2):
    """Uncommitted entries, each following the one before."""

    entries: Entries


class Countersignature(Record, tag=3):
    digest: Digest
    signature: Signature


class Heartbeat(Record, tag=4):
    """How far the sender's log has got. Peers that agree send the same bytes."""

    certificate: Certificate | None
    tip: Mark | None  # the highest uncommitted entry that it holds
    complaints: Annotated[tuple[Complaint, ...], Meta(max_length=MAX_MEMBERS)]
    convicted: Annotated[tuple[Key, ...], Meta(max_length=MAX_MEMBERS)]
    joining: bool  # its own application wants it as a member, and it is none yet
    halted: bool

    @property
    def index(self) -> int:
        return -1 if self.certificate is None else self.certificate.index


class Voting(Record, tag=5):
    """A vote, with the uncommitted entries that lead to the one it reports."""

    vote: BallotVote
    entries: Branch

    @property
    def ballot(self) -> Ballot:
        return self.vote.ballot


class Fetch(Record, tag=6):
    start: Count


class Excerpt(Record, tag=7):
    """Committed entries, with the certificate of the last."""

    entries: Entries
    certificate: Certificate


class Accusation(Record, tag=8):
    evidence: Evidence


class AccessNotice(Record, tag=9):
    """Tells a key that it may not read all of the sender's log or, with no limit, that it may."""

    index: Count
    limit: Count
    receipt: Receipt | None  # for the key's last committed message
    briefing: Digest | None  # the hash of the briefing that the sender has for it
    takes_posts: bool = True  # the sender is a member, as far as it knows


class BriefingRequest(Record, tag=10):
    """Asks for the briefing that an access notice named."""


class BriefingReply(Record, tag=11):
    data: Annotated[bytes, Meta(max_length=MAX_BRIEFING_BYTES)]


class Preview(Record, tag=12):
    """The sender is about to sign a view of `ballot` that leaves us out."""

    ballot: Ballot
    start: Count  # the first index that the sender has not committed
    tip: Digest  # the view's hash or, from its sequencer, that of the entry it will follow
    entries: Branch  # from `start` to `tip`


class CommitCheck(Record, tag=13):
    """The sender is about to commit this entry, and asks whether a later view has dropped it."""

    mark: Mark


class NoObjection(Record, tag=14):
    """Answers a preview or a commit check."""

    subject: Digest
    has_committed: bool


class Objection(Record, tag=15):
    """Answers a commit check with a later view, committed or only signed, that drops the entry."""

    subject: Digest
    entries: Branch
    certificate: Certificate | None


# The frames that hold messages or entries, which only readers may get.
Confidential = Submission | Proposal | Voting | Excerpt | Preview | Objection
Frame = (
    Confidential
    | Countersignature
    | Heartbeat
    | Fetch
    | Accusation
    | AccessNotice
    | BriefingRequest
    | BriefingReply
    | CommitCheck
    | NoObjection
)
