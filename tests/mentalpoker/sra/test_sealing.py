import pytest

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.sealing import (
    check_sealing_public,
    seal,
    sealing_public,
    unseal,
)

PRIVATE = bytes(range(32))
SECRET = b"the keys to a card"


def box():
    return seal(sealing_public(PRIVATE), b"context", SECRET)


def test_the_reader_opens_the_box():
    sealed = box()
    assert unseal(PRIVATE, b"context", sealed) == SECRET
    assert len(sealed) == len(SECRET) + 48
    assert SECRET not in sealed
    assert sealed != box()


def test_nobody_else_opens_it():
    with pytest.raises(ProofError, match="does not open"):
        unseal(bytes(range(1, 33)), b"context", box())


def test_it_opens_only_in_its_context():
    with pytest.raises(ProofError, match="does not open"):
        unseal(PRIVATE, b"another context", box())


def test_a_damaged_box_does_not_open():
    sealed = box()
    cut = [sealed[:length] for length in range(len(sealed))]
    flipped = [start + bytes([sealed[len(start)] ^ 1]) + sealed[len(start) + 1 :] for start in cut]
    for damaged in (*cut, *flipped, sealed + b"\0", bytes(32) + sealed[32:]):
        with pytest.raises(ProofError, match="does not open"):
            unseal(PRIVATE, b"context", damaged)


@pytest.mark.parametrize("public", [b"", bytes(31), bytes(33), bytes(32), b"\1" + bytes(31)])
def test_an_unusable_sealing_key_is_refused(public):
    with pytest.raises(ProofError, match="not a usable"):
        check_sealing_public(public)
    with pytest.raises(ProofError, match="not a usable"):
        seal(public, b"context", SECRET)
