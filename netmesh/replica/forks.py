"""Forks: the checks that keep liars from splitting the log, and the halt if they split it."""

from collections.abc import Sequence
from hashlib import sha256

from msgspec import Struct

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import MAX_BODY_BYTES, Batch, Certificate, Entry, Mark, NewView
from netmesh.chain.evidence import find_lies_in
from netmesh.chain.signatures import mark_holds
from netmesh.debug_log import debug_logger, short
from netmesh.replica.frames import CommitCheck, Excerpt, Frame, NoObjection, Objection, Preview
from netmesh.replica.peers import Fetched, PeerState
from netmesh.replica.state import ReplicaState
from netmesh.replica.timeouts import ANSWER_S, CONTESTED_S, NEVER, PATIENCE_S, transfer_s
from netmesh.replica.uncommitted import TreeNode
from netmesh.wire import encode

_log = debug_logger(__name__)
_ASK_AGAIN_S = 0.3
_QUESTIONS_KEPT = 128


class _Question(Struct):
    since: float
    entries: Sequence[Entry]  # from our committed log to the entry in question
    asked_at: float = NEVER
    asked: set[bytes] = set()
    answers: dict[bytes, bool] = {}  # whether each has committed it


class ForkGuard(Struct):
    """Asks the other peers before any step that a lie could turn into a fork.

    Two majorities may have only liars in common. So we show a view to the members that it leaves
    out before we sign it, and we ask before committing an entry that a later view may have dropped.
    A peer who knows of a rival says so. We wait one second for a peer who says nothing.
    """

    _state: ReplicaState
    _questions: dict[bytes, _Question] = {}
    _first_check_at: float = NEVER  # since we last woke

    def commit_what_is_safe(self) -> None:
        """Commit the entries whose certificates we hold, unless a later view may drop them."""
        state = self._state
        for peer in state.peers.rows.values():
            if peer.fetched is not None:
                self._commit_fetched(peer, peer.fetched)
        held = sorted(state.locks.held.values(), key=lambda each: each[0].mark.rank, reverse=True)
        for place, (certificate, since) in enumerate(held):
            node = state.uncommitted.nodes[certificate.mark.digest]
            if _is_outbid(state, node.mark):
                continue
            entries = state.uncommitted.entries_to(node)
            if state.locks.is_contested(node.mark):
                # The next view decides. If no view can be formed, the highest certificate does.
                is_hopeless = not state.hears_majority()
                is_safe = place == 0 and is_hopeless and state.clock.overdue(since, CONTESTED_S)
            else:
                is_safe = self.may_commit(entries, node.chain, is_fetched=False)
            if is_safe:
                state.quotas.charge(entries, state.chain)  # catching up is not charged
                self._commit(entries, node.chain, certificate)
                return

    def may_open(self, view: NewView, branch: Sequence[TreeNode]) -> bool:
        """Whether we may sign this view of our ballot. `branch` ends in it, or in its parent."""
        state = self._state
        if any(peer.fetched for peer in state.peers.rows.values()):
            return False
        members = state.chain.members.union(*(node.chain.members for node in branch))
        signers = {vote.voter for vote in view.votes}
        omitted = _not_silent(state, members - signers)
        if not omitted:
            return True
        state.check_votes(view.votes)
        readers = filter(state.may_follow, state.peers.heard() - members - {state.me})
        tip = branch[-1].mark.digest if branch else state.chain.head
        entries = tuple(node.entry for node in branch)
        preview = Preview(state.ballot, state.chain.index + 1, tip, entries)
        size = min(sum(node.size for node in branch), MAX_BODY_BYTES)
        is_over = self._ask(_subject(preview), preview, entries, [*omitted, *readers], size)
        return is_over and signers.isdisjoint(state.liars)

    def may_commit(self, entries: Sequence[Entry], chain: Chain, is_fetched: bool) -> bool:
        """Whether we are sure of having missed no later view that drops the entry."""
        state, mark = self._state, chain.mark
        is_fresh = state.clock.now < state.clock.awake_since + PATIENCE_S
        is_old = mark.ballot < state.latest_ballot
        if not (is_fetched or is_fresh or is_old or _is_outranked(state, mark)):
            return True
        answers = self._questions[mark.digest].answers if mark.digest in self._questions else {}
        if is_majority([key for key, has_it in answers.items() if has_it], chain.members):
            return True
        # Ask them all, so that a majority's answer ends the wait for a peer who is lying.
        keys = _not_silent(state, chain.members)
        may_be_dropped = any(self._may_know_more(key, mark) for key in keys)
        return not may_be_dropped or self._ask(mark.digest, CommitCheck(mark), entries, keys, 0)

    def hear_no_objection(self, key: bytes, answer: NoObjection) -> None:
        if (question := self._questions.get(answer.subject)) and key in question.asked:
            question.answers[key] = answer.has_committed

    def hear_objection(self, key: bytes, objection: Objection) -> Excerpt | None:
        """Take in the rival entries, or return them if they are said to be committed."""
        state, question = self._state, self._questions.get(objection.subject)
        if question is None or not objection.entries or key not in question.asked:
            return None
        question.asked.remove(key)
        shared = [entry for entry in question.entries if entry.index < objection.entries[0].index]
        entries = (*shared, *objection.entries)
        if objection.certificate is not None:
            return Excerpt(entries, objection.certificate)
        state.consider(entries)
        question.answers[key] = False
        return None

    def _commit(self, entries: Sequence[Entry], chain: Chain, certificate: Certificate) -> None:
        self._state.commit(entries, chain, certificate)
        self._questions = {
            subject: question
            for subject, question in self._questions.items()
            if not question.entries or question.entries[-1].index > chain.index
        }

    def _ask(
        self, subject: bytes, frame: Frame, entries: Sequence[Entry], keys: list[bytes], size: int
    ) -> bool:
        """Ask, and repeat the question now and then. True once all have answered or time is up."""
        state, clock = self._state, self._state.clock
        question = self._questions.setdefault(subject, _Question(clock.now, entries))
        if len(self._questions) > _QUESTIONS_KEPT:
            del self._questions[next(iter(self._questions))]
        awaited = sorted(key for key in keys if key not in question.answers)
        if not awaited or clock.overdue(question.since, ANSWER_S + transfer_s(size)):
            return True
        if clock.passed(question.asked_at + _ASK_AGAIN_S + transfer_s(size)):
            question.asked_at = clock.now
            clock.passed(clock.now + _ASK_AGAIN_S + transfer_s(size))
            state.has_news = True
            question.asked.update(awaited)
            for key in awaited:
                state.send(frame, key)
                if (peer := state.peers.rows.get(key)) is not None:
                    peer.questioned_at = clock.now
        return False

    def _may_know_more(self, key: bytes, mark: Mark) -> bool:
        state, clock, peer = self._state, self._state.clock, self._state.peers.rows.get(key)
        if peer is None or peer.beat is None or peer.heard_at < clock.awake_since:
            if self._first_check_at < clock.awake_since:
                self._first_check_at = clock.now
            return not clock.passed(self._first_check_at + ANSWER_S)
        head = peer.head.mark if peer.head else None
        is_later = any(each and each.ballot > mark.ballot for each in (head, peer.beat.tip))
        return head != mark and (is_later or mark.ballot < state.latest_ballot)

    def _commit_fetched(self, peer: PeerState, fetched: Fetched) -> None:
        state, chain, certificate = self._state, fetched.chain, fetched.certificate
        entries = [entry for entry in fetched.entries if entry.index > state.chain.index]
        if not entries or entries[0].header.parent != state.chain.head:
            peer.fetched = None
            return
        if _is_outbid(state, chain.mark):
            return
        if state.locks.is_contested(chain.mark):
            state.consider(entries)
            state.adopt(certificate)
        # If the entries were too many for our uncommitted tree, they were for their signers too,
        # who must therefore have committed them.
        if chain.head in state.locks.held:
            peer.fetched = None
        elif self.may_commit(entries, chain, is_fetched=True):
            peer.fetched = None
            _log.debug("caught up from entry %d to %d", entries[0].index, chain.index)
            self._commit(entries, chain, certificate)
            state.has_news = True


def answer_preview(state: ReplicaState, peer: PeerState, preview: Preview) -> None:
    key, ballot = peer.key, preview.ballot
    node = state.uncommitted.nodes.get(preview.tip)
    if node is None and preview.tip != state.chain.head:
        if state.chain.index >= preview.start and state.may_follow(key):
            state.has_news = True
            may_send = state.clock.now >= peer.served.ready_at
            if may_send and (excerpt := state.committed.excerpt(preview.start)):
                state.send_entries(excerpt, peer)
        return
    if node is None or node.mark.ballot != ballot:
        # The view has not been proposed yet, because proposing it would sign it.
        latest = state.latest_ballot if state.chain.index else state.ballot
        if key != ballot.sequencer or not state.chain.mark.ballot < ballot <= latest:
            return
        state.note_view(ballot, node)
    if ballot.sequencer not in state.liars:
        state.send(NoObjection(_subject(preview), False), key)


def answer_commit_check(state: ReplicaState, peer: PeerState, check: CommitCheck) -> None:
    mark, branch = check.mark, state.hard_state.branch
    has_it = state.has_committed(mark)
    is_passed_over = state.hard_state.signed.ballot > mark.ballot and mark.digest not in branch
    if has_it or not is_passed_over or not state.may_follow(peer.key):
        state.send(NoObjection(mark.digest, has_it), peer.key)
    elif state.clock.now < peer.served.ready_at:
        return
    elif state.chain.mark.ballot <= mark.ballot:
        state.send_entries(Objection(mark.digest, tuple(branch.values()), None), peer)
    elif (rival := state.committed.view_after(mark.ballot)) is not None:
        state.send_entries(Objection(mark.digest, rival.entries, rival.certificate), peer)


def _not_silent(state: ReplicaState, keys: frozenset[bytes]) -> list[bytes]:
    others = keys.difference([state.me], state.liars)
    return [key for key in others if not state.peers.is_silent(key)]


def _is_outranked(state: ReplicaState, mark: Mark) -> bool:
    """Whether a heartbeat shows that most members have signed under a later ballot."""
    members = state.chain.members
    for peer in state.peers.rows.values():
        later = peer.beat.certificate if peer.beat and peer.key in members else None
        if later is not None and later.mark.ballot > mark.ballot:
            signatures = {s.key: s.signature for s in later.signatures if s.key in members}
            if is_majority(signatures, members) and all(
                mark_holds(state.table_id, signer, later.mark, signature)
                for signer, signature in signatures.items()
            ):
                return True
    return False


def _is_outbid(state: ReplicaState, mark: Mark) -> bool:
    """Whether we have fetched a history that has a later ballot and lacks the entry."""
    return any(
        rival.chain.mark.ballot > mark.ballot
        and all(entry.digest != mark.digest for entry in rival.entries)
        for peer in state.peers.rows.values()
        if (rival := peer.fetched) is not None
    )


def _subject(preview: Preview) -> bytes:
    return sha256(encode((preview.ballot, preview.tip))).digest()


def judge(state: ReplicaState, fork: Chain, rival: Excerpt) -> None:
    """Convict whoever made a rival history. `fork` is the state that both histories share."""
    start = rival.entries[0].index
    ours = state.committed.excerpt(start)
    if ours is None:
        return
    certificates = [ours.certificate, rival.certificate, state.store.certificate_from(start)]
    state.convict(find_lies_in([*ours.entries, *rival.entries], filter(None, certificates)))
    if extend(fork, rival.entries) is not None:
        _log.debug("found a rival history from entry %d", start)
        state.convictions.rival = rival
        halt_if_split(state)


def halt_if_split(state: ReplicaState) -> None:
    """Halt only if the members still on our history are no majority, which no minority can cause.

    A rival proves that someone lied, not that anyone believed them: the founder can always make up
    another past, and a signer can hide the certificate of a dropped entry.
    """
    rival, evidence = state.convictions.rival, state.liars
    if rival is None or state.convictions.halt is not None or not evidence:
        return
    rows = state.peers.rows.values()
    gone = {peer.key for peer in rows if peer.is_apart or (peer.beat and peer.beat.halted)}
    if rival.certificate.mark.ballot >= state.chain.mark.ballot:
        gone.update(signer.key for signer in rival.certificate.signatures)
    if is_majority(state.chain.members.difference(gone, evidence), state.chain.members):
        return
    _log.debug("halted at a fork; gone: %s; convicted: %s", short(*gone), short(*evidence))
    state.convictions.stop(rival)
    state.has_news = True


def extend(parent: Chain, entries: Sequence[Entry], skim: bool = False) -> Chain | None:
    chain = parent.copy()
    try:
        for entry in entries:
            chain.append(entry, trusted=skim and isinstance(entry.payload, Batch))
    except ChainError:
        return None
    return chain
