"""What must be true of the log in any world, whatever application runs on it."""

from itertools import combinations

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Signed
from netmesh.chain.evidence import find_lies, proposal_of
from netmesh.replica.committed import CommittedLog
from netmesh.replica.convictions import Convictions
from netmesh.replica.frames import Countersignature, Frame, Heartbeat, Voting
from netmesh.replica.hard_state import HardState
from netmesh.wire import WireError, decode, encode


def split_pairs(world):
    """Pairs of honest peers that have committed different entries at one index."""
    pairs = []
    for one, other in combinations(world.honest, 2):
        index = min(len(one.store.entries), len(other.store.entries)) - 1
        if one.store.digest(index) != other.store.digest(index):
            pairs.append((one, other))
    return pairs


def is_halted(world):
    return any(Convictions(peer.store).halt for peer in world.honest)


def check_log(world):
    """One history or evidence, and no honest key convicted. Call it once the world has healed."""
    honest = {peer.key for peer in world.honest}
    courts = {peer: Convictions(peer.store) for peer in world.honest}
    for peer, convictions in courts.items():
        assert honest.isdisjoint(convictions.evidence), f"{peer} convicted an honest peer"
        assert convictions.evidence or not convictions.halt, f"{peer} halted with nobody to blame"
        if convictions.evidence:
            veterans = CommittedLog(peer.store, world.table_id).chain.veterans
            assert veterans >= convictions.evidence.keys(), (
                f"{peer} keeps evidence against a stranger"
            )
    for pair in split_pairs(world):
        assert all(courts[peer].evidence for peer in pair), f"{pair} split with no evidence"
        # A founder can give two newcomers a table each. Neither need then stop for the other.
        keys = {peer.key for peer in pair}
        if all(keys <= CommittedLog(peer.store, world.table_id).chain.members for peer in pair):
            assert any(courts[peer].halt for peer in pair), f"{pair} split and play on"


def check_store(peer):
    """Recheck a peer's whole stored history as a stranger would."""
    chain = Chain(peer.world.table_id)
    for entry in peer.store.entries:
        chain.append(entry)
    if peer.store.entries:
        chain.check_certificate(peer.store.certificate())


_COUNTERSIGNATURE = encode(Countersignature(b"", b""))[:2]
_VOTING = encode(Voting(None, ()))[:2]


class Eavesdropper:
    """Hears every frame, so it finds an honest peer's lie even if no other peer could."""

    def __init__(self, world):
        self._world = world
        self._frames = {}
        self._order = []
        world.taps.append(self._hear)

    def _hear(self, peer, _, frame):
        self._frames.setdefault((peer, frame), self._world.now)
        if frame[:2] == _COUNTERSIGNATURE and peer.is_honest:
            self._order.append((peer, frame))
        if frame[:2] == _VOTING and peer.is_honest:
            vote, stored = decode(frame, Frame).vote, peer.store.certificate().mark
            assert HardState(peer.store, stored).ballot >= vote.ballot, (
                f"{peer} could forget a vote"
            )

    def check(self):
        marks, countersigned, signatures, votes = {}, [], [], []
        heads = {peer: [] for peer in self._world.peers}
        for (peer, data), at in self._frames.items():
            try:
                frame = decode(data, Frame)
            except WireError:
                continue
            if getattr(frame, "entries", None):
                proposals = [proposal_of(entry) for entry in frame.entries]
                marks |= {each.mark.digest: each.mark for each in proposals}
                signatures += proposals
            if isinstance(frame, Voting):
                votes.append(frame.vote)
                told = [rank for when, rank in heads[peer] if when < at]
                assert not told or frame.vote.report.rank >= told[-1], f"{peer} hid a commit"
            if isinstance(frame, Heartbeat) and frame.certificate and peer.is_honest:
                heads[peer].append((at, frame.certificate.mark.rank))
            if isinstance(frame, Countersignature) and peer.is_honest:
                countersigned.append((peer.key, frame))
        signatures += [Signed(key, marks[c.digest], c.signature) for key, c in countersigned]
        liars = {lie.signed.key for lie in find_lies(signatures, votes)}
        for peer in self._world.honest:
            assert peer.key not in liars, f"{peer} is honest and signed a lie"
        last = {}
        for peer, data in self._order:
            rank = marks[decode(data, Frame).digest].rank
            assert rank >= last.get(peer, rank), f"{peer} went back on its signatures"
            last[peer] = rank
