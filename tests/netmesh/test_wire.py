"""Identities and the canonical encoding."""

import pytest

from netmesh.identity import Identity, fingerprint, is_signed
from netmesh.replica.frames import Fetch, Frame
from netmesh.wire import WireError, decode, encode


def test_a_signature_holds_for_its_key_and_text_alone():
    ann, bob = Identity.generate(), Identity.generate()
    signature = ann.sign(b"text")
    assert is_signed(ann.key, b"text", signature)
    assert not is_signed(ann.key, b"test", signature)
    assert not is_signed(bob.key, b"text", signature)
    assert not is_signed(ann.key[:31], b"text", signature)
    assert not is_signed(ann.key, b"text", signature[:63])


def test_a_text_too_long_to_remember_is_really_checked():
    ann, text = Identity.generate(), bytes(5000)
    assert is_signed(ann.key, text, ann.sign(text))


def test_an_identity_comes_back_from_its_seed_and_never_prints_it():
    ann = Identity.generate()
    assert Identity.from_seed(ann.seed).key == ann.key
    assert repr(ann) == f"Identity({fingerprint(ann.key)})"
    assert fingerprint(b"") == "e3b0-c442-98fc-1c14-9afb"


def test_a_frame_comes_back():
    assert encode(Fetch(5)) == bytes.fromhex("92 06 05")
    assert decode(bytes.fromhex("92 06 05"), Frame) == Fetch(5)


@pytest.mark.parametrize(
    "data",
    [
        "",
        "92 06 cc 05",  # a longer form of the number
        "dc 00 02 06 05",  # a longer form of the array
        "92 06 05 00",  # a trailing byte
        "93 06 05 00",  # an extra field
        "92 06 ff",  # negative
        "92 06 cf ff ff ff ff ff ff ff ff",
        "92 06 ca 40 a0 00 00",  # 5.0
        "92 63 05",  # an unknown tag
        "92 02 dd ff ff ff ff",  # four billion entries
        "93 06 05" + "91" * 100_000,
    ],
    ids=lambda data: data[:30],
)
def test_anything_else_is_refused(data):
    with pytest.raises(WireError):
        decode(bytes.fromhex(data), Frame)
