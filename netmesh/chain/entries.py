"""The records that the log is made of. Their field order and tags are the wire format."""

from collections.abc import Sequence
from hashlib import sha256
from itertools import pairwise
from typing import Annotated

from msgspec import Meta

from netmesh.wire import Digest, Key, Record, Signature, encode

MAX_BODY_BYTES = 9_000_000
MAX_TURN_BYTES = 64
MAX_BATCH = 256
MAX_MEMBERS = 64
MAX_AUTHORS = 4096
MAX_HEADERS = 4096
NO_PARENT = bytes(32)

Count = Annotated[int, Meta(ge=0, le=2**62)]
Turn = Annotated[bytes, Meta(max_length=MAX_TURN_BYTES)]
Body = Annotated[bytes, Meta(max_length=MAX_BODY_BYTES)]


class Ballot(Record, order=True):
    round: Count
    sequencer: Key


class Mark(Record):
    """Identifies an entry. To sign an entry is to sign its mark."""

    ballot: Ballot
    opened: Count
    index: Count
    digest: Digest

    @property
    def rank(self) -> tuple[Ballot, int]:
        """An honest peer signs entries only in rising order of rank."""
        return self.ballot, self.index


class Header(Record):
    index: Count
    parent: Digest
    ballot: Ballot
    opened: Count  # the index of the entry that opened this ballot's view
    content: Digest  # the hash of the payload

    @property
    def mark(self) -> Mark:
        return Mark(self.ballot, self.opened, self.index, digest_of(self))


class SignedHeader(Record):
    """An entry without its payload: enough to show its parent and who proposed it."""

    header: Header
    signature: Signature


class MemberSignature(Record):
    key: Key
    signature: Signature


class Certificate(Record):
    """Every signer's signature on one entry, in key order. It commits the entry's ancestors too."""

    mark: Mark
    signatures: Annotated[tuple[MemberSignature, ...], Meta(max_length=MAX_MEMBERS)]

    @property
    def index(self) -> int:
        return self.mark.index


class Message(Record):
    author: Key
    counter: Count  # from 1, with no gaps
    turn: Turn
    body: Body
    signature: Signature


class Receipt(Record):
    """A message without its author and body: enough for the author to recognise it."""

    counter: Count
    turn: Turn
    digest: Digest  # the hash of the body
    signature: Signature


class BallotVote(Record):
    voter: Key
    ballot: Ballot
    report: Mark  # the last entry that the voter signed, or committed if that ranks higher
    signature: Signature


class Complaint(Record):
    member: Key
    ballot: Ballot
    changed_at: Count  # the index of the last membership change that the member has committed
    signature: Signature


class Signed(Record):
    key: Key
    mark: Mark
    signature: Signature


class DoubleSigning(Record, tag=1):
    """One key's signatures on rival entries."""

    signed: Signed
    rival: Signed


class UnderReporting(Record, tag=2):
    """A vote that reports less than its voter had signed under an earlier ballot."""

    signed: Signed
    vote: BallotVote


Evidence = DoubleSigning | UnderReporting


class Genesis(Record, tag=0):
    version: Count
    nonce: Digest
    body: Body


class Batch(Record, tag=1):
    messages: Annotated[tuple[Message, ...], Meta(min_length=1, max_length=MAX_BATCH)]


class NewView(Record, tag=2):
    """Opens a ballot. Its voters become the signers, and the rest lets anyone check the result."""

    certificate: Certificate
    votes: Annotated[tuple[BallotVote, ...], Meta(max_length=MAX_MEMBERS)]
    headers: Annotated[tuple[SignedHeader, ...], Meta(max_length=MAX_HEADERS)]
    evidence: Evidence | None


class AddMember(Record, tag=3):
    key: Key


class RemoveMember(Record, tag=4):
    key: Key


class EjectMember(Record, tag=5):
    evidence: Evidence

    @property
    def key(self) -> bytes:
        return self.evidence.signed.key


Change = AddMember | RemoveMember | EjectMember
Payload = Genesis | Batch | NewView | Change


class Entry(Record):
    header: Header
    payload: Payload
    signature: Signature  # the sequencer's

    @property
    def index(self) -> int:
        return self.header.index

    @property
    def digest(self) -> bytes:
        return digest_of(self.header)

    @property
    def messages(self) -> tuple[Message, ...]:
        return self.payload.messages if isinstance(self.payload, Batch) else ()

    @property
    def signed_header(self) -> SignedHeader:
        return SignedHeader(self.header, self.signature)


def digest_of(value: Header | Payload) -> bytes:
    return sha256(encode(value)).digest()


def is_branch(entries: Sequence[Entry]) -> bool:
    return all(child.header.parent == parent.digest for parent, child in pairwise(entries))


def message_size(message: Message) -> int:
    """An upper bound on the encoded size, without encoding."""
    return len(message.body) + 200


def entry_size(entry: Entry) -> int:
    """The bytes of messages in the entry. Other entries are small, and count as nothing."""
    return sum(map(message_size, entry.messages))
