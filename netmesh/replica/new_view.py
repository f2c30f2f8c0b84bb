"""A new sequencer turns the votes that it has received into a view."""

from collections.abc import Sequence

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import BrokenTrail, is_majority, tally
from netmesh.chain.entries import BallotVote, Certificate, NewView, SignedHeader, is_branch
from netmesh.chain.evidence import proposal_of
from netmesh.chain.signatures import signed_holds, vote_holds
from netmesh.replica.frames import Voting
from netmesh.replica.quotas import MOST_STUBS
from netmesh.replica.state import State
from netmesh.replica.timeouts import VOTES_S

# Entries off our history are vouched for by one signature only, so a liar could make up any number.
_LONGEST_DEAD_TRAIL = 48


def receive_vote(state: State, sender: bytes, voting: Voting) -> None:
    """Keep it, even if we have yet to reach its ballot."""
    vote, peer = voting.vote, state.peers.rows[sender]
    if vote.voter != sender or vote.ballot.sequencer != state.me or vote.ballot < state.ballot:
        return
    if vote.report.ballot >= vote.ballot:
        return
    may_vote = sender in state.chain.members or state.is_joining(sender)
    if may_vote and is_branch(voting.entries) and vote_holds(state.table_id, vote):
        peer.voting = voting


def build_view(state: State, barred: Sequence[bytes]) -> tuple[Chain, NewView] | None:
    """The view and the state that it follows, once there are votes enough and we have waited."""
    rows = [state.own, *state.peers.rows.values()]
    votings = [row.voting for row in rows if row.voting and row.voting.ballot == state.ballot]
    for voting in votings:
        if voting.vote.voter not in state.court.evidence:
            state.accept(voting.entries)
    state.check_votes([voting.vote for voting in votings])
    certificate = state.locks.highest() or state.history.certificate
    if certificate is None or state.view() is not None:
        return None
    if state.draft is not None and _still_holds(state, certificate, state.draft[1]):
        return state.draft  # or voters could keep us asking by changing their votes
    stubs: dict[bytes, SignedHeader] = {}
    votes = [each.vote for each in votings if _is_usable(state, certificate, each, stubs)]
    votes.sort(key=lambda vote: vote.voter)

    missing = state.chain.members.difference(barred, state.court.evidence, (v.voter for v in votes))
    is_awaited = not all(state.peers.is_silent(key) for key in missing)
    if is_awaited and not state.clock.overdue(state.ballot_since, VOTES_S):
        return None
    best = _count(state, certificate, votes, stubs)
    longest_first = sorted(votings, key=lambda voting: -len(voting.entries))
    for key in [*barred, *(voting.vote.voter for voting in longest_first)]:
        if key in barred or (best is not None and len(best[1].stubs) > MOST_STUBS):
            rest = [vote for vote in votes if vote.voter != key]
            if (without := _count(state, certificate, rest, stubs)) is not None:
                best, votes = without, rest
    state.draft = best
    return best


def _still_holds(state: State, certificate: Certificate, view: NewView) -> bool:
    return view.certificate == certificate and all(
        vote.ballot == state.ballot and vote.voter not in state.court.evidence
        for vote in view.votes
    )


def _is_usable(
    state: State, certificate: Certificate, voting: Voting, stubs: dict[bytes, SignedHeader]
) -> bool:
    """Whether every honest signer could accept what the vote reports. If so, note its stubs."""
    if voting.vote.voter in state.court.evidence:
        return False
    shown = {entry.digest: entry.stub for entry in voting.entries}
    try:
        alone = tally(certificate.mark, [voting.vote], shown)
    except BrokenTrail:
        return False
    if alone.kept != certificate.mark:
        node = state.uncommitted.nodes.get(alone.kept.digest)
        if node is None or not state.approves(state.uncommitted.branch(node)):
            return False
    elif len(alone.stubs) > _LONGEST_DEAD_TRAIL:
        return False
    if alone.needs_evidence and not state.court.evidence:
        return False
    if not all(signed_holds(state.table_id, proposal_of(stub)) for stub in alone.stubs):
        return False
    stubs.update((stub.header.mark.digest, stub) for stub in alone.stubs)
    return True


def _count(
    state: State,
    certificate: Certificate,
    votes: list[BallotVote],
    stubs: dict[bytes, SignedHeader],
) -> tuple[Chain, NewView] | None:
    """The view of these votes, less those that may not be counted, if they are a majority."""
    while True:
        result = tally(certificate.mark, votes, stubs)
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
    evidence = state.court.evidence[min(state.court.evidence)] if result.needs_evidence else None
    return kept, NewView(certificate, tuple(votes), result.stubs, evidence)
