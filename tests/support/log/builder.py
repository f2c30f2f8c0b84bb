"""Histories written by hand, for tests that need one particular entry."""

from random import Random

from netmesh.chain.chain import Chain
from netmesh.chain.election_rule import tally
from netmesh.chain.entries import AddMember, Ballot, Batch, Certificate, MemberSignature, NewView
from netmesh.chain.signatures import sign_mark, sign_message, sign_vote
from netmesh.identity import Identity
from netmesh.replica.proposals import make_entry
from netmesh.replica.replica import found
from tests.support.sim.disk import MemoryStore

PEOPLE = [Identity.from_seed(bytes([number]) * 32) for number in range(1, 7)]
ANN, BOB, CAT, DAN, EVE, FAY = PEOPLE
BY_KEY = {person.key: person for person in PEOPLE}


class Builder:
    """Holds every key, and so can sign any history. ANN founds it."""

    def __init__(self, *joiners, body=b"rules"):
        store = MemoryStore()
        self.table_id = found(ANN, store, body, Random(0))
        self.entries = list(store.entries)
        self.chain = Chain.start(self.entries[0])
        self.certificates = [store.certificate()]
        for joiner in joiners:
            self.commit(AddMember(joiner.key))
            self.elect(ANN)

    def fork(self):
        other = Builder.__new__(Builder)
        other.table_id, other.chain = self.table_id, self.chain.copy()
        other.entries, other.certificates = list(self.entries), list(self.certificates)
        return other

    def entry(self, payload, ballot=None):
        ballot = ballot or self.chain.mark.ballot
        return make_entry(BY_KEY[ballot.sequencer], self.chain, ballot, payload)

    def append(self, payload, ballot=None):
        entry = self.entry(payload, ballot)
        self.chain.append(entry)
        self.entries.append(entry)
        return entry

    def certify(self):
        mark = self.chain.mark
        seals = [
            MemberSignature(key, sign_mark(BY_KEY[key], self.table_id, mark))
            for key in sorted(self.chain.signers)
        ]
        self.certificates.append(Certificate(mark, tuple(seals)))
        return self.certificates[-1]

    def commit(self, payload, ballot=None):
        entry = self.append(payload, ballot)
        self.certify()
        return entry

    def message(self, author, body, ahead=1):
        counter = self.chain.counters.get(author.key, 0) + ahead
        return sign_message(author, self.table_id, counter, b"turn", body)

    def batch(self, author, body=b"hello"):
        return Batch((self.message(author, body),))

    def next_ballot(self, sequencer):
        return Ballot(self.chain.mark.ballot.round + 1, sequencer.key)

    def view(self, ballot, reports, others=(), evidence=None):
        """`reports` maps voters to marks; `others` are reported entries off this history."""
        votes = [sign_vote(who, self.table_id, ballot, mark) for who, mark in reports.items()]
        votes.sort(key=lambda vote: vote.voter)
        certificate = self.certificates[-1]
        headers = {entry.digest: entry.signed_header for entry in [*self.entries, *others]}
        return NewView(
            certificate, tuple(votes), tally(certificate.mark, votes, headers).headers, evidence
        )

    def elect(self, sequencer, voters=None, ballot=None):
        ballot = ballot or self.next_ballot(sequencer)
        voters = voters or [BY_KEY[key] for key in self.chain.members]
        return self.commit(self.view(ballot, dict.fromkeys(voters, self.chain.mark)), ballot)

    def store(self, store=None):
        """A store that holds the certified part of this history."""
        store, start = store or MemoryStore(), 0
        for certificate in self.certificates:
            store.append(self.entries[start : certificate.index + 1], certificate)
            start = certificate.index + 1
        store.sync()
        return store
