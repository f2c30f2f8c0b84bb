"""Opened keys: reading them, checking them against commitments, and unlocking cards."""

from collections.abc import Iterable, Sequence

from gmpy2 import invert, mpz

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import Group
from mentalpoker.sra.powers import public_power, secret_powers


def read_key(group: Group, data: bytes) -> mpz:
    return read_keys(group, data, 1)[0]


def read_keys(group: Group, data: bytes, count: int) -> tuple[mpz, ...]:
    """Exactly `count` keys, as `Group.encode_scalars` writes them."""
    group.check_sizes(elements=[], scalars=[(data, count)])
    keys = group.read_scalars(data)
    if not all(keys):
        raise ProofError("a key is zero")
    return keys


def check_keys(
    group: Group, commitments: Sequence[mpz], keys: Sequence[mpz], *, secret: bool = False
) -> None:
    """Refuse unless each g^key equals its commitment. Use `secret` for keys that came sealed."""
    if len(keys) != len(commitments):
        raise ProofError(f"there are {len(keys)} keys instead of {len(commitments)}")
    if secret:
        opened = secret_powers([(group.g, key) for key in keys], group.p)
    else:
        # With the generator's table, checking each key exactly is as cheap as a batch check.
        opened = [group.powers.of_generator(key) for key in keys]
    if opened != list(commitments):
        raise ProofError("a key does not match its commitment")


def unlock(group: Group, element: mpz, keys: Iterable[mpz]) -> mpz:
    """Take these locks off a checked element. The keys may be secret."""
    return secret_powers([(element, group.inverse(_combined(group, keys)))], group.p)[0]


def check_unlocked(
    group: Group,
    elements: Sequence[mpz],
    keys_per_element: Sequence[Sequence[mpz]],
    card_count: int,
) -> list[int]:
    """The card that each element unlocks to. The keys must be checked, and public by now."""
    index_of = {code: index for index, code in enumerate(group.card_codes(card_count))}
    indices = []
    for element, keys in zip(elements, keys_per_element, strict=True):
        code = public_power(element, invert(_combined(group, keys), group.q), group.p)
        if code not in index_of:
            raise ProofError("a position unlocks to something that is not a card")
        indices.append(index_of[code])
    if len(set(indices)) != len(indices):
        raise ProofError("two positions unlock to the same card")
    return indices


def _combined(group: Group, keys: Iterable[mpz]) -> mpz:
    combined = mpz(1)
    for key in keys:
        combined = combined * key % group.q
    return combined
