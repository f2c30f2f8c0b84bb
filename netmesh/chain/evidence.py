"""Proof that a key lied about the log: two of its own signatures that contradict each other."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from netmesh.chain.entries import (
    BallotVote,
    Certificate,
    DoubleSigning,
    Entry,
    Evidence,
    Mark,
    NewView,
    Signed,
    SignedHeader,
    UnderReporting,
)
from netmesh.chain.signatures import signed_holds, vote_holds


def are_rivals(one: Mark, other: Mark) -> bool:
    """Whether the two marks show that one ballot had two histories.

    The sequencer signs every entry, so any fork shows in this way: the two branches either opened
    the ballot at different indices, or have different entries at one index.
    """
    return one.ballot == other.ballot and (
        one.opened != other.opened or (one.index == other.index and one.digest != other.digest)
    )


def under_reports(vote: BallotVote, signed: Mark) -> bool:
    return signed.ballot < vote.ballot and vote.report.rank < signed.rank


def evidence_holds(table_id: bytes, evidence: Evidence) -> bool:
    signed = evidence.signed
    if isinstance(evidence, DoubleSigning):
        rival = evidence.rival
        lied = rival.key == signed.key and are_rivals(signed.mark, rival.mark)
        return lied and signed_holds(table_id, signed) and signed_holds(table_id, rival)
    vote = evidence.vote
    lied = vote.voter == signed.key and under_reports(vote, signed.mark)
    return lied and signed_holds(table_id, signed) and vote_holds(table_id, vote)


def signatures_in(certificate: Certificate) -> list[Signed]:
    return [Signed(each.key, certificate.mark, each.signature) for each in certificate.signatures]


def proposal_of(entry: Entry | SignedHeader) -> Signed:
    return Signed(entry.header.ballot.sequencer, entry.header.mark, entry.signature)


def is_proposed(table_id: bytes, signed: SignedHeader) -> bool:
    return signed_holds(table_id, proposal_of(signed))


def find_lies(signatures: Iterable[Signed], votes: Iterable[BallotVote]) -> Iterator[Evidence]:
    """Pairs that contradict each other. The caller checks their signatures."""
    by_key: defaultdict[bytes, list[Signed]] = defaultdict(list)
    seen: dict[object, Signed] = {}
    for signed in signatures:
        by_key[signed.key].append(signed)
        ballot = signed.key, signed.mark.ballot
        for slot in (ballot, (ballot, signed.mark.index)):
            earlier = seen.setdefault(slot, signed)
            if are_rivals(earlier.mark, signed.mark):
                yield DoubleSigning(earlier, signed)
    for vote in votes:
        for signed in by_key[vote.voter]:
            if under_reports(vote, signed.mark):
                yield UnderReporting(signed, vote)


def find_lies_in(
    entries: Iterable[Entry], certificates: Iterable[Certificate]
) -> Iterator[Evidence]:
    """Evidence of who caused a fork, from the entries and certificates of both branches."""
    signatures = [signed for each in certificates for signed in signatures_in(each)]
    votes: list[BallotVote] = []
    for entry in entries:
        signatures.append(proposal_of(entry))
        if isinstance(view := entry.payload, NewView):
            signatures += signatures_in(view.certificate)
            signatures += map(proposal_of, view.headers)
            votes += view.votes
            if view.evidence is not None:
                yield view.evidence
    yield from find_lies(signatures, votes)
