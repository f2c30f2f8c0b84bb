"""A cheat is refused before any card depends on them, named, and named again by `verify`."""

import pytest

from mentalpoker.table.events import Ejected
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.table.lasting_state import Standing
from mentalpoker.text.events import sentence
from tests.support.sra.cheats import KEY_CHEATS, RELOCK_CHEATS, SHUFFLE_CHEATS
from tests.support.table import cheats
from tests.support.table.referee import Referee
from tests.support.table.sim_table import table_of

PROVABLE = [
    *((cheats.BadShuffle, how, "bad shuffle") for how in SHUFFLE_CHEATS),
    *((cheats.BadLock, how, "bad lock") for how in RELOCK_CHEATS),
    *((cheats.FalseKey, how, "false key") for how in KEY_CHEATS),
    *((cheats.FalseReveal, how, "false key") for how in KEY_CHEATS),
]


def evening_with(cheat, game="holdem", strategy="call", players=3, how=None, **rules):
    evening, guests = table_of(players, game, strategy, **rules)
    cheat(guests[1], how)
    Referee(evening)
    return evening, guests


@pytest.mark.parametrize(("cheat", "how", "offence"), PROVABLE)
def test_the_author_is_ejected_with_evidence(cheat, how, offence):
    evening, (ann, bob, cat) = evening_with(cheat, how=how, hands=2)
    evening.until(lambda: ann.heard("closed") and cat.heard("closed"))
    findings, _ = evening.verify(cat)
    for events in (ann.events, cat.events, findings):
        (ejection,) = [event for event in events if isinstance(event, Ejected)]
        assert ejection.name == "bob" and offence in sentence(ejection)
    assert ann.state.seats_of(bob.peer.key)[0].standing is Standing.EJECTED
    assert bob.peer.key not in ann.state.members
    dealt = [record.deal.names for record in ann.store.records()]
    assert ["bob" in names for names in dealt] == [offence == "false key", False]


def test_a_false_key_in_mid_hand_costs_the_cheat_their_bets():
    evening, (ann, _, _) = evening_with(cheats.FalseKey, hands=1)
    evening.until(lambda: ann.heard("closed"))
    assert ann.heard("hand_settled")[0].data["stacks"]["bob"] == 995
    assert ann.heard("new_deck")


def test_withholding_a_key_forfeits_the_hand_and_the_others_finish_it():
    evening, (ann, _, _) = evening_with(cheats.WithholdsKeys, hands=1, grace=5)
    evening.until(lambda: ann.heard("closed"))
    assert [notice.data["name"] for notice in ann.heard("forfeit")] == ["bob"]
    assert not ann.heard("ejected")
    assert len(ann.store.record(1).replay().live) == 2


def test_a_missing_reveal_is_outstanding_and_keeps_the_player_out_until_it_comes():
    evening, (ann, bob, _) = evening_with(cheats.WithholdsReveal)
    evening.until(lambda: len(ann.heard("hand_settled")) == 3)
    assert ann.store.record(1).verdict == Verdict(Outcome.KEYS_OUTSTANDING, ("bob",))
    assert not ann.heard("ejected")
    assert ["bob" in record.deal.names for record in ann.store.records()] == [True, False, False]
    bob.doctor = lambda app, message: [message]
    bob.peer.crash()
    bob.peer.start()
    evening.until(lambda: "bob" in ann.heard("hand_started")[-1].data["players"])
    assert ann.store.record(1).verdict.outcome is Outcome.VERIFIED


def test_bad_boxes_are_opened_in_the_clear_and_the_hand_goes_on():
    evening, (ann, _, _, dan) = evening_with(
        cheats.BadBoxes, "blind-mans-bluff", players=4, hands=2
    )
    evening.until(lambda: ann.heard("closed"))
    assert len(ann.heard("hand_verified")) == 2 and not ann.heard("forfeit")
    assert len(dan.store.record(1).own) == 3


@pytest.mark.parametrize(
    "cheat", [cheats.OutOfTurn, cheats.FalseTimeouts, cheats.Babbler, cheats.Parrot]
)
def test_illegal_messages_change_nothing_for_the_others(cheat):
    evening, (ann, _, cat) = evening_with(cheat, hands=3, grace=5)
    for guest in (ann, cat):
        object.__setattr__(guest.settings, "think_seconds", 0.5)
    evening.until(lambda: ann.heard("closed"), 300)
    actions = [n.data for n in ann.heard("action") if n.data["name"] != "bob"]
    assert {action["action"] for action in actions} <= {"call", "check"}
    assert {n.data["name"] for n in ann.heard("forfeit") + ann.heard("ejected")} <= {"bob"}
    assert all(seat.bought == 1000 for seat in ann.state.lasting.seats)


@pytest.mark.parametrize("cheat", [cheats.ComesAndGoes, cheats.WithholdsPasses])
def test_nobody_can_hold_up_one_deal_after_another(cheat):
    evening, (ann, _, _) = evening_with(cheat, hands=20, grace=5)
    evening.until(lambda: ann.heard("closed"), 20 * 5)


def test_a_folded_partner_who_forks_cannot_void_the_hand():
    convicted = 0
    for seed in range(6):
        evening, guests = table_of(5, "holdem", "random", seed=seed, hands=4, grace=2)
        evening.until(lambda guests=guests: guests[0].state.running)
        forker = evening.guests[guests[0].peer.status().sequencer]
        cheats.folded_forker(forker)
        witness = next(guest for guest in guests if guest is not forker)
        evening.until(lambda witness=witness: witness.heard("closed"))
        convicted += [n.data["name"] for n in witness.heard("ejected")] == [forker.name]
        assert len(witness.heard("hand_settled")) == len(witness.heard("hand_started"))
    assert convicted
