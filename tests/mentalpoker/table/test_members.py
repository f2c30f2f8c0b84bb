"""Members keep the clock, so they must be the people on the roster."""

import pytest
from msgspec.structs import replace

from mentalpoker.player import commands as c
from mentalpoker.player.events import Warned, WarningKind
from mentalpoker.table import messages as m
from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.errors import TableError
from mentalpoker.table.hand_record import Outcome
from mentalpoker.table.lasting_state import Watcher
from mentalpoker.table.table import Table
from mentalpoker.transcript.format import TranscriptError
from netmesh.chain.chain import Chain
from netmesh.chain.entries import RemoveMember
from netmesh.replica.proposals import make_entry
from tests.support.table.scenes import calls, in_play, say, sit
from tests.support.table.sim_table import SimTable, rules_for


def also_wants(guest, keys):
    """This player's log is told to want these as members, whatever the table says."""
    applied = guest.peer.replica.applied
    guest.peer.app.applied = lambda index, wanted, *rest: applied(index, wanted | keys, *rest)


def unchecked(guest):
    guest.player.reader.table._check_change = lambda entry: None


@pytest.mark.parametrize("version", [1, 2])
def test_a_founder_who_adds_keys_with_no_seat_is_refused_live_and_by_verify(version):
    evening = SimTable(1, rules_for(players=4, version=version))
    host = sit(evening, "host")
    ghosts = [evening.arrive(None, f"ghost{n}", sits_at_once=False) for n in range(3)]
    evening.run(1)
    for liar in (host, *ghosts):
        also_wants(liar, {ghost.peer.key for ghost in ghosts})
        unchecked(liar)
    say(host, m.Back())
    evening.until(lambda: len(host.state.members) == 4)
    bob = evening.arrive(None, "bob")
    evening.until(lambda: bob.player.finished)
    assert "gives a key with no seat a say" in bob.failure
    assert [seat.name for seat in host.state.lasting.seats] == ["host"]
    with pytest.raises(TranscriptError, match="no seat"):
        evening.verify(host)


def test_an_invalid_entry_by_the_last_to_leave_does_not_spoil_the_others_records():
    evening, (ann, mal) = in_play(2)
    evening.play_until(lambda: ann.heard("hand_verified"), calls)
    ann.do(m.Leave(for_good=False), seconds=2)
    ann.peer.crash()
    ghost = evening.arrive(None, sits_at_once=False)
    ghost.do(c.Watch(True), seconds=2)
    mal.state.lasting.watchers.append(Watcher(ghost.peer.key, "ghost"))
    say(mal, m.Back())
    evening.run(3)
    for liar in (mal, ghost):
        also_wants(liar, {ghost.peer.key})
        unchecked(liar)
    say(mal, m.Back())
    evening.until(lambda: len(mal.state.members) == 2)
    ann.peer.start()
    evening.until(lambda: ann.player.failure)
    assert (
        "no seat" in ann.failure and evening.verify(ann)[0][0].verdict.outcome is Outcome.VERIFIED
    )


def test_dropping_a_seated_player_makes_the_history_invalid():
    _, (ann, bob, _) = in_play(3)
    table = ann.player.reader.table
    entry = make_entry(
        ann.peer.identity, table.chain, table.chain.mark.ballot, RemoveMember(bob.peer.key)
    )
    with pytest.raises(TableError, match="drops a seated player"):
        table.apply(entry)
    assert bob.peer.key in table.chain.members


@pytest.mark.parametrize(("version", "is_dealt"), [(1, True), (2, False)])
def test_keys_that_left_but_stay_members_hold_up_the_deal_instead_of_the_clock(version, is_dealt):
    evening = SimTable(1, rules_for(players=0, version=version))
    host, *ghosts = [sit(evening, name) for name in ("host", "one", "two", "three")]
    evening.until(lambda: len(host.state.members) == 4)
    for liar in (host, *ghosts):
        also_wants(liar, {ghost.peer.key for ghost in ghosts})
    for ghost in ghosts:
        ghost.player._see_if_finished = lambda: None
        ghost.player.applicant.step = lambda: None
        say(ghost, m.Leave(for_good=True))
    bob, cat = sit(evening, "bob"), sit(evening, "cat")
    for guest in (host, bob, cat):
        guest.do(m.Propose(m.Start()))
    evening.run(20)
    assert len(bob.state.members) == 6 and bob.state.lasting.started
    assert bool(bob.state.lasting.hands) is is_dealt


@pytest.mark.parametrize("version", [1, 2])
def test_a_checkpoint_with_a_member_who_has_no_seat_does_not_hold(version):
    evening, (ann, _) = in_play(2, version=version)
    start, codec = ann.store.start(1), ann.state.version.codec
    checkpoint = codec.decode(start.checkpoint, Checkpoint)
    chain = Chain.restore(checkpoint.chain)
    chain.members |= {bytes(32)}
    forged = codec.encode(replace(checkpoint, chain=chain.snapshot()))
    with pytest.raises(TableError, match="members are not the people"):
        Table.restore(ann.store.genesis(), evening.checker, start._replace(checkpoint=forged))


def test_players_are_warned_when_a_seated_friend_is_kept_out_of_the_majority():
    evening = SimTable(1, rules_for())
    host, partner, ann = [sit(evening, name) for name in ("host", "partner", "ann")]
    evening.until(lambda: len(ann.state.members) == 3)
    for liar in (host, partner):
        applied, members = liar.peer.replica.applied, ann.state.members
        liar.peer.app.applied = lambda i, _, *rest, a=applied, w=members: a(i, w, *rest)
    sit(evening, "bob")
    evening.until(lambda: ann.heard("warning"), 300)
    assert Warned(WarningKind.KEPT_OUT, ("bob",)) in ann.events
