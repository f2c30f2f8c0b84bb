"""Each cheat is refused, and the error names the check that it breaks."""

import pytest
from msgspec.structs import asdict, replace

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.powers import Powers
from tests.support.sra.cheats import (
    RELOCK_CHEATS,
    SHUFFLE_CHEATS,
    forge_shuffle,
    has_alias,
    locked,
    outsider,
)
from tests.support.sra.passes import CONTEXT, RelockPass, ShufflePass
from tests.support.sra.small import small_group

SHARED_REASONS = {
    "dropped card": "bytes instead of",
    "outside the subgroup": "its order is not q",
    "not a square": "not a square",
    "p + 1": "outside the range",
    "zero key": "outside the range",
    "false commitment": "not the one committed to",
    "replayed proof": "proof fails",
    "unreduced answer": "not below the order",
    "substituted card": "not the old one",
}
SHUFFLE_REASONS = SHARED_REASONS | dict.fromkeys(
    ["duplicated card", "marked card", "two marks that cancel"], "each card once"
)
RELOCK_REASONS = SHARED_REASONS | {
    "duplicated card": "not the old one",
    "marked card": "not the one committed to",
    "swapped cards": "not the one committed to",
    "commitment outside the subgroup": "its order is not q",
}
both_passes = pytest.mark.parametrize("make", [ShufflePass, RelockPass], ids=["shuffle", "relock"])


def refused(player, proof, reason, context=CONTEXT):
    with pytest.raises(ProofError, match=reason):
        player.check(proof, context)


@pytest.mark.parametrize("name", SHUFFLE_CHEATS)
@pytest.mark.parametrize("cards", [2, 9])
def test_shuffle_cheat(group, cards, name):
    player = ShufflePass(group, cards)
    refused(player, player.prove(SHUFFLE_CHEATS[name]), SHUFFLE_REASONS[name])


@pytest.mark.parametrize("name", RELOCK_CHEATS)
@pytest.mark.parametrize("cards", [2, 9])
def test_relock_cheat(group, cards, name):
    player = RelockPass(group, cards)
    refused(player, player.prove(RELOCK_CHEATS[name]), RELOCK_REASONS[name])


@pytest.mark.parametrize("name", ["marked card", "swapped cards", "false commitment"])
def test_relock_cheat_from_different_commitments(group, name):
    player = RelockPass(group)
    player.elements, player.commitments = player.check(player.prove())
    player.old_keys, player.new_keys = player.new_keys, group.random_keys(player.rng, 5)
    refused(player, player.prove(RELOCK_CHEATS[name]), "not the one committed to")


@both_passes
@pytest.mark.parametrize(
    "change",
    [{"table_id": b"other"}, {"deck": b"deck 2"}, {"step": 3}, {"author": b"thief"}],
    ids=lambda change: next(iter(change)),
)
def test_a_proof_holds_only_in_its_context(group, make, change):
    player = make(group)
    refused(player, player.prove(), "proof fails", replace(CONTEXT, **change))


@both_passes
def test_context_fields_cannot_run_together(group, make):
    player = make(group)
    moved = replace(CONTEXT, table_id=CONTEXT.table_id + CONTEXT.deck[:1], deck=CONTEXT.deck[1:])
    refused(player, player.prove(), "proof fails", moved)


@pytest.mark.parametrize(
    ("make", "cheats"),
    [(ShufflePass, SHUFFLE_CHEATS), (RelockPass, RELOCK_CHEATS)],
    ids=["shuffle", "relock"],
)
def test_a_minus_sign_is_refused_whatever_its_weight(make, cheats):
    # An even weight hides the sign from every other check, so the cheat gets many tries.
    player, reasons = make(small_group()), []
    for _ in range(40):
        player.key = player.group.random_keys(player.rng, 1)[0]
        player.new_keys = player.group.random_keys(player.rng, 5)
        with pytest.raises(ProofError) as refusal:
            player.check(player.prove(cheats["not a square"]))
        reasons.append(str(refusal.value))
    assert all("not a square" in reason for reason in reasons)


def test_an_element_plus_p_is_refused(group):
    player = ShufflePass(group, 30)
    out = locked(group, player.deck, [player.key] * 30)
    assert has_alias(min(out), group.p, group.element_bytes)
    out[out.index(min(out))] += group.p
    forged = forge_shuffle(group, CONTEXT, player.deck, player.key, player.rng, out)
    refused(player, forged, "outside the range")


def spoiled_fields(proof, size, spoil):
    """The proof with each one of its numbers in turn replaced by `spoil(its bytes)`."""
    for name, data in asdict(proof).items():
        width = size(name)
        for at in range(0, len(data), width):
            changed = data[:at] + spoil(name, data[at : at + width]) + data[at + width :]
            if changed != data:
                yield name, replace(proof, **{name: changed})


def with_each_element(group, proof, change):
    def spoil(name, data):
        if name == "answers":
            return data
        return group.encode_elements([change(*group.decode_elements(data))])

    return spoiled_fields(proof, lambda name: group.element_bytes, spoil)


@both_passes
def test_every_element_of_a_pass_is_tested(group, make):
    player = make(group, 2)
    proof, stranger = player.prove(), outsider(group)
    for _, forged in with_each_element(group, proof, lambda element: element * 0):
        refused(player, forged, "outside the range")
    for _, forged in with_each_element(group, proof, lambda element: group.p - element):
        refused(player, forged, "not a square")
    for name, forged in with_each_element(group, proof, lambda each: each * stranger % group.p):
        by_equation = make is RelockPass and name == "announcement"
        refused(player, forged, "proof fails" if by_equation else "its order is not q")


@both_passes
def test_every_changed_byte_is_refused(make):
    player = make(small_group(), 3)
    flipped = spoiled_fields(player.prove(), lambda name: 1, lambda _, byte: bytes([byte[0] ^ 1]))
    assert len([refused(player, forged, None) for _, forged in flipped]) > 100


@both_passes
def test_wrong_sizes_are_refused_before_any_arithmetic(group, make, monkeypatch):
    player = make(group)
    proof = player.prove()
    monkeypatch.delattr(Powers, "product")
    monkeypatch.delattr("mentalpoker.sra.group.split")
    for name, data in asdict(proof).items():
        for wrong in (b"", data[:-1], data + b"\0", data * 2, bytes(1 << 20)):
            refused(player, replace(proof, **{name: wrong}), "bytes instead of")


def test_outsiders_that_cancel_in_a_plain_product(group):
    player, stranger = ShufflePass(group), outsider(group)
    proof = player.prove()
    first, second, *rest = group.decode_elements(proof.announcement)
    pair = first * stranger % group.p, second * pow(stranger, -1, group.p) % group.p
    forged = replace(proof, announcement=group.encode_elements([*pair, *rest]))
    refused(player, forged, "its order is not q")
