"""What we tell outsiders, who cannot see the log: how they stand, and the application's news."""

from hashlib import sha256

from netmesh.replica.frames import MAX_BRIEFING_BYTES, Brief, Standing
from netmesh.replica.peers import MAX_PEERS, Peer
from netmesh.replica.readers import NO_LIMIT
from netmesh.replica.state import State
from netmesh.replica.timeouts import HEARTBEAT_S, Allowance, transfer_s

_BRIEF_S = 0.02
_OUTSIDERS_AT_ONCE = 8  # keys cost nothing, so outsiders also share a limit
_KEPT_BYTES = 64_000_000


class Gate:
    def __init__(self, state: State) -> None:
        self._state = state
        self._briefings: dict[bytes, bytes] = {}  # each key's digest, oldest first
        self._data: dict[bytes, bytes] = {}  # by digest, since most outsiders get the same
        self._all = Allowance(burst_s=1.0)
        self._told: frozenset[bytes] = frozenset()

    def outsiders(self) -> frozenset[bytes]:
        state = self._state
        if state.peers.rows.keys() <= state.chain.members:
            return frozenset()
        return frozenset(k for k in state.peers.heard() if k != state.me and not state.may_read(k))

    def brief(self, key: bytes, data: bytes) -> None:
        if len(data) > MAX_BRIEFING_BYTES:
            raise ValueError(f"a briefing holds up to {MAX_BRIEFING_BYTES} bytes")
        digest, heard = sha256(data).digest(), self._state.peers.heard()
        self._briefings.pop(key, None)
        self._briefings[key], self._data[digest] = digest, data
        while True:
            self._data = {digest: self._data[digest] for digest in self._briefings.values()}
            size = sum(map(len, self._data.values()))
            if len(self._briefings) <= MAX_PEERS and size <= _KEPT_BYTES:
                return
            del self._briefings[min(self._briefings, key=heard.__contains__)]

    def tell(self) -> list[bytes]:
        """Tell each outsider how it stands, on news and each second. Returns those just let in."""
        state, outsiders = self._state, self.outsiders()
        takes_posts = bool(outsiders) and state.is_member and not state.keepers()
        for key in sorted(outsiders) if state.wishes else ():
            peer = state.peers.rows[key]
            receipt, briefing = state.history.receipt(key), self._briefings.get(key)
            news = max(0, state.limit(key)), receipt, briefing, takes_posts
            if news != peer.told or state.clock.now >= peer.told_at + HEARTBEAT_S * 0.9:
                peer.told, peer.told_at = news, state.clock.now
                # First, so that an outsider knows its counter before it can have anything to say.
                state.output.insert(0, (key, Standing(state.chain.index, *news)))
        if outsiders == self._told:
            return []
        admitted = sorted(filter(state.may_read, self._told - outsiders))
        for key in admitted:
            state.send(Standing(state.chain.index, NO_LIMIT, None, None), key)
        self._told = outsiders
        state.changes += 1
        return admitted

    def answer(self, key: bytes, peer: Peer) -> None:
        state, now = self._state, self._state.clock.now
        digest = self._briefings.get(key)
        if digest is None or state.may_read(key):
            return
        if now >= max(peer.briefed.ready_at, self._all.ready_at):
            cost_s = _BRIEF_S + transfer_s(len(self._data[digest]))
            peer.briefed.charge(now, cost_s)
            self._all.charge(now, cost_s / _OUTSIDERS_AT_ONCE)
            state.send(Brief(self._data[digest]), key)
