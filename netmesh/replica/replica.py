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
from netmesh.replica import election, forks, frames, heartbeats, outsiders
from netmesh.replica.catch_up import CatchUp
from netmesh.replica.committed import first_certificate
from netmesh.replica.failure_detector import FailureDetector, can_commit
from netmesh.replica.peers import PeerState
from netmesh.replica.proposals import countersign, lead, make_entry
from netmesh.replica.state import Policy, ReplicaState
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
        self._catch_up = CatchUp(state)
        self._guard = forks.ForkGuard(state)
        self._gatekeeper = outsiders.Gatekeeper(state)
        self._beat_at = now
        self._beat_frame = b""
        self._has_work = True

    @property
    def index(self) -> int:
        """The index of the last committed entry, or -1 until the first has arrived."""
        return self._state.chain.index

    @property
    def veterans(self) -> frozenset[bytes]:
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
        is_halted = state.convictions.halt is not None
        match content:
            case frames.Heartbeat():
                self._hear_heartbeat(peer, content, frame)
            case frames.Submission():
                if sender == content.message.author or sender in state.chain.members:
                    state.pending.offer(content.message, state.chain)
            case frames.Proposal() | frames.Preview() if not is_halted:
                self._hear_entries(peer, content)
            case frames.Voting() if not is_halted:
                election.receive_vote(state, peer, content)
            case frames.Fetch():
                self._catch_up.serve(peer, content.start)
            case frames.Excerpt() if not is_halted:
                self._catch_up.receive(peer, content)
            case frames.Accusation():
                state.convict([content.evidence])
            case frames.CommitCheck():
                forks.answer_commit_check(state, peer, content)
            case frames.NoObjection() if not is_halted:
                self._guard.hear_no_objection(sender, content)
            case frames.Objection() if not is_halted:
                if rival := self._guard.hear_objection(sender, content):
                    self._catch_up.receive(peer, rival)
            case frames.AccessNotice():
                outsiders.hear_notice(state, peer, content)
                if peer.notice is None and peer.notice_at > peer.asked_at:
                    peer.failures = 0  # it has let us in, so its refusals no longer count
            case frames.BriefingRequest():
                self._gatekeeper.answer(peer)
            case frames.BriefingReply():
                outsiders.take_briefing(state, peer, content)

    def tick(self, now: float) -> None:
        state, clock = self._state, self._state.clock
        clock.advance(now)
        if clock.now < clock.wake:
            return
        clock.wake = self._beat_at
        if clock.now >= self._beat_at:
            clock.wake = self._beat_at = clock.now + HEARTBEAT_S
            state.has_news = True
        heartbeats.resend(state)
        self._has_work = state.needs_review = True

    def reachable(self, keys: Iterable[bytes], now: float) -> None:
        """Say which keys the mesh has a route to now."""
        state = self._state
        state.clock.advance(now)
        for key in sorted(state.peers.reach(keys)):
            state.has_news = True
            self._catch_up.ask_again(key)
            heartbeats.greet(state, key)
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
        held = [message for entry in state.uncommitted.entries() for message in entry.messages]
        for queue in state.pending.queues.values():
            held += queue.messages.values()
        held = [message for message in held if message.author != state.me]
        once = {(m.author, m.counter, m.signature): m for m in held + state.outbox.unconfirmed()}
        return [said_in(once[name]) for name in sorted(once)]

    def may_chat(self, key: bytes) -> bool:
        """Whether we may exchange notes with the key: it is a reader now, as far as we know."""
        state = self._state
        return key in state.chain.members or (state.may_follow(key) and not state.gatekeepers())

    def brief(self, key: bytes, data: bytes) -> None:
        """Set all that an outsider is told. Call this again if they leave and come back."""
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
            heartbeats.post(state)
        outsiders.post(state)
        for key in self._gatekeeper.tell():
            heartbeats.greet(state, key)
        sent: list[tuple[bytes | None, bytes]] = []
        for recipient, frame in state.output:
            data = encode(frame)
            sent += [(key, data) for key in self._recipients(recipient, frame)]
        state.output.clear()
        if state.has_news:
            # First, because it carries the certificate and complaints that explain the rest.
            state.has_news = False
            self._beat_frame = encode(heartbeats.heartbeat(state))
            sent.insert(0, (None, self._beat_frame))
        if sent:
            state.store.sync()
        return sent

    def status(self, now: float) -> LogStatus:
        state, chain = self._state, self._state.chain
        state.clock.advance(now)
        heard = state.peers.heard()
        notices = state.peers.notices(chain.index)
        beats = {key: state.peers.rows[key].beat for key in heard.difference(notices, [state.me])}
        level = [key for key, beat in beats.items() if beat and beat.index <= chain.index]
        is_live = can_commit(state)
        in_view = chain.view_is_open and (is_live or chain.mark.ballot == state.ballot)
        return LogStatus(
            index=chain.index,
            sequencer=chain.sequencer if chain.members and in_view else None,
            members=chain.members,
            signers=chain.signers,
            heard=heard,
            convicted=frozenset(state.liars),
            caught_up=is_majority([state.me, *level], chain.members),
            can_commit=is_live,
            halted=halt.rival.entries[0].index if (halt := state.convictions.halt) else None,
            outsiders=self._gatekeeper.outsiders(),
            briefings=outsiders.briefings(state) if notices else (),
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
        may_see = is_cut_to_size or state.may_follow(recipient)
        return [recipient] if may_see or (is_ours and recipient in state.gatekeepers()) else []

    def _hear_heartbeat(self, peer: PeerState, beat: frames.Heartbeat, frame: bytes) -> None:
        state = self._state
        if peer.beat is None:
            state.send(heartbeats.heartbeat(state), peer.key)  # so that it can fetch at once
        if beat.certificate is not None and state.convictions.halt is None:
            state.adopt(beat.certificate)
            if state.locks.held:
                self._guard.commit_what_is_safe()
        peer.beat, peer.beat_frame, peer.lag = beat, frame, state.chain.index - beat.index
        election.hear_complaints(state, beat.complaints)
        self._catch_up.note(peer)
        heartbeats.repair(state, peer, beat)

    def _hear_entries(self, peer: PeerState, frame: frames.Proposal | frames.Preview) -> None:
        state = self._state
        # Until we are a member, we may not know who is.
        is_known = peer.key in state.chain.veterans or state.is_joining(peer.key)
        if (state.is_member and not is_known) or not is_branch(frame.entries):
            _log.debug("refused a %s from %s", type(frame).__name__, short(peer.key))
        elif isinstance(frame, frames.Preview):
            if frame.ballot.sequencer not in state.liars:
                state.consider(frame.entries)
            forks.answer_preview(state, peer, frame)
        elif frame.entries[-1].header.ballot.sequencer not in state.liars:
            state.consider(frame.entries)

    def _work(self) -> None:
        state = self._state
        while True:
            before = self._progress()
            state.accept(state.uncommitted.take_early(state.chain))
            self._guard.commit_what_is_safe()
            while state.needs_review:
                state.needs_review = False
                election.review(state, self._detector)
            election.vote(state)
            heartbeats.post(state)
            has_signed = countersign(state, self._guard) or lead(state, self._detector, self._guard)
            state.certify()
            if self._progress() == before and not has_signed and not state.needs_review:
                break
        self._catch_up.ask()

    def _progress(self) -> tuple[int, int, int]:
        state = self._state
        return state.chain.index, len(state.uncommitted.nodes), len(state.locks.held)
