"""Elections: complaints move the members to the next ballot, and its sequencer counts votes."""

from collections.abc import Iterable, Sequence

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import BrokenTrail, is_majority, next_ballot, tally
from netmesh.chain.entries import (
    Ballot,
    BallotVote,
    Certificate,
    Complaint,
    NewView,
    SignedHeader,
    entry_size,
    is_branch,
)
from netmesh.chain.evidence import is_proposed
from netmesh.chain.signatures import complaint_holds, sign_complaint, sign_vote, vote_holds
from netmesh.debug_log import debug_logger
from netmesh.replica.failure_detector import FailureDetector
from netmesh.replica.frames import Voting
from netmesh.replica.peers import PeerState
from netmesh.replica.quotas import MOST_HEADERS
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import RESEND_S, VOTES_S, transfer_s

_log = debug_logger(__name__)
# Only one signature backs an entry outside our history, so a liar could make up any number.
_LONGEST_DEAD_TRAIL = 48


def latest_complaints(state: ReplicaState) -> tuple[Complaint, ...]:
    """The current members' latest complaints, which every heartbeat passes on."""
    held = state.hard_state.complaints
    return tuple([held[member] for member in sorted(held) if member in state.chain.members])


def hear_complaints(state: ReplicaState, complaints: Iterable[Complaint]) -> None:
    for complaint in complaints:
        if _is_news(state, complaint.member, complaint.ballot):
            if not complaint_holds(state.table_id, complaint):
                return
            state.hard_state.complaints[complaint.member] = complaint
            state.needs_review = True


def review(state: ReplicaState, detector: FailureDetector) -> None:
    """Move to the next ballot if most members have complained. If not, maybe complain."""
    state.called_for = ballot = _ballot_called_for(state)
    # Only voters move. Ballots never go down, and a peer who has read only the first entry
    # would take the founder alone for a majority.
    if ballot > state.ballot and state.may_vote(state.me):
        detector.suspect_before_moving()
        state.move(ballot)
        state.has_news = True
        return
    has_say = state.is_member and state.me not in state.liars
    grievance = has_say and detector.grievance()
    if grievance and _is_news(state, state.me, state.ballot):
        _log.debug("calling for an election after round %d: %s", state.ballot.round, grievance)
        changed_at = state.chain.changed_at
        complaint = sign_complaint(state.identity, state.table_id, state.ballot, changed_at)
        state.hard_state.complain(complaint)
        state.needs_review = state.has_news = True


def vote(state: ReplicaState) -> None:
    """Send our vote, and again now and then, until the ballot has a view."""
    ballot, last = state.ballot, state.hard_state.signed
    if last.ballot >= ballot or state.view() is not None or not state.may_vote(state.me):
        return
    if state.voted and state.voted[0] == ballot and not state.clock.passed(state.voted[1]):
        return
    entries = tuple(state.hard_state.branch.values())
    voting = Voting(sign_vote(state.identity, state.table_id, ballot, last), entries)
    if ballot.sequencer == state.me:
        state.own.voting = voting
    else:
        state.send(voting, ballot.sequencer)
    state.voted = ballot, state.clock.now + RESEND_S + transfer_s(sum(map(entry_size, entries)))


def _is_news(state: ReplicaState, member: bytes, ballot: Ballot) -> bool:
    held = state.hard_state.complaints.get(member)
    is_higher = held is None or held.ballot < ballot
    return is_higher and member in state.chain.members and ballot >= state.chain.mark.ballot


def _ballot_called_for(state: ReplicaState) -> Ballot:
    chain = state.chain
    # The next sequencer depends on the members, so a complaint counts only once we have
    # committed the same changes as its author. Otherwise we could move too far.
    ballots = [c.ballot for c in latest_complaints(state) if c.changed_at <= chain.changed_at]
    most = len(chain.members) // 2 + 1
    if len(ballots) < most:
        return state.ballot
    return next_ballot(sorted(ballots)[-most], chain.members)


def receive_vote(state: ReplicaState, peer: PeerState, voting: Voting) -> None:
    """Keep a valid vote for us as sequencer, even if we have not reached its ballot yet."""
    vote = voting.vote
    if vote.voter != peer.key or vote.ballot.sequencer != state.me or vote.ballot < state.ballot:
        return
    if vote.report.ballot >= vote.ballot or not state.may_vote(peer.key):
        return
    if is_branch(voting.entries) and vote_holds(state.table_id, vote):
        peer.voting = voting


def build_view(state: ReplicaState, suspects: Sequence[bytes]) -> tuple[Chain, NewView] | None:
    """The new view and the state that it follows, or None while we wait for votes."""
    rows = [state.own, *state.peers.rows.values()]
    votings = [row.voting for row in rows if row.voting and row.voting.ballot == state.ballot]
    for voting in votings:
        if voting.vote.voter not in state.liars:
            state.accept(voting.entries)
    state.check_votes([voting.vote for voting in votings])
    certificate = state.locks.highest() or state.committed.certificate
    if certificate is None or state.view() is not None:
        return None
    if state.draft is not None and _still_holds(state, certificate, state.draft[1]):
        return state.draft  # or voters could delay us for ever by changing their votes
    headers: dict[bytes, SignedHeader] = {}
    votes = [each.vote for each in votings if _is_usable(state, certificate, each, headers)]
    votes.sort(key=lambda vote: vote.voter)

    missing = state.chain.members.difference(suspects, state.liars, (v.voter for v in votes))
    is_awaited = not all(state.peers.is_silent(key) for key in missing)
    if is_awaited and not state.clock.overdue(state.ballot_since, VOTES_S):
        return None
    best = _count(state, certificate, votes, headers)
    longest_first = sorted(votings, key=lambda voting: -len(voting.entries))
    for key in [*suspects, *(voting.vote.voter for voting in longest_first)]:
        if key in suspects or (best is not None and len(best[1].headers) > MOST_HEADERS):
            rest = [vote for vote in votes if vote.voter != key]
            if (without := _count(state, certificate, rest, headers)) is not None:
                best, votes = without, rest
    state.draft = best
    return best


def _still_holds(state: ReplicaState, certificate: Certificate, view: NewView) -> bool:
    return view.certificate == certificate and all(
        vote.ballot == state.ballot and vote.voter not in state.liars for vote in view.votes
    )


def _is_usable(
    state: ReplicaState,
    certificate: Certificate,
    voting: Voting,
    headers: dict[bytes, SignedHeader],
) -> bool:
    """Whether honest signers could accept what the vote reports. If so, adds to `headers`."""
    if voting.vote.voter in state.liars:
        return False
    shown = {entry.digest: entry.signed_header for entry in voting.entries}
    try:
        alone = tally(certificate.mark, [voting.vote], shown)
    except BrokenTrail:
        return False
    if alone.kept != certificate.mark:
        node = state.uncommitted.nodes.get(alone.kept.digest)
        if node is None or not state.approves(state.uncommitted.branch(node)):
            return False
    elif len(alone.headers) > _LONGEST_DEAD_TRAIL:
        return False
    if alone.needs_evidence and not state.liars:
        return False
    if not all(is_proposed(state.table_id, signed) for signed in alone.headers):
        return False
    headers.update((signed.header.mark.digest, signed) for signed in alone.headers)
    return True


def _count(
    state: ReplicaState,
    certificate: Certificate,
    votes: list[BallotVote],
    headers: dict[bytes, SignedHeader],
) -> tuple[Chain, NewView] | None:
    """The view made of those votes that may be counted, if they are a majority."""
    while True:
        result = tally(certificate.mark, votes, headers)
        node = state.uncommitted.nodes.get(result.kept.digest)
        kept = state.chain if node is None else node.chain
        electorates = kept.electorates(certificate.index)
        allowed = frozenset[bytes]().union(*electorates) - kept.convicted - result.forkers
        if all(vote.voter in allowed for vote in votes):
            break
        votes = [vote for vote in votes if vote.voter in allowed]
    voters = [vote.voter for vote in votes]
    if state.me not in voters or not all(is_majority(voters, each) for each in electorates):
        return None
    evidence = state.liars[min(state.liars)] if result.needs_evidence else None
    return kept, NewView(certificate, tuple(votes), result.headers, evidence)
