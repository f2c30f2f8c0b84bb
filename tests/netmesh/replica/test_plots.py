"""No minority of liars can split or halt the log, or fill disks, while the honest are in touch."""

import pytest

from netmesh.chain.election_rule import next_ballot
from netmesh.chain.entries import AddMember
from netmesh.chain.signatures import sign_message
from netmesh.identity import Identity
from netmesh.replica.convictions import Convictions
from netmesh.replica.failure_detector import FailureDetector
from netmesh.replica.frames import Submission
from netmesh.wire import encode
from tests.support.log import cheats
from tests.support.log.checks import check_log, is_halted, split_pairs
from tests.support.log.toy import Toy, commits, has_said, others, say, sequencer_of, table, views


def in_line(world):
    """The peers in the order in which they will be sequencer, the present one last."""
    by_key = {peer.key: peer for peer in world.peers}
    ballot = next(peer for peer in world.honest if peer.is_running).replica._state.ballot
    return [by_key[(ballot := next_ballot(ballot, frozenset(by_key))).sequencer] for _ in by_key]


def settled(size, seed=1):
    world = table(size, seed)
    world.run(4)
    return world


def goes_on(world):
    assert commits(world, world.honest[0], b"after", within=45, peers=world.honest)
    assert not is_halted(world) and not split_pairs(world)
    check_log(world)


@pytest.mark.parametrize(("size", "gap_s"), [(3, 0), (3, 0.03), (3, 1.1), (5, 0), (7, 0), (9, 0.5)])
def test_two_views_whose_signers_meet_only_in_liars(size, gap_s):
    world = settled(size)
    liars = in_line(world)[: size // 2]
    for liar in liars:
        cheats.TwoViews(liar).gap_s = gap_s
    say(world.honest[0], b"stalled")
    world.run(8)
    goes_on(world)
    if gap_s < 0.1:  # later, the first view has committed and the second is ignored
        assert all(liars[0].key in peer.status().convicted for peer in world.honest)


def pocket_an_entry(world):
    """At a table of three, only `signer` and the liar sign, and the liar hides a certificate."""
    signer, liar, absent = in_line(world)[:3]
    absent.crash()
    assert commits(world, signer, b"two of us", within=3)
    cheat = cheats.Pocketer(liar)
    cheat._play_soon, cheat.greets = lambda: None, False
    say(signer, b"pocketed")
    world.run(0.3)
    absent.start()
    [digest] = cheat.gang.pocket
    entry = cheat.gang.entries[digest]

    def play(*peers, as_excerpt=False):
        assert cheat.gang.release(entry, [peer.key for peer in peers], cheat.state, as_excerpt)

    return signer, liar, absent, entry, play


def on_view(world, author, action):
    """Act when this peer first speaks of a view of its own."""

    def tap(peer, _, frame):
        state = peer.replica._state
        is_leading = peer is author and state.ballot.sequencer == peer.key
        if is_leading and state.ballot > state.chain.mark.ballot and tap in world.taps:
            world.taps.remove(tap)
            action()

    world.taps.append(tap)


@pytest.mark.parametrize("as_excerpt", [False, True])
@pytest.mark.parametrize("delay", [0.2, 0.3, 0.32, 0.34, 0.36, 0.4, 30])
def test_a_certificate_kept_back_and_played_at_any_moment(delay, as_excerpt):
    world = settled(3)
    signer, liar, absent, entry, play = pocket_an_entry(world)
    on_view(world, liar, lambda: world.after(delay, lambda: play(signer, as_excerpt=as_excerpt)))
    world.run(10 + delay)
    goes_on(world)
    assert has_said(absent, b"pocketed")
    assert delay < 1 or absent.store.digest(entry.index) != entry.digest


@pytest.mark.parametrize("as_excerpt", [False, True])
def test_a_certificate_kept_for_a_signer_who_is_just_back(as_excerpt):
    world = settled(3)
    signer, _, absent, entry, play = pocket_an_entry(world)
    signer.crash()
    assert world.run(10, until=lambda: absent.store.digest(entry.index))
    assert absent.store.digest(entry.index) != entry.digest
    world.network.slow[absent] = 0.1
    signer.start()
    play(signer, as_excerpt=as_excerpt)
    goes_on(world)


@pytest.mark.parametrize("delay", [0, 0.02, 0.04, 0.06, 0.5])
def test_an_honest_sequencer_who_suspects_the_only_honest_signer(delay, monkeypatch):
    world = settled(3)
    signer, liar, absent, _, play = pocket_an_entry(world)
    liar.cheat.open = lambda *_: None

    suspects, asked = FailureDetector.suspects, []

    def biased(detector):
        if detector is not absent.replica._detector:
            return suspects(detector)
        asked.append(world.now)
        return [signer.key]

    monkeypatch.setattr(FailureDetector, "suspects", biased)
    on_view(world, absent, lambda: world.after(delay, play, signer))
    world.run(15)
    assert asked
    goes_on(world)


@pytest.mark.parametrize("size", range(3, 11))
def test_liars_in_a_row_who_keep_certificates_and_say_that_they_have_halted(size):
    world = settled(size, seed=size)
    for liar in in_line(world)[: (size - 1) // 2]:
        cheat = cheats.Braggart(liar)
        cheat.delays, cheat.rng.random = (100,), lambda: 0.0
    say(world.honest[0], b"stalled")
    world.run(25)
    keys, dropped = [peer.key for peer in world.honest], 0
    for entry in [cheat.gang.entries[digest] for digest in sorted(cheat.gang.pocket)]:
        is_dropped = world.honest[0].store.digest(entry.index) not in (entry.digest, None)
        dropped += cheat.gang.release(entry, keys, cheat.state, as_excerpt=True) and is_dropped
        world.run(0.6)
    assert dropped or size % 2 == 0 or size == 3  # two views must share only liars
    goes_on(world)


def test_a_made_up_past_signed_by_liars_who_are_members():
    world = settled(5)
    for liar in world.peers[:2]:
        cheats.Historian(liar)
    world.run(5)
    goes_on(world)
    assert all(peer.status().convicted == {world.peers[0].key} for peer in world.honest)


def test_the_founder_cannot_push_a_newcomer_into_a_ballot_that_never_comes():
    world = settled(3)
    founder, honest, _ = world.peers
    cheats.Complainer(founder).rounds = 2**40
    newcomer = world.add()
    newcomer.store.append(founder.store.entries[:1], founder.store.certificate(0))
    newcomer.store.sync()
    world.network.slow = dict.fromkeys(others(world, founder, newcomer), 0.2)
    newcomer.start()
    assert world.run(15, until=lambda: newcomer.key in honest.status().signers)


def test_a_partition_can_still_halt_the_log_and_each_side_holds_the_evidence():
    world = settled(3)
    liar, *honest = in_line(world)
    cheats.TwoViews(liar).gap_s = 0
    say(honest[0], b"stalled")
    on_view(world, liar, lambda: world.after(0.2, world.network.cut, honest[:1], honest[1:]))
    assert world.run(10, until=lambda: split_pairs(world))
    world.heal()
    assert world.run(10, until=lambda: all(peer.status().halted for peer in honest))
    say(honest[0], b"too late")
    world.run(2)
    assert b"too late" in [said.body for said in honest[1].replica.waiting()]
    for peer in honest:
        peer.crash()
        assert Convictions(peer.store).halt and list(Convictions(peer.store).evidence) == [liar.key]


@pytest.mark.parametrize("kind", cheats.Stuffer.kinds)
def test_a_sequencer_who_proposes_junk_is_replaced_and_none_is_stored(kind):
    world = settled(3)
    liar = sequencer_of(world)
    cheats.Stuffer(liar).kinds = (kind,)
    stored = []
    world.taps.append(
        lambda *_: stored.extend(
            b"junk" in v for p in world.honest for v in p.store._named.values()
        )
    )
    assert commits(world, world.honest[0], b"through", within=2, peers=world.honest)
    assert sequencer_of(world) is not liar and not any(stored)
    assert not any(b"junk" in said.body for said in world.honest[0].app.said)


def test_a_sequencer_cannot_order_a_partners_flood_past_its_rate():
    world = settled(3)
    liar = sequencer_of(world)
    cheats.Cheat(liar)
    liar.replica._state.quotas.ready_at = lambda *_: float("-inf")
    liar.act(lambda: [liar.app.say(bytes(2_000_000)) for _ in range(100)])
    world.network.bytes_per_s = 10**9
    world.run(5)
    assert sequencer_of(world) is not liar
    assert sum(len(said.body) for said in world.honest[0].app.said) < 4_000_000 * (8 + 15 + 5 + 3)


def test_a_padded_view_is_refused():
    world = settled(3)
    liar, honest, _ = in_line(world)
    oldest = liar.replica._state.committed.certificate
    for number in range(140):
        assert commits(world, honest, b"%d" % number, within=1)

    class Padder(cheats.Plotter):
        padded = None

        def open(self, ballot, votes):
            self.padded = self.gang.view(ballot, votes, self.state, oldest)
            self.run_view(self.padded, votes)

    cheat = Padder(liar)
    goes_on(world)
    assert len(cheat.padded.payload.headers) >= 140 and cheat.padded not in honest.store.entries


@pytest.mark.parametrize("size", [3, 5])
def test_liars_cannot_call_elections_without_end(size):
    class Fickle(cheats.Plotter):
        def open(self, ballot, votes):
            side = self.gang.fewest(votes, self.state)
            if view := self.gang.view(ballot, side, self.state):
                self.run_view(view, side)

    class Chatty(Toy):
        chatter_s = 2.0

    world = table(size, app=Chatty)
    for liar in in_line(world)[: size // 2]:
        Fickle(liar)
    before = views(world.honest[0])
    world.run(120)
    assert 2 < views(world.honest[0]) - before < 30


def test_leaving_and_returning_without_end_is_slowed():
    world = table(3)
    honest, _, restless = world.peers
    while world.now < 60:
        if restless.key in restless.status().members and not restless.replica.unconfirmed():
            say(restless, b"drop" + restless.key)
            world.run(0.3)
        world.run(0.1)
    returns = sum(entry.payload == AddMember(restless.key) for entry in honest.store.entries)
    assert 12 <= returns <= 2 + (40 + 60) / 5


@pytest.mark.parametrize("size", [2, 3])
def test_a_barred_member_is_not_heard_and_nobody_is_blamed(size):
    world = settled(size)
    sequencer = sequencer_of(world)
    barred, before = others(world, sequencer)[0], views(sequencer)
    for peer in world.peers:
        peer.app.barred = frozenset([barred.key])
    assert commits(world, sequencer, b"barring", within=1)
    assert not commits(world, barred, b"more", within=20)
    assert commits(world, sequencer, b"on", within=1) and views(sequencer) == before


@pytest.mark.parametrize(("size", "is_taken"), [(512, True), (513, False)])
def test_a_stranger_may_say_512_bytes(size, is_taken):
    world, stranger = settled(2), Identity.from_seed(bytes(32))
    frame = encode(Submission(sign_message(stranger, world.table_id, 1, b"", bytes(size))))
    for peer in world.peers:
        peer.act(peer.replica.receive, stranger.key, frame, peer.now)
    world.run(1)
    assert has_said(world.peers[0], bytes(size)) == is_taken
