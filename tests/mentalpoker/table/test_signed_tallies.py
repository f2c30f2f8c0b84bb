"""At a club's table, playing a hand signs the night's results so far."""

from msgspec.structs import astuple, replace

from mentalpoker.table import messages as m
from mentalpoker.table.checkpoint import signed_tally
from mentalpoker.table.rules import ClubTag
from mentalpoker.table.tally import digest, extended, link
from netmesh.chain.chain import check_message
from tests.mentalpoker.table.test_set_aside_pots import dropped
from tests.support.table.scenes import folds, next_hand, people, restart, say, sit, vote_through
from tests.support.table.sim_table import SimTable, rules_for

CLUB = ClubTag(bytes([7]) * 32, "Fridays")


def stored_tally(guest, hand):
    state = guest.state
    tally, readies = signed_tally(state.table_id, state.rules, guest.store.start(hand))
    said = [check_message(state.table_id, signed) for signed in readies]
    for each in said:
        assert state.version.codec.decode(each.body, m.Ready).terms.tally == digest(tally)
    return tally, {each.author for each in said}


def test_each_hand_carries_every_players_signature_on_the_results_before_it():
    evening, guests = people(3, club=CLUB)
    ann = guests[0]
    next_hand(evening, ann)
    restart(ann)
    evening.run(3)
    tally, signers = stored_tally(ann, 2)
    assert signers == {guest.peer.key for guest in guests}
    assert (tally.club, tally.hands, tally.held) == (CLUB.id, 1, 0)
    assert [line[1:] for line in map(astuple, tally.lines)] == [("ann", 0), ("bob", -5), ("cat", 5)]
    first, _ = stored_tally(ann, 1)
    assert (first.lines, first.past) == ((), bytes(32))
    assert tally.past == extended(first.past, link(first)) != first.past


def test_a_ready_for_other_results_is_not_taken():
    evening, (ann, _bob, cat) = people(3, club=CLUB, clock=5)
    cat.doctor = lambda app, sent: [
        replace(sent, terms=replace(sent.terms, tally=b"")) if isinstance(sent, m.Ready) else sent
    ]
    assert cat.seat.id not in next_hand(evening, ann).deal.seats


def test_coming_going_and_buying_leave_a_ready_standing():
    evening = SimTable(1, rules_for(club=CLUB, clock=0, players=2))
    ann, bob = sit(evening), sit(evening)
    evening.until(lambda: ann.state.running)
    bob.doctor = lambda app, sent: [] if isinstance(sent, m.Ready) else [sent]
    evening.play_until(lambda: ann.seat.id in ann.state.readies, folds)
    signed = ann.state.readies[ann.seat.id]
    ann.do(m.BuyChips())
    vote_through(m.Grant(1, 50), ann, bob)
    assert (ann.seat.bought, bob.seat.bought) == (1005, 1050)
    assert ann.state.readies[ann.seat.id] is signed and (0, m.Task.READY) not in ann.state.duties


def test_a_pot_that_is_run_out_between_hands_changes_no_tally_until_the_next_is_settled():
    evening, first, caller, folder = dropped(club=CLUB)
    if not caller.seat.stack:
        caller.do(m.BuyChips())
    evening.until(lambda: caller.state.running)
    hand = caller.state.lasting.hands
    assert stored_tally(caller, hand)[0].held == caller.state.lasting.pots_aside[0].chips
    kept = []
    folder.doctor = lambda app, sent: (
        kept.append(sent) or [] if isinstance(sent, m.Ready) else [sent]
    )
    evening.play_until(lambda: kept and caller.seat.id in caller.state.readies, folds)
    signed, duty = (
        caller.state.readies[caller.seat.id],
        caller.state.duties[folder.seat.id, m.Task.READY],
    )
    first.peer.start()
    evening.until(lambda: not caller.state.lasting.pots_aside, 10)
    assert caller.state.readies[caller.seat.id] is signed
    del folder.doctor
    say(folder, kept[0], duty.turn)
    evening.until(lambda: caller.state.lasting.hands > hand, 10)
    next_hand(evening, caller)
    before, after = (stored_tally(caller, hand + later)[0] for later in (1, 2))
    assert before.held == -sum(line.net for line in before.lines) > 0
    assert after.held == sum(line.net for line in after.lines) == 0
