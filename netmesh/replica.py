"""One peer's copy of the log, as a state machine with no I/O but its store.

Call `receive`, `tick`, `reachable`, `submit` and `applied` as things happen, then `flush` and send
what it returns. Most of the work is done in `flush`, so that whatever arrived together shares one
entry and one sync: look at `index`, `status` and `next_tick` after it.
"""

from collections.abc import Iterable
from random import Random

from netmesh.chain import Chain
from netmesh.identity import Identity
from netmesh.log.canvass import receive_vote
from netmesh.log.catch_up import CatchUp
from netmesh.log.clock import HEARTBEAT_S
from netmesh.log.election import Election
from netmesh.log.entries import Ballot, Certificate, Genesis, Seal, is_branch
from netmesh.log.events import LogStatus
from netmesh.log.frames import (
    Accusation,
    Countersignature,
    Excerpt,
    Fetch,
    Frame,
    Heartbeat,
    Post,
    Proposal,
    Voting,
)
from netmesh.log.gossip import Gossip
from netmesh.log.peers import Peer
from netmesh.log.signing import countersign, lead, make_entry
from netmesh.log.state import State, Wishes
from netmesh.log.tally import is_majority
from netmesh.log.watch import Watch
from netmesh.store import Store, StoreError
from netmesh.wire import PROTOCOL_VERSION, WireError, decode, encode


def found(identity: Identity, store: Store, body: bytes, rng: Random) -> bytes:
    """Write a table's first entry to an empty store, and return the table's id."""
    if store.certificate() is not None:
        raise StoreError("This record already holds a table.")
    genesis = Genesis(PROTOCOL_VERSION, rng.randbytes(32), body)
    entry = make_entry(identity, Chain(b""), Ballot(0, identity.key), genesis)
    mark = entry.header.mark
    store.append([entry], Certificate(mark, (Seal(identity.key, entry.signature),)))
    store.sync()
    return mark.digest


class Replica:
    """Peers' frames never make it raise. After a `StoreError`, make a new one on a new store."""

    def __init__(self, identity: Identity, store: Store, table_id: bytes, now: float) -> None:
        self.table_id = table_id
        self._state = state = State(identity, store, table_id, now)
        self._watch = Watch(state)
        self._election = Election(state, self._watch)
        self._gossip = Gossip(state, self._election)
        self._catch_up = CatchUp(state)
        self._beat_at = now
        self._beat_frame = b""
        self._has_work = True

    @property
    def index(self) -> int:
        """Of the last committed entry; -1 until the first has arrived."""
        return self._state.chain.index

    @property
    def veterans(self) -> frozenset[bytes]:
        """Every key that has been a member."""
        return self._state.chain.veterans

    @property
    def has_work(self) -> bool:
        """Whether a `flush` could do anything."""
        return self._has_work

    @property
    def next_tick(self) -> float:
        clock = self._state.clock
        return clock.now if self._has_work else clock.wake

    def receive(self, sender: bytes, frame: bytes, now: float) -> None:
        state = self._state
        if sender == state.me:
            return
        state.clock.advance(now)
        peer = state.peers.hear(sender, state.chain.members)
        if frame == peer.beat_frame == self._beat_frame:
            return  # the whole traffic of an idle table
        try:
            content = decode(frame, Frame)
        except WireError:
            return
        if isinstance(content, Countersignature):
            peer.hold_seal(content.digest, content.signature)
            node = state.branches.nodes.get(content.digest)
            self._has_work |= node is not None and state.is_signed_by_all(node)
            return
        self._has_work = True
        if isinstance(content, Heartbeat):
            self._hear_heartbeat(sender, peer, content, frame)
        elif isinstance(content, Fetch):
            self._catch_up.serve(sender, peer, content)
        elif isinstance(content, Accusation):
            state.convict([content.evidence])
        elif state.court.halt is None:
            self._take_part(sender, peer, content)

    def tick(self, now: float) -> None:
        state, clock = self._state, self._state.clock
        clock.advance(now)
        if clock.now < clock.wake:
            return
        clock.wake = self._beat_at
        if clock.now >= self._beat_at:
            clock.wake = self._beat_at = clock.now + HEARTBEAT_S
            state.has_news = True
        if state.court.halt is None:
            self._gossip.resend()
        self._has_work = state.needs_review = True

    def reachable(self, keys: Iterable[bytes], now: float) -> None:
        """The keys that the mesh has a route to now."""
        state = self._state
        state.clock.advance(now)
        for key in sorted(state.peers.reach(keys)):
            state.has_news = True
            self._catch_up.ask_again(key)
            if state.court.halt is None:
                self._gossip.greet(key)
        self._has_work = state.needs_review = True

    def submit(self, body: bytes, turn: bytes, now: float) -> None:
        """Sign and store a message. It commits once, after our earlier ones, restart or not.

        If it is called in a `store.transaction()` that is undone, the message never existed.
        """
        self._state.clock.advance(now)
        self._state.outbox.add(body, turn)
        self._has_work = True

    def unconfirmed(self) -> list[tuple[bytes, bytes]]:
        """Our messages that have not committed, in order, as (turn, body)."""
        return [(message.turn, message.body) for message in self._state.outbox.messages()]

    def applied(
        self, index: int, wanted_members: frozenset[bytes], barred: frozenset[bytes]
    ) -> None:
        """Call this whenever the application has caught up with the log, and after a restart.

        Both sets must be a pure function of the entries through `index`. Messages from `barred`
        keys are ignored unless they are members.
        """
        state = self._state
        was_joining = state.is_joining(state.me)
        state.wishes = Wishes(index, wanted_members, barred)
        state.pool.bar(barred - state.chain.members)
        state.has_news |= state.is_joining(state.me) != was_joining
        self._has_work = True

    def flush(self) -> list[tuple[bytes | None, bytes]]:
        """Frames to send, each to one key or, with None, to all. The store is synced first."""
        state = self._state
        if not self._has_work:
            return []
        self._has_work = False
        if state.court.halt is None:
            self._work()
        frames = [(recipient, encode(frame)) for recipient, frame in state.output]
        state.output.clear()
        if state.has_news:
            # First, because it carries the certificate and complaints that explain the rest.
            state.has_news = False
            self._beat_frame = encode(self._gossip.heartbeat())
            frames.insert(0, (None, self._beat_frame))
        if frames:
            state.store.sync()
        return frames

    def status(self, now: float) -> LogStatus:
        state, chain = self._state, self._state.chain
        state.clock.advance(now)
        heard = state.peers.heard()
        level = [
            key
            for key, peer in state.peers.rows.items()
            if key in heard and peer.beat is not None and peer.beat.index <= chain.index
        ]
        can_commit = self._watch.can_commit()
        in_view = chain.view_is_open and (can_commit or chain.mark.ballot == state.ballot)
        return LogStatus(
            index=chain.index,
            sequencer=chain.sequencer if chain.members and in_view else None,
            members=chain.members,
            signers=chain.signers,
            heard=heard,
            convicted=frozenset(state.court.evidence),
            caught_up=is_majority([state.me, *level], chain.members),
            can_commit=can_commit,
            halted=state.court.halt.reason if state.court.halt else None,
        )

    def _hear_heartbeat(self, sender: bytes, peer: Peer, beat: Heartbeat, frame: bytes) -> None:
        state = self._state
        if peer.beat is None:
            state.send(self._gossip.heartbeat(), sender)  # so that he can start fetching at once
        if beat.certificate is not None and state.court.halt is None:
            state.adopt(beat.certificate)
        peer.beat, peer.beat_frame, peer.lag = beat, frame, state.chain.index - beat.index
        self._election.hear(beat.complaints)
        self._catch_up.note(peer, beat)
        self._gossip.repair(sender, peer, beat)

    def _take_part(self, sender: bytes, peer: Peer, frame: Frame) -> None:
        state = self._state
        if isinstance(frame, Post):
            if sender == frame.message.author or sender in state.chain.members:
                state.offer(frame.message)
        elif isinstance(frame, Proposal):
            # Until we are a member, we may not know who is.
            is_known = sender in state.chain.veterans or state.is_joining(sender)
            is_ignored = frame.entries[-1].header.ballot.sequencer in state.court.evidence
            if (is_known or not state.is_member) and not is_ignored and is_branch(frame.entries):
                state.branches.trim(state.pledges.branch)
                state.accept(frame.entries)
        elif isinstance(frame, Voting):
            receive_vote(state, sender, frame)
        elif isinstance(frame, Excerpt):
            self._catch_up.receive(sender, peer, frame)

    def _work(self) -> None:
        state = self._state
        while True:
            held = state.chain.index, len(state.branches.nodes)
            state.accept(state.branches.take_early(state.chain))
            while state.needs_review:
                state.needs_review = False
                self._election.review()
            self._election.vote()
            self._gossip.post()
            has_signed = countersign(state) or lead(state, self._watch)
            state.certify()
            is_same = held == (state.chain.index, len(state.branches.nodes))
            if is_same and not has_signed and not state.needs_review:
                break
        if self._catch_up.has_leads:
            self._catch_up.ask()
