"""Reaching a peer through other peers: choosing the path, and encrypting from end to end."""

import heapq
from collections import Counter
from collections.abc import Collection, Mapping

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from netmesh.links.credentials import derive
from netmesh.links.frames import MAX_PATH_KEYS, Advert, Forward

Graph = Mapping[bytes, Collection[bytes]]
Path = tuple[bytes, ...]

_UNANSWERED_BEATS = 3
_WINDOW = 1024
_MAX_TUNNELS = 1024


def cheapest_paths(graph: Graph, start: bytes, strikes: Mapping[bytes, int]) -> dict[bytes, Path]:
    """A path to every key in reach. Each forwarder costs 1, plus 1 for each strike against it.

    A link between two other peers counts only if both of them advertise it.
    """
    paths: dict[bytes, Path] = {}
    frontier: list[tuple[int, Path]] = [(0, (start, key)) for key in sorted(graph[start])]
    while frontier:
        cost, path = heapq.heappop(frontier)
        last = path[-1]
        if last in paths:
            continue
        paths[last] = path
        if len(path) < MAX_PATH_KEYS:
            for key in graph.get(last, ()):
                if key != start and key not in paths and last in graph.get(key, ()):
                    heapq.heappush(frontier, (cost + 1 + strikes.get(last, 0), (*path, key)))
    return paths


class ForwardedPath:
    """The path to one peer that we have no link to. Encrypted pings show whether it works."""

    def __init__(self) -> None:
        self.path: Path = ()
        self.strikes: Counter[bytes] = Counter()
        self._since = 0
        self._unanswered = 0
        self._missing: int | None = None
        self._lossy = False

    def follow(self, path: Path, stamp: int) -> None:
        if path != self.path:
            self.path, self._since = path, stamp
            self._unanswered, self._missing, self._lossy = 0, None, False

    def answered(self, stamp: int, missing: int) -> None:
        # Older pings, and losses before the first answer, belong to the previous path.
        if stamp >= self._since:
            self._lossy |= self._missing is not None and missing > self._missing
            self._unanswered, self._missing = 0, missing

    def beat(self) -> bool:
        """Count a ping. True if the path has failed and its forwarders got a strike."""
        self._unanswered += 1
        if self._unanswered <= _UNANSWERED_BEATS and not self._lossy:
            return False
        self.strikes.update(self.path[1:-1])
        self._unanswered, self._lossy = 0, False
        return True


class Tunnel:
    """Encrypts frames between us and one peer, so that a forwarder can only drop them."""

    def __init__(self, sending_key: bytes, receiving_key: bytes) -> None:
        # Frames, notes and letters, counted so that a forwarder who drops some is noticed.
        self.sent = self.received = 0
        self._sealer = ChaCha20Poly1305(sending_key)
        self._opener = ChaCha20Poly1305(receiving_key)
        self._counter = 0
        self._highest = 0
        # Bit i is set if counter `highest - i` was seen. Paths differ, so order can too.
        self._seen = 1

    def seal(self, path: Path, message: bytes) -> Forward:
        self._counter += 1
        box = self._sealer.encrypt(self._counter.to_bytes(12), message, b"".join(path))
        return Forward(path, self._counter, box)

    def open(self, frame: Forward) -> bytes | None:
        """The message, or None if it is forged, altered or a replay."""
        age = self._highest - frame.counter
        if age >= _WINDOW or (age >= 0 and self._seen >> age & 1):
            return None
        try:
            nonce = frame.counter.to_bytes(12)
            message = self._opener.decrypt(nonce, frame.box, b"".join(frame.path))
        except InvalidTag:
            return None
        if age < 0:
            self._seen = (self._seen << min(-age, _WINDOW)) % (1 << _WINDOW)
            self._highest = frame.counter
        self._seen |= 1 << max(age, 0)
        return message


class Tunnels:
    """Our tunnel to each run of each peer.

    Each run of a node puts a new X25519 key in its advert. Two such keys give a cipher for each
    direction, and a counter stops replays. A restart changes the key, so no counter is stored.
    """

    def __init__(self, key: bytes, table_id: bytes) -> None:
        self._key = key
        self._table_id = table_id
        self._renew()

    def to(self, peer: Advert) -> Tunnel | None:
        """The tunnel to the peer, or None if the key in its advert is invalid."""
        name = peer.key + peer.exchange_key
        if name not in self._tunnels:
            # A forgotten tunnel would reuse its counters, so we change our key when we forget.
            if len(self._tunnels) >= _MAX_TUNNELS:
                self._renew()
            self._tunnels[name] = self._agree(peer)
        return self._tunnels[name]

    def _renew(self) -> None:
        self._private = X25519PrivateKey.generate()
        self.exchange_key = self._private.public_key().public_bytes_raw()
        self._tunnels: dict[bytes, Tunnel | None] = {}

    def _agree(self, peer: Advert) -> Tunnel | None:
        try:
            shared = self._private.exchange(X25519PublicKey.from_public_bytes(peer.exchange_key))
        except ValueError:
            return None
        ours, theirs = self._key + self.exchange_key, peer.key + peer.exchange_key
        return Tunnel(
            derive(shared, self._table_id, b"tunnel" + ours + theirs),
            derive(shared, self._table_id, b"tunnel" + theirs + ours),
        )
