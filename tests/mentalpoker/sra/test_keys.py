import random

import pytest

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.keys import check_keys, check_unlocked, read_key, read_keys
from tests.support.sra.cheats import KEY_CHEATS, foreign_element, locked

REASONS = {
    "false key": "does not match",
    "zero key": "is zero",
    "key of q": "not below the order",
    "short key": "bytes instead of",
}


def keys_and_commitments(group):
    keys = group.random_keys(random.Random(0), 4)
    return keys, locked(group, [group.g] * 4, keys)


@pytest.mark.parametrize("secret", [False, True])
def test_true_keys_are_read_and_accepted(group, secret):
    keys, commitments = keys_and_commitments(group)
    assert list(read_keys(group, group.encode_scalars(keys), 4)) == keys
    assert check_keys(group, commitments, keys, secret=secret) is None


@pytest.mark.parametrize("name", KEY_CHEATS)
def test_key_cheat(group, name):
    keys, commitments = keys_and_commitments(group)
    with pytest.raises(ProofError, match=REASONS[name]):
        key = read_key(group, KEY_CHEATS[name](group, keys[0]))
        if name == "false key":
            check_keys(group, commitments[:1], [key])


@pytest.mark.parametrize("secret", [False, True])
def test_each_key_must_fit_its_own_commitment(group, secret):
    keys, commitments = keys_and_commitments(group)
    swapped, cancelling = [keys[1], keys[0], *keys[2:]], [*keys[:2], keys[2] + 1, keys[3] - 1]
    for false in (swapped, cancelling, [*keys[:3], keys[3] + 1]):
        with pytest.raises(ProofError, match="does not match"):
            check_keys(group, commitments, false, secret=secret)


def test_too_few_keys(group):
    keys, commitments = keys_and_commitments(group)
    with pytest.raises(ProofError, match="3 keys instead of 4"):
        check_keys(group, commitments, keys[:3])


def audit(group, codes):
    keys = group.random_keys(random.Random(0), len(codes))
    return check_unlocked(group, locked(group, codes, keys), [[key] for key in keys], 4)


def test_the_audit_names_the_cards(group):
    codes = group.card_codes(4)
    assert audit(group, [codes[3], codes[0], codes[2]]) == [3, 0, 2]


def test_the_audit_finds_a_card_twice(group):
    codes = group.card_codes(4)
    with pytest.raises(ProofError, match="the same card"):
        audit(group, [codes[3], codes[0], codes[3]])


def test_the_audit_finds_what_is_no_card_of_this_deck(group):
    codes = group.card_codes(5)
    for stranger in (foreign_element(group), codes[4]):
        with pytest.raises(ProofError, match="not a card"):
            audit(group, [codes[0], stranger])
