"""Which entry an election keeps."""

import pytest
from msgspec.structs import replace

from netmesh.chain.election_rule import BrokenTrail, next_ballot, tally
from netmesh.chain.entries import Ballot, BallotVote, SignedHeader
from tests.support.log.builder import ANN, BOB, CAT, Builder

BASE = Builder(BOB, CAT)
CERTIFIED = BASE.chain.mark


def branch(*bodies):
    built = BASE.fork()
    return [built.append(built.batch(BOB, body)) for body in bodies]


def count(*branches):
    """Each branch is reported by one voter."""
    votes = [BallotVote(b"", Ballot(9, BOB.key), each[-1].header.mark, b"") for each in branches]
    return tally(CERTIFIED, votes, {e.digest: e.signed_header for each in branches for e in each})


def test_the_certified_entry_if_nothing_extends_it():
    assert count(BASE.entries, BASE.entries[:-1]).kept == CERTIFIED


def test_the_highest_index():
    long = branch(b"a", b"b")
    result = count(long[:1], long, BASE.entries)
    assert (result.kept, result.forkers) == (long[-1].header.mark, set())


def test_fewest_rivals_before_highest_index():
    short = branch(b"a")
    result = count(short, short, branch(b"x", b"y"))
    assert (result.kept, result.forkers) == (short[0].header.mark, {ANN.key})


def test_the_lowest_hash_breaks_a_tie():
    left, right = branch(b"a"), branch(b"x")
    assert count(left, right).kept.digest == min(left[0].digest, right[0].digest)


def test_the_highest_ballot_before_all():
    other, ballot, long = BASE.fork(), BASE.next_ballot(CAT), branch(b"a", b"b")
    view = other.append(other.view(ballot, {BOB: CERTIFIED, CAT: CERTIFIED}), ballot)
    assert count(long, long, [view]).kept == view.header.mark


@pytest.mark.parametrize("change", [{"index": 99}, {"ballot": Ballot(0, ANN.key)}, {"opened": 0}])
def test_a_trail_must_be_one_that_a_chain_could_have(change):
    first, second = branch(b"a", b"b")
    parent = replace(first.header, **change)
    child = replace(second.header, parent=parent.mark.digest)
    stubs = {header.mark.digest: SignedHeader(header, b"") for header in (parent, child)}
    with pytest.raises(BrokenTrail):
        tally(CERTIFIED, [BallotVote(b"", Ballot(9, BOB.key), child.mark, b"")], stubs)


def test_ballots_go_round_the_members_in_key_order():
    members = frozenset([b"a", b"c"])
    assert next_ballot(Ballot(4, b"a"), members) == Ballot(4, b"c")
    assert next_ballot(Ballot(4, b"b"), members) == Ballot(4, b"c")
    assert next_ballot(Ballot(4, b"c"), members) == Ballot(5, b"a")
