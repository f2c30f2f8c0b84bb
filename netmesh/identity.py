"""Ed25519 identities: a peer is its public key."""

import hashlib
import secrets
from functools import lru_cache
from typing import Self

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey

KEY_BYTES = 32

# Good signatures are cached, because each is checked several times: a message comes alone and then
# in its entry. Only short texts are cached, which bounds the memory.
_REMEMBERED = 2048
_LONGEST_REMEMBERED = 512
_public_key = lru_cache(maxsize=128)(Ed25519PublicKey.from_public_bytes)
_known_good: set[tuple[bytes, bytes, bytes]] = set()


class Identity:
    """A signing key pair. `seed` is the secret, and `key` is the public key that names a peer."""

    def __init__(self, private: Ed25519PrivateKey) -> None:
        self.private = private
        self.seed = private.private_bytes_raw()
        self.key = private.public_key().public_bytes_raw()

    @classmethod
    def generate(cls) -> Self:
        return cls.from_seed(secrets.token_bytes(KEY_BYTES))

    @classmethod
    def from_seed(cls, seed: bytes) -> Self:
        return cls(Ed25519PrivateKey.from_private_bytes(seed))

    def sign(self, text: bytes) -> bytes:
        signature = self.private.sign(text)
        _remember(self.key, text, signature)
        return signature

    def __repr__(self) -> str:
        return f"Identity({fingerprint(self.key)})"


def is_signed(key: bytes, text: bytes, signature: bytes) -> bool:
    """Whether `signature` is `key`'s on `text`. Malformed keys and signatures are not."""
    if (key, text, signature) in _known_good:
        return True
    try:
        _public_key(key).verify(signature, text)
    except (InvalidSignature, ValueError):
        return False
    _remember(key, text, signature)
    return True


def fingerprint(key: bytes) -> str:
    """80 bits of the key's SHA-256 for people to compare, such as `3f2a-91c0-77de-0b14-e6a8`."""
    return hashlib.sha256(key).digest()[:10].hex("-", 2)


def _remember(key: bytes, text: bytes, signature: bytes) -> None:
    if len(_known_good) >= _REMEMBERED:
        _known_good.clear()
    if len(text) <= _LONGEST_REMEMBERED:
        _known_good.add((key, text, signature))
