"""A vote can change the rules, and nobody is played under rules that they would not accept."""

import pytest
from msgspec.structs import replace

from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.amendments import rules_in_force
from mentalpoker.table.events import RulesChanged
from mentalpoker.table.rules import Tournament
from tests.support.table.scenes import (
    calls,
    folds,
    next_hand,
    people,
    refusal,
    restart,
    say,
    shoves,
    sit,
    stacks,
    vote_through,
)
from tests.support.table.sim_table import SimTable, rules_for, table_of

OPEN = m.ChangeRules(sealed=False)


def until_asked(evening, guest):
    evening.play_until(lambda: guest.player.consent.terms_to_accept(), folds)
    return guest.view().new_terms_text


def test_new_rules_begin_with_the_next_hand_and_last():
    evening, (ann, bob, cat) = people(3, clock=30)
    change = m.ChangeRules(unit=20, clock=45, time_bank=150, odds=False, chips=2000)
    vote_through(change, ann, bob)
    assert cat.heard("poll")[-1].text == (
        "Change the rules to stakes of 20, a starting stack of 2000, a clock of 45 s, "
        "a time bank of 150 s and no odds or hints? Yes."
    )
    assert cat.view().rules.clock == 30 and not cat.heard("rules")
    assert "10/20" in until_asked(evening, cat) and not bob.view().new_terms
    cat.do(c.AcceptTerms(cat.view().new_terms))
    assert cat.state.play.deal.stakes.big_blind == 20 and cat.seat.time_bank == 150
    next_hand(evening, ann)
    restart(cat)
    dan = evening.arrive(None, sits_at_once=False)
    evening.run(3)
    for guest in cat, dan:
        assert "45 s a turn" in " ".join(guest.view().rules_text) and not guest.view().allows_odds
    stored = rules_in_force(evening.rules, cat.store.lasting())
    assert (stored.clock, stored.chips, stored.mix.unit, stored.grace) == (45, 2000, 20, 60)
    assert RulesChanged(change, 2) in evening.verify(ann)[0]
    assert evening.verify(ann, hand=2)[1].table.state.rules.clock == 45


def test_opening_a_table_leaves_the_hand_in_play_sealed():
    evening, (ann, bob, cat) = people(3, sealed=True)
    reveals = []
    evening.on_send.append(lambda app, sent: reveals.append(isinstance(sent, m.Reveal)))
    vote_through(OPEN, ann, bob)
    assert "an open table" in until_asked(evening, cat)
    evening.run(30)
    assert ann.state.lasting.hands == 1 and not any(reveals)
    cat.do(c.AcceptTerms(cat.view().new_terms))
    next_hand(evening, ann)
    assert not ann.store.record(1).revealed and ann.store.record(2).revealed


@pytest.mark.parametrize(
    ("change", "shown"),
    [
        ({"sealed": False}, "an open table (all can see folded cards after each hand)"),
        ({"straddle": True}, "straddles"),
        ({"bomb_pot_every": 5}, "a bomb pot one hand in 5"),
        ({"clock": 10}, "a clock of 10 s"),
        ({"clock": 0}, "no clock"),
        ({"grace": 10, "odds": False}, "a grace period of 10 s"),
        ({"time_bank": 86_400}, "a time bank of 86400 s"),
    ],
)
def test_whoever_was_outvoted_is_asked_and_may_sit_out(change, shown):
    evening, (ann, bob, cat) = people(3, sealed=True, clock=30)
    vote_through(m.ChangeRules(**change), ann, bob)
    assert until_asked(evening, cat).startswith(f"new rules, with {shown}, for ")
    cat.do(m.SitOut(), seconds=1)
    assert set(ann.state.running.deal.seats) == {0, 1}


def test_harmless_changes_ask_nothing_of_the_outvoted():
    evening, (ann, bob, cat) = people(3, clock=30)
    vote_through(m.ChangeRules(sealed=True, clock=60, rebuys=False, most_buy_in=5000), ann, bob)
    assert len(next_hand(evening, ann).deal.seats) == 3
    assert refusal(cat, m.BuyChips()) == "This table has no rebuys."
    assert ann.store.record(1).revealed  # it was dealt open


def test_a_yes_counts_for_one_vote_only():
    evening, (ann, bob, cat) = people(3, sealed=True)
    for change in OPEN, m.ChangeRules(sealed=True):
        vote_through(change, cat, ann)
        evening.play_until(lambda: not ann.state.running or ann.state.amending is None, folds)
        bob.do(c.AcceptTerms(bob.view().new_terms))
        evening.until(lambda: ann.state.running)
    vote_through(OPEN, ann, bob)
    assert "an open table" in until_asked(evening, cat)


def test_a_newcomer_who_was_shown_a_sealed_table_is_asked_before_an_open_hand():
    evening, (ann, bob) = people(2, sealed=True)
    cat = evening.arrive(None, sits_at_once=False)
    evening.run(2)
    shown = cat.view().rules
    vote_through(OPEN, ann, bob)
    next_hand(evening, ann)
    cat.do(c.Sit(rules=shown), seconds=1)
    for guest in ann, bob:
        guest.do(m.Vote(ann.state.lasting.polls[0].id, True), seconds=2)
    assert "an open table" in until_asked(evening, cat)


def test_running_it_twice_gets_a_deck_with_cards_for_both_boards():
    evening, guests = people(2)
    vote_through(m.ChangeRules(run_twice=True), *guests)
    for guest in guests:
        guest.do(c.Prefer(run_twice=True), seconds=0)
    play = next_hand(evening, guests[0])
    assert play.deal.options.run_twice == (0, 1)
    evening.play_until(lambda: play.settled, shoves)
    assert len(play.cards.jobs) == 1 and len(play.hand.view(None, {}).boards) == 2


def test_a_top_up_is_bought_under_the_rules_that_it_was_asked_under():
    evening, (ann, bob, cat) = people(3)
    bob.do(m.BuyChips())
    vote_through(m.ChangeRules(rebuys=False, most_buy_in=10**6), ann, cat)
    next_hand(evening, ann)
    assert (bob.seat.stack, bob.seat.bought) == (1000, 1005)


def test_a_host_cannot_keep_a_deep_stack_that_the_rules_no_longer_give():
    evening = SimTable(1, rules_for(chips=10**6))
    ann = sit(evening)
    ann.do(m.Propose(m.ChangeRules(chips=1000)))
    assert stacks(sit(evening)) == {"ann": 1000, "bob": 1000} and ann.seat.bought == 1000


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"clock": 1}, "to less than 10 s"),
        ({"grace": 0}, "to less than 10 s"),
        ({}, "the rules already"),
        ({"sealed": False}, "the rules already"),
        ({"least_buy_in": 1500}, "outside the buy-in range"),
        ({"clock": -1}, "out of range"),
    ],
)
def test_a_change_that_makes_no_sense_is_refused(change, cause):
    ann = sit(SimTable(1, rules_for()))
    assert cause in refusal(ann, m.Propose(m.ChangeRules(**change)))


def test_two_changes_that_clash_do_not_both_pass():
    _evening, (ann, bob, cat) = people(3, most_buy_in=3000)
    cat.do(m.Propose(m.ChangeRules(most_buy_in=1500)))
    vote_through(m.ChangeRules(chips=2000), ann, bob)
    ann.do(m.Vote(1, True))
    assert "Dropped. The starting stack of 2000 is outside" in cat.heard("poll")[-1].text


def test_a_tournament_changes_only_its_pace_and_only_if_all_agree():
    evening, (ann, bob, cat) = people(3, tournament=Tournament(2), sealed=True, clock=30)
    for change in OPEN, m.ChangeRules(unit=500), m.ChangeRules(clock=20, bomb_pot_every=1):
        assert "A tournament can change only" in refusal(ann, m.Propose(change))
    vote_through(m.ChangeRules(clock=20), ann, bob)
    next_hand(evening, ann, calls)
    assert ann.state.rules.clock == 30
    cat.do(m.Vote(ann.state.lasting.polls[0].id, True))
    next_hand(evening, ann, calls)
    assert ann.state.rules.clock == 20


def test_the_rules_of_version_1_cannot_change():
    evening, (ann, _) = table_of(2, strategy=None, version=1)
    assert "earlier release" in refusal(ann, m.Propose(m.ChangeRules(clock=60)))
    say(ann, b"\x92\xa7Propose\x9e\xabChangeRules" + b"\xc0" * 12 + b"\xc2")
    evening.run(1)
    assert ann.heard("refused")[-1].data == {"code": "unreadable"}


def test_the_later_of_two_votes_sets_the_stakes():
    evening, (ann, bob) = people(2)
    vote_through(m.ChangeRules(unit=500, odds=False), ann, bob)
    assert ann.view().next_unit == 500
    vote_through(m.ChangeGame(replace(ann.state.lasting.mix, unit=4)), ann, bob)
    assert next_hand(evening, ann).deal.stakes.big_blind == 4 and not ann.state.rules.odds
