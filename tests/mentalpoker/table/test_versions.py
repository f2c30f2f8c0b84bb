"""What each version signs, and what happens when two programs compute a table differently."""

import ast
from contextlib import nullcontext
from types import SimpleNamespace
from typing import get_args
from unittest import mock

import pytest
from msgspec.structs import replace

from games.actions import Fold
from mentalpoker.player import commands as c
from mentalpoker.storage import home
from mentalpoker.table import hand_start, next_hand, settlement
from mentalpoker.table import messages as m
from mentalpoker.table.checkpoint import Checkpoint, HandStart
from mentalpoker.table.codec import Packed
from mentalpoker.table.errors import Drift, TableError
from mentalpoker.table.rules import short_id
from mentalpoker.table.stakes import terms_for
from mentalpoker.table.table import Table
from mentalpoker.transcript import cross_check, format
from mentalpoker.transcript.cross_check import Comparison
from mentalpoker.transcript.verifier import Verification
from netmesh.chain.chain import Chain
from netmesh.chain.entries import Ballot, Batch, Certificate, MemberSignature
from netmesh.chain.signatures import sign_message
from netmesh.replica.proposals import make_entry
from tests.support.paths import ROOT
from tests.support.table.scenes import calls, in_play, restart, say, sit, stacks
from tests.support.table.sim_table import SimTable, rules_for, table_of


def night(version, players=3):
    evening, guests = table_of(players, strategy="random", hands=4, version=version, seed=4)
    evening.until(lambda: guests[0].heard("closed"))
    return evening, guests[0]


def counts_twice(statistics, *_):
    statistics.hands += 2


def test_editing_a_statistic_fails_closed_at_version_1_and_changes_nothing_at_2():
    (old, ann), (new, other_ann) = night(1), night(2)
    with mock.patch.object(settlement, "count_hand", counts_twice):
        with pytest.raises(format.TranscriptError, match="does not compute"):
            old.verify(ann)
        state = new.verify(other_ann)[1].table.state
    assert {seat.name: seat.stack for seat in state.lasting.seats} == stacks(other_ann)


def odd_chip(state, play, settle=settlement.settle):
    settle(state, play)
    state.seat(0).stack += 1
    state.seat(1).stack -= 1


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("players", [2, 3])
@pytest.mark.parametrize("edit", ["a payout", "the last payout", "the stakes", "the deck"])
def test_a_verifier_that_computes_otherwise_never_says_valid(version, players, edit):
    evening, guests = table_of(players, hands=3, version=version)
    evening.until(lambda: guests[0].heard("closed"))

    def in_last_hand(state, play, settle=settlement.settle):
        (odd_chip if play.deal.number == 3 else settle)(state, play)

    def other_terms(state, plan, terms_for=terms_for):
        return replace(terms_for(state, plan), unit=7)

    patch = {
        "a payout": mock.patch.object(settlement, "settle", odd_chip),
        "the last payout": mock.patch.object(settlement, "settle", in_last_hand),
        "the stakes": mock.patch.object(hand_start, "terms_for", other_terms),
        "the deck": mock.patch.object(next_hand, "_from_dealers_left", lambda dealt: (0, 1)),
    }[edit]
    with patch, pytest.raises(format.TranscriptError, match="does not compute"):
        evening.verify(guests[0])


def test_a_live_player_who_computes_otherwise_stops_and_says_why():
    evening, (ann, bob, cat) = table_of(3, grace=1)
    evening.until(lambda: cat.heard("hand_settled"))
    cat.state.seat(0).time_bank += 1
    evening.until(lambda: cat.player.finished)
    assert "does not compute" in cat.failure and isinstance(cat.player.reader.fault, Drift)
    cat.peer.crash()
    evening.until(lambda: len(ann.heard("hand_settled")) > 4)
    assert not bob.player.failure


def name_a_false_hand(guest):
    for seat in guest.state.seats_of(guest.peer.key):
        say(guest, m.Open(seat.id, bytes(16), ()))
    guest.doctor = lambda app, sent: []


def test_one_player_cannot_stop_the_others_even_with_most_of_the_seats():
    evening = SimTable(1, rules_for(players=4))
    ann, mal = sit(evening), sit(evening)
    mal.do(c.AddBot("call"), c.AddBot("call"))
    evening.until(lambda: ann.state.running)
    name_a_false_hand(mal)
    evening.run(5)
    assert not ann.player.failure and evening.verify(ann)


@pytest.mark.parametrize("waits", [True, False], ids=["timed out", "walk out"])
def test_partners_who_hold_most_of_a_hand_but_few_of_the_members_stop_nothing(waits):
    evening = SimTable(1, rules_for(grace=1, clock=1, hands=1))
    guests = [sit(evening) for _ in range(5)]
    for guest in guests[3:]:
        guest.do(m.SitOut())
    for guest in guests:
        guest.do(m.Propose(m.Start()))
    ann = guests[0]
    evening.until(lambda: ann.state.running)
    for partner in guests[1:3]:
        name_a_false_hand(partner)
    for partner in guests[1:3] * (not waits):
        say(partner, m.Leave(for_good=False))
    evening.play_until(lambda: ann.heard("hand_settled"), calls)
    evening.run(1)
    assert bool(ann.heard("forfeit")) is waits and not ann.player.failure and evening.verify(ann)
    for partner in guests[1:3]:
        say(partner, m.SignLine(500))
    evening.run(1)
    # Whoever was timed out can raise no more doubt.
    assert len(ann.state.doubters) == 2 - len(ann.heard("forfeit")) and evening.verify(ann)


@pytest.mark.parametrize("version", [1, 2])
def test_the_last_to_leave_cannot_disown_a_hand_with_a_spare_key(version):
    evening, (*honest, mal, spare) = in_play(5, version=version)
    evening.play_until(lambda: mal.heard("hand_settled"), calls)
    for guest in honest:
        guest.do(m.Leave(for_good=False), seconds=2)
    for liar in (mal, spare):
        name_a_false_hand(liar)
    evening.run(2)
    assert len(mal.state.members) == 2 and not honest[0].player.reader.fault
    assert evening.verify(honest[0])


def test_partners_who_take_turns_at_being_members_stop_nothing():
    evening = SimTable(1, rules_for(clock=0))
    ann, first, second, *rest = guests = [sit(evening) for _ in range(5)]
    for guest in rest:
        guest.do(m.SitOut())
    for guest in guests:
        guest.do(m.Propose(m.Start()))
    evening.until(lambda: any(guest.turn() for guest in guests))
    name_a_false_hand(first)
    say(first, m.Leave(for_good=True))
    third = evening.arrive(None, "third")
    evening.run(3)
    for guest in (ann, *rest):
        guest.do(m.Vote(ann.state.lasting.polls[0].id, True), seconds=1)
    evening.until(lambda: third.peer.key in ann.state.members)
    name_a_false_hand(third)
    name_a_false_hand(second)
    evening.run(2)
    assert len(ann.state.doubters) == 3 and not ann.player.failure


def test_a_ledger_stops_where_the_players_part_from_it(monkeypatch):
    evening, (ann, *others) = in_play(3)
    evening.play_until(lambda: ann.state.lasting.hands == 2, calls)
    for liar in others:
        name_a_false_hand(liar)
    evening.until(lambda: ann.player.finished)
    monkeypatch.setattr(home, "standard_group", lambda: evening.checker.group)
    copy = home.open_copy(ann.store)
    assert isinstance(copy.fault, Drift) and any(result.net for result in copy.night.results)
    with pytest.raises(Drift):
        copy.sound()


def test_statistics_survive_a_restart_though_nobody_signs_them():
    evening, (ann, _) = table_of(2)
    evening.until(lambda: len(ann.heard("hand_settled")) == 3)
    restart(ann)
    evening.until(lambda: len(ann.heard("hand_settled")) == 5)
    assert ann.seat.statistics.hands == 5


def test_only_one_module_tests_a_tables_version():
    def is_version(node):
        text = ast.unparse(node)
        return text.endswith(("version.number", "rules.version")) or text == "TABLE_VERSION"

    tests = [
        f"{path.name}: {ast.unparse(node)}"
        for package in ("mentalpoker", "cli", "games")
        for path in (ROOT / package).rglob("*.py")
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Compare) and any(map(is_version, [node.left, *node.comparators]))
    ]
    assert tests == ["checkpoint.py: checkpoint.version == state.version.number"]


def test_every_wire_tag_is_written_out():
    assert Packed.__struct_config__.tag is None and m.InHand.__struct_config__.tag is None
    for kind in (*get_args(m.Message), *get_args(m.Motion), *get_args(format.Record)):
        assert isinstance(kind.__struct_config__.tag, str)


@pytest.fixture(params=[1, 2], ids=["version 1", "version 2"])
def forger(request):
    """A real night between ann and one key with a bot, and a hand in which she is the blind."""
    evening = SimTable(1, rules_for(players=3, hands=3, version=request.param))
    ann, mal = sit(evening, "ann", "call"), sit(evening, "mal", "call")
    mal.do(c.AddBot("call"))
    evening.until(lambda: ann.heard("closed"))
    hand = next(n for n in (1, 2, 3) if mal.store.record(n).deal.names[1] == "ann")
    return evening, ann, mal, hand


def forged_hand(evening, mal, hand, path, big_blind):
    """mal becomes the only signer, adds a key to time ann out with, and ends the hand."""
    start, me, codec = mal.store.start(hand), mal.peer.identity, mal.state.version.codec
    real = codec.decode(start.checkpoint, Checkpoint)
    chain, ballot = Chain.restore(real.chain), Ballot(99, me.key)
    chain.mark, chain.views = replace(chain.mark, ballot=ballot), {ballot: frozenset([me.key])}
    stakes = replace(real.deal.stakes, big_blind=big_blind, min_bet=big_blind)
    checkpoint = codec.encode(
        replace(real, chain=chain.snapshot(), deal=replace(real.deal, stakes=stakes))
    )
    genesis = mal.store.genesis()
    table = Table.restore(genesis, evening.checker, HandStart(checkpoint, start.passes))
    bodies = [codec.encode(m.Act(seat, table.state.play.tag, Fold())) for seat in (1, 2)]
    first = table.chain.counters[me.key] + 1
    batch = [
        sign_message(me, evening.table_id, n, b"", body) for n, body in enumerate(bodies, first)
    ]
    entry = make_entry(me, table.chain, ballot, Batch(tuple(batch)))
    end = format.End(Certificate(entry.header.mark, (MemberSignature(me.key, entry.signature),)))
    records = [format.Logged(genesis), format.Skip(checkpoint), *map(format.Pass, start.passes)]
    framed = map(format.framed, [*records, format.Logged(entry), end])
    path.write_bytes(format.FIRST_LINES[mal.state.version.transcript] + b"".join(framed))
    return table


def test_one_key_and_its_bot_cannot_vouch_for_a_hand(forger, tmp_path):
    evening, _, mal, hand = forger
    forged_hand(evening, mal, hand, tmp_path / "forged", big_blind=10)
    with pytest.raises(format.TranscriptError, match="too few of the hand's players signed"):
        list(Verification(tmp_path / "forged").findings(evening.checker))


@pytest.mark.parametrize("forger", [2], indirect=True)
def test_a_hand_cannot_be_given_stakes_that_its_players_did_not_sign(forger, tmp_path):
    evening, _, mal, hand = forger
    with pytest.raises(TableError, match="ann did not sign for its game and stakes"):
        forged_hand(evening, mal, hand, tmp_path / "forged", big_blind=900)


def test_a_hand_is_held_against_the_checkpoint_in_our_own_copy(forger, tmp_path, monkeypatch):
    evening, ann, mal, hand = forger
    stored = SimpleNamespace(id=short_id(evening.table_id), path=None, lasting=ann.state.lasting)
    ours = SimpleNamespace(tables=lambda: [stored])
    monkeypatch.setattr(cross_check, "reading", lambda _: nullcontext(ann.store))
    monkeypatch.setattr(
        ann.peer.store,
        "digest",
        lambda index, d=ann.peer.store.digest: d(index) if not index else None,
    )
    table = forged_hand(evening, mal, hand, tmp_path / "forged", big_blind=10)
    compared = cross_check.compare_with_own_copy(ours, tmp_path / "forged", table)
    assert compared is Comparison.DIFFERS
