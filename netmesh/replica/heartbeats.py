"""Sends heartbeats and our own messages, and resends whatever seems to have been lost."""

from collections.abc import Sequence

from netmesh.chain.entries import MAX_MEMBERS, Message, entry_size, message_size
from netmesh.chain.signatures import sign_mark
from netmesh.replica import frames
from netmesh.replica.election import latest_complaints
from netmesh.replica.peers import PeerState
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import FORWARD_S, PATIENCE_S, RESEND_S, transfer_s

_SMALL_BYTES = 200_000


def heartbeat(state: ReplicaState) -> frames.Heartbeat:
    tip = state.uncommitted.tip()
    return frames.Heartbeat(
        state.committed.certificate,
        None if tip is None else tip.mark,
        latest_complaints(state),
        tuple(sorted(state.liars)[:MAX_MEMBERS]),
        state.is_joining(state.me),
        state.convictions.halt is not None,
    )


def post(state: ReplicaState) -> None:
    """Send our messages that have not gone out yet."""
    outbox = state.outbox
    if not outbox.messages:
        return
    for position, message in enumerate(_window(state)):
        if message.counter > outbox.sent:
            outbox.sent = message.counter
            state.pending.offer(message, state.chain)
            for key in _audience(state):
                state.send(frames.Submission(message), key)
            if position == 0:
                outbox.sent_at = state.clock.now


def greet(state: ReplicaState, key: bytes) -> None:
    """The mesh dropped what we sent before it had a route to the key. Resend it if small."""
    if not state.may_follow(key) or key in state.gatekeepers():
        return
    window = _window(state) if _audience(state) == [None] or key in state.chain.members else []
    branch = tuple(state.hard_state.branch.values())
    if sum(map(message_size, window)) + sum(map(entry_size, branch)) > _SMALL_BYTES:
        return
    for message in window:
        if message.counter <= state.outbox.sent:
            state.send(frames.Submission(message), key)
    if branch and state.convictions.halt is None:
        state.send(frames.Proposal(branch), key)
        _countersign_again(state, key, after_s=0.0)
    if key == state.ballot.sequencer:
        state.voted = None  # so that we vote again


def resend(state: ReplicaState) -> None:
    """Repeat our countersignature, and messages that the sequencer seems not to have."""
    clock = state.clock
    if state.convictions.halt is None:
        _countersign_again(state, None, after_s=RESEND_S / 2)
    view = state.view() or state.chain
    window = _window(state)
    # An entry that cannot commit may never reach those who only read.
    is_stuck = clock.now > max(state.committed_at, state.outbox.sent_at) + PATIENCE_S
    ordered = (state.chain if is_stuck else view).counters.get(state.me, 0)
    if window and window[-1].counter > ordered:
        delay = RESEND_S + transfer_s(sum(map(message_size, window)))
        if clock.passed(state.outbox.sent_at + delay):
            state.outbox.sent_at = clock.now
            state.outbox.sent = ordered
    if state.is_member and state.view() is not None and not state.is_behind():
        _forward(state, view.counters)


def repair(state: ReplicaState, peer: PeerState, beat: frames.Heartbeat) -> None:
    """Send what the peer's heartbeat shows it to lack. It fetches committed entries itself."""
    key, now = peer.key, state.clock.now
    if now < peer.repair_at or beat.certificate is None or not state.may_follow(key):
        return
    sent_before, size = len(state.output), 0
    for liar, evidence in state.liars.items():
        if liar not in beat.convicted:
            state.send(frames.Accusation(evidence), key)
    tip = state.uncommitted.tip()
    if (halt := state.convictions.halt) is not None:
        if not beat.halted:
            state.send(halt.rival, key)
            size = sum(map(entry_size, halt.rival.entries))
    elif (lock := state.locks.highest()) and state.locks.is_contested(lock.mark):
        entries = state.uncommitted.entries_to(state.uncommitted.nodes[lock.mark.digest])
        size = sum(map(entry_size, entries))
        state.send(frames.Excerpt(entries, lock), key)
    is_level = halt is None and state.is_member and beat.index == state.chain.index
    if tip and is_level and beat.tip != tip.mark:
        branch = state.uncommitted.branch(tip)
        size += sum(node.size for node in branch)
        is_late = now >= branch[0].since + RESEND_S / 2 + transfer_s(size)
        if is_late and (beat.tip is None or beat.tip.rank <= tip.mark.rank):
            state.send(frames.Proposal(tuple(node.entry for node in branch)), key)
    if len(state.output) > sent_before:
        peer.repair_at = now + RESEND_S / 2 + transfer_s(size)


def _window(state: ReplicaState) -> list[Message]:
    return state.outbox.window(state.chain) if state.chain.members else []


def _audience(state: ReplicaState) -> Sequence[bytes | None]:
    """Everyone, unless we are an outsider: then the members whom `outsiders.post` misses."""
    gatekeepers = state.gatekeepers()
    served = [key for key, notice in gatekeepers.items() if notice.takes_posts]
    return sorted(state.chain.members.difference(served, [state.me])) if gatekeepers else [None]


def _countersign_again(state: ReplicaState, to: bytes | None, after_s: float) -> None:
    last = state.hard_state.signed
    node = state.uncommitted.nodes.get(last.digest)
    if node and state.clock.now >= node.since + after_s and node.chain.sequencer != state.me:
        signature = sign_mark(state.identity, state.table_id, node.mark)
        state.send(frames.Countersignature(node.mark.digest, signature), to)


def _forward(state: ReplicaState, ordered: dict[bytes, int]) -> None:
    """Pass waiting messages to everyone, so that all complain if the sequencer ignores one."""
    for since, queue, message in state.pending.due(state.chain):
        if message.author != state.me and message.counter > ordered.get(message.author, 0):
            delay = FORWARD_S + transfer_s(message_size(message))
            if state.clock.passed(max(since, queue.forwarded_at) + delay):
                queue.forwarded_at = state.clock.now
                state.send(frames.Submission(message))
