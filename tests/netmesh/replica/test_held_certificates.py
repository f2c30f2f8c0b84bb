"""A liar must gain nothing from a certificate whose entry is not committed yet."""

from msgspec.structs import replace

from netmesh.chain.chain import Chain
from netmesh.chain.entries import Ballot, Certificate, MemberSignature, NewView
from netmesh.chain.signatures import sign_complaint, sign_mark, sign_message, sign_vote
from netmesh.replica.committed import first_certificate
from netmesh.replica.frames import (
    Countersignature,
    Excerpt,
    Frame,
    Heartbeat,
    NoObjection,
    Objection,
    Preview,
    Proposal,
    Submission,
    Voting,
)
from netmesh.replica.proposals import make_entry
from netmesh.wire import decode, encode
from tests.netmesh.replica.test_plots import in_line, settled
from tests.support.log.cheats import Cheat
from tests.support.log.toy import Private, commits, say, table


def state_of(peer):
    return peer.replica._state


def test_the_founding_key_cannot_lift_an_outsiders_ballot_above_its_log():
    world = table(3, app=Private)
    founder = world.peers[0]
    assert commits(world, founder, b"ban", within=3)
    newcomer = world.add()
    newcomer.start()
    newcomer.app.wants_in = False
    assert world.run(5, until=lambda: newcomer.replica.index == 0)
    genesis, key, table_id = newcomer.store.entries[0], founder.identity, world.table_id
    chain, certificate = Chain.start(genesis), first_certificate(genesis)
    low, middle, high = (Ballot(n * 1_000_000, key.key) for n in (1, 2, 3))
    view = NewView(certificate, (sign_vote(key, table_id, low, chain.mark),), (), None)
    world.network.cut(world.peers[:3], [newcomer])
    for frame in (
        Heartbeat(certificate, None, (sign_complaint(key, table_id, high, 0),), (), False, False),
        Preview(middle, 1, genesis.digest, ()),
        Proposal((make_entry(key, chain, low, view),)),
    ):
        newcomer.act(newcomer._receive, [(key.key, encode(frame))])
    assert state_of(newcomer).ballot == state_of(newcomer).chain.mark.ballot


def test_liars_cannot_wait_out_a_contested_certificate_and_then_halt_the_log():
    world = settled(5)
    first, liar, partner, restarted, other = in_line(world)
    honest, table_id = (first, other, restarted), world.table_id
    restarted.crash()
    partner.crash()
    assert commits(world, first, b"three", within=5)
    world.run(0.5)
    restarted.start()
    world.run(2)
    liar.crash(is_noticed=False)
    base, chain = state_of(first).committed.certificate, state_of(first).chain
    votes, seals, voted = {}, {}, set()

    def beat():
        for each in (liar, partner):
            each.send(None, encode(Heartbeat(base, None, (), (), False, False)))
        world.after(0.5, beat)

    def overhear(peer, _, data):
        frame = decode(data, Frame) if peer in honest and len(data) < 100_000 else None
        if isinstance(frame, Voting):
            votes[frame.ballot, peer.key] = frame.vote
        if isinstance(frame, Countersignature):
            seals[frame.digest, peer.key] = frame.signature

    def certified(entry, keys):
        mark = entry.header.mark
        own = {each.key: sign_mark(each.identity, table_id, mark) for each in (liar, partner)}
        own[mark.ballot.sequencer] = entry.signature
        signed = (
            MemberSignature(key, own.get(key) or seals[entry.digest, key]) for key in sorted(keys)
        )
        return encode(Excerpt((entry,), Certificate(mark, tuple(signed))))

    def wastes_ballots():
        for peer in honest:
            if (ballot := state_of(peer).ballot).sequencer == peer.key and ballot not in voted:
                voted.add(ballot)
                vote = sign_vote(partner.identity, table_id, ballot, chain.mark)
                partner.send(peer.key, encode(Voting(vote, ())))
        return all(peer.store.digest(bait.index) for peer in honest)

    beat()
    world.taps.append(overhear)
    say(first, b"bait")
    world.run(0.5)
    bait, fooled = state_of(first).uncommitted.tip().entry, state_of(restarted)
    assert world.run(
        10,
        until=lambda: (
            fooled.ballot.sequencer == liar.key and (fooled.ballot, restarted.key) in votes
        ),
    )
    ballot = fooled.ballot
    denials = [sign_vote(each.identity, table_id, ballot, chain.mark) for each in (liar, partner)]
    counted = tuple(sorted([votes[ballot, restarted.key], *denials], key=lambda vote: vote.voter))
    rival = make_entry(liar.identity, chain, ballot, NewView(base, counted, (), None))
    liar.send(restarted.key, encode(Proposal((rival,))))
    assert world.run(2, until=lambda: (rival.digest, restarted.key) in seals)
    # A large message makes everyone patient, so that two wasted ballots take over 30 s.
    counter = chain.counters.get(partner.key, 0) + 1
    large = sign_message(partner.identity, table_id, counter, b"", bytes(7_000_000))
    partner.send(None, encode(Submission(large)))
    world.run(0.3)
    partner.send(None, certified(bait, chain.signers))
    assert world.run(90, until=wastes_ballots, every=0.02)
    partner.send(None, certified(rival, [liar.key, partner.key, restarted.key]))
    world.run(5)
    assert not any(peer.status().halted for peer in honest)


class Boaster(Cheat):
    """Claims to hold a later entry, and answers no question about it."""

    def says(self, recipient, frame):
        if isinstance(frame, Heartbeat):
            tip = replace(self.state.chain.mark, ballot=Ballot(99, self.peer.key))
            frame = replace(frame, tip=tip, certificate=self.peer.store.certificate(0))
        return [] if isinstance(frame, NoObjection | Objection) else [(recipient, frame)]


def test_one_who_boasts_does_not_slow_a_returning_member():
    world = table(5)
    first, boaster, *_, returning = world.peers
    returning.crash()
    world.run(5)
    for number in range(12):
        assert commits(world, first, bytes(600_000) + b"%d" % number, within=5)
    Boaster(boaster)
    returning.start()
    assert world.run(5, until=lambda: returning.replica.index >= first.replica.index)
