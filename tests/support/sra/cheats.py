"""Dishonest passes and keys, each with the best proof that its author could attach.

A cheat stands in for `prove_shuffle` or `prove_relock` and takes the same arguments. It breaks
as few of the checks as it can, and needs at least two cards.
"""

from gmpy2 import mpz
from msgspec.structs import replace

from mentalpoker.sra import relock
from mentalpoker.sra.shuffle import ShuffleProver, prove_shuffle


def foreign_element(group):
    """An element of the subgroup that is not a card's code."""
    return pow(group.g, 1234567, group.p)


def outsider(group):
    """A square of order r."""
    return pow(mpz(2), 2 * group.q, group.p)


def has_alias(number, modulus, size):
    """Whether number + modulus still fits in the field."""
    return number + modulus < 1 << 8 * size


def locked(group, elements, keys):
    return [pow(element, key, group.p) for element, key in zip(elements, keys, strict=True)]


def forge_shuffle(group, context, deck, key, rng, out, witness=list, commitment=None):
    """Prove whatever `out` is. `witness` turns the weights x into the b that is claimed."""
    commitment = commitment or pow(group.g, key, group.p)
    prover = ShuffleProver(group, context, deck, out, commitment)
    return prover.answer(prover.announce(witness(prover.x), key, rng))


def forge_relock(group, context, elements, commitments, rng, out, committed, witness):
    """Prove whatever `out` and `committed` are. `witness` turns x into the t that is claimed."""
    statement = group.encode_elements(out), group.encode_elements(committed)
    challenges, x, y = relock.first_challenges(group, context, elements, commitments, *statement)
    nonces = group.random_keys(rng, len(out))
    announcement = group.encode_elements(
        group.powers.product((bases, scaled(group, weights, nonces)))
        for bases, weights in ((elements, x), (commitments, y))
    )
    e = relock.last_challenge(challenges, announcement)
    answers = [(e * t + nonce) % group.q for t, nonce in zip(witness(x), nonces, strict=True)]
    return relock.Relock(*statement, announcement, group.encode_scalars(answers))


def scaled(group, weights, values):
    return [weight * value % group.q for weight, value in zip(weights, values, strict=True)]


def steps_between(group, old_keys, new_keys):
    return scaled(group, new_keys, [group.inverse(key) for key in old_keys])


# Each of these spoils the results of an otherwise honest pass, in place.


def _substitute(group, out):
    out[0] = foreign_element(group)


def _duplicate(group, out):
    out[1] = out[0]


def _mark(group, out):
    out[0] = out[0] ** 2 % group.p


def _mark_two(group, out):
    _mark(group, out)
    out[1] = pow(out[1], group.inverse(mpz(2)), group.p)


def _swap(group, out):
    out[0], out[1] = out[1], out[0]


def _leave_subgroup(group, out):
    out[0] = out[0] * outsider(group) % group.p


def _negate(group, out):
    out[0] = group.p - out[0]


def _p_plus_one(group, out):
    out[0] = group.p + 1


def _drop(group, out):
    out.pop()


def _keep(group, out):
    pass


def _shuffle_cheat(spoil, witness=lambda group, x: x):
    def cheat(group, context, deck, key, rng):
        out = locked(group, deck, [key] * len(deck))
        spoil(group, out)
        return forge_shuffle(group, context, deck, key, rng, out, lambda x: witness(group, x))

    return cheat


def _relock_cheat(spoil=_keep, spoil_commitments=_keep, witness=lambda group, x, t: t):
    def cheat(group, context, elements, commitments, old_keys, new_keys, rng):
        steps = steps_between(group, old_keys, new_keys)
        out, committed = locked(group, elements, steps), locked(group, commitments, steps)
        spoil(group, out)
        spoil_commitments(group, committed)
        before = group, context, elements, commitments, rng
        return forge_relock(*before, out, committed, lambda x: witness(group, x, steps))

    return cheat


def _shuffle_false_commitment(group, context, deck, key, rng):
    out = locked(group, deck, [key] * len(deck))
    return forge_shuffle(group, context, deck, key, rng, out, commitment=foreign_element(group))


def _shuffle_zero_key(group, context, deck, key, rng):
    return forge_shuffle(group, context, deck, mpz(0), rng, [mpz(1)] * len(deck))


def _relock_zero_key(group, context, elements, commitments, old_keys, new_keys, rng):
    new_keys = [mpz(0), *new_keys[1:]]
    return _relock_cheat()(group, context, elements, commitments, old_keys, new_keys, rng)


def _swapped_steps(group, x, t):
    ratio = x[1] * group.inverse(x[0])
    return [t[0] * ratio, t[1] * group.inverse(ratio % group.q), *t[2:]]


def _replayed(prove):
    """A true proof, made for another deck."""
    return lambda group, context, *rest: prove(
        group, replace(context, deck=b"another " + context.deck), *rest
    )


def _unreduced_answer(prove):
    """A true proof with q added to one answer."""

    def cheat(group, *rest):
        while True:
            proof = prove(group, *rest)
            answers = list(group.decode_scalars(proof.answers))
            if has_alias(min(answers), group.q, group.scalar_bytes):
                answers[answers.index(min(answers))] += group.q
                return replace(proof, answers=group.encode_scalars(answers))

    return cheat


def _relock_dropped_card(group, context, *rest):
    *lists, rng = rest
    return relock.prove_relock(group, context, *(values[:-1] for values in lists), rng)


SHUFFLE_CHEATS = {
    "duplicated card": _shuffle_cheat(_duplicate, lambda group, x: [x[0] + x[1], mpz(0), *x[2:]]),
    "substituted card": _shuffle_cheat(_substitute),
    "marked card": _shuffle_cheat(_mark, lambda group, x: [2 * x[0], *x[1:]]),
    "two marks that cancel": _shuffle_cheat(
        _mark_two, lambda group, x: [2 * x[0], x[1] * group.inverse(mpz(2)), *x[2:]]
    ),
    "dropped card": _shuffle_cheat(_drop),
    "outside the subgroup": _shuffle_cheat(_leave_subgroup),
    "not a square": _shuffle_cheat(_negate),
    "p + 1": _shuffle_cheat(_p_plus_one),
    "zero key": _shuffle_zero_key,
    "false commitment": _shuffle_false_commitment,
    "replayed proof": _replayed(prove_shuffle),
    "unreduced answer": _unreduced_answer(prove_shuffle),
}

RELOCK_CHEATS = {
    "duplicated card": _relock_cheat(_duplicate),
    "substituted card": _relock_cheat(_substitute),
    "marked card": _relock_cheat(_mark, witness=lambda group, x, t: [2 * t[0], *t[1:]]),
    "swapped cards": _relock_cheat(_swap, _swap, _swapped_steps),
    "dropped card": _relock_dropped_card,
    "outside the subgroup": _relock_cheat(_leave_subgroup),
    "commitment outside the subgroup": _relock_cheat(spoil_commitments=_leave_subgroup),
    "not a square": _relock_cheat(_negate),
    "p + 1": _relock_cheat(_p_plus_one),
    "zero key": _relock_zero_key,
    "false commitment": _relock_cheat(spoil_commitments=_substitute),
    "replayed proof": _replayed(relock.prove_relock),
    "unreduced answer": _unreduced_answer(relock.prove_relock),
}

KEY_CHEATS = {
    "false key": lambda group, key: group.encode_scalars([2 * key % group.q]),
    "zero key": lambda group, key: group.encode_scalars([mpz(0)]),
    "key of q": lambda group, key: group.encode_scalars([group.q]),
    "short key": lambda group, key: group.encode_scalars([key])[1:],
}
"""What to send in place of the bytes of `key`."""
