"""The four things a key signs: messages, marks, votes and complaints.

Each text names its kind and its table, so no signature can be passed off as another.
"""

from hashlib import sha256

from netmesh.chain.entries import Ballot, BallotVote, Complaint, Mark, Message, Receipt, Signed
from netmesh.identity import Identity, is_signed
from netmesh.wire import LOG_VERSION, encode


def _text(kind: str, table_id: bytes, *fields: object) -> bytes:
    return encode(("netmesh", LOG_VERSION, kind, table_id, *fields))


def sign_message(
    identity: Identity, table_id: bytes, counter: int, turn: bytes, body: bytes
) -> Message:
    text = _text("message", table_id, identity.key, counter, turn, sha256(body).digest())
    return Message(identity.key, counter, turn, body, identity.sign(text))


def message_holds(table_id: bytes, message: Message) -> bool:
    return receipt_holds(table_id, message.author, receipt_of(message))


def receipt_of(message: Message) -> Receipt:
    return Receipt(message.counter, message.turn, sha256(message.body).digest(), message.signature)


def receipt_holds(table_id: bytes, author: bytes, receipt: Receipt) -> bool:
    text = _text("message", table_id, author, receipt.counter, receipt.turn, receipt.digest)
    return is_signed(author, text, receipt.signature)


def sign_mark(identity: Identity, table_id: bytes, mark: Mark) -> bytes:
    return identity.sign(_text("entry", table_id, mark))


def mark_holds(table_id: bytes, key: bytes, mark: Mark, signature: bytes) -> bool:
    return is_signed(key, _text("entry", table_id, mark), signature)


def signed_holds(table_id: bytes, signed: Signed) -> bool:
    return mark_holds(table_id, signed.key, signed.mark, signed.signature)


def sign_vote(identity: Identity, table_id: bytes, ballot: Ballot, report: Mark) -> BallotVote:
    signature = identity.sign(_text("vote", table_id, ballot, report))
    return BallotVote(identity.key, ballot, report, signature)


def vote_holds(table_id: bytes, vote: BallotVote) -> bool:
    return is_signed(vote.voter, _text("vote", table_id, vote.ballot, vote.report), vote.signature)


def sign_complaint(
    identity: Identity, table_id: bytes, ballot: Ballot, changed_at: int
) -> Complaint:
    signature = identity.sign(_text("complaint", table_id, ballot, changed_at))
    return Complaint(identity.key, ballot, changed_at, signature)


def complaint_holds(table_id: bytes, complaint: Complaint) -> bool:
    text = _text("complaint", table_id, complaint.ballot, complaint.changed_at)
    return is_signed(complaint.member, text, complaint.signature)
