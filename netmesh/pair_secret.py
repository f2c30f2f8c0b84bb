"""A secret that two identities share without ever having talked.

Each Ed25519 key is taken as the X25519 key for the same point, as libsodium's
`crypto_sign_ed25519_*_to_curve25519` do. The map is that of RFC 7748, section 4.1.
"""

import hashlib

from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from netmesh.errors import BadKeyError
from netmesh.identity import KEY_BYTES, Identity, fingerprint

_PRIME = 2**255 - 19
_MONTGOMERY_A = 486662


def pair_secret(identity: Identity, other_key: bytes) -> bytes:
    """32 bytes that only `identity` and the owner of `other_key` can compute.

    Raises BadKeyError if `other_key` is malformed, or of low order so that anyone could.
    """
    own = X25519PrivateKey.from_private_bytes(hashlib.sha512(identity.seed).digest()[:KEY_BYTES])
    try:
        shared = own.exchange(_exchange_key(other_key))
    except ValueError:
        raise BadKeyError(
            f"The key {fingerprint(other_key)} is not a valid identity key, "
            "so no secret can be shared with it."
        ) from None
    # Several Ed25519 keys give one X25519 result, so the keys themselves go in too.
    pair = b"".join(sorted((identity.key, other_key)))
    return HKDF(hashes.SHA256(), 32, None, b"netmesh 1 pair" + pair).derive(shared)


def _exchange_key(key: bytes) -> X25519PublicKey:
    y = int.from_bytes(key, "little") % 2**255  # the top bit is the sign of x
    if len(key) != KEY_BYTES or y >= _PRIME:
        raise ValueError("not the encoding of a point")
    u = (1 + y) * pow(1 - y, -1, _PRIME) % _PRIME  # ValueError for the neutral point
    if pow(u**3 + _MONTGOMERY_A * u**2 + u, (_PRIME - 1) // 2, _PRIME) != 1:
        raise ValueError("not on the curve")
    return X25519PublicKey.from_public_bytes(u.to_bytes(KEY_BYTES, "little"))
