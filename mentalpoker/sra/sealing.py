"""Seals keys to one reader, for cards that only some players may see (HPKE, RFC 9180).

A box does not say who sealed it: the signed message that carries it does.
"""

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives import hpke
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.hashing import framed

_SUITE = hpke.Suite(hpke.KEM.X25519, hpke.KDF.HKDF_SHA256, hpke.AEAD.CHACHA20_POLY1305)


def sealing_public(private: bytes) -> bytes:
    return X25519PrivateKey.from_private_bytes(private).public_key().public_bytes_raw()


def check_sealing_public(public: bytes) -> None:
    """Refuse a key that nobody could seal to, before anyone has to send its owner a box."""
    try:
        X25519PrivateKey.generate().exchange(X25519PublicKey.from_public_bytes(public))
    except ValueError:
        raise ProofError("the sealing key is not a usable X25519 key") from None


def seal(public: bytes, context: bytes, data: bytes) -> bytes:
    check_sealing_public(public)
    return _SUITE.encrypt(data, X25519PublicKey.from_public_bytes(public), info=_info(context))


def unseal(private: bytes, context: bytes, box: bytes) -> bytes:
    key = X25519PrivateKey.from_private_bytes(private)
    try:
        return _SUITE.decrypt(box, key, info=_info(context))
    except InvalidTag:
        raise ProofError("a sealed box does not open") from None


def _info(context: bytes) -> bytes:
    return framed(b"mentalpoker sealed keys", context)
