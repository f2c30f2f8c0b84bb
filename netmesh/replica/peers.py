"""What we know of each peer. Anyone with the invite can send frames, so we keep only so many."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Certificate, Entry
from netmesh.rate_limit import Bucket
from netmesh.replica.frames import AccessNotice, Heartbeat, Voting
from netmesh.replica.timeouts import LOST_LINK_S, NEVER, PATIENCE_S, Clock

MAX_PEERS = 192
_SIGNATURES_KEPT = 48
_NEAR_ENTRIES = 64


class Fetched(Struct, frozen=True):
    """Checked entries that follow our committed log, with the state after them."""

    entries: Sequence[Entry]
    chain: Chain
    certificate: Certificate


@dataclass(slots=True)  # quicker to write to than a Struct
class PeerState:
    key: bytes
    heard_at: float = NEVER
    lost_at: float | None = None  # when the mesh lost its route, if it has been silent since
    beat: Heartbeat | None = None
    beat_frame: bytes = b""
    lag: int = 0  # how far behind us that heartbeat was when it came
    signatures: dict[bytes, bytes] = field(default_factory=dict)  # by entry hash, not yet checked
    voting: Voting | None = None
    repair_at: float = NEVER  # when we may next send it what it lacks
    served: Bucket = field(default_factory=Bucket)
    asked_at: float = NEVER  # when we last fetched from it
    failures: int = 0  # fetches in a row that brought nothing
    probe: int | None = None  # where to look next for the fork, if its history is not ours
    examine_at: float = NEVER  # when we may next check a rival history from it
    is_apart: bool = False  # has shown us a rival history as its own
    fetched: Fetched | None = None  # not yet safe to commit
    questioned_at: float = NEVER  # when we last sent it a preview or a commit check
    unserved: int | None = None  # the start of a fetch that waits for our application
    # While this peer is an outsider to us:
    told: object = None
    told_at: float = NEVER
    briefed: Bucket = field(default_factory=Bucket)
    # While we are an outsider to this peer:
    notice: AccessNotice | None = None
    notice_at: float = NEVER
    admitted: int = -1  # its index when it last let us in
    briefing: tuple[bytes, bytes] | None = None  # its digest and data
    request_at: float = NEVER
    posted: int = 0  # the highest counter sent
    posted_at: float = NEVER

    @property
    def head(self) -> Certificate | None:
        """The certificate in its last heartbeat."""
        return self.beat.certificate if self.beat else None

    @property
    def is_near(self) -> bool:
        """Whether it is so nearly caught up that it could sign within a round trip or two."""
        return self.beat is not None and self.lag <= _NEAR_ENTRIES and not self.beat.halted

    def hold_signature(self, digest: bytes, signature: bytes) -> None:
        self.signatures[digest] = signature
        if len(self.signatures) > _SIGNATURES_KEPT:
            del self.signatures[next(iter(self.signatures))]


class Peers(Struct):
    _me: bytes
    _clock: Clock
    reachable: frozenset[bytes] = frozenset()
    rows: dict[bytes, PeerState] = {}

    def hear(self, key: bytes, members: frozenset[bytes]) -> PeerState:
        peer = self.rows.get(key)
        if peer is None:
            if len(self.rows) >= MAX_PEERS:
                strangers = self.rows.keys() - members
                del self.rows[min(strangers, key=lambda k: (self.rows[k].heard_at, k))]
            peer = self.rows[key] = PeerState(key)
        if self._clock.now > peer.heard_at + PATIENCE_S:
            peer.beat, peer.beat_frame = None, b""  # it may have restarted and forgotten us
        peer.heard_at, peer.lost_at = self._clock.now, None
        return peer

    def reach(self, keys: Iterable[bytes]) -> frozenset[bytes]:
        """Note who the mesh has a route to, and return those who are new."""
        before, self.reachable = self.reachable, frozenset(keys)
        for key in (before ^ self.reachable) & self.rows.keys():
            self.rows[key].lost_at = self._clock.now if key in before else None
        return self.reachable - before

    def notices(self, index: int) -> dict[bytes, AccessNotice]:
        """Recent access notices from peers who keep us out and whose log has reached `index`."""
        since = self._clock.now - PATIENCE_S
        return {
            key: peer.notice
            for key, peer in self.rows.items()
            if peer.notice and peer.notice.index >= index
            if peer.notice_at > since and peer.lost_at is None
        }

    def is_silent(self, key: bytes, patience: float = PATIENCE_S) -> bool:
        """Whether we have heard nothing from the key for too long, not counting our own sleep."""
        if key == self._me:
            return False
        peer = self.rows.get(key)
        if peer and peer.lost_at is not None and self._clock.overdue(peer.lost_at, LOST_LINK_S):
            return True
        return self._clock.overdue(peer.heard_at if peer else NEVER, patience)

    def heard(self, within: float = PATIENCE_S) -> frozenset[bytes]:
        """Ourselves, and each peer who was heard lately and whose route has not been lost since."""
        since = self._clock.now - within
        lately = [k for k, p in self.rows.items() if p.heard_at > since and p.lost_at is None]
        return frozenset([self._me, *lately])
