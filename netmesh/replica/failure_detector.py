"""Decides when to call for an election, and which peers to keep out of the next view."""

from msgspec import Struct

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import MAX_BODY_BYTES, Ballot, NewView, message_size
from netmesh.debug_log import short
from netmesh.replica.membership import next_change
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import LEFT_OUT_S, PATIENCE_S, SUSPECTED_S, transfer_s

_QUICK_RETRIES = 8


class FailureDetector(Struct):
    _state: ReplicaState
    _suspected_at: dict[bytes, float] = {}
    _suspected_in: Ballot | None = None
    _change_due_since: float | None = None

    def suspects(self) -> list[bytes]:
        """The peers who held up the log lately, latest first."""
        since = self._state.clock.now - SUSPECTED_S
        self._suspected_at = {key: at for key, at in self._suspected_at.items() if at > since}
        return sorted(self._suspected_at, key=lambda key: (-self._suspected_at[key], key))

    def grievance(self) -> str | None:
        """Why we should complain about our ballot, in words for the debug log, if we should."""
        state = self._state
        view, sequencer, patience = state.view(), state.ballot.sequencer, _patience(state)
        culprits = self._find_culprits(patience)
        if sequencer in state.liars or state.peers.is_silent(sequencer, patience):
            return "the sequencer is silent or convicted"
        if sequencer not in state.chain.members or (view and _is_outdated(state, view)):
            return "the members have changed, or a signer is convicted"
        if _is_objectionable(state):
            return "the sequencer proposed an entry that we may not sign"
        if view is None or state.me not in view.signers:
            is_late = state.clock.overdue(state.ballot_since, patience)
            return "no view includes us" if is_late else None
        if culprits and _is_worth_retrying(state, culprits):
            return f"entries are held up by {short(*culprits)}"
        if self._leaves_someone_out(view):
            return "the view leaves out a member who is present"
        return "a change of members is overdue" if self._change_is_overdue(patience) else None

    def suspect_before_moving(self) -> None:
        """Others timed out just before us. Note the culprit anyway, or it would sign again."""
        self._find_culprits(_patience(self._state) * 2 / 3)

    def _find_culprits(self, patience: float) -> set[bytes]:
        state = self._state
        view = state.view()
        if view is None:
            return set()
        silent = {key for key in view.signers if state.peers.is_silent(key, patience)}
        is_at_fault = _is_objectionable(state)
        culprits = silent | ({view.sequencer} if is_at_fault else _slow(state, view, patience))
        # If we hear no majority, the fault is probably in our own connection.
        hears_most = is_majority(state.chain.members - silent, state.chain.members)
        if culprits and hears_most and self._suspected_in != state.ballot:
            self._suspected_in = state.ballot
            self._suspected_at |= dict.fromkeys(culprits - {state.me}, state.clock.now)
        return culprits

    def _leaves_someone_out(self, view: Chain) -> bool:
        state = self._state
        outside = state.chain.members - view.signers
        if not outside or not state.clock.passed(state.ballot_since + LEFT_OUT_S):
            return False
        welcome = (outside & state.peers.heard()).difference(self.suspects(), state.liars)
        return any(state.peers.rows[key].is_near for key in welcome)

    def _change_is_overdue(self, patience: float) -> bool:
        state = self._state
        if state.chain.mark.ballot != state.ballot or next_change(state) is None:
            self._change_due_since = None
            return False
        if self._change_due_since is None:
            self._change_due_since = state.clock.now
        return state.clock.overdue(max(self._change_due_since, state.view_since), patience)


def can_commit(state: ReplicaState) -> bool:
    """One silent signer does not make this false, or that signer could stop others' clocks."""
    chain = state.chain
    if state.convictions.halt or not chain.view_is_open or not chain.members:
        return False
    if state.ballot != chain.mark.ballot and state.committed_at <= state.ballot_since:
        return False
    return state.hears_majority() and not _slow(state, chain, _patience(state))


def _patience(state: ReplicaState) -> float:
    waiting = sum(message_size(message) for _, _, message in state.pending.due(state.chain))
    return PATIENCE_S + transfer_s(min(max(waiting, state.uncommitted.size()), MAX_BODY_BYTES))


def _slow(state: ReplicaState, view: Chain, patience: float) -> set[bytes]:
    """The signers who have not signed in time, or else a sequencer who ignores a message."""
    clock, ballot = state.clock, view.mark.ballot
    nodes = [node for node in state.uncommitted.nodes.values() if node.mark.ballot == ballot]
    if nodes and clock.overdue(nodes[0].since, patience):
        tip = state.uncommitted.tip(ballot) or nodes[0]
        if not state.approves(state.uncommitted.branch(tip)):
            return {ballot.sequencer}
        for wanted in (nodes, [tip]):
            signed = {k for k in view.signers if any(state.signature_of(k, n) for n in wanted)}
            if lacking := set(view.signers - signed):
                return lacking
    is_held_up = nodes and clock.overdue(nodes[0].since, patience / 2)
    if is_held_up or state.chain.mark.ballot != ballot or not state.chain.view_is_open:
        return set()
    for since, _, _ in state.pending.due(state.chain):
        # Our application may have yet to read the entry that bars the author.
        is_informed = state.policy is None or state.policy.index == state.chain.index
        if clock.overdue(max(since, state.view_since), patience) and (
            is_informed or state.applied_at > since + patience / 2
        ):
            return {ballot.sequencer}
    return set()


def _is_objectionable(state: ReplicaState) -> bool:
    tip = state.uncommitted.tip(state.ballot)
    return tip is not None and state.objects_to(state.uncommitted.branch(tip))


def _is_worth_retrying(state: ReplicaState, culprits: set[bytes]) -> bool:
    """Each failed view lengthens the log, so slow down if no majority can do without them."""
    members = state.chain.members
    branch = state.uncommitted.branch(state.uncommitted.tip(state.ballot))
    failed = sum(isinstance(node.entry.payload, NewView) for node in branch) - _QUICK_RETRIES
    if failed <= 0 or is_majority(state.peers.heard() - culprits, members):
        return True
    return state.clock.overdue(state.ballot_since, PATIENCE_S * 2 ** min(failed, 20))


def _is_outdated(state: ReplicaState, view: Chain) -> bool:
    chain = state.chain
    if not view.signers.isdisjoint(state.liars):
        return True
    is_committed = chain.mark.ballot == state.ballot
    return is_committed and not (chain.view_is_open and chain.signers <= chain.members)
