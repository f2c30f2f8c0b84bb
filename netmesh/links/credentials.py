"""Everything derived from a table's or a door's secret: TLS contexts, knocks and tokens."""

import datetime
import hmac
import secrets
import ssl
import tempfile
from functools import cached_property, partial
from pathlib import Path

from cryptography import x509
from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey, Ed25519PublicKey
from cryptography.hazmat.primitives.kdf.hkdf import HKDF

from netmesh.identity import Identity
from netmesh.links.pipe import Pipe

KNOCK_BYTES = 24
_KNOCK_NONCE_BYTES = 8


def derive(secret: bytes, salt: bytes, purpose: bytes) -> bytes:
    # The 1 never changes, so that different versions still meet at a relay and can say so.
    return HKDF(hashes.SHA256(), 32, salt, b"netmesh 1 " + purpose).derive(secret)


class Credentials:
    """Proves to others who have the invite that we have it too, and which key is ours."""

    def __init__(self, identity: Identity, table_id: bytes, secret: bytes) -> None:
        self._derive = partial(derive, secret, table_id)
        self._knock_key = self._derive(b"knock")
        self._identity = identity

    @cached_property
    def contexts(self) -> tuple[ssl.SSLContext, ssl.SSLContext]:
        """For TLS as the client and as the server. They take milliseconds to make."""
        authority = Identity.from_seed(self._derive(b"authority"))
        return _contexts(authority.private, self._identity.private)

    def knock(self, challenge: bytes = b"") -> bytes:
        """Proof of the invite, sent before TLS, so that a stranger costs us no handshake."""
        return self._knock(secrets.token_bytes(_KNOCK_NONCE_BYTES), challenge)

    async def hears_knock(self, pipe: Pipe) -> bool:
        return self.knows(await pipe.receive_exactly(KNOCK_BYTES))

    def knows(self, knock: bytes, challenge: bytes = b"") -> bool:
        return hmac.compare_digest(knock, self._knock(knock[:_KNOCK_NONCE_BYTES], challenge))

    def notice_topic(self, key: bytes = b"") -> bytes:
        """What marks the notices of one peer, or with no key those of every peer."""
        return self._derive(b"notice" + key)

    def relay_token(self, *pair: bytes) -> bytes:
        """The token of two peers, or with no keys the token for joining."""
        return self._derive(b"relay" + b"".join(sorted(pair)))

    def _knock(self, nonce: bytes, challenge: bytes) -> bytes:
        return (nonce + hmac.digest(self._knock_key, nonce + challenge, "sha256"))[:KNOCK_BYTES]


def certified_key(certificate: bytes) -> bytes | None:
    """The identity key in a certificate that TLS has accepted."""
    try:
        key = x509.load_der_x509_certificate(certificate).public_key()
    except (ValueError, UnsupportedAlgorithm, x509.InvalidVersion):
        return None
    return key.public_bytes_raw() if isinstance(key, Ed25519PublicKey) else None


def _contexts(
    authority: Ed25519PrivateKey, own: Ed25519PrivateKey
) -> tuple[ssl.SSLContext, ssl.SSLContext]:
    client = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    client.check_hostname = False
    server = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    server.num_tickets = 0
    root = _certificate(authority, authority).public_bytes(serialization.Encoding.DER)
    # The ssl module loads keys only from files. The password never leaves memory, so even
    # a file stranded by kill -9 gives nothing away.
    password = secrets.token_hex(32).encode()
    chain = _certificate(authority, own).public_bytes(serialization.Encoding.PEM)
    chain += own.private_bytes(
        serialization.Encoding.PEM,
        serialization.PrivateFormat.PKCS8,
        serialization.BestAvailableEncryption(password),
    )
    with tempfile.TemporaryDirectory(prefix="netmesh-") as folder:
        path = Path(folder, "link.pem")
        path.touch(0o600)
        path.write_bytes(chain)
        for context in (client, server):
            context.minimum_version = ssl.TLSVersion.TLSv1_3
            context.verify_mode = ssl.CERT_REQUIRED
            context.load_verify_locations(cadata=root)
            context.load_cert_chain(path, password=password)
    return client, server


def _certificate(authority: Ed25519PrivateKey, subject: Ed25519PrivateKey) -> x509.Certificate:
    is_root = subject is authority
    return (
        x509.CertificateBuilder()
        .issuer_name(x509.Name.from_rfc4514_string("CN=table"))
        .subject_name(x509.Name.from_rfc4514_string("CN=table" if is_root else "CN=peer"))
        .public_key(subject.public_key())
        .serial_number(1 if is_root else x509.random_serial_number())
        # A wrong wall clock must not keep a player out.
        .not_valid_before(datetime.datetime(2000, 1, 1))
        .not_valid_after(datetime.datetime(9999, 12, 31, 23, 59, 59))
        .add_extension(x509.BasicConstraints(is_root, 0 if is_root else None), critical=True)
        .sign(authority, None)
    )
