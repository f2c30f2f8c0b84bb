"""Forgeries that would succeed if a challenge or a batch weight could be known too early.

Each starts from a proof, works out its challenges, and then changes what they should have fixed
in a way that leaves every equation true.
"""

import pytest
from gmpy2 import mpz
from msgspec.structs import replace

from mentalpoker.sra import relock, shuffle
from mentalpoker.sra.challenges import PROOF_VERSION, Challenges
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group
from tests.support.sra.cheats import (
    SHUFFLE_CHEATS,
    foreign_element,
    forge_relock,
    forge_shuffle,
    locked,
    steps_between,
)
from tests.support.sra.passes import CONTEXT, RelockPass, ShufflePass
from tests.support.sra.small import small_group


def refused(player, proof):
    with pytest.raises(ProofError, match="proof fails"):
        player.check(proof)


def shifted(group, elements, shifts):
    """The first elements, multiplied by powers of an element that is not a card."""
    factors = [pow(foreign_element(group), shift % group.q, group.p) for shift in shifts]
    changed = [each * factor % group.p for each, factor in zip(elements, factors, strict=False)]
    return [*changed, *elements[len(shifts) :]]


def shifted_bytes(group, data, shifts):
    return group.encode_elements(shifted(group, group.decode_elements(data), shifts))


def shuffle_challenges(player, proof):
    challenges, x, z = shuffle.first_challenges(
        player.group, CONTEXT, player.deck, proof.deck, proof.commitment
    )
    return challenges, x, z, shuffle.last_challenge(challenges, proof.announcement)


def relock_challenges(player, proof):
    before = player.group, CONTEXT, player.elements, player.commitments
    challenges, x, y = relock.first_challenges(*before, proof.elements, proof.commitments)
    return x, y, relock.last_challenge(challenges, proof.announcement)


def test_shuffle_new_deck_chosen_after_its_weights(group):
    player = ShufflePass(group)
    proof = player.prove()
    _, x, _, _ = shuffle_challenges(player, proof)
    refused(player, replace(proof, deck=shifted_bytes(group, proof.deck, [x[1], -x[0]])))


def test_shuffle_old_deck_chosen_after_the_answers(group):
    player = ShufflePass(group, 3)
    proof = player.prove()
    _, x, z, e = shuffle_challenges(player, proof)
    answers = group.decode_scalars(proof.answers)
    b, running = answers[:3], [e, *answers[3:5], e * (x[0] - z) * (x[1] - z) * (x[2] - z)]
    v = [e * running[j + 1] - running[j] * (b[j] - e * z) for j in range(3)]
    cross_product = [b[j - 2] * v[j - 1] - b[j - 1] * v[j - 2] for j in range(3)]
    player.deck = shifted(group, player.deck, cross_product)
    refused(player, proof)


def test_shuffle_commitment_chosen_after_the_answers(group):
    player = ShufflePass(group)
    proof = player.prove(SHUFFLE_CHEATS["false commitment"])
    *_, e = shuffle_challenges(player, proof)
    f, k = group.decode_elements(proof.announcement)[1], group.decode_scalars(proof.answers)[-2]
    fitting = pow(f * pow(group.g, e, group.p), group.inverse(k), group.p)
    refused(player, replace(proof, commitment=group.encode_elements([fitting])))


def test_shuffle_announcement_chosen_after_its_challenge(group):
    player = ShufflePass(group)
    proof = player.prove(SHUFFLE_CHEATS["false commitment"])
    *_, e = shuffle_challenges(player, proof)
    (commitment,), k = group.decode_elements(proof.commitment), group.decode_scalars(proof.answers)
    announcement = list(group.decode_elements(proof.announcement))
    announcement[1] = pow(commitment, k[-2], group.p) * pow(group.g, -e, group.p) % group.p
    refused(player, replace(proof, announcement=group.encode_elements(announcement)))


def test_shuffle_answers_chosen_after_the_batch_weights(group):
    player = ShufflePass(group)
    out, false = locked(group, player.deck, [player.key] * 5), pow(group.g, 2 * player.key, group.p)
    proof = forge_shuffle(group, CONTEXT, player.deck, player.key, player.rng, out, list, false)
    challenges, _, _, e = shuffle_challenges(player, proof)
    _, for_key, for_product = challenges.weights(b"batch", 3)
    # The key's equation is out by g^e, which a false s' can make up for in the batch.
    *answers, s = group.decode_scalars(proof.answers)
    s = (s - e * for_key * group.inverse(for_product)) % group.q
    refused(player, replace(proof, answers=group.encode_scalars([*answers, s])))


@pytest.mark.parametrize("shifts", [(1, -1, 0), (1, 0, -1), (0, 1, -1)], ids=str)
def test_shuffle_errors_that_cancel_between_equations(group, shifts):
    player = ShufflePass(group)
    *out, commitment = locked(group, [*player.deck, group.g], [player.key] * 6)
    prover = shuffle.ShuffleProver(group, CONTEXT, player.deck, out, commitment)
    announcement = prover.announce(prover.x, player.key, player.rng)
    refused(player, prover.answer(shifted(group, announcement, shifts)))


def test_shuffle_errors_that_cancel_between_cards(group):
    player = ShufflePass(group)
    out = shifted(group, locked(group, player.deck, [player.key] * 5), [1, -1])
    refused(player, forge_shuffle(group, CONTEXT, player.deck, player.key, player.rng, out))


@pytest.mark.parametrize("field", ["elements", "commitments"])
def test_relock_results_chosen_after_their_weights(group, field):
    player = RelockPass(group)
    proof = player.prove()
    x, y, _ = relock_challenges(player, proof)
    weights = x if field == "elements" else y
    changed = shifted_bytes(group, getattr(proof, field), [weights[1], -weights[0]])
    refused(player, replace(proof, **{field: changed}))


@pytest.mark.parametrize("field", ["elements", "commitments"])
def test_relock_inputs_chosen_after_the_answers(group, field):
    player = RelockPass(group)
    proof = player.prove()
    x, y, _ = relock_challenges(player, proof)
    weights, t = x if field == "elements" else y, group.decode_scalars(proof.answers)
    shifts = [weights[1] * t[1], -weights[0] * t[0]]
    setattr(player, field, shifted(group, getattr(player, field), shifts))
    refused(player, proof)


def forge_shifted_relock(player, element_shifts, commitment_shifts):
    group, before = player.group, (player.elements, player.commitments)
    steps = steps_between(group, player.old_keys, player.new_keys)
    out = shifted(group, locked(group, player.elements, steps), element_shifts)
    committed = shifted(group, locked(group, player.commitments, steps), commitment_shifts)
    return forge_relock(group, CONTEXT, *before, player.rng, out, committed, lambda x: steps)


def test_relock_announcement_chosen_after_its_challenge(group):
    player = RelockPass(group)
    proof = forge_shifted_relock(player, [mpz(1)], [])
    x, _, e = relock_challenges(player, proof)
    fitting = shifted_bytes(group, proof.announcement, [-e * x[0]])
    refused(player, replace(proof, announcement=fitting))


@pytest.mark.parametrize("shifts", [([1, -1], []), ([], [1, -1])], ids=["elements", "commitments"])
def test_relock_errors_that_cancel_between_positions(group, shifts):
    player = RelockPass(group)
    refused(player, forge_shifted_relock(player, *shifts))


def test_what_is_hashed_besides_the_context(monkeypatch):
    def challenge(group, proof_name):
        return Challenges(group, CONTEXT, proof_name).weights(b"x", 1, 16)

    usual = challenge(small_group(), b"shuffle")
    assert challenge(small_group(), b"relock") != usual
    assert challenge(standard_group(), b"shuffle") != usual
    monkeypatch.setattr("mentalpoker.sra.challenges.PROOF_VERSION", PROOF_VERSION + 1)
    assert challenge(small_group(), b"shuffle") != usual
