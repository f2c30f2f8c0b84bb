"""Each cheat against the log, and what becomes of the cheater."""

import pytest

from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.entries import AddMember, Ballot
from netmesh.chain.events import Said
from netmesh.replica.convictions import Convictions
from netmesh.replica.frames import Countersignature, Excerpt, Proposal, Submission
from netmesh.replica.hard_state import HardState
from netmesh.wire import encode
from tests.support.log import cheats
from tests.support.log.builder import ANN, BOB, BY_KEY, CAT, DAN, EVE, Builder
from tests.support.log.checks import check_log, check_store
from tests.support.log.toy import Toy, commits, others, say, sequencer_of, table, views
from tests.support.sim.world import World


def is_ejected(world, cheat):
    return all(cheat.key in peer.app.chain.convicted for peer in world.honest)


@pytest.mark.parametrize("size", [3, 4, 6])
def test_a_sequencer_who_forks_is_ejected_and_no_message_is_lost(size):
    world = table(size)
    cheat = sequencer_of(world)
    cheats.Forker(cheat).is_tempted = lambda: True
    assert commits(world, world.honest[0], b"forked", within=4, peers=world.honest)
    assert world.run(2, until=lambda: is_ejected(world, cheat))
    check_log(world)
    check_store(world.honest[0])


def test_a_voter_who_under_reports_is_ejected():
    world = table(5)
    sequencer = sequencer_of(world)
    cheat = max(others(world, sequencer), key=lambda peer: (peer.key < sequencer.key, peer.key))
    cheats.UnderReporter(cheat).rng.randrange = lambda _: 2
    sequencer.crash()
    assert world.run(
        5, until=lambda: cheat.key in others(world, sequencer, cheat)[0].app.chain.convicted
    )


@pytest.mark.parametrize(
    "cheat",
    [cheats.Censor, cheats.Staller, cheats.NeverCountersigns],
)
def test_one_who_holds_things_up_costs_one_election(cheat):
    world = table(4)
    sequencer = sequencer_of(world)
    last_in_line = max(others(world, sequencer), key=lambda p: (p.key < sequencer.key, p.key))
    culprit = last_in_line if cheat is cheats.NeverCountersigns else sequencer
    cheat(culprit)
    author, before = world.honest[0], views(world.honest[0])
    assert commits(world, author, b"through", within=4.5, peers=world.honest)
    status = author.status()
    assert views(author) == before + 1 and len(status.members) == 4
    assert culprit.key not in status.signers


def test_a_sequencer_cannot_remove_a_member_unasked():
    world = table(4)
    cheats.Usurper(sequencer_of(world))
    assert commits(world, world.honest[0], b"through", within=5, peers=world.honest)
    assert world.honest[0].status().members >= {peer.key for peer in world.honest}


@pytest.mark.parametrize("cheat", [cheats.Complainer, cheats.Replayer, cheats.Flooder])
def test_noise_changes_nothing(cheat):
    world = table(3)
    cheat(others(world, sequencer_of(world))[0])
    author, before = world.honest[0], views(world.honest[0])
    for number in range(10):
        assert commits(world, author, b"%d" % number, within=0.2, peers=world.honest)
        world.run(3)
    assert views(author) == before and len(author.app.said) == 12


def test_one_who_reconnects_for_ever_is_mostly_kept_out_of_the_view():
    world = table(4)
    cheats.Flapper(world.peers[0])
    waited = 0.0
    for number in range(120):
        started = world.now
        assert commits(world, world.honest[0], b"%d" % number, within=8, peers=world.honest)
        waited += world.now - started
        world.run(1)
    assert waited < 0.3 * world.now


def test_views_that_cannot_commit_do_not_pile_up():
    class Spoiler(cheats.Complainer):
        def hears(self, sender, frame):
            return not isinstance(frame, Proposal)

        def says(self, recipient, frame):
            is_signature = isinstance(frame, Proposal | Countersignature)
            return [] if is_signature else super().says(recipient, frame)

    world = table(2)
    Spoiler(others(world, sequencer_of(world))[0])
    [honest] = world.honest
    say(honest, b"never")
    world.run(1000)
    assert 8 < len(honest.replica._state.uncommitted.nodes) < 25


def seat(histories):
    """A world in which each peer starts from the history given for it."""
    world = World(1, Seated)
    for person, built in histories.items():
        world.table_id = built.table_id
        world.add(person, built.store()).start()
    return world


class Seated(Toy):
    """Follows a history made by hand, and wants whoever is a member."""

    wants_in = False

    def _apply(self, entry):
        self.said += [e for e in self.chain.append(entry, trusted=True) if isinstance(e, Said)]
        self.wanted = set(self.chain.members)


@pytest.mark.parametrize("lie", ["two views of one ballot", "an under-reported vote"])
@pytest.mark.parametrize("length", [1, 600])
def test_conflicting_certificates_stop_everyone_and_name_the_liar(lie, length):
    left = Builder(BOB, CAT, DAN, EVE)
    right = left.fork()
    left.elect(ANN, [ANN, BOB, DAN])
    for _ in range(length):
        left.commit(left.batch(BOB))
    right.elect(CAT, [ANN, CAT, EVE], Ballot(5, ANN.key) if "two" in lie else Ballot(6, CAT.key))
    for _ in range(length // 2):
        right.commit(right.batch(CAT))
    world = seat({BOB: left, DAN: left, CAT: right, EVE: right})
    assert world.run(10, until=lambda: all(peer.status().halted for peer in world.peers))
    for peer in world.peers:
        peer.crash()
        peer.start()
        status, other = peer.status(), right if peer.identity in (BOB, DAN) else left
        assert status.halted == 9 and status.convicted == {ANN.key}
        assert not status.can_commit
        assert Convictions(peer.store).halt.rival.entries[0] == other.entries[9]


def test_the_founder_cannot_stop_the_table_by_making_up_another_past():
    built, made_up = Builder(BOB, CAT), Builder()
    made_up.commit(AddMember(EVE.key))
    made_up.elect(ANN)
    world = seat({BOB: built, CAT: built})
    excerpt = encode(Excerpt(tuple(made_up.entries[1:]), made_up.certificates[-1]))
    for peer in world.peers:
        peer.act(peer.replica.receive, ANN.key, excerpt, peer.now)
    assert commits(world, world.peers[0], b"on", within=5)
    assert all(peer.app.chain.convicted == {ANN.key} for peer in world.peers)


def test_nor_with_a_second_key_that_was_once_a_member(monkeypatch):
    world = table(5)
    founder, second, *honest = world.peers
    second.crash()
    founder.crash()
    world.run(6)
    for peer in (founder, second):
        monkeypatch.setitem(BY_KEY, peer.key, peer.identity)
    past = Builder()
    past.table_id, past.entries = world.table_id, founder.store.entries[:1]
    past.chain, past.certificates = Chain.start(past.entries[0]), [founder.store.certificate(0)]
    past.commit(past.batch(founder.identity, b"other"))
    past.elect(founder.identity, ballot=Ballot(1000, founder.key))
    past.commit(AddMember(second.key))
    past.elect(founder.identity)
    excerpt = encode(Excerpt(tuple(past.entries[1:]), past.certificates[-1]))
    honest[0].act(honest[0].replica.receive, founder.key, excerpt, honest[0].now)
    assert commits(world, honest[0], b"on", 30, honest)
    assert all(founder.key in peer.status().convicted for peer in honest)
    assert not any(peer.status().halted for peer in honest)


def test_a_lone_member_cannot_use_up_the_rounds():
    with pytest.raises(ChainError, match="too many rounds"):
        Builder().elect(ANN, ballot=Ballot(2**62 - 4, ANN.key))


def test_a_newcomer_fed_the_made_up_past_stops_and_the_table_does_not():
    built, made_up = Builder(BOB, CAT), Builder()
    made_up.commit(made_up.batch(ANN))
    world = seat({BOB: built, CAT: built, DAN: made_up})
    *members, newcomer = world.peers
    assert world.run(5, until=lambda: newcomer.status().halted)
    assert commits(world, members[0], b"on", within=8, peers=members)


def test_a_voter_whose_last_signature_is_on_a_dropped_view_still_counts():
    """ANN let BOB commit an entry, under-reported in CAT's election, and vanished."""
    built = Builder(BOB, CAT)
    built.elect(BOB, [ANN, BOB])
    dropped, before = built.fork(), built.chain.mark
    built.commit(built.batch(BOB))
    ballot = built.next_ballot(CAT)
    view = dropped.append(dropped.view(ballot, {ANN: before, CAT: before}), ballot)
    world = World(1, Seated)
    world.table_id = built.table_id
    bob, cat = world.add(BOB, built.store()), world.add(CAT, dropped.store())
    hard_state = HardState(cat.store, before)
    hard_state.move(ballot)
    hard_state.sign(view.header.mark, [view])
    world.heal()
    assert commits(world, cat, b"on", within=15)
    assert bob.status().convicted == {ANN.key}
    assert any(getattr(entry.payload, "evidence", None) for entry in bob.store.entries)


def test_a_message_shown_to_all_but_the_sequencer_causes_no_election():
    world = table(4)
    sequencer = sequencer_of(world)
    author, before = others(world, sequencer)[0], views(sequencer)
    cheat = cheats.Cheat(author)
    keys = [peer.key for peer in others(world, sequencer, author)]
    cheat.says = lambda to, frame: [
        (k, frame) for k in (keys if isinstance(frame, Submission) else [to])
    ]
    assert commits(world, author, b"sly", within=2.5)
    world.run(10)
    assert views(sequencer) == before
