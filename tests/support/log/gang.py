"""Liars who share their keys and all that they hear, and build views and certificates by hand."""

from contextlib import suppress
from random import Random

from netmesh.chain.chain import ChainError
from netmesh.chain.election_rule import BrokenTrail, is_majority, tally
from netmesh.chain.entries import Batch, Certificate, MemberSignature, NewView
from netmesh.chain.signatures import sign_mark, sign_message, sign_vote
from netmesh.replica.frames import Countersignature, Excerpt, Proposal, Voting
from netmesh.replica.proposals import make_entry
from netmesh.wire import encode


class Gang:
    def __init__(self, world):
        self.world = world
        self.rng = Random(world.rng.getrandbits(64))
        self.peers = {}
        self.entries = {}  # by hash
        self.signatures = {}  # honest signatures, by hash and key
        self.votes = {}  # honest votes, by ballot and key
        self.pocket = set()  # entries that it signs for nobody until it chooses
        self.bait = None  # one of those, with the certificate and the members before it
        self.poison = None  # a view that dropped the bait, and was refused
        self._chains = {}

    @classmethod
    def of(cls, peer):
        """The one gang of the peer's world, which the peer now joins."""
        world = peer.world
        world.gang = getattr(world, "gang", None) or cls(world)
        world.gang.peers[peer.key] = peer
        return world.gang

    def learn(self, sender, frame):
        for entry in getattr(frame, "entries", ()):
            self.entries[entry.digest] = entry
            self.signatures.setdefault(entry.digest, {})[entry.header.ballot.sequencer] = (
                entry.signature
            )
        if isinstance(frame, Countersignature):
            self.signatures.setdefault(frame.digest, {})[sender] = frame.signature
        if isinstance(frame, Voting) and sender not in self.peers:
            self.votes.setdefault(frame.ballot, {})[sender] = frame.vote

    def chain_after(self, mark, state):
        """The state after an entry that `state`'s replica has committed or the gang has seen."""
        return self._chain(mark.index, mark.digest, state)

    def vote(self, key, ballot, report):
        return sign_vote(self.peers[key].identity, self.world.table_id, ballot, report)

    def view(self, ballot, honest_votes, state, certificate=None, reports=None):
        """A view of these votes and the gang's, which report nothing past the committed log."""
        certificate = certificate or state.committed.certificate
        reports = reports or dict.fromkeys(self.voters(state), state.chain.mark)
        votes = [*honest_votes, *(self.vote(key, ballot, mark) for key, mark in reports.items())]
        votes.sort(key=lambda vote: vote.voter)
        known = [*self.entries.values(), *state.store.entries[certificate.index :]]
        with suppress(BrokenTrail):
            result = tally(
                certificate.mark, votes, {each.digest: each.signed_header for each in known}
            )
            payload = NewView(certificate, tuple(votes), result.headers, None)
            return self._make(result.kept, ballot, payload, state)
        return None

    def batch(self, parent, state):
        """An entry that differs from any other after `parent`."""
        chain, author = self.chain_after(parent.header.mark, state), parent.header.ballot.sequencer
        counter, body = chain.counters.get(author, 0) + 1, self.rng.randbytes(8)
        message = sign_message(self.peers[author].identity, self.world.table_id, counter, b"", body)
        return self._make(parent.header.mark, parent.header.ballot, Batch((message,)), state)

    def voters(self, state):
        """The gang's keys that can deny the hidden entries: all but those entries' sequencers."""
        kept = [self.entries[digest].header for digest in self.pocket]
        exposed = {header.ballot.sequencer for header in kept if header.index > state.chain.index}
        return state.chain.members.intersection(self.peers) - (exposed - {state.me})

    def fewest(self, votes, state):
        """The first of these votes that make a majority with the gang's, or None."""
        for count in range(1, len(votes) + 1):
            voters = [*self.voters(state), *(vote.voter for vote in votes[:count])]
            if is_majority(voters, state.chain.members):
                return votes[:count]
        return None

    def certificate(self, entry, state):
        mark, held = entry.header.mark, self.signatures.get(entry.digest, {})
        chain = self.chain_after(mark, state)
        if chain is None or not chain.signers <= held.keys() | self.peers.keys():
            return None
        own = {k: sign_mark(p.identity, self.world.table_id, mark) for k, p in self.peers.items()}
        return Certificate(
            mark, tuple(MemberSignature(k, (held | own)[k]) for k in sorted(chain.signers))
        )

    def propose(self, entry, keys):
        self._send(entry.header.ballot.sequencer, keys, Proposal(self._branch(entry)))

    def release(self, entry, keys, state, as_excerpt=False):
        """Let these peers commit the entry, if its honest signers have signed."""
        if (certificate := self.certificate(entry, state)) is None:
            return False
        branch, sender = self._branch(entry), self.rng.choice(sorted(self.peers))
        if not self.peers.keys().isdisjoint(keys):
            self.pocket.difference_update(each.digest for each in branch)
        self._send(sender, keys, Excerpt(branch, certificate) if as_excerpt else Proposal(branch))
        for seal in () if as_excerpt else certificate.signatures:
            self._send(seal.key, keys, Countersignature(entry.digest, seal.signature))
        return True

    def _send(self, sender, keys, frame):
        if sender in self.peers and self.peers[sender].is_running:
            for key in keys:
                self.peers[sender].send(key, encode(frame))

    def _branch(self, entry):
        branch = [entry]
        while len(branch) < 12 and (parent := self.entries.get(branch[0].header.parent)):
            branch.insert(0, parent)
        return tuple(branch)

    def _make(self, parent, ballot, payload, state):
        if (chain := self.chain_after(parent, state)) is None:
            return None
        entry = make_entry(self.peers[ballot.sequencer].identity, chain, ballot, payload)
        self.entries[entry.digest] = entry
        return entry if self.chain_after(entry.header.mark, state) else None

    def _chain(self, index, digest, state):
        if digest not in self._chains:
            if state.store.digest(index) == digest:
                self._chains[digest] = state.committed.chain_at(index)
            elif (entry := self.entries.get(digest)) and (
                parent := self._chain(index - 1, entry.header.parent, state)
            ):
                with suppress(ChainError):
                    (chain := parent.copy()).append(entry)
                    self._chains[digest] = chain
        return self._chains.get(digest)
