"""A shuffle, out[j] = deck[order[j]]^key, with a zero-knowledge proof that it is honest.

Nobody knows a relation among the cards of a deck, so the deck itself serves as the bases of
Pedersen commitments: Com(v; s) = g^s * prod deck[i]^v[i]. The checker combines the new deck as
T = prod out[j]^x[j] under random weights x. The prover shows knowledge of b and 1/key with

    T^(1/key) = prod deck[i]^b[i]       K^(1/key) = g       prod (b[i] - z) = prod (x[j] - z)

The last says that b is x in another order; it is Bayer and Groth's product argument.
docs/proofs.md has the encoding, the names used here, and why the proof is sound.
"""

from collections.abc import Sequence
from random import Random

from gmpy2 import mpz
from msgspec import Struct

from mentalpoker.sra.challenges import Challenges, Context
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import Group
from mentalpoker.sra.powers import secret_powers

_ZERO, _ONE = mpz(0), mpz(1)


class Shuffle(Struct, frozen=True, array_like=True):
    deck: bytes  # n elements
    commitment: bytes  # K = g^key
    announcement: bytes  # E, F, C0, C1
    answers: bytes  # n of b', n - 1 of m', then k', s'


def prove_shuffle(
    group: Group, context: Context, deck: Sequence[mpz], key: mpz, rng: Random
) -> Shuffle:
    """Shuffle and lock `deck`: the codes of different cards, or a checked shuffle of them."""
    order = list(range(len(deck)))
    rng.shuffle(order)
    bases = [*(deck[source] for source in order), group.g]
    *out, commitment = secret_powers([(base, key) for base in bases], group.p)
    prover = ShuffleProver(group, context, deck, out, commitment)
    b = [weight for _, weight in sorted(zip(order, prover.x, strict=True))]
    return prover.answer(prover.announce(b, key, rng))


def check_shuffle(
    group: Group, context: Context, deck: Sequence[mpz], shuffle: Shuffle
) -> tuple[tuple[mpz, ...], mpz]:
    """The new deck and the commitment to its key, or ProofError.

    `deck` must be the codes of different cards, or a checked shuffle of them.
    """
    n = len(deck)
    group.check_sizes(
        elements=[(shuffle.deck, n), (shuffle.commitment, 1), (shuffle.announcement, 4)],
        scalars=[(shuffle.answers, 2 * n + 1)],
    )
    answers = group.read_scalars(shuffle.answers)
    out = group.read_squares(shuffle.deck)
    singles = group.read_squares(shuffle.commitment + shuffle.announcement)

    challenges, x, z = first_challenges(group, context, deck, shuffle.deck, shuffle.commitment)
    e = last_challenge(challenges, shuffle.announcement)
    challenges.absorb(shuffle.answers)

    folded = group.powers.product((out, x), size=_x_bytes(group))
    weights = challenges.weights(b"subgroup", len(singles))
    group.check_order(folded * group.powers.product((singles, weights), size=group.weight_bytes))

    equations = _equations(group, x, z, e, answers)
    _check_equations(group, challenges, deck, (group.g, folded, *singles), equations)
    return out, singles[0]


def read_shuffle(group: Group, shuffle: Shuffle) -> tuple[tuple[mpz, ...], mpz]:
    """What `check_shuffle` returns, unchecked: for a pass that is ours or was checked before."""
    return group.decode_elements(shuffle.deck), mpz.from_bytes(shuffle.commitment)


class ShuffleProver:
    """The prover's two moves. Use it only once: answering twice would give the key away."""

    def __init__(
        self,
        group: Group,
        context: Context,
        deck: Sequence[mpz],
        out: Sequence[mpz],
        commitment: mpz,
    ) -> None:
        self._group = group
        self._deck = deck
        self._statement = group.encode_elements(out), group.encode_elements([commitment])
        self._commitment = commitment
        self._challenges, self.x, self.z = first_challenges(group, context, deck, *self._statement)
        self._masked: list[tuple[mpz, mpz]] = []  # Each secret, with the nonce that hides it.

    def announce(self, b: Sequence[mpz], key: mpz, rng: Random) -> list[mpz]:
        group, q, n = self._group, self._group.q, len(b)
        w = group.random_keys(rng, n)
        w_key, s0, s1 = group.random_keys(rng, 3)
        # The first and last running products are public, so they need no mask.
        u = [_ZERO, *group.random_keys(rng, n - 1), _ZERO]
        d = [value - self.z for value in b]
        running = _running_products(d, q)
        self._masked = [
            *zip(b, w, strict=True),
            *zip(running[1:n], u[1:n], strict=True),
            (group.inverse(key), w_key),
            (s1, s0),
        ]
        # T is prod deck[i]^(key * b[i]), so the prover need not compute it.
        shift = w_key * key % q
        masks = [(w[i] - shift * b[i]) % q for i in range(n)]
        constant = [-u[i] * w[i] % q for i in range(n)]
        linear = [(u[i + 1] - running[i] * w[i] - u[i] * d[i]) % q for i in range(n)]
        powers = group.powers
        return [
            powers.product((self._deck, masks)),
            *secret_powers([(self._commitment, w_key)], group.p),
            powers.product((self._deck, constant)) * powers.of_generator(s0) % group.p,
            powers.product((self._deck, linear)) * powers.of_generator(s1) % group.p,
        ]

    def answer(self, announcement: Sequence[mpz]) -> Shuffle:
        group = self._group
        announced = group.encode_elements(announcement)
        e = last_challenge(self._challenges, announced)
        answers = [(e * secret + nonce) % group.q for secret, nonce in self._masked]
        self._masked = []
        return Shuffle(*self._statement, announced, group.encode_scalars(answers))


def _x_bytes(group: Group) -> int:
    # A false deck's chance of passing grows with the number of cards. Two more bytes offset that.
    return group.weight_bytes + 2


def first_challenges(
    group: Group, context: Context, deck: Sequence[mpz], out: bytes, commitment: bytes
) -> tuple[Challenges, list[mpz], mpz]:
    challenges = Challenges(group, context, b"shuffle")
    challenges.absorb(group.encode_elements(deck), out, commitment)
    x = challenges.weights(b"x", len(deck), _x_bytes(group))
    return challenges, x, challenges.scalar(b"z")


def last_challenge(challenges: Challenges, announcement: bytes) -> mpz:
    challenges.absorb(announcement)
    return challenges.scalar(b"e")


def _running_products(factors: Sequence[mpz], q: mpz) -> list[mpz]:
    products = [_ONE]
    for factor in factors:
        products.append(products[-1] * factor % q)
    return products


def _equations(
    group: Group, x: Sequence[mpz], z: mpz, e: mpz, answers: Sequence[mpz]
) -> dict[str, list[mpz]]:
    """Each equation as the exponents of a product that must be 1, keyed by its failure message."""
    n, o, i = len(x), _ZERO, _ONE
    b, (*inner, k, s) = answers[:n], answers[n:]
    whole = _running_products([weight - z for weight in x], group.q)[-1]
    running, shift = [e, *inner, e * whole], e * z % group.q
    v = [e * running[j + 1] - running[j] * (b[j] - shift) for j in range(n)]
    # The bases are the old deck, then g, T, K, E, F, C0, C1.
    return {
        "the new deck is not the old one under one key": [*b, o, -k, o, -i, o, o, o],
        "its key is not the one committed to": [*[o] * n, -e, o, k, o, -i, o, o],
        "the new deck does not hold each card once": [*v, s, o, o, o, o, -i, -e],
    }


def _check_equations(
    group: Group,
    challenges: Challenges,
    deck: Sequence[mpz],
    others: Sequence[mpz],
    equations: dict[str, list[mpz]],
) -> None:
    """Check all at once under random weights, and one by one only to name a failure."""

    def holds(exponents: Sequence[mpz]) -> bool:
        reduced, n = [exponent % group.q for exponent in exponents], len(deck)
        return bool(group.powers.product((deck, reduced[:n]), (others, reduced[n:])) == 1)

    batch = [_ZERO] * (len(deck) + len(others))
    weights = challenges.weights(b"batch", len(equations))
    for weight, exponents in zip(weights, equations.values(), strict=True):
        batch = [total + weight * part for total, part in zip(batch, exponents, strict=True)]
    if not holds(batch):
        failure = next(text for text, exponents in equations.items() if not holds(exponents))
        raise ProofError(f"the shuffle proof fails: {failure}")
