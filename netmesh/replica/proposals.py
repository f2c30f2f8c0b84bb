"""Signing entries: the sequencer proposes them, and the other signers countersign."""

from netmesh.chain.chain import Chain
from netmesh.chain.entries import (
    MAX_BODY_BYTES,
    Ballot,
    Batch,
    EjectMember,
    Entry,
    Genesis,
    Header,
    NewView,
    Payload,
    digest_of,
)
from netmesh.chain.signatures import sign_mark
from netmesh.identity import Identity
from netmesh.replica.election import build_view
from netmesh.replica.failure_detector import FailureDetector
from netmesh.replica.forks import ForkGuard
from netmesh.replica.frames import Countersignature, Proposal
from netmesh.replica.membership import next_change
from netmesh.replica.state import ReplicaState

# Several entries may be uncommitted at once. A message waits a moment for each of them, so that
# messages sent at about the same time share one entry's signatures and syncs.
IN_FLIGHT = 8
LINGER_S = 0.008
IN_FLIGHT_BYTES = MAX_BODY_BYTES + 500_000


def make_entry(identity: Identity, parent: Chain, ballot: Ballot, payload: Payload) -> Entry:
    index = parent.index + 1
    opened = index if isinstance(payload, Genesis | NewView) else parent.mark.opened
    header = Header(index, parent.head, ballot, opened, digest_of(payload))
    mark = header.mark
    return Entry(header, payload, sign_mark(identity, parent.table_id or mark.digest, mark))


def countersign(state: ReplicaState, guard: ForkGuard) -> bool:
    """Sign the entries of our ballot that follow our last signature. True if there were any."""
    tip = state.uncommitted.tip(state.ballot)
    if tip is None or state.me not in tip.chain.signers or tip.mark == state.hard_state.signed:
        return False
    if state.ballot.sequencer == state.me or not tip.chain.signers.isdisjoint(state.liars):
        return False
    branch = state.uncommitted.branch(tip)
    has_signed = False
    for depth, node in enumerate(branch, 1):
        if not state.hard_state.may_sign(node.entry):
            continue
        payload, so_far = node.entry.payload, branch[:depth]
        if not state.approves(so_far):
            break
        if isinstance(payload, NewView) and not guard.may_open(payload, so_far):
            break
        state.hard_state.sign(node.mark, [each.entry for each in so_far])
        signature = sign_mark(state.identity, state.table_id, node.mark)
        state.own.hold_signature(node.mark.digest, signature)
        state.send(Countersignature(node.mark.digest, signature))
        has_signed = True
    return has_signed


def lead(state: ReplicaState, detector: FailureDetector, guard: ForkGuard) -> bool:
    """Propose the next entry, if we are the sequencer and have one. True if we did."""
    if state.ballot.sequencer != state.me or state.me in state.liars:
        return False
    tip = state.view()
    if tip is None:
        return _open_view(state, detector, guard)
    # Nothing follows an uncommitted view, so that failing views cannot pile up batches.
    if state.chain.mark.ballot != state.ballot or not tip.view_is_open:
        return False
    in_flight = tip.index - state.chain.index
    if (change := next_change(state)) is not None:
        # Hold batches back, so that every application can catch up and judge the change.
        is_applied = state.policy is not None and state.policy.index == tip.index
        is_ready = not in_flight and (is_applied or isinstance(change, EjectMember))
        return is_ready and _propose(state, tip, change)
    if in_flight >= IN_FLIGHT or not state.pending.queues:
        return False
    messages = state.pending.batch(state.chain, tip, IN_FLIGHT_BYTES - state.uncommitted.size())
    if not messages:
        return False
    if state.pending.lingering_since is None:
        state.pending.lingering_since = state.clock.now
    if not state.clock.passed(state.pending.lingering_since + in_flight * LINGER_S):
        return False
    state.pending.lingering_since = None
    return _propose(state, tip, Batch(tuple(messages)))


def _open_view(state: ReplicaState, detector: FailureDetector, guard: ForkGuard) -> bool:
    if (built := build_view(state, detector.suspects())) is None:
        return False
    parent, view = built
    node = state.uncommitted.nodes.get(parent.head)
    if node is None and parent.head != state.chain.head:
        state.draft = None
        return False
    state.note_view(state.ballot, node)
    return guard.may_open(view, state.uncommitted.branch(node)) and _propose(state, parent, view)


def _propose(state: ReplicaState, parent: Chain, payload: Payload) -> bool:
    entry = make_entry(state.identity, parent, state.ballot, payload)
    if not state.hard_state.may_sign(entry):
        return False
    state.accept([entry])
    node = state.uncommitted.nodes.get(entry.digest)
    if node is None:
        return False
    entries = state.uncommitted.entries_to(node)
    state.hard_state.sign(node.mark, entries)
    state.send(Proposal(entries if isinstance(payload, NewView) else (entry,)))
    return True
