"""No request is dropped in silence, or left waiting with no word of why."""

import pytest
from msgspec.structs import replace

from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.rules import Mix, Order, Tournament
from mentalpoker.text.notices import notice
from tests.support.table.games import SHORT
from tests.support.table.scenes import (
    folds,
    next_hand,
    people,
    refusal,
    say,
    shoves,
    sit,
    vote_through,
)
from tests.support.table.sim_table import SimTable, rules_for


def test_votes_that_are_not_there():
    _, (ann, bob, cat) = people(3)
    vote_through(m.BombPot(), ann, bob)
    assert refusal(cat, m.Vote(1, True)) == "That vote is over."
    assert refusal(cat, m.Vote(2, True)) == "There is no such vote."
    assert refusal(cat, m.Propose(m.Start())) == "The game has already started."
    assert refusal(cat, m.Propose(m.BombPot())) == "The next hand is already a bomb pot."


def test_a_vote_that_its_proposer_replaces_is_said_to_be_withdrawn():
    _, (ann, bob, _) = people(3)
    ann.do(m.Propose(m.Grant(0, 5)), m.Propose(m.Grant(0, 6)))
    assert bob.heard("poll")[1].text == "Grant ann 5 chips? Withdrawn."


def test_a_vote_that_too_few_are_there_to_pass_says_whom_it_lacks():
    evening, (ann, bob, *others) = people(4)
    ann.do(m.Propose(m.Grant(0, 5)))
    for guest in others:
        assert not ann.heard("vote_waits")
        guest.do(m.Leave(for_good=False), seconds=2)
    eve = evening.arrive(None)
    evening.run(5)
    why = "This needs 3 votes in favour, and cannot get that now: cat and dan are away."
    assert [told.text for told in eve.heard("vote_waits")] == [why]
    assert [told.text for told in bob.heard("vote_waits")] == [why, why]


def test_a_vote_that_needs_a_bots_yes_says_so():
    evening = SimTable(1, rules_for(players=2, clock=0))
    ann, _ = sit(evening), sit(evening, strategy="call")
    ann.do(m.Propose(m.ChangeRules(clock=60)))
    assert "a bot, which does not vote on this, plays for bob" in ann.heard("vote_waits")[0].text


@pytest.mark.parametrize("seconds_since_the_drop", [0, 10])
def test_a_request_with_no_majority_is_kept_and_says_for_whom(seconds_since_the_drop):
    evening, (ann, bob) = people(2)
    bob.peer.crash(is_noticed=False)
    evening.run(seconds_since_the_drop)
    ann.do(m.SitOut(), seconds=15)
    assert [told.data for told in ann.heard("request_waits")] == [{"names": ("bob",)}]
    assert "the table waits for bob" in refusal(ann, c.DealNow())
    bob.peer.start()
    evening.until(lambda: ann.heard("seat")[-1].text == "ann sits out.")


def test_asking_to_deal_says_what_the_deal_waits_for():
    evening = SimTable(1, rules_for(Mix((SHORT.encode(),), Order.DEALERS_CHOICE), clock=0))
    ann = sit(evening)
    assert "needs 2 players" in refusal(ann, m.Propose(m.Start()))
    assert "not started" in refusal(ann, c.DealNow())
    bob = sit(evening)
    vote_through(m.Start(), ann, bob)
    assert "waits for ann to choose" in refusal(bob, c.DealNow())
    ann.do(m.Choose(None), seconds=1)
    bob.do(c.AcceptTerms(bob.view().new_terms), seconds=1)
    assert refusal(ann, c.DealNow()) == "This hand is not over yet."
    bob.do(m.SitOut(), m.Pause(True))
    evening.play_until(lambda: not ann.state.running, folds)
    assert "bob has paused" in refusal(ann, c.DealNow())
    ann.do(m.Pause(False))
    assert refusal(ann, c.DealNow()) == "A hand needs 2 players who have chips and are sitting in."


@pytest.mark.parametrize(
    ("rules", "cause"),
    [
        ({}, "rebuy first"),
        ({"rebuys": False}, "a vote can grant you some"),
        ({"tournament": Tournament(20)}, "out of the tournament"),
    ],
)
def test_sitting_in_with_no_chips(rules, cause):
    evening, (ann, bob, cat) = people(3, **rules)
    evening.play_until(
        lambda: not (ann.seat.stack and bob.seat.stack),
        lambda guest, turn: (folds if guest is cat else shoves)(guest, turn),
    )
    assert cause in refusal(bob if ann.seat.stack else ann, m.SitIn())


def test_sitting_in_while_left_out_says_until_when():
    evening, (ann, _bob, cat) = people(3)
    ann.doctor = lambda app, sent: [] if isinstance(sent, m.Ready) else [sent]
    evening.play_until(lambda: not ann.state.running, folds)
    cat.do(m.SitOut(), m.SitIn())
    assert refusal(cat, m.SitIn()).endswith("dealt in again from hand 3.")


def test_a_top_up_that_comes_to_nothing_says_why():
    evening, (ann, bob) = people(2)
    bob.do(m.BuyChips())
    next_hand(evening, ann)
    assert bob.heard("refused")[0].text == "You may buy up to a stack of 1000; you have 1005."
    ann.do(m.BuyChips())
    vote_through(m.Adjourn(), ann, bob)
    evening.play_until(lambda: ann.state.lasting.closed, folds)
    assert ann.heard("refused")[0].text == "The table is closing."
    assert refusal(ann, m.SitOut()) == "The table is closed."


def test_a_bot_that_cannot_be_seated():
    _, (ann, _) = people(2, tournament=Tournament(20))
    assert "nobody else can enter" in refusal(ann, c.AddBot())
    _, (ann, _) = people(2, "kuhn")
    assert "The table is full" in refusal(ann, c.AddBot())


def test_cards_that_the_next_deal_overtakes_are_not_shown_in_silence():
    evening, (ann, bob) = people(2)
    late = []
    ann.doctor = lambda app, s: late.append(s) or [] if isinstance(s, m.ShowAfterHand) else [s]
    ann.do(c.ShowCards())
    next_hand(evening, bob)
    turn = next(turn for turn, _, sent in ann.player.outbox._underway if sent == late[0])
    say(ann, late[0], turn)
    evening.run(1)
    assert "before your cards could be shown" in ann.heard("refused")[0].text


def test_a_request_before_the_table_is_reached():
    evening = SimTable(1, rules_for())
    sit(evening).peer.crash()
    assert refusal(evening.arrive(None), m.SitOut()) == "The table has not been reached yet."


def test_a_request_at_a_table_that_has_stopped_for_good():
    _, (ann, _) = people(2)
    ann.player.command(m.SitOut(), replace(ann.peer.status(), halted=7), ann.peer.now)
    assert "stopped for good" in notice(ann.player.events.take()[-1]).text
    assert ann.player.outbox.is_empty
