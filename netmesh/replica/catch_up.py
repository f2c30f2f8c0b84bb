"""Catching up: fetches committed entries from a peer who is ahead, and serves those behind."""

from collections.abc import Sequence

from msgspec import Struct, field

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Certificate, Entry
from netmesh.debug_log import debug_logger, short
from netmesh.rate_limit import Bucket, Rate
from netmesh.replica.forks import extend, halt_if_split, judge
from netmesh.replica.frames import Excerpt, Fetch
from netmesh.replica.peers import Fetched, PeerState
from netmesh.replica.state import SERVING, ReplicaState
from netmesh.replica.timeouts import RESEND_S

_log = debug_logger(__name__)
_SERVED_FETCH_S = 0.005
# Seconds of serving. Anyone can make up keys, so all strangers also share one limit.
_ALL_STRANGERS = Rate(3, 3)
_LONGEST_WAIT_S = 8.0
_AFTER_VERDICT_S = 30.0  # before we fetch the same rival history again
_PROBE_STEP = 32


class CatchUp(Struct):
    """Asks one peer at a time. Peers take turns, and those who failed to answer come last."""

    _state: ReplicaState
    _source: PeerState | None = None
    _answered: PeerState | None = None  # the last source
    _strangers: Bucket = field(default_factory=Bucket)
    _has_leads: bool = False  # some peer may have entries that we lack

    def note(self, peer: PeerState) -> None:
        """Compare the peer's new heartbeat with our log."""
        state, head = self._state, peer.head
        if head is not None and head.index > state.chain.index:
            self._has_leads = True
        elif head is None or head.mark == state.chain.mark or state.has_committed(head.mark):
            peer.probe, peer.is_apart = None, False
        elif peer.probe is None:
            peer.probe, self._has_leads = max(1, head.index - _PROBE_STEP), True
        halt_if_split(state)

    def ask(self) -> None:
        state, clock = self._state, self._state.clock
        if not self._has_leads or (self._answered and self._answered.fetched):
            return
        heard = state.peers.heard()
        leads = list(filter(self._is_lead, state.peers.rows.values()))
        self._has_leads = bool(leads)
        for key, notice in state.peers.notices(state.chain.index).items():
            peer = state.peers.rows[key]
            is_resting = peer.failures and not clock.passed(peer.asked_at + _LONGEST_WAIT_S)
            if notice.limit <= state.chain.index or (is_resting and state.chain.members):
                leads = [lead for lead in leads if lead is not peer]
                self._source = None if self._source is peer else self._source
        if (source := self._source) is not None and clock.passed(_deadline(source)):
            source.failures += 1
            self._source = source = None
        ready = [
            (peer.failures, peer.key not in state.chain.members, peer.asked_at, peer.key)
            for peer in leads
            if peer.key in heard and (not peer.failures or clock.passed(peer.asked_at + RESEND_S))
        ]
        if not ready:
            return
        failures, _, _, key = min(ready)
        if source is None or failures < source.failures:
            self._source = peer = state.peers.rows[key]
            peer.asked_at = clock.now
            clock.passed(_deadline(peer))
            start = state.chain.index + 1 if peer.probe is None else peer.probe
            _log.debug("fetching from entry %d of %s (%d failures)", start, short(key), failures)
            state.send(Fetch(start), key)

    def ask_again(self, key: bytes) -> None:
        """The mesh has just found a route to the key, so our last request may have been lost."""
        if self._source is not None and self._source is self._state.peers.rows.get(key):
            self._source.failures += 1
            self._source.asked_at -= RESEND_S
            self._source = None

    def serve_waiting(self) -> None:
        """Retry the fetches that were waiting for our application to say who may read."""
        for peer in self._state.peers.rows.values():
            if peer.unserved is not None:
                self.serve(peer, peer.unserved)

    def serve(self, peer: PeerState, start: int) -> None:
        state, key, now = self._state, peer.key, self._state.clock.now
        peer.unserved = None
        is_stranger = key not in state.chain.veterans
        if now < peer.served.ready_at or (is_stranger and now < self._strangers.ready_at):
            return
        cost_s = _SERVED_FETCH_S
        if key in state.chain.members:
            excerpt = state.committed.excerpt(start)
        else:
            # Any entry that our application has not seen may be the one that shuts the key out.
            applied = state.policy.index if state.policy else -1
            excerpt = state.committed.excerpt_within(start, state.limit(key), applied)
            if excerpt is None and applied < state.chain.index:
                peer.unserved = start
        if excerpt is not None:
            peer.told = None
            cost_s += state.send_entries(excerpt, peer)
        peer.served.charge(SERVING, _SERVED_FETCH_S, now)
        if is_stranger:
            self._strangers.charge(_ALL_STRANGERS, cost_s, now)

    def receive(self, peer: PeerState, excerpt: Excerpt) -> None:
        """Take an answer, even a late one, or a halted member's proof that we should halt too."""
        state = self._state
        was_asked = state.clock.now < max(peer.asked_at, peer.questioned_at) + 8 * _LONGEST_WAIT_S
        if not (was_asked or (peer.key in state.chain.members and peer.key not in state.liars)):
            return
        before = peer.fetched
        self._read(peer, excerpt)
        if peer.fetched is not before and not state.locks.is_contested(excerpt.certificate.mark):
            peer.failures, peer.probe = 0, None
        elif peer is self._source:
            peer.failures += 1
        if peer is self._source:
            self._source, self._answered = None, peer

    def _is_lead(self, peer: PeerState) -> bool:
        state, head = self._state, peer.head
        if peer.probe is not None:
            return peer.key not in state.liars
        if head is None or head.mark.digest in state.locks.held:
            return False
        return head.index > state.chain.index

    def _read(self, peer: PeerState, excerpt: Excerpt) -> None:
        state, ours = self._state, self._state.chain
        known = 0
        for entry in excerpt.entries:
            if entry.index > ours.index or state.store.digest(entry.index) != entry.digest:
                break
            known += 1
        entries, certificate = excerpt.entries[known:], excerpt.certificate
        if not entries:
            if peer.probe is not None:
                peer.probe = excerpt.entries[-1].index + 1
            return
        start, parent = entries[0].index, entries[0].header.parent
        if start == ours.index + 1 and parent == ours.head:
            if _is_certified(ours, entries, certificate) and (chain := extend(ours, entries)):
                peer.fetched = Fetched(entries, chain, certificate)
        elif not 0 < start <= ours.index + 1:
            return
        elif parent != state.store.digest(start - 1):
            peer.probe = max(1, start - _PROBE_STEP - 4 * (ours.index + 1 - start))
            self._has_leads = True
        elif state.clock.now >= peer.examine_at:
            peer.examine_at = state.clock.now + RESEND_S / 2
            fork = state.committed.chain_at(start - 1)
            if _is_certified(fork, entries, certificate):
                if peer.probe is not None:
                    peer.is_apart, peer.asked_at = True, state.clock.now + _AFTER_VERDICT_S
                judge(state, fork, Excerpt(entries, certificate))


def _deadline(source: PeerState) -> float:
    return source.asked_at + min(RESEND_S * (1 + source.failures), _LONGEST_WAIT_S)


def _is_certified(parent: Chain, entries: Sequence[Entry], certificate: Certificate) -> bool:
    """Does not check batches, so that a peer cannot waste our time on their many signatures."""
    chain = extend(parent, entries, skim=True)
    return chain is not None and chain.is_certified_by(certificate)
