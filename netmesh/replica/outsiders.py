"""Outsiders have the invite but may not read the log. This is both sides of talking to them.

`Gatekeeper` is the side that keeps them out, and the functions after it are the outsider's side.
"""

from hashlib import sha256

from msgspec import Struct, field

from netmesh.chain.entries import message_size
from netmesh.chain.events import Briefing
from netmesh.chain.signatures import receipt_holds
from netmesh.rate_limit import Bucket, Rate
from netmesh.replica import frames
from netmesh.replica.peers import MAX_PEERS, PeerState
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import HEARTBEAT_S, RESEND_S, transfer_s

_BRIEF_S = 0.02
# Seconds of briefing. Anyone can make up keys, so all outsiders also share one limit.
_ONE_OUTSIDER = Rate(1, 1)
_ALL_OUTSIDERS = Rate(8, 8)
_OFFERED_BYTES = 64_000_000
_KEPT_BYTES = 32_000_000


class Gatekeeper(Struct):
    """Tells outsiders how much they may read, which of their messages committed, and any news."""

    _state: ReplicaState
    _briefings: dict[bytes, bytes] = {}  # each key's digest, oldest first
    _data: dict[bytes, bytes] = {}  # by digest, since most outsiders get the same
    _all: Bucket = field(default_factory=Bucket)
    _told: frozenset[bytes] = frozenset()

    def outsiders(self) -> frozenset[bytes]:
        state = self._state
        if state.peers.rows.keys() <= state.chain.members:
            return frozenset()
        return frozenset(k for k in state.peers.heard() if k != state.me and not state.may_read(k))

    def brief(self, key: bytes, data: bytes) -> None:
        if len(data) > frames.MAX_BRIEFING_BYTES:
            raise ValueError(f"a briefing holds up to {frames.MAX_BRIEFING_BYTES} bytes")
        digest, heard = sha256(data).digest(), self._state.peers.heard()
        self._briefings.pop(key, None)
        self._briefings[key], self._data[digest] = digest, data
        while True:
            self._data = {digest: self._data[digest] for digest in self._briefings.values()}
            size = sum(map(len, self._data.values()))
            if len(self._briefings) <= MAX_PEERS and size <= _OFFERED_BYTES:
                return
            del self._briefings[min(self._briefings, key=heard.__contains__)]

    def tell(self) -> list[bytes]:
        """Send outsiders their notices, on any change and each second. Returns keys just let in."""
        state, outsiders = self._state, self.outsiders()
        takes_posts = bool(outsiders) and state.is_member and not state.gatekeepers()
        for key in sorted(outsiders) if state.policy else ():
            peer = state.peers.rows[key]
            receipt, briefing = state.committed.last_receipt(key), self._briefings.get(key)
            news = max(0, state.limit(key)), receipt, briefing, takes_posts
            if news != peer.told or state.clock.now >= peer.told_at + HEARTBEAT_S * 0.9:
                peer.told, peer.told_at = news, state.clock.now
                # First, so that an outsider knows its counter before it can have anything to say.
                state.output.insert(0, (key, frames.AccessNotice(state.chain.index, *news)))
        if outsiders == self._told:
            return []
        admitted = sorted(filter(state.may_read, self._told - outsiders))
        for key in admitted:
            state.send(frames.AccessNotice(state.chain.index, frames.NO_LIMIT, None, None), key)
        self._told = outsiders
        state.changes += 1
        return admitted

    def answer(self, peer: PeerState) -> None:
        state, key, now = self._state, peer.key, self._state.clock.now
        digest = self._briefings.get(key)
        if digest is None or state.may_read(key):
            return
        if now >= max(peer.briefed.ready_at, self._all.ready_at):
            cost_s = _BRIEF_S + transfer_s(len(self._data[digest]))
            peer.briefed.charge(_ONE_OUTSIDER, cost_s, now)
            self._all.charge(_ALL_OUTSIDERS, cost_s, now)
            state.send(frames.BriefingReply(self._data[digest]), key)


def hear_notice(state: ReplicaState, peer: PeerState, notice: frames.AccessNotice) -> None:
    now, receipt, before = state.clock.now, notice.receipt, peer.notice
    if notice.limit == frames.NO_LIMIT:
        state.changes += peer.briefing is not None
        peer.notice, peer.briefing, peer.admitted = None, None, notice.index
        return
    if notice.index < peer.admitted:
        return  # older than the notice that let us in
    if receipt is not None and not receipt_holds(state.table_id, state.me, receipt):
        return
    peer.notice, peer.notice_at = notice, now
    if peer.key not in state.gatekeepers():
        return
    if receipt is not None and state.outbox.believe(receipt):
        state.changes += 1
    if before is None or before.receipt != receipt:
        peer.posted = 0
    held = peer.briefing[0] if peer.briefing else None
    is_new = before is None or before.briefing != notice.briefing
    if notice.briefing not in (None, held) and (is_new or now >= peer.request_at):
        peer.request_at = now + RESEND_S / 2
        state.send(frames.BriefingRequest(), peer.key)


def take_briefing(state: ReplicaState, peer: PeerState, brief: frames.BriefingReply) -> None:
    if peer.notice is None or peer.notice.briefing is None:
        return
    peer.briefing = sha256(brief.data).digest(), brief.data
    state.changes += 1
    sizes = {key: len(row.briefing[1]) for key, row in state.peers.rows.items() if row.briefing}
    while sum(sizes.values()) > _KEPT_BYTES:
        del sizes[largest := max(sizes, key=sizes.__getitem__)]
        state.peers.rows[largest].briefing = None


def briefings(state: ReplicaState) -> tuple[Briefing, ...]:
    return tuple(
        Briefing(key, notice.index, briefing[1])
        for key, notice in sorted(state.gatekeepers().items())
        if (briefing := state.peers.rows[key].briefing) and notice.index > state.chain.index
    )


def post(state: ReplicaState) -> None:
    """Send each gatekeeper our messages that follow the last one it has committed.

    We cannot tell which of them are honest members. This way a lie affects only its teller.
    """
    if not state.outbox.messages:
        return
    for key, notice in sorted(state.gatekeepers().items()):
        if not notice.takes_posts:
            continue
        peer = state.peers.rows[key]
        committed = notice.receipt.counter if notice.receipt else 0
        window = state.outbox.window(state.chain, committed)
        delay = RESEND_S + transfer_s(sum(map(message_size, window)))
        if window and state.clock.passed(peer.posted_at + delay):
            peer.posted = 0
        for message in window:
            if message.counter > peer.posted:
                peer.posted, peer.posted_at = message.counter, state.clock.now
                state.send(frames.Submission(message), key)
