"""The vectors in docs/proofs.md hold for the product and for a verifier written from that page."""

import hashlib
import re

import pytest
from msgspec.structs import astuple

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group
from mentalpoker.sra.keys import check_keys, check_unlocked, read_keys
from mentalpoker.sra.relock import Relock, check_relock
from mentalpoker.sra.sealing import unseal
from mentalpoker.sra.shuffle import Shuffle, check_shuffle
from tests.support.paths import DOCS
from tests.support.sra.cheats import RELOCK_CHEATS, SHUFFLE_CHEATS
from tests.support.sra.passes import CONTEXT, RelockPass, ShufflePass
from tests.support.sra.reference import Reference
from tests.support.sra.small import small_group

PAGE = DOCS / "proofs.md"
STANDARD = Reference(b"mentalpoker SRA group 1", 256, 32, 186, 255157)
SMALL = Reference(b"mentalpoker test group", 16, 8, 3, 6430)


def pinned(name):
    """The bytes of a `name = hex` entry, which may run over several lines."""
    (text,) = re.findall(rf"^{name} += ([0-9a-f \n]+?)\n(?! )", PAGE.read_text("utf-8"), re.M)
    return bytes.fromhex(text)


def fields(prefix, struct):
    return struct(*(pinned(f"{prefix}.{name}") for name in struct.__struct_fields__))


def hexed(numbers, size):
    return b"".join(int(number).to_bytes(size) for number in numbers)


@pytest.mark.parametrize(
    ("name", "reference", "make"),
    [("standard", STANDARD, standard_group), ("small", SMALL, small_group)],
)
def test_the_groups(name, reference, make):
    group, codes = make(), [reference.hashed(b"card", index) for index in range(3)]
    assert (group.p, group.q, group.g) == (reference.p, reference.q, reference.g)
    assert list(group.card_codes(3)) == codes
    assert pinned(f"{name}.q") == hexed([group.q], group.scalar_bytes)
    digest = hashlib.sha256(group.encode_elements([group.p, group.g, *codes])).digest()
    assert pinned(f"{name}.digest") == digest


def test_the_pinned_deal():
    group, shuffle, relock = small_group(), fields("shuffle", Shuffle), fields("relock", Relock)
    codes = group.card_codes(3)
    assert pinned("small.p") + pinned("small.g") == group.encode_elements([group.p, group.g])
    assert pinned("small.codes") == group.encode_elements(codes)

    deck, commitment = check_shuffle(group, CONTEXT, codes, shuffle)
    elements, commitments = check_relock(group, CONTEXT, deck[:2], [commitment] * 2, relock)
    first, second, last = read_keys(group, pinned("keys"), 3)
    check_keys(group, [*commitments, commitment], [first, second, last])
    order = check_unlocked(group, [*elements, deck[2]], [[first], [second], [last]], 3)
    assert bytes(order) == pinned("cards")
    assert unseal(pinned("box.private"), b"context", pinned("box")) == pinned("keys")

    x, z, e = SMALL.check_shuffle(astuple(CONTEXT), pinned("small.codes"), *astuple(shuffle))
    assert (hexed(x, 6), hexed([z, e], 8)) == (pinned("shuffle.x"), pinned("shuffle.z,e"))
    before = shuffle.deck[:32], shuffle.commitment * 2
    x, y, e = SMALL.check_relock(astuple(CONTEXT), *before, *astuple(relock))
    assert hexed([*x, *y, e], 4) == pinned("relock.x,y,e")


def verdicts(player, proof):
    """Whether the product, and then the reference, accept it."""
    group = player.group
    reference = STANDARD if group is standard_group() else SMALL
    if isinstance(proof, Shuffle):
        check, before = reference.check_shuffle, [player.deck]
    else:
        check, before = reference.check_relock, [player.elements, player.commitments]

    def accepts(refusal, function, *arguments):
        try:
            function(*arguments)
        except refusal:
            return False
        return True

    arguments = astuple(CONTEXT), *map(group.encode_elements, before), *astuple(proof)
    return accepts(ProofError, player.check, proof), accepts(AssertionError, check, *arguments)


@pytest.mark.parametrize("make", [ShufflePass, RelockPass])
@pytest.mark.parametrize("cards", [1, 4])
def test_the_reference_accepts_honest_passes(group, make, cards):
    player = make(group, cards)
    assert verdicts(player, player.prove()) == (True, True)


@pytest.mark.parametrize(
    ("make", "cheats"), [(ShufflePass, SHUFFLE_CHEATS), (RelockPass, RELOCK_CHEATS)]
)
def test_the_reference_refuses_the_same_cheats(make, cheats):
    player = make(small_group())
    for name, cheat in cheats.items():
        assert verdicts(player, player.prove(cheat)) == (False, False), name
