import pytest

from netmesh.errors import BadKeyError
from netmesh.identity import Identity
from netmesh.pair_secret import pair_secret

PRIME = 2**255 - 19
ORDER_EIGHT = bytes.fromhex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05")
PEOPLE = [Identity.from_seed(bytes([number]) * 32) for number in range(8)]


def test_both_compute_one_secret_and_every_pair_has_its_own():
    pairs = [(a, b) for a in PEOPLE for b in PEOPLE if a.key < b.key]
    assert all(pair_secret(a, b.key) == pair_secret(b, a.key) for a, b in pairs)
    assert len({pair_secret(a, b.key) for a, b in pairs}) == len(pairs)


def test_a_key_with_its_sign_flipped_gives_another_secret():
    ann, bob = PEOPLE[:2]
    flipped = bob.key[:-1] + bytes([bob.key[-1] ^ 0x80])
    assert pair_secret(ann, flipped) != pair_secret(ann, bob.key)


@pytest.mark.parametrize(
    "key",
    [
        b"",
        PEOPLE[1].key + b"\0",
        ORDER_EIGHT,
        # Of order 4, 1 and 2; off the curve; and a good point, written past the prime.
        *(y.to_bytes(32, "little") for y in (0, 1, PRIME - 1, 2, PRIME + 3)),
    ],
)
def test_a_malformed_or_low_order_key_is_refused(key):
    with pytest.raises(BadKeyError, match="not a valid identity key"):
        pair_secret(PEOPLE[0], key)
