"""Sends heartbeats and our own messages, and resends whatever seems to have been lost."""

from collections.abc import Sequence

from netmesh.chain.entries import MAX_MEMBERS, Message, entry_size, message_size
from netmesh.chain.signatures import sign_mark
from netmesh.replica.election import Election
from netmesh.replica.frames import (
    Accusation,
    Countersignature,
    Excerpt,
    Heartbeat,
    Proposal,
    Submission,
)
from netmesh.replica.peers import PeerState
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import FORWARD_S, PATIENCE_S, RESEND_S, transfer_s

_SMALL_BYTES = 200_000


class Heartbeats:
    def __init__(self, state: ReplicaState, election: Election) -> None:
        self._state = state
        self._election = election
        self._posted_at = state.clock.now

    def heartbeat(self) -> Heartbeat:
        state = self._state
        tip = state.uncommitted.tip()
        return Heartbeat(
            state.committed.certificate,
            None if tip is None else tip.mark,
            self._election.complaints(),
            tuple(sorted(state.convictions.evidence)[:MAX_MEMBERS]),
            state.is_joining(state.me),
            state.convictions.halt is not None,
        )

    def post(self) -> None:
        """Send our messages that have not gone out yet."""
        state, outbox = self._state, self._state.outbox
        if not outbox.messages or not state.chain.members:
            return
        for position, message in enumerate(outbox.window(state.is_veteran)):
            if message.counter > outbox.sent:
                outbox.sent = message.counter
                state.pending.offer(message, state.chain)
                for key in self._audience():
                    state.send(Submission(message), key)
                if position == 0:
                    self._posted_at = state.clock.now

    def greet(self, key: bytes) -> None:
        """The mesh dropped what we sent before it had a route to the key. Resend it if small."""
        state = self._state
        if not state.may_follow(key) or key in state.gatekeepers():
            return
        window = self._window() if self._audience() == [None] or key in state.chain.members else []
        branch = tuple(state.hard_state.branch.values())
        if sum(map(message_size, window)) + sum(map(entry_size, branch)) > _SMALL_BYTES:
            return
        for message in window:
            if message.counter <= state.outbox.sent:
                state.send(Submission(message), key)
        if branch and state.convictions.halt is None:
            state.send(Proposal(branch), key)
            self._countersign_again(key, after_s=0.0)
        if key == state.ballot.sequencer:
            self._election.vote_again()

    def resend(self) -> None:
        """Repeat our countersignature, and messages that the sequencer seems not to have."""
        state, clock = self._state, self._state.clock
        if state.convictions.halt is None:
            self._countersign_again(None, after_s=RESEND_S / 2)
        view = state.view() or state.chain
        window = self._window()
        # An entry that cannot commit may never reach those who only read.
        is_stuck = clock.now > max(state.committed_at, self._posted_at) + PATIENCE_S
        ordered = (state.chain if is_stuck else view).counters.get(state.me, 0)
        if window and window[-1].counter > ordered:
            delay = RESEND_S + transfer_s(sum(map(message_size, window)))
            if clock.passed(self._posted_at + delay):
                self._posted_at = clock.now
                state.outbox.sent = ordered
        if state.is_member and state.view() is not None and not state.is_behind():
            self._forward(view.counters)

    def repair(self, key: bytes, peer: PeerState, beat: Heartbeat) -> None:
        """Send what the peer's heartbeat shows it to lack. It fetches committed entries itself."""
        state, now = self._state, self._state.clock.now
        if now < peer.repair_at or beat.certificate is None or not state.may_follow(key):
            return
        sent_before, size = len(state.output), 0
        for liar, evidence in state.convictions.evidence.items():
            if liar not in beat.convicted:
                state.send(Accusation(evidence), key)
        tip = state.uncommitted.tip()
        if (halt := state.convictions.halt) is not None:
            if not beat.halted:
                state.send(halt.rival, key)
                size = sum(map(entry_size, halt.rival.entries))
        elif (lock := state.locks.highest()) and state.locks.is_contested(lock.mark):
            entries = state.uncommitted.entries_to(state.uncommitted.nodes[lock.mark.digest])
            size = sum(map(entry_size, entries))
            state.send(Excerpt(entries, lock), key)
        is_level = halt is None and state.is_member and beat.index == state.chain.index
        if tip and is_level and beat.tip != tip.mark:
            branch = state.uncommitted.branch(tip)
            size += sum(node.size for node in branch)
            is_late = now >= branch[0].since + RESEND_S / 2 + transfer_s(size)
            if is_late and (beat.tip is None or beat.tip.rank <= tip.mark.rank):
                state.send(Proposal(tuple(node.entry for node in branch)), key)
        if len(state.output) > sent_before:
            peer.repair_at = now + RESEND_S / 2 + transfer_s(size)

    def _window(self) -> list[Message]:
        state = self._state
        return state.outbox.window(state.is_veteran) if state.chain.members else []

    def _audience(self) -> Sequence[bytes | None]:
        """Everyone, unless we are an outsider: then the members whom `Outsider.post` misses."""
        state = self._state
        gatekeepers = state.gatekeepers()
        served = [key for key, notice in gatekeepers.items() if notice.takes_posts]
        return sorted(state.chain.members.difference(served, [state.me])) if gatekeepers else [None]

    def _countersign_again(self, to: bytes | None, after_s: float) -> None:
        state, last = self._state, self._state.hard_state.signed
        node = state.uncommitted.nodes.get(last.digest)
        if node and state.clock.now >= node.since + after_s and node.chain.sequencer != state.me:
            signature = sign_mark(state.identity, state.table_id, node.mark)
            state.send(Countersignature(node.mark.digest, signature), to)

    def _forward(self, ordered: dict[bytes, int]) -> None:
        """Pass waiting messages to everyone, so that all complain if the sequencer ignores one."""
        state = self._state
        for since, queue, message in state.pending.due(state.chain):
            if message.author != state.me and message.counter > ordered.get(message.author, 0):
                delay = FORWARD_S + transfer_s(message_size(message))
                if state.clock.passed(max(since, queue.forwarded_at) + delay):
                    queue.forwarded_at = state.clock.now
                    state.send(Submission(message))
