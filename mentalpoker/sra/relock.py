"""A relock changes a player's key on each position, with a proof that it changes nothing else.

Position j goes from element X[j] and commitment A[j] to Y[j] = X[j]^t[j] and B[j] = A[j]^t[j].
The checker combines the results as V = prod Y[j]^x[j] and U = prod B[j]^y[j] under independent
weights, and one Chaum-Pedersen proof covers the pass: the prover knows t with

    V = prod X[j]^(x[j] * t[j])       U = prod A[j]^(y[j] * t[j])

The positions must hold different cards. Nobody then knows a relation among the X[j], so the
first equation fixes t before y is known. docs/proofs.md has the encoding and the argument.
"""

from collections.abc import Sequence
from random import Random

from gmpy2 import mpz
from msgspec import Struct

from mentalpoker.sra.challenges import Challenges, Context
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import Group
from mentalpoker.sra.powers import public_power, secret_powers


class Relock(Struct, frozen=True, array_like=True):
    elements: bytes  # Y
    commitments: bytes  # B
    announcement: bytes  # E, F; empty in a pass over no positions
    answers: bytes  # t'


def prove_relock(
    group: Group,
    context: Context,
    elements: Sequence[mpz],
    commitments: Sequence[mpz],
    old_keys: Sequence[mpz],
    new_keys: Sequence[mpz],
    rng: Random,
) -> Relock:
    """Swap old keys for new on checked elements. Where the commitment is g, the old key is 1."""
    if not elements:
        return Relock(b"", b"", b"", b"")
    p, q = group.p, group.q
    undo = {key: group.inverse(key) for key in set(old_keys)}
    steps = [new * undo[old] % q for old, new in zip(old_keys, new_keys, strict=True)]
    locked = group.encode_elements(secret_powers(zip(elements, steps, strict=True), p))
    committed = group.encode_elements(secret_powers([(group.g, key) for key in new_keys], p))
    challenges, x, y = first_challenges(group, context, elements, commitments, locked, committed)

    nonces = group.random_keys(rng, len(elements))
    over_elements = group.powers.product((elements, _scaled(x, nonces, q)))
    # Each old commitment is g^old, so their product is a single power of g.
    exponent = sum(_scaled(old_keys, _scaled(y, nonces, q), q), mpz(0)) % q
    (over_commitments,) = secret_powers([(group.g, exponent)], p)
    announcement = group.encode_elements([over_elements, over_commitments])

    e = last_challenge(challenges, announcement)
    answers = [(e * step + nonce) % q for step, nonce in zip(steps, nonces, strict=True)]
    return Relock(locked, committed, announcement, group.encode_scalars(answers))


def check_relock(
    group: Group,
    context: Context,
    elements: Sequence[mpz],
    commitments: Sequence[mpz],
    relock: Relock,
) -> tuple[tuple[mpz, ...], tuple[mpz, ...]]:
    """The new elements and commitments, or ProofError.

    `elements` must be checked already, and hold different cards.
    """
    p, q, n = group.p, group.q, len(elements)
    group.check_sizes(
        elements=[(relock.elements, n), (relock.commitments, n), (relock.announcement, n and 2)],
        scalars=[(relock.answers, n)],
    )
    if not elements:
        return (), ()
    answers = group.read_scalars(relock.answers)
    locked = group.read_squares(relock.elements)
    committed = group.read_squares(relock.commitments)
    # These two need no order test: the equations below hold only if they are in the subgroup.
    over_elements, over_commitments = group.read_squares(relock.announcement)

    challenges, x, y = first_challenges(
        group, context, elements, commitments, relock.elements, relock.commitments
    )
    e = last_challenge(challenges, relock.announcement)

    folded_elements = group.powers.product((locked, x), size=group.weight_bytes)
    folded_commitments = group.powers.product((committed, y), size=group.weight_bytes)
    group.check_order(folded_elements * folded_commitments)

    expected = over_elements * public_power(folded_elements, e, p) % p
    if group.powers.product((elements, _scaled(x, answers, q))) != expected:
        raise ProofError("the relock proof fails: an element is not the old one under a new key")
    expected = over_commitments * public_power(folded_commitments, e, p) % p
    if _commitment_product(group, commitments, _scaled(y, answers, q)) != expected:
        raise ProofError("the relock proof fails: a key is not the one committed to")
    return locked, committed


def read_relock(group: Group, relock: Relock) -> tuple[tuple[mpz, ...], tuple[mpz, ...]]:
    """What `check_relock` returns, unchecked: for a pass that is ours or was checked before."""
    return group.decode_elements(relock.elements), group.decode_elements(relock.commitments)


def first_challenges(
    group: Group,
    context: Context,
    elements: Sequence[mpz],
    commitments: Sequence[mpz],
    locked: bytes,
    committed: bytes,
) -> tuple[Challenges, list[mpz], list[mpz]]:
    challenges, n = Challenges(group, context, b"relock"), len(elements)
    challenges.absorb(group.encode_elements(elements), group.encode_elements(commitments))
    challenges.absorb(locked, committed)
    return challenges, challenges.weights(b"x", n), challenges.weights(b"y", n)


def last_challenge(challenges: Challenges, announcement: bytes) -> mpz:
    challenges.absorb(announcement)
    return challenges.weights(b"e", 1)[0]


def _scaled(weights: Sequence[mpz], values: Sequence[mpz], q: mpz) -> list[mpz]:
    return [weight * value % q for weight, value in zip(weights, values, strict=True)]


def _commitment_product(group: Group, bases: Sequence[mpz], exponents: Sequence[mpz]) -> mpz:
    # Straight after the shuffles, every position has the same commitment.
    if len(set(bases)) == 1:
        return public_power(bases[0], sum(exponents, mpz(0)) % group.q, group.p)
    return group.powers.product((bases, exponents))
