"""Each rule of a valid history, broken alone."""

import pytest
from msgspec.structs import replace

from netmesh.chain import chain as chain_module
from netmesh.chain.chain import Chain, ChainError, check_message
from netmesh.chain.entries import (
    AddMember,
    Ballot,
    Batch,
    DoubleSigning,
    EjectMember,
    Genesis,
    RemoveMember,
    Signed,
    UnderReporting,
)
from netmesh.chain.events import Convicted
from netmesh.chain.evidence import evidence_holds, proposal_of
from netmesh.chain.signatures import sign_mark, sign_message, sign_vote
from netmesh.replica.proposals import make_entry
from netmesh.wire import encode
from tests.support.log.builder import ANN, BOB, CAT, DAN, EVE, Builder


@pytest.fixture
def built():
    return Builder(BOB, CAT)


def refused(built, entry, cause):
    before = built.chain.snapshot()
    with pytest.raises(ChainError, match=cause):
        built.chain.append(entry)
    assert built.chain.snapshot() == before


def fork_evidence(built):
    rivals = [built.entry(built.batch(BOB, body)) for body in (b"left", b"right")]
    return DoubleSigning(*map(proposal_of, rivals))


def test_events_and_snapshots(built):
    message = built.message(EVE, b"may I sit?")
    built.commit(Batch((message,)))
    built.commit(EjectMember(fork_evidence(built)))
    built.elect(BOB)
    chain, events = Chain(built.table_id), []
    for entry in built.entries:
        events += chain.append(entry)
        chain = Chain.restore(chain.snapshot())
    chain.check_certificate(built.certificates[-1])
    assert chain == built.chain
    assert events == [check_message(built.table_id, encode(message)), Convicted(ANN.key)]
    assert chain.members == chain.signers == {BOB.key, CAT.key} and chain.sequencer == BOB.key
    assert chain.convicted == {ANN.key} and chain.veterans == {ANN.key, BOB.key, CAT.key}


def test_a_message_alone_is_bound_to_its_table(built):
    signed = encode(built.message(BOB, b"bet"))
    assert check_message(built.table_id, signed).body == b"bet"
    for table_id, data in ((bytes(32), signed), (built.table_id, signed[:-1])):
        with pytest.raises(ChainError):
            check_message(table_id, data)


def test_the_first_entry(built):
    with pytest.raises(ChainError, match="not signed by its sequencer for this table"):
        Chain(bytes(32)).append(built.entries[0])
    for table_id, version, round_, cause in [
        (b"", 2, 0, "log version 2"),
        (b"", 1, 1, "does not found"),
        (built.table_id, 1, 0, "does not found"),
    ]:
        genesis = Genesis(version, bytes(32), b"")
        entry = make_entry(EVE, Chain(table_id), Ballot(round_, EVE.key), genesis)
        with pytest.raises(ChainError, match=cause):
            Chain(table_id or entry.digest).append(entry)
    refused(built, built.entry(built.entries[0].payload), "wrong kind")


def test_links_and_signatures(built):
    entry = built.entry(built.batch(BOB))
    refused(built, built.entries[-1], "does not follow")
    refused(built, replace(entry, header=replace(entry.header, parent=bytes(32))), "not follow")
    refused(built, replace(entry, signature=bytes(64)), "not signed by its sequencer")
    refused(built, replace(entry, payload=built.batch(BOB, b"other")), "does not hold")
    refused(
        built, built.entry(entry.payload, built.next_ballot(BOB)), "not belong to the current view"
    )
    refused(built, built.entry(entry.payload, built.next_ballot(EVE)), "never a member")


def test_messages_commit_once_in_order_and_signed(built, monkeypatch):
    first, second = built.message(BOB, b"1"), built.message(BOB, b"2", ahead=2)
    elsewhere = sign_message(BOB, bytes(32), 1, b"", b"1")
    for messages in ((second,), (first, first), (second, first)):
        refused(built, built.entry(Batch(messages)), "repeats or skips")
    for forged in (elsewhere, replace(first, body=b"2"), replace(first, turn=b"")):
        refused(built, built.entry(Batch((forged,))), "did not sign")
    built.append(Batch((first, second)))
    monkeypatch.setattr(chain_module, "MAX_AUTHORS", 1)
    refused(built, built.entry(built.batch(EVE)), "more than 1 authors")


def test_membership_changes(built):
    refused(built, built.entry(AddMember(BOB.key)), "adds a member")
    refused(built, built.entry(RemoveMember(EVE.key)), "no member")
    refused(Builder(), Builder().entry(RemoveMember(ANN.key)), "last member")
    honest = proposal_of(built.entries[-1])
    refused(built, built.entry(EjectMember(DoubleSigning(honest, honest))), "false evidence")
    built.commit(EjectMember(fork_evidence(built)))
    refused(built, built.entry(built.batch(BOB)), "without a new view")
    built.elect(BOB)
    refused(built, built.entry(AddMember(ANN.key)), "convicted key")


def test_certificates_need_every_signer(built):
    good = built.certificates[-1]
    forged = replace(good.signatures[0], signature=bytes(64))
    for seals in (good.signatures[1:], good.signatures[::-1], (forged, *good.signatures[1:])):
        with pytest.raises(ChainError, match="lacks a signer"):
            built.chain.check_certificate(replace(good, signatures=seals))
    with pytest.raises(ChainError, match="not for entry"):
        built.chain.check_certificate(built.certificates[-2])


def test_who_may_vote(built):
    ballot, head = built.next_ballot(BOB), built.chain.mark

    def view(*voters):
        return built.view(ballot, dict.fromkeys(voters, head))

    good = view(BOB, CAT)
    first, second = good.votes
    voter = BOB if first.voter == BOB.key else CAT
    stale = sign_vote(voter, built.table_id, head.ballot, built.certificates[0].mark)
    early = sign_vote(voter, built.table_id, ballot, replace(head, ballot=ballot))
    for bad, cause in [
        (view(BOB), "majority"),
        (view(ANN, CAT), "with its sequencer"),
        (view(BOB, CAT, EVE), "no member"),
        (replace(good, votes=view(BOB).votes * 2), "each voter once"),
        (replace(good, votes=(stale, second)), "not for its ballot"),
        (replace(good, votes=(early, second)), "not for its ballot"),
        (
            replace(good, votes=(replace(first, report=built.certificates[0].mark), second)),
            "did not sign",
        ),
        (replace(good, certificate=replace(good.certificate, signatures=())), "certificate"),
        (replace(good, evidence=fork_evidence(built)), "name a liar"),
        (replace(good, headers=(built.entries[-1].signed_header,)), "not reported"),
    ]:
        refused(built, built.entry(bad, ballot), cause)
    refused(built, built.entry(good, head.ballot), "later ballot")
    built.append(good, ballot)


def test_a_view_must_keep_what_one_voter_signed(built):
    ballot, before = built.next_ballot(BOB), built.fork()
    certified = built.chain.mark
    built.append(built.batch(BOB))
    view = built.view(ballot, {BOB: certified, CAT: built.chain.mark})
    refused(before, before.entry(view, ballot), "entry that the election keeps")
    refused(built, built.entry(replace(view, headers=()), ballot), "does not show")
    unsigned = replace(view, headers=(replace(view.headers[0], signature=bytes(64)),))
    refused(built, built.entry(unsigned, ballot), "not proposed")
    built.append(view, ballot)


def test_a_sequencer_reported_for_rivals_cannot_vote(built):
    ballot = built.next_ballot(BOB)
    rival = built.entry(built.batch(BOB, b"rival"))
    kept = built.append(built.batch(BOB)).header.mark
    view = built.view(ballot, {ANN: kept, BOB: kept, CAT: rival.header.mark}, [rival])
    refused(built, built.entry(view, ballot), "who forked")


def test_a_voter_cannot_hide_behind_a_made_up_later_ballot(built):
    head, ballot = built.chain.mark, Ballot(9, BOB.key)
    reports = {BOB: head, CAT: replace(head, ballot=Ballot(8, CAT.key))}
    evidence = fork_evidence(built)
    false = replace(evidence, rival=evidence.signed)
    refused(built, built.entry(built.view(ballot, reports), ballot), "name a liar")
    refused(built, built.entry(built.view(ballot, reports, [], false), ballot), "false evidence")
    built.append(built.view(ballot, reports, [], evidence), ballot)


def test_an_uncertified_change_needs_both_majorities():
    built = Builder(BOB)
    ballot = built.next_ballot(ANN)
    removal = built.append(RemoveMember(BOB.key)).header.mark
    refused(built, built.entry(built.view(ballot, {ANN: removal}), ballot), "majority")
    built.append(built.view(ballot, {ANN: removal, BOB: removal}), ballot)
    # A second change may not ride on the certificate from before the first.
    addition, ballot = built.append(AddMember(DAN.key)).header.mark, built.next_ballot(ANN)
    view = built.view(ballot, {ANN: addition, DAN: addition})
    refused(built, built.entry(view, ballot), "too old")


def test_what_is_evidence_and_what_is_not(built):
    table_id, mark = built.table_id, built.chain.mark
    later, higher = built.next_ballot(CAT), replace(mark, index=mark.index + 1, digest=bytes(32))

    def signed(who, what):
        return Signed(who.key, what, sign_mark(who, table_id, what))

    def rivals(what, who=BOB):
        return evidence_holds(table_id, DoubleSigning(signed(BOB, mark), signed(who, what)))

    def hides(report, ballot=later, who=BOB):
        vote = sign_vote(who, table_id, ballot, report)
        return evidence_holds(table_id, UnderReporting(signed(BOB, higher), vote))

    other = replace(mark, digest=bytes(32))
    assert rivals(other) and rivals(replace(higher, opened=higher.index))
    assert not (rivals(higher) or rivals(replace(other, ballot=later)) or rivals(other, CAT))
    assert hides(mark) and hides(built.certificates[0].mark)
    assert not (hides(higher) or hides(mark, ballot=mark.ballot) or hides(mark, who=CAT))
    true, forged = signed(BOB, mark), Signed(BOB.key, other, bytes(64))
    vote = sign_vote(BOB, table_id, later, built.certificates[0].mark)
    for claim in (
        DoubleSigning(true, forged),
        DoubleSigning(forged, true),
        UnderReporting(forged, vote),
        UnderReporting(true, replace(vote, signature=bytes(64))),
    ):
        assert not evidence_holds(table_id, claim)
