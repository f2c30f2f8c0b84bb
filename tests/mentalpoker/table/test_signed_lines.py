"""Money shown is money owed: signed lines, leavers, disputes and earlier nights."""

from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from msgspec.structs import replace

from games.actions import Raise
from mentalpoker.player import commands as c
from mentalpoker.storage.home import TableCopy
from mentalpoker.table import messages as m
from mentalpoker.table.errors import TableError
from mentalpoker.table.events import TableEvent
from mentalpoker.table.first_entry import read_rules, write_rules
from mentalpoker.table.hand_record import Outcome
from mentalpoker.table.rules import Dispute, DisputeKind, Night, Result, short_id
from mentalpoker.text.earlier_nights import doubt_text
from mentalpoker.text.ledger import NOT_CLOSED, ledger_rows
from mentalpoker.transcript import cross_check
from netmesh.chain.entries import DoubleSigning, Signed
from netmesh.chain.signatures import sign_mark
from tests.support.table.scenes import calls, in_play, ledger, restart, shoves, sit, withhold_river
from tests.support.table.sim_table import SimTable, rules_for, table_of


def bet_800(**rules):
    evening, guests = in_play(3, **rules)
    leaver = next(guest for guest in guests if guest.turn())
    leaver.decide(Raise(800))
    return evening, leaver, next(guest for guest in guests if guest is not leaver)


def test_a_leaver_is_told_the_cost_and_ends_with_the_line_that_everyone_has():
    evening, leaver, other = bet_800()
    going = leaver.view().exit
    assert (going.gives_up, going.net, going.in_hand, going.all_in) == (800, -800, True, False)
    leaver.do(m.Leave(for_good=True), seconds=0)
    evening.until(lambda: leaver.player.finished)
    leaver.peer.sleep()
    line = f"{leaver.name} 1000 200 -800 signed"
    assert line in ledger(leaver) and line in ledger(other) and other.state.running
    assert f"{leaver.name} owes 800 to whoever wins" in ledger(leaver)
    evening.play_until(lambda: len(other.heard("hand_settled")) == 2, calls)
    assert line in ledger(other)


def test_at_version_1_a_leavers_line_is_not_called_signed_before_it_is_right():
    _, leaver, _ = bet_800(version=1)
    leaver.do(m.Leave(for_good=True), seconds=2)
    assert f"{leaver.name} 1000 1000 +0 not signed" in ledger(leaver)
    assert f"{leaver.name} has left it, and so loses 800 more." in ledger(leaver)


def test_leaving_after_the_hand_plays_it_out_and_takes_no_other():
    evening, leaver, other = bet_800()
    leaver.do(c.LeaveAfterHand(for_good=True), seconds=20)
    assert leaver.view().leaves_after_hand and other.state.play.is_live(leaver.seat.id)
    evening.play_until(lambda: leaver.player.finished, calls)
    evening.play_until(lambda: other.store.record(2), calls)
    assert other.store.record(1).verdict.outcome is Outcome.VERIFIED
    assert leaver.name not in other.store.record(2).deal.names
    assert leaver.seat.signed and leaver.seat.stack == other.state.seat(leaver.seat.id).stack
    assert not other.state.seat(leaver.seat.id).misses


def test_a_line_signed_on_leaving_stays_on_show_when_the_player_comes_back():
    evening, leaver, other = bet_800()
    leaver.do(m.Leave(for_good=True), seconds=2)
    evening.play_until(lambda: other.state.lasting.hands == 2, calls)
    restart(leaver)
    evening.until(lambda: other.state.lasting.polls)
    for guest in evening.guests.values():
        if guest is not leaver:
            guest.do(m.Vote(1, True), seconds=2)
    assert "signed -800 on leaving, came back, not signed" in ledger(leaver)
    evening.play_until(lambda: other.state.is_live(other.state.seat(leaver.seat.id)), calls)


def test_an_open_table_says_so_and_a_closed_one_has_every_line_signed():
    evening, (ann, _) = table_of(2, hands=2)
    evening.until(lambda: ann.heard("hand_settled"))
    assert NOT_CLOSED in ledger(ann) and ledger(ann).count("not signed") == 2
    evening.until(lambda: ann.heard("closed"))
    assert NOT_CLOSED not in ledger(ann) and "not signed" not in ledger(ann)


def stopped_at_the_river(players):
    evening, guests = in_play(players, clock=0)
    evening.play_until(withhold_river(guests[-1]), shoves)
    evening.run(1)
    return evening, guests


def test_a_liar_whom_the_log_cannot_eject_forfeits_and_the_transcript_proves_it():
    evening, (ann, mal) = stopped_at_the_river(2)
    mark = ann.player.reader.table.chain.mark
    both = [
        Signed(mal.peer.key, each, sign_mark(mal.peer.identity, evening.table_id, each))
        for each in (mark, replace(mark, digest=bytes(32)))
    ]
    ann.peer.act(ann.peer.replica._state.convict, [DoubleSigning(*both)])
    assert "bob pays ann 1000." in ledger(ann) and "bob signed two histories" in ledger(ann)
    findings, verification = evening.verify(ann)
    assert [f.name for f in findings if isinstance(f, TableEvent)] == ["bob"]
    assert ("payment", "bob", "", "", 1000, "", "ann") in ledger_rows(
        verification.table.state, known=verification.known
    )


def copy_of(guest):
    return TableCopy(guest.player.reader.table, guest.store.outside_log(()), None)


def continued(*nights, seed=1):
    evening = SimTable(seed, rules_for(players=2, hands=1, nights=nights))
    guests = [sit(evening, strategy="call") for _ in range(2)]
    evening.until(lambda: guests[0].heard("closed"))
    return guests[0]


def test_a_disputed_pot_is_carried_into_the_next_night():
    _, (ann, _) = stopped_at_the_river(2)
    later = continued(copy_of(ann).night, seed=2)
    for text in (ledger(later), "\n".join(later.view().rules_text)):
        assert "its pot of 2000 is in dispute. The table was waiting for bob." in text
    assert any(row[0].startswith("in dispute of") for row in ledger_rows(later.state))


@pytest.fixture(scope="module")
def last_week():
    """A closed night: ann's copy, and the night as it stood after its first hand."""
    evening, (ann, *_) = table_of(3, strategy="random", hands=4, seed=4)
    evening.until(lambda: ann.heard("hand_settled"))
    early = copy_of(ann).night
    evening.until(lambda: ann.heard("closed"))
    assert early.results != copy_of(ann).night.results
    return ann, copy_of(ann).night, early


def opened(*nights):
    body = write_rules(rules_for(nights=nights))
    genesis = SimTable(1, rules_for()).arrive(start=False).store.genesis()
    return read_rules(replace(genesis, payload=replace(genesis.payload, body=body)))


def shifted(night, chips):
    first, second, *rest = night.results
    first, second = replace(first, net=first.net + chips), replace(second, net=second.net - chips)
    return replace(night, results=(first, second, *rest))


def test_a_night_cannot_be_repeated_changed_moved_or_taxed(last_week):
    _, night, _ = last_week
    first, second, _ = night.results
    tax = (replace(first, net=500), replace(second, net=-500))
    assert opened(night).nights == (night,) and len(night.signatures) == 3
    for cause, nights in {
        "counted twice": (night, night),
        "did not sign": (shifted(night, 500),),
        "false signature": (replace(night, table_id=bytes(32)),),
        "does not add up": (
            replace(night, disputes=(Dispute(DisputeKind.POT, 1, 500, 0, (), tax),)),
        ),
    }.items():
        with pytest.raises(TableError, match=cause):
            opened(*nights)


@pytest.fixture
def doubts(last_week, monkeypatch):
    """What ann, who holds last week whole, is told about a table with these nights."""
    ann, night, _ = last_week
    stored = SimpleNamespace(
        id=short_id(night.table_id), lasting=ann.state.lasting, rules=ann.state.rules, path=None
    )
    home = SimpleNamespace(key=lambda: ann.peer.key, tables=lambda: [stored])
    monkeypatch.setattr(cross_check, "reading", lambda _: nullcontext(ann.store))
    monkeypatch.setattr(cross_check, "open_copy", lambda _: copy_of(ann))

    def told(*nights, stored_nights=()):
        stored.rules = replace(stored.rules, nights=stored_nights)
        return [doubt_text(each) for each in cross_check.doubts(home, b"tonight", opened(*nights))]

    return told


def test_a_guest_is_warned_of_a_stale_a_changed_an_invented_or_a_missing_night(last_week, doubts):
    _, night, early = last_week
    mine, other, _ = night.results
    invented = Night(b"x" * 32, b"", 0, (Result(mine.key, "ann", -5000), replace(other, net=5000)))
    assert doubts(night) == []
    assert "stops before the end of your own copy" in doubts(early)[0]
    assert "differs from your own copy" in doubts(replace(shifted(night, 9), signatures=()))[0]
    assert "gives you -5000, which you did not sign" in doubts(invented, night)[0]
    assert "leaves out the night" in doubts(night, stored_nights=(invented,))[0]
    assert "leaves out the night" in doubts(invented, stored_nights=(invented,))[-1]


def test_unsigned_nights_are_marked_for_everyone(last_week):
    _, night, early = last_week
    assert "Not signed" not in ledger(continued(night))
    assert "Not signed for the night of" in ledger(continued(early))
