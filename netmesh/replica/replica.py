"""One peer's copy of the log: a state machine whose only I/O is its store.

Call `receive`, `tick`, `reachable`, `submit` and `applied` as things happen, then call `flush` and
send what it returns. `flush` does most of the work, so that frames that arrive together share one
entry and one sync. Read `index`, `status` and `next_tick` after it.
"""

from collections.abc import Iterable, Mapping
from random import Random

from netmesh.chain.chain import Chain, said_in
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import Ballot, Genesis, is_branch
from netmesh.chain.events import LogStatus, Said
from netmesh.debug_log import debug_logger, short
from netmesh.identity import Identity
from netmesh.replica import frames
from netmesh.replica.catch_up import CatchUp
from netmesh.replica.committed import first_certificate
from netmesh.replica.election import Election, receive_vote
from netmesh.replica.failure_detector import FailureDetector
from netmesh.replica.forks import ForkGuard
from netmesh.replica.heartbeats import Heartbeats
from netmesh.replica.outsiders import Gatekeeper, Outsider
from netmesh.replica.peers import PeerState
from netmesh.replica.proposals import countersign, lead, make_entry
from netmesh.replica.state import Policy, ReplicaState, messages_in
from netmesh.replica.timeouts import HEARTBEAT_S
from netmesh.store.interface import Store, StoreError
from netmesh.wire import LOG_VERSION, WireError, decode, encode

_log = debug_logger(__name__)


def found(identity: Identity, store: Store, body: bytes, rng: Random) -> bytes:
    """Write a table's first entry to an empty store, and return the table's id."""
    if store.certificate() is not None:
        raise StoreError("This record already holds a table.")
    genesis = Genesis(LOG_VERSION, rng.randbytes(32), body)
    entry = make_entry(identity, Chain(b""), Ballot(0, identity.key), genesis)
    store.append([entry], first_certificate(entry))
    store.sync()
    return entry.digest


class Replica:
    """No frame from a peer makes it raise. After a `StoreError`, start again on a new store."""

    def __init__(self, identity: Identity, store: Store, table_id: bytes, now: float) -> None:
        self.table_id = table_id
        self._state = state = ReplicaState(identity, store, table_id, now)
        self._detector = FailureDetector(state)
        self._election = Election(state, self._detector)
        self._heartbeats = Heartbeats(state, self._election)
        self._catch_up = CatchUp(state)
        self._guard = ForkGuard(state)
        self._gatekeeper = Gatekeeper(state)
        self._outsider = Outsider(state)
        self._beat_at = now
        self._beat_frame = b""
        self._has_work = True

    @property
    def index(self) -> int:
        """The index of the last committed entry, or -1 until the first has arrived."""
        return self._state.chain.index

    @property
    def veterans(self) -> frozenset[bytes]:
        """Every key that has been a member."""
        return self._state.chain.veterans

    @property
    def changes(self) -> int:
        """Rises when the outsiders or a briefing change, or a receipt confirms a message."""
        return self._state.changes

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
            return  # nothing new: an idle table sends only these
        try:
            content = decode(frame, frames.Frame)
        except WireError:
            _log.debug("refused a malformed frame from %s", short(sender))
            return
        if isinstance(content, frames.Countersignature):
            peer.hold_signature(content.digest, content.signature)
            node = state.uncommitted.nodes.get(content.digest)
            self._has_work |= node is not None and state.is_signed_by_all(node)
            return
        self._has_work = True
        if isinstance(content, frames.Heartbeat):
            self._hear_heartbeat(sender, peer, content, frame)
        elif isinstance(content, frames.Fetch):
            self._catch_up.serve(sender, peer, content)
        elif isinstance(content, frames.Accusation):
            state.convict([content.evidence])
        elif isinstance(content, frames.AccessNotice):
            self._outsider.hear(sender, peer, content)
            if peer.notice is None and peer.notice_at > peer.asked_at:
                peer.failures = 0  # it has let us in, so its refusals no longer count
        elif isinstance(content, frames.CommitCheck):
            self._guard.answer_commit_check(sender, peer, content)
        elif isinstance(content, frames.BriefingRequest):
            self._gatekeeper.answer(sender, peer)
        elif isinstance(content, frames.BriefingReply):
            self._outsider.take(peer, content)
        elif isinstance(content, frames.Submission):
            if sender == content.message.author or sender in state.chain.members:
                state.pending.offer(content.message, state.chain)
        elif state.convictions.halt is None:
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
        self._heartbeats.resend()
        self._has_work = state.needs_review = True

    def reachable(self, keys: Iterable[bytes], now: float) -> None:
        """Say which keys the mesh has a route to now."""
        state = self._state
        state.clock.advance(now)
        for key in sorted(state.peers.reach(keys)):
            state.has_news = True
            self._catch_up.ask_again(key)
            self._heartbeats.greet(key)
        self._has_work = state.needs_review = True

    def submit(self, body: bytes, turn: bytes, now: float) -> None:
        """Sign and store a message. It commits once, after our earlier ones, even if we restart."""
        self._state.clock.advance(now)
        self._state.outbox.add(body, turn)
        self._has_work = True

    def unconfirmed(self) -> list[tuple[bytes, bytes]]:
        """Our messages that have not committed, in order, as (turn, body)."""
        return [(message.turn, message.body) for message in self._state.outbox.unconfirmed()]

    def waiting(self) -> list[Said]:
        """Every signed message that we hold and that has not committed, by author and counter."""
        state = self._state
        held = messages_in([node.entry for node in state.uncommitted.nodes.values()])
        held += [
            each for queue in state.pending.queues.values() for each in queue.messages.values()
        ]
        held = [message for message in held if message.author != state.me]
        once = {(m.author, m.counter, m.signature): m for m in held + state.outbox.unconfirmed()}
        return [said_in(once[name]) for name in sorted(once)]

    def may_chat(self, key: bytes) -> bool:
        """Whether we may exchange notes with the key: it is a reader now, as far as we know."""
        state = self._state
        return key in state.chain.members or (state.may_follow(key) and not state.gatekeepers())

    def brief(self, key: bytes, data: bytes) -> None:
        """Set an outsider's briefing. Call this again if the outsider leaves and comes back."""
        self._gatekeeper.brief(key, data)
        self._has_work = True

    def applied(
        self,
        index: int,
        wanted_members: frozenset[bytes],
        barred: frozenset[bytes],
        readers: Mapping[bytes, int] | None = None,
    ) -> None:
        """Call this whenever the application has caught up with the log, and after a restart.

        The arguments must depend only on the entries through `index`. Messages from `barred` keys
        are ignored, even from members. `readers` gives the last index that each key may read; None
        lets anyone read. Members, and keys that are wanted as members, read everything.
        """
        state = self._state
        state.quotas.bar(barred, is_news=state.policy is not None)
        was_joining = state.is_joining(state.me)
        state.policy = Policy(index, wanted_members, None if readers is None else dict(readers))
        self._catch_up.serve_waiting()
        state.applied_at = state.clock.now
        state.pending.bar(barred)
        if state.is_joining(state.me) != was_joining:
            state.has_news = state.needs_review = True
        self._has_work = True

    def flush(self) -> list[tuple[bytes | None, bytes]]:
        """Do the pending work, sync the store, and return the frames to send.

        Each goes to one key or, with None, to all the keys that `reachable` was last given.
        """
        state = self._state
        if not self._has_work:
            return []
        self._has_work = False
        if state.convictions.halt is None:
            self._work()
        else:
            self._heartbeats.post()
        self._outsider.post()
        for key in self._gatekeeper.tell():
            self._heartbeats.greet(key)
        sent: list[tuple[bytes | None, bytes]] = []
        for recipient, frame in state.output:
            data = encode(frame)
            sent += [(key, data) for key in self._recipients(recipient, frame)]
        state.output.clear()
        if state.has_news:
            # First, because it carries the certificate and complaints that explain the rest.
            state.has_news = False
            self._beat_frame = encode(self._heartbeats.heartbeat())
            sent.insert(0, (None, self._beat_frame))
        if sent:
            state.store.sync()
        return sent

    def status(self, now: float) -> LogStatus:
        state, chain = self._state, self._state.chain
        state.clock.advance(now)
        heard = state.peers.heard()
        notices = state.peers.notices(chain.index)
        level = [
            key
            for key, peer in state.peers.rows.items()
            if key in heard and key not in notices and peer.beat and peer.beat.index <= chain.index
        ]
        can_commit = self._detector.can_commit()
        in_view = chain.view_is_open and (can_commit or chain.mark.ballot == state.ballot)
        return LogStatus(
            index=chain.index,
            sequencer=chain.sequencer if chain.members and in_view else None,
            members=chain.members,
            signers=chain.signers,
            heard=heard,
            convicted=frozenset(state.convictions.evidence),
            caught_up=is_majority([state.me, *level], chain.members),
            can_commit=can_commit,
            halted=state.convictions.halt.rival.entries[0].index
            if state.convictions.halt
            else None,
            outsiders=self._gatekeeper.outsiders(),
            briefings=self._outsider.briefings() if notices else (),
        )

    def _recipients(self, recipient: bytes | None, frame: frames.Frame) -> Iterable[bytes | None]:
        """Who may get the frame. Every frame passes here, so no message reaches an outsider."""
        state = self._state
        if not isinstance(frame, frames.Confidential):
            return [recipient]
        if recipient is None:
            if all(map(state.may_follow, state.peers.reachable - state.chain.members)):
                return [None]
            keys = state.peers.reachable.union(state.peers.heard(), state.chain.members)
            return sorted(filter(state.may_follow, keys - {state.me}))
        is_ours = isinstance(frame, frames.Submission) and frame.message.author == state.me
        is_cut_to_size = isinstance(frame, frames.Excerpt)  # to what the recipient may read
        if (
            is_cut_to_size
            or state.may_follow(recipient)
            or (is_ours and recipient in state.gatekeepers())
        ):
            return [recipient]
        return []

    def _hear_heartbeat(
        self, sender: bytes, peer: PeerState, beat: frames.Heartbeat, frame: bytes
    ) -> None:
        state = self._state
        if peer.beat is None:
            state.send(
                self._heartbeats.heartbeat(), sender
            )  # so that it can start fetching at once
        if beat.certificate is not None and state.convictions.halt is None:
            state.adopt(beat.certificate)
            if state.locks.held:
                self._guard.commit_what_is_safe()
        peer.beat, peer.beat_frame, peer.lag = beat, frame, state.chain.index - beat.index
        self._election.hear(beat.complaints)
        self._catch_up.note(peer, beat)
        self._heartbeats.repair(sender, peer, beat)

    def _take_part(self, sender: bytes, peer: PeerState, frame: frames.Frame) -> None:
        state = self._state
        if isinstance(frame, frames.Proposal | frames.Preview):
            # Until we are a member, we may not know who is.
            is_known = sender in state.chain.veterans or state.is_joining(sender)
            if (state.is_member and not is_known) or not is_branch(frame.entries):
                _log.debug("refused a %s from %s", type(frame).__name__, short(sender))
                return
            if isinstance(frame, frames.Preview):
                if frame.ballot.sequencer not in state.convictions.evidence:
                    state.consider(frame.entries)
                self._guard.answer_preview(sender, peer, frame)
            elif frame.entries[-1].header.ballot.sequencer not in state.convictions.evidence:
                state.consider(frame.entries)
        elif isinstance(frame, frames.NoObjection):
            self._guard.hear_no_objection(sender, frame)
        elif isinstance(frame, frames.Objection):
            if rival := self._guard.hear_objection(sender, frame):
                self._catch_up.receive(sender, peer, rival)
        elif isinstance(frame, frames.Voting):
            receive_vote(state, sender, frame)
        elif isinstance(frame, frames.Excerpt):
            self._catch_up.receive(sender, peer, frame)

    def _work(self) -> None:
        state = self._state
        while True:
            before = self._progress()
            state.accept(state.uncommitted.take_early(state.chain))
            self._guard.commit_what_is_safe()
            while state.needs_review:
                state.needs_review = False
                self._election.review()
            self._election.vote()
            self._heartbeats.post()
            has_signed = countersign(state, self._guard) or lead(state, self._detector, self._guard)
            state.certify()
            if self._progress() == before and not has_signed and not state.needs_review:
                break
        self._catch_up.ask()

    def _progress(self) -> tuple[int, int, int]:
        state = self._state
        return state.chain.index, len(state.uncommitted.nodes), len(state.locks.held)
