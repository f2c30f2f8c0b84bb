"""The test vectors in docs/log.md: the code makes them, and the page's own words check them."""

import re
from hashlib import sha256

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from msgspec import msgpack

from netmesh.chain.entries import DoubleSigning
from netmesh.chain.evidence import proposal_of
from netmesh.chain.signatures import sign_complaint
from netmesh.wire import encode
from tests.support.log.builder import ANN, BOB, Builder
from tests.support.paths import DOCS

PAGE = DOCS / "log.md"


def made():
    built = Builder(BOB)
    rival = built.entry(built.batch(BOB, b"fold"))
    entry = built.commit(built.batch(BOB, b"call"))
    return {
        "key A": ANN.key,
        "key B": BOB.key,
        "table id": built.table_id,
        **{f"entry {each.index}": encode(each) for each in built.entries},
        "head": built.chain.head,
        "certificate": encode(built.certificates[-1]),
        "snapshot": built.chain.snapshot(),
        "complaint": encode(sign_complaint(BOB, built.table_id, built.chain.mark.ballot, 1)),
        "evidence": encode(DoubleSigning(proposal_of(entry), proposal_of(rival))),
    }


def published():
    block = PAGE.read_text(encoding="utf-8").split("## Test vectors")[1].split("```")[1]
    pairs = re.findall(r"^(\w[\w ]*):\n((?:  [0-9a-f]+\n)+)", block, re.MULTILINE)
    return {name: bytes.fromhex(digits) for name, digits in pairs}


def test_the_code_makes_the_published_bytes():
    assert made() == published()


def test_the_published_bytes_follow_the_published_rules():
    """With plain lists, and nothing of ours."""
    vectors = published()
    table_id = vectors["table id"]

    def check(key, signature, kind, *fields):
        text = msgpack.encode(["netmesh", 1, kind, table_id, *fields])
        Ed25519PublicKey.from_public_bytes(key).verify(signature, text)

    head, marks, payloads = bytes(32), [], []
    for number in range(4):
        header, payload, signature = msgpack.decode(vectors[f"entry {number}"])
        index, parent, ballot, opened, content = header
        assert (index, parent, content) == (number, head, sha256(msgpack.encode(payload)).digest())
        head = sha256(msgpack.encode(header)).digest()
        marks.append([ballot, opened, index, head])
        payloads.append(payload)
        check(ballot[1], signature, "entry", marks[-1])
    assert (marks[0][3], head) == (table_id, vectors["head"])
    assert [payload[0] for payload in payloads] == [0, 3, 2, 1]
    for voter, ballot, report, signature in payloads[2][2]:
        check(voter, signature, "vote", ballot, report)
    [[author, counter, turn, body, signature]] = payloads[3][1]
    check(author, signature, "message", author, counter, turn, sha256(body).digest())
    mark, seals = msgpack.decode(vectors["certificate"])
    assert [key for key, _ in seals] == sorted([vectors["key A"], vectors["key B"]])
    for key, signature in seals:
        check(key, signature, "entry", marks[-1])
    assert mark == marks[-1]
    member, ballot, changed_at, signature = msgpack.decode(vectors["complaint"])
    check(member, signature, "complaint", ballot, changed_at)
