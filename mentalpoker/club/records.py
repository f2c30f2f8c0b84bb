"""The kinds of record that a club keeps, and the signatures on them."""

import hashlib
from collections.abc import Mapping
from enum import IntEnum
from functools import lru_cache, reduce
from typing import Annotated

import msgspec
from msgspec import Meta

from mentalpoker.table import tally
from mentalpoker.table.codec import Packed
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import Ready
from mentalpoker.table.names import name_refusal
from mentalpoker.table.rules import MAX_CLUB_NAME, Count, Digest, Name, Time, check_money
from mentalpoker.table.tally import LINK_BYTES, Tally
from netmesh.chain.entries import Message
from netmesh.chain.signatures import message_holds
from netmesh.identity import KEY_BYTES, Identity, is_signed
from netmesh.wire import Key, WireError, decode, encode

MAX_MEMBERS = 50
MAX_RECORD_BYTES = 180_000
_MAX_PROOF_BYTES = 600

Digests = Annotated[tuple[Digest, ...], Meta(max_length=2000)]


class Person(Packed):
    key: Key
    name: Name


class House(Packed):
    """How the club's nights are played, and how its members find them."""

    rules: bytes  # as in a table's first entry, so that they carry their own version
    internet: bool = False
    relays: Annotated[tuple[Annotated[str, Meta(max_length=300)], ...], Meta(max_length=4)] = ()


class Founding(Packed, tag="Founding"):
    """Its digest is the club's id."""

    name: Name
    founder: Person
    house: House
    nonce: Digest


class Payment(Packed, tag="Payment"):
    club: Digest
    payer: Key
    payee: Key
    chips: Annotated[int, Meta(ge=1)]
    chip_value: Name
    currency: Name
    at: Time
    nonce: Digest  # so that two equal payments are two records


class Admit(Packed, tag="Admit"):
    people: Annotated[tuple[Person, ...], Meta(min_length=1, max_length=MAX_MEMBERS)]
    first_night: Digest | None = None  # the table, in the founder's admission of those at it


class Remove(Packed, tag="Remove"):
    key: Key


class Rekey(Packed, tag="Rekey"):
    old: Key
    new: Key


class SetHouse(Packed, tag="SetHouse"):
    house: House


class MarkPaid(Packed, tag="MarkPaid"):
    """For a payee who holds no copy of the club, and so cannot sign."""

    payment: Payment


Motion = Admit | Remove | Rekey | SetHouse | MarkPaid


class Change(Packed, tag="Change"):
    club: Digest
    after: Digests  # the latest changes in force when it was proposed
    motion: Motion
    # Results that stand because most members signed them. Another roster must not undo that.
    settled: Digests = ()


class Secret(Packed, tag="Secret"):
    """What members find each other by. No key that these changes put out has ever held it."""

    club: Digest
    after: Digests
    secret: Digest


class Results(Packed, tag="Results"):
    """A night as it stood at one moment."""

    tally: Tally
    # A link to each earlier tally, which its `past` commits to. It shows which tallies led to it.
    trail: bytes
    closed: bool = False
    # Above 0 it is an ending: no hand gave it, and it only tells what became of the tally before.
    revision: Count = 0

    @property
    def club(self) -> bytes:
        return self.tally.club


Record = Founding | Change | Secret | Results | Payment


class Stance(IntEnum):
    """What a signature says of its record."""

    YES = 0
    NO = 1  # to a change
    IN_FORCE = 2  # I have seen this change pass, or I hold this secret
    PLAYED = 3  # these results are right, and I was at the table
    READY = 4  # the same, said by playing the next hand. The proof is the table's own message
    OWN_LINE = 5  # I accept my own result, and say nothing of the rest
    CARRIED = 6  # I only pass these results on


Signer = tuple[bytes, Stance]  # a key, and what it says


class Signature(Packed):
    key: Key
    stance: Stance
    proof: Annotated[bytes, Meta(max_length=_MAX_PROOF_BYTES)]


class Signed(Packed):
    """A record as it is sent and stored."""

    body: bytes
    signatures: tuple[Signature, ...]


class BadRecord(ValueError):
    """No honest program makes it."""


def digest_of(body: bytes) -> bytes:
    return hashlib.sha256(body).digest()


def sign(identity: Identity, record: Record, stance: Stance = Stance.YES) -> Signed:
    body = encode(record)
    proof = identity.sign(_text(digest_of(body), stance))
    return Signed(body, (Signature(identity.key, stance, proof),))


def read(body: bytes) -> Record:
    """Raises BadRecord unless the record is sound in itself."""
    if len(body) > MAX_RECORD_BYTES:
        raise BadRecord(f"a record is over {MAX_RECORD_BYTES:,} bytes")
    try:
        record: Record = decode(body, Record)
        _check(record)
    except (WireError, Refused):
        raise BadRecord("a record is malformed") from None
    return record


def holds(record: Record, digest: bytes, proofs: Mapping[Signer, bytes]) -> bool:
    stances, named = _STANCES.get(type(record), (Stance.YES,)), b""
    if isinstance(record, Results) and not (record.closed or record.revision):
        named = tally.digest(record.tally)
    for (key, stance), proof in proofs.items():
        if isinstance(record, Results) and stance is Stance.READY:
            is_true = bool(named) and _named_in(proof, record.tally.table_id, key) == named
        else:
            is_true = stance in stances and is_signed(key, _text(digest, stance), proof)
        if not is_true:
            return False
    return True


_STANCES: dict[type, tuple[Stance, ...]] = {
    Change: (Stance.YES, Stance.NO, Stance.IN_FORCE),
    Secret: (Stance.YES, Stance.IN_FORCE),
    Results: (Stance.YES, Stance.PLAYED, Stance.READY, Stance.OWN_LINE, Stance.CARRIED),
}


def _text(digest: bytes, stance: Stance) -> bytes:
    return encode(("mentalpoker club", 1, digest, stance))


def _named_in(ready: bytes, table_id: bytes, key: bytes) -> bytes | None:
    """The digest of the tally that this key's Ready signs."""
    try:
        message = decode(ready, Message)
        named = msgspec.msgpack.decode(message.body, type=Ready).terms.tally
    except (WireError, msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None
    return named if message.author == key and message_holds(table_id, message) else None


def _check(record: Record | Motion) -> None:
    names: list[str] = []
    match record:
        case Founding():
            names = [record.founder.name]
            if refusal := name_refusal(record.name, MAX_CLUB_NAME):
                raise refusal
        case Change(_, after, motion, settled):
            _check(motion)
            is_first = isinstance(motion, Admit) and motion.first_night is not None
            if is_first == bool(after) or (is_first and settled):
                raise BadRecord(
                    "a club's first change admits those at its first night, and no more"
                )
        case Admit():
            names = [person.name for person in record.people]
        case MarkPaid():
            _check(record.payment)
        case Payment():
            check_money(record.chip_value, record.currency)
        case Results(results, trail):
            links = (trail[at : at + LINK_BYTES] for at in range(0, len(trail), LINK_BYTES))
            past = reduce(tally.extended, links, tally.NO_PAST)
            if (len(trail), past) != (results.hands * LINK_BYTES, results.past):
                raise BadRecord("a night's results have a false past")
            check_money(results.chip_value, results.currency)
            names, nets = [r.name for r in results.lines], {r.key: r.net for r in results.lines}
            if len(nets) < len(names) or results.held < 0 or sum(nets.values()) + results.held:
                raise BadRecord("a night's results do not add up")
            if any(len(key) != KEY_BYTES for key in nets):
                raise BadRecord("a night's results have a bad key")
    for name in names:
        if not _is_name(name):
            raise BadRecord("a record has a bad name")


@lru_cache(maxsize=1024)
def _is_name(name: str) -> bool:
    return name_refusal(name) is None
