"""Catching up: fetches committed entries from a peer who is ahead, and serves those behind."""

from collections.abc import Sequence

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Certificate, Entry
from netmesh.debug_log import debug_logger, short
from netmesh.rate_limit import Bucket, Rate
from netmesh.replica.forks import ForkJudge, extend
from netmesh.replica.frames import Excerpt, Fetch, Heartbeat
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


class CatchUp:
    """Asks one peer at a time. Peers take turns, and those who failed to answer come last."""

    def __init__(self, state: ReplicaState) -> None:
        self._state = state
        self._source: PeerState | None = None
        self._answered: PeerState | None = None  # the last source
        self._forks = ForkJudge(state)
        self._strangers = Bucket()
        self._has_leads = False  # some peer may have entries that we lack

    def note(self, peer: PeerState, beat: Heartbeat) -> None:
        state, certificate = self._state, beat.certificate
        if certificate is None or certificate.mark == state.chain.mark:
            peer.probe, peer.is_apart = None, False
        elif certificate.index > state.chain.index:
            self._has_leads = True
        elif state.store.digest(certificate.index) == certificate.mark.digest:
            peer.probe, peer.is_apart = None, False
        elif peer.probe is None:
            peer.probe, self._has_leads = max(1, certificate.index - _PROBE_STEP), True
        self._forks.halt_if_split()

    def ask(self) -> None:
        state, clock = self._state, self._state.clock
        if not self._has_leads or (self._answered and self._answered.fetched):
            return
        heard = state.peers.heard()
        leads = [(key, peer) for key, peer in state.peers.rows.items() if self._is_lead(key, peer)]
        self._has_leads = bool(leads)
        for key, notice in state.peers.notices(state.chain.index).items():
            peer = state.peers.rows[key]
            is_resting = peer.failures and not clock.passed(peer.asked_at + _LONGEST_WAIT_S)
            if notice.limit <= state.chain.index or (is_resting and state.chain.members):
                leads = [lead for lead in leads if lead[0] != key]
                self._source = None if self._source is peer else self._source
        if (source := self._source) is not None and clock.passed(_deadline(source)):
            source.failures += 1
            self._source = source = None
        ready = [
            (peer.failures, key not in state.chain.members, peer.asked_at, key)
            for key, peer in leads
            if key in heard and (not peer.failures or clock.passed(peer.asked_at + RESEND_S))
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
        for key, peer in self._state.peers.rows.items():
            if peer.unserved is not None:
                self.serve(key, peer, Fetch(peer.unserved))

    def serve(self, key: bytes, peer: PeerState, fetch: Fetch) -> None:
        state, now = self._state, self._state.clock.now
        peer.unserved = None
        is_stranger = key not in state.chain.veterans
        if now < peer.served.ready_at or (is_stranger and now < self._strangers.ready_at):
            return
        cost_s = _SERVED_FETCH_S
        if key in state.chain.members:
            excerpt = state.committed.excerpt(fetch.start)
        else:
            # Any entry that our application has not seen may be the one that shuts the key out.
            applied = state.policy.index if state.policy else -1
            excerpt = state.committed.excerpt_within(fetch.start, state.limit(key), applied)
            if excerpt is None and applied < state.chain.index:
                peer.unserved = fetch.start
        if excerpt is not None:
            peer.told = None
            cost_s += state.send_entries(excerpt, key)
        peer.served.charge(SERVING, _SERVED_FETCH_S, now)
        if is_stranger:
            self._strangers.charge(_ALL_STRANGERS, cost_s, now)

    def receive(self, key: bytes, peer: PeerState, excerpt: Excerpt) -> None:
        """Take an answer, even a late one, or a halted member's proof that we should halt too."""
        state = self._state
        was_asked = state.clock.now < max(peer.asked_at, peer.questioned_at) + 8 * _LONGEST_WAIT_S
        if not (
            was_asked or (key in state.chain.members and key not in state.convictions.evidence)
        ):
            return
        before = peer.fetched
        self._read(peer, excerpt)
        if peer.fetched is not before and not state.locks.is_contested(excerpt.certificate.mark):
            peer.failures, peer.probe = 0, None
        elif peer is self._source:
            peer.failures += 1
        if peer is self._source:
            self._source, self._answered = None, peer

    def _is_lead(self, key: bytes, peer: PeerState) -> bool:
        if peer.probe is not None:
            return key not in self._state.convictions.evidence
        head = peer.beat.certificate if peer.beat else None
        is_held = head is not None and head.mark.digest in self._state.locks.held
        return head is not None and head.index > self._state.chain.index and not is_held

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
                self._forks.judge(fork, Excerpt(entries, certificate))


def _deadline(source: PeerState) -> float:
    return source.asked_at + min(RESEND_S * (1 + source.failures), _LONGEST_WAIT_S)


def _is_certified(parent: Chain, entries: Sequence[Entry], certificate: Certificate) -> bool:
    """Does not check batches, so that a peer cannot waste our time on their many signatures."""
    chain = extend(parent, entries, skim=True)
    return chain is not None and chain.is_certified_by(certificate)
