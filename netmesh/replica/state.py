"""What one replica knows, and the steps that all its parts share: accept, commit, convict."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import is_majority
from netmesh.chain.entries import (
    AddMember,
    Ballot,
    BallotVote,
    Certificate,
    Change,
    EjectMember,
    Entry,
    Evidence,
    Mark,
    MemberSignature,
    NewView,
    Signed,
    entry_size,
)
from netmesh.chain.evidence import are_rivals, find_lies, find_lies_in, proposal_of, signatures_in
from netmesh.chain.signatures import mark_holds, sign_mark
from netmesh.debug_log import debug_logger, short
from netmesh.identity import Identity
from netmesh.rate_limit import Rate
from netmesh.replica.committed import CommittedLog
from netmesh.replica.convictions import Convictions
from netmesh.replica.frames import NO_LIMIT, AccessNotice, Accusation, Excerpt, Frame, Objection
from netmesh.replica.hard_state import HardState
from netmesh.replica.outbox import Outbox
from netmesh.replica.peers import Peers, PeerState
from netmesh.replica.pending_messages import PendingMessages
from netmesh.replica.quotas import Quotas
from netmesh.replica.timeouts import Clock
from netmesh.replica.uncommitted import Locks, TreeNode, UncommittedTree
from netmesh.store.interface import Store

_log = debug_logger(__name__)
# The application is always a little behind the log. If it is more entries behind than this, its
# list of readers is too old to trust.
_FRESH_ENTRIES = 8
_LENIENT_AFTER_ROUNDS = 3
SERVING = Rate(1, 2)  # the seconds that we may spend on sending entries to one peer
_SERVED_BYTES_PER_S = 20_000_000
_SERVED_ENTRY_S = 0.00005


class Policy(Struct, frozen=True):
    """What the application wanted after applying the entry at `index`."""

    index: int
    members: frozenset[bytes]
    readers: Mapping[bytes, int] | None  # the last index that each may read; None lets anyone


class ReplicaState:
    # Keep to fewer than 30 attributes: from there on, CPython reads every one of them more slowly.
    def __init__(self, identity: Identity, store: Store, table_id: bytes, now: float) -> None:
        self.identity = identity
        self.me = identity.key
        self.table_id = table_id
        self.store = store
        self.clock = Clock(now)
        self.committed = CommittedLog(store, table_id)
        self.chain = self.committed.chain  # the committed state
        self.hard_state = HardState(store, self.chain.mark)
        self.convictions = Convictions(store)
        self.liars = self.convictions.evidence  # by key
        self.outbox = Outbox(identity, store, self.chain, now)
        self.uncommitted = UncommittedTree()
        self.peers = Peers(self.me, self.clock)
        self.locks = Locks()
        self.quotas = Quotas(self.clock)
        self.pending = PendingMessages(self.clock, self.quotas)
        self.own = PeerState(self.me)  # our signatures, and our vote when we are the sequencer
        self.policy: Policy | None = None
        self.called_for = self.ballot  # the ballot that the complaints call for
        self.ballot_since = self.committed_at = self.applied_at = now
        self.view_since = now  # when the committed log last changed its view or members
        self.voted: tuple[Ballot, float] | None = None  # the ballot, and when to vote again
        self.draft: tuple[Chain, NewView] | None = None  # our view, while its preview is out
        self.output: list[tuple[bytes | None, Frame]] = []
        self.has_news = True  # peers should get a heartbeat at once
        self.changes = 0  # counts news for the application, other than commits
        self.needs_review = True  # something happened that may call for a complaint
        self.accept(list(self.hard_state.branch.values()))
        if (last := self.hard_state.signed).digest in self.uncommitted.nodes:
            self.own.hold_signature(last.digest, sign_mark(identity, table_id, last))

    @property
    def ballot(self) -> Ballot:
        return self.hard_state.ballot

    @property
    def latest_ballot(self) -> Ballot:
        return max(self.ballot, self.called_for)

    @property
    def is_member(self) -> bool:
        return self.me in self.chain.members

    def has_committed(self, mark: Mark) -> bool:
        return self.store.digest(mark.index) == mark.digest

    def hears_majority(self) -> bool:
        return is_majority(self.peers.heard().difference(self.liars), self.chain.members)

    def limit(self, key: bytes) -> int:
        """The last index that the key may read, or -1 if it gets the first entry alone."""
        if key in self.chain.members:
            return NO_LIMIT
        if self.policy is None:
            return -1
        if self.policy.readers is None or key in self.policy.members:
            return NO_LIMIT
        return self.policy.readers.get(key, -1)

    def may_read(self, key: bytes) -> bool:
        """Whether the key may read our last committed entry."""
        return self.limit(key) >= self.chain.index

    def may_follow(self, key: bytes) -> bool:
        """Whether the key may see messages and entries that have yet to commit."""
        if key in self.chain.members:
            return True
        is_fresh = self.policy and self.chain.index - self.policy.index <= _FRESH_ENTRIES
        return bool(is_fresh) and self.limit(key) > self.chain.index and not self.is_behind()

    def is_behind(self) -> bool:
        """Whether most of the members whom we hear are well ahead of us."""
        rows, far = self.peers.rows, self.chain.index + _FRESH_ENTRIES
        others = self.peers.heard() & self.chain.members - {self.me}
        return is_majority([k for k in others if (b := rows[k].beat) and b.index > far], others)

    def gatekeepers(self) -> dict[bytes, AccessNotice]:
        """The peers who say that we may not read their log, except those we cannot believe."""
        notices, members = self.peers.notices(self.chain.index), self.chain.members
        if notices and self.is_member:
            if is_majority(self.peers.heard().difference(notices), members):
                return {}
            return {key: each for key, each in notices.items() if key in members}
        index = self.chain.index
        return {k: each for k, each in notices.items() if k in members or each.index > index}

    def may_vote(self, key: bytes) -> bool:
        """A newcomer votes too, because the entry that adds them may be the one that is kept."""
        return key in self.chain.members or self.is_joining(key)

    def is_joining(self, key: bytes) -> bool:
        wanted = self.policy is not None and key in self.policy.members
        return wanted and key not in self.chain.members and key not in self.liars

    def view(self) -> Chain | None:
        """The state after the last entry of our ballot, or None until its view is proposed."""
        if (tip := self.uncommitted.tip(self.ballot)) is not None:
            return tip.chain
        return self.chain if self.chain.members and self.chain.mark.ballot == self.ballot else None

    def send(self, frame: Frame, to: bytes | None = None) -> None:
        self.output.append((to, frame))

    def send_entries(self, frame: Excerpt | Objection, peer: PeerState) -> float:
        """Send entries that a peer asked for, and charge its rate limit. Returns the charge."""
        size, count = sum(map(entry_size, frame.entries)), len(frame.entries)
        cost_s = size / _SERVED_BYTES_PER_S + count * _SERVED_ENTRY_S
        peer.served.charge(SERVING, cost_s, self.clock.now)
        self.send(frame, peer.key)
        return cost_s

    def move(self, ballot: Ballot) -> None:
        _log.debug("moving to round %d, sequencer %s", ballot.round, short(ballot.sequencer))
        self.hard_state.move(ballot)
        self.ballot_since = self.clock.now
        self.needs_review = True

    def accept(self, entries: Sequence[Entry]) -> None:
        """Add entries to the uncommitted tree, and check them for evidence of lies."""
        for entry in entries:
            node = self.uncommitted.add(entry, self.chain, self.clock.now)
            if node is None:
                continue
            self._look_for_rivals(node)
            if self.quotas.is_junk(self.uncommitted.entries_to(node), self.chain, node.chain):
                _log.debug("refused entry %d, which breaks a quota", entry.index)
                node.is_junk = self.needs_review = True
            if isinstance(view := entry.payload, NewView):
                self.note_view(node.mark.ballot, self.uncommitted.nodes.get(entry.header.parent))
                self.adopt(view.certificate)
                self.check_votes(view.votes)
                self.convict([view.evidence] if view.evidence else [])
                self.needs_review = True

    def consider(self, entries: Sequence[Entry]) -> None:
        """Accept entries from a peer. Trim the tree first, in case liars are filling it."""
        self.uncommitted.trim([self.hard_state.signed.digest, *self.locks.held])
        self.accept(entries)

    def note_view(self, ballot: Ballot, parent: TreeNode | None) -> None:
        if ballot > self.chain.mark.ballot:
            ancestors = [node.mark.digest for node in self.uncommitted.branch(parent)]
            self.locks.note_view(ballot, [self.chain.head, *ancestors])

    def approves(self, branch: Sequence[TreeNode]) -> bool:
        """Whether we would sign the whole branch, since signing an entry signs its ancestors."""
        return not self.objects_to(branch) and all(map(self._is_wanted, self._unproven(branch)))

    def objects_to(self, branch: Sequence[TreeNode]) -> bool:
        """Whether the branch breaks a quota, or drops an entry whose certificate we hold."""
        if (lock := self.locks.highest()) and all(node.mark != lock.mark for node in branch):
            locked = self.uncommitted.nodes[lock.mark.digest]
            return branch[-1] not in self.uncommitted.branch(locked)
        # Honest peers may disagree on a quota, and one who signed an entry must report it. So after
        # three failed rounds, we object only to batches of the current ballot.
        is_lenient = self.ballot.round >= self.chain.mark.ballot.round + _LENIENT_AFTER_ROUNDS
        return any(
            node.is_junk
            and node.mark.digest not in self.hard_state.branch
            and (not is_lenient or (node.size > 0 and node.mark.ballot == self.ballot))
            for node in self._unproven(branch)
        )

    def signature_of(self, key: bytes, node: TreeNode) -> bytes | None:
        if key == node.mark.ballot.sequencer:
            return node.entry.signature
        row = self.own if key == self.me else self.peers.rows.get(key)
        return row.signatures.get(node.mark.digest) if row else None

    def is_signed_by_all(self, node: TreeNode) -> bool:
        digest, sequencer, rows = node.mark.digest, node.chain.sequencer, self.peers.rows
        for key in node.chain.signers:
            row = self.own if key == self.me else rows.get(key)
            if key != sequencer and (row is None or digest not in row.signatures):
                return False
        return True

    def certify(self) -> None:
        """Make the certificate of the newest entry that all its signers have signed, if any."""
        for node in reversed(self.uncommitted.nodes.values()):
            if node.mark.digest in self.locks.held or not self.is_signed_by_all(node):
                continue
            signatures = []
            # Checked only now, because one certificate also covers the entry's ancestors.
            for key in sorted(node.chain.signers):
                signature = self.signature_of(key, node)
                if signature and mark_holds(self.table_id, key, node.mark, signature):
                    signatures.append(MemberSignature(key, signature))
                else:
                    del self.peers.rows[key].signatures[node.mark.digest]
            if len(signatures) == len(node.chain.signers):
                self._hold(node, Certificate(node.mark, tuple(signatures)))
                return

    def adopt(self, certificate: Certificate) -> None:
        """Take someone else's certificate, if we hold its entry."""
        node = self.uncommitted.nodes.get(certificate.mark.digest)
        is_news = certificate.mark.digest not in self.locks.held
        if node is not None and is_news and node.chain.is_certified_by(certificate):
            self._hold(node, certificate)

    def commit(self, entries: Sequence[Entry], chain: Chain, certificate: Certificate) -> None:
        """Commit checked entries. `chain` is the state after them."""
        before, mark = self.chain, certificate.mark
        messages = [message for entry in entries for message in entry.messages]
        with self.store.transaction():
            self.committed.commit(entries, chain, certificate)
            self.chain, self.committed_at = chain, self.clock.now
            self.outbox.settle(messages)
            self.hard_state.settle(mark)
        self.pending.settle(messages)
        if mark.ballot > self.ballot:
            self.move(mark.ballot)
        if chain.changed_at != before.changed_at or mark.ballot != before.mark.ballot:
            view = mark.index, mark.ballot.round, short(*chain.members), short(*chain.signers)
            _log.debug("committed entry %d of round %d: members %s; signers %s", *view)
            self.view_since = self.clock.now
            for row in (self.own, *self.peers.rows.values()):
                if row.voting and row.voting.ballot <= mark.ballot:
                    row.voting = None
            self.needs_review = self.has_news = True
            self.convict(e.payload.evidence for e in entries if isinstance(e.payload, EjectMember))
        uprooted = self.uncommitted.uproot(chain.head)
        held = [each for each, _ in self.locks.held.values()]
        self.locks.settle(mark, self.uncommitted.nodes)
        committed = {entry.header for entry in entries}
        if dead := [node.entry for node in uprooted if node.entry.header not in committed]:
            self.convict(find_lies_in([*entries, *dead], [certificate, *held]))

    def convict(self, claims: Iterable[Evidence]) -> None:
        for evidence in self.convictions.hear(claims, self.chain):
            _log.debug("convicted %s of %s", short(evidence.signed.key), type(evidence).__name__)
            self.send(Accusation(evidence))
            self.needs_review = True

    def check_votes(self, votes: Sequence[BallotVote]) -> None:
        """Compare votes with every signature of their voters that we have at hand."""
        heads = [row.head for row in self.peers.rows.values() if row.key in self.chain.members]
        certificates = [self.committed.certificate, self.locks.highest(), *heads]
        signatures = [signed for each in certificates if each for signed in signatures_in(each)]
        for node in self.uncommitted.nodes.values():
            for vote in votes:
                if (signature := self.signature_of(vote.voter, node)) is not None:
                    signatures.append(Signed(vote.voter, node.mark, signature))
        voters = {vote.voter for vote in votes}
        self.convict(find_lies([each for each in signatures if each.key in voters], votes))

    def _hold(self, node: TreeNode, certificate: Certificate) -> None:
        self.locks.held[node.mark.digest] = certificate, self.clock.now
        # Only voters move: an outsider may be shown a made-up past, and ballots never go down.
        if node.mark.ballot > self.ballot and self.may_vote(self.me):
            self.move(node.mark.ballot)
        if self.locks.is_contested(node.mark):
            self.convict(find_lies_in(self.uncommitted.entries(), [certificate]))
            self.needs_review = True

    def _unproven(self, branch: Sequence[TreeNode]) -> Sequence[TreeNode]:
        """The entries after the branch's last certificate. A majority has approved the rest."""
        held = [at for at, node in enumerate(branch, 1) if node.mark.digest in self.locks.held]
        return branch[max(held, default=0) :]

    def _is_wanted(self, node: TreeNode) -> bool:
        """False for a membership change that our application did not ask for.

        The application sees only committed entries, so we can judge a change only if it directly
        follows the committed log.
        """
        change, policy = node.entry.payload, self.policy
        if not isinstance(change, Change):
            return True
        if node.mark.index != self.chain.index + 1:
            return False
        return isinstance(change, EjectMember) or (
            policy is not None
            and policy.index == self.chain.index
            and (change.key in policy.members) == isinstance(change, AddMember)
        )

    def _look_for_rivals(self, node: TreeNode) -> None:
        ballot = node.mark.ballot
        same = [each for each in self.uncommitted.nodes.values() if each.mark.ballot == ballot]
        is_news = ballot.sequencer not in self.liars
        if is_news and any(are_rivals(each.mark, node.mark) for each in same):
            self.convict(find_lies([proposal_of(each.entry) for each in same], []))
