"""Complaints move everyone to the next ballot, and each then votes in it."""

from collections.abc import Iterable

from netmesh.chain.election_rule import next_ballot
from netmesh.chain.entries import Ballot, Complaint, entry_size
from netmesh.chain.signatures import complaint_holds, sign_complaint, sign_vote
from netmesh.replica.failure_detector import Watch
from netmesh.replica.frames import Voting
from netmesh.replica.state import State
from netmesh.replica.timeouts import RESEND_S, transfer_s


class Election:
    def __init__(self, state: State, watch: Watch) -> None:
        self._state = state
        self._watch = watch
        self._voted: tuple[Ballot, float] | None = None  # the ballot, and when to send it again

    def complaints(self) -> tuple[Complaint, ...]:
        """Those worth forwarding: a certificate tells of earlier ballots."""
        chain = self._state.chain
        return tuple(
            complaint
            for member, complaint in sorted(self._state.pledges.complaints.items())
            if member in chain.members
        )

    def hear(self, complaints: Iterable[Complaint]) -> None:
        state = self._state
        for complaint in complaints:
            if self._is_news(complaint.member, complaint.ballot):
                if not complaint_holds(state.table_id, complaint):
                    return
                state.pledges.complaints[complaint.member] = complaint
                state.needs_review = True

    def review(self) -> None:
        """Move on if most members have complained; otherwise complain if we have cause."""
        state, pledges = self._state, self._state.pledges
        state.called_for = ballot = self._ballot_called_for()
        # There is no way back down, and to a newcomer the founder alone looks like a majority.
        if ballot > state.ballot and (state.is_member or state.is_joining(state.me)):
            self._watch.bar_before_moving()
            state.move(ballot)
            state.has_news = True
            return
        has_say = state.is_member and state.me not in state.court.evidence
        has_cause = has_say and self._watch.has_grievance()
        if has_cause and self._is_news(state.me, state.ballot):
            changed_at = state.chain.changed_at
            complaint = sign_complaint(state.identity, state.table_id, state.ballot, changed_at)
            pledges.complain(complaint)
            state.needs_review = state.has_news = True

    def vote(self) -> None:
        """Send our vote, and again now and then, until the ballot has a view.

        A newcomer votes too: his own addition may be the entry that is kept.
        """
        state = self._state
        ballot, last = state.ballot, state.pledges.signed
        if last.ballot >= ballot:
            return
        if state.view() is not None or not (state.is_member or state.is_joining(state.me)):
            return
        if self._voted and self._voted[0] == ballot and not state.clock.passed(self._voted[1]):
            return
        entries = tuple(state.pledges.branch.values())
        voting = Voting(sign_vote(state.identity, state.table_id, ballot, last), entries)
        if ballot.sequencer == state.me:
            state.own.voting = voting
        else:
            state.send(voting, ballot.sequencer)
        self._voted = ballot, state.clock.now + RESEND_S + transfer_s(sum(map(entry_size, entries)))

    def vote_again(self) -> None:
        self._voted = None

    def _is_news(self, member: bytes, ballot: Ballot) -> bool:
        state = self._state
        held = state.pledges.complaints.get(member)
        is_higher = held is None or held.ballot < ballot
        return is_higher and member in state.chain.members and ballot >= state.chain.mark.ballot

    def _ballot_called_for(self) -> Ballot:
        chain = self._state.chain
        # Who comes next depends on the membership, so a complaint waits until we know as much of
        # it as its author did. Otherwise we could overshoot, and there is no way back down.
        ballots = [c.ballot for c in self.complaints() if c.changed_at <= chain.changed_at]
        most = len(chain.members) // 2 + 1
        if len(ballots) < most:
            return self._state.ballot
        return next_ballot(sorted(ballots)[-most], chain.members)
