"""Every round of hands costs everyone the same, however they come and go."""

from collections import Counter
from random import Random

import pytest

from games.actions import Fold
from games.events import Post, Posted
from games.turns import default_action
from mentalpoker.table import blinds
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from mentalpoker.text.histories import hand_phh
from tests.support.table.scenes import calls, in_play
from tests.support.table.sim_table import table_of


def folds(guest, turn):
    return Fold() if getattr(turn, "to_call", 0) else default_action(turn)


def play(evening, guest, hands, between):
    """Calls `between` once in each hand, at its first decision."""
    for _ in range(hands):
        number = guest.state.lasting.hands
        between()
        evening.play_until(
            lambda n=number: guest.state.lasting.hands > n and guest.state.play.actor is not None,
            folds,
        )


def costs(guest):
    """By name: the hands taken, and the forced bets paid."""
    taken, paid = Counter(), Counter()
    for record in guest.store.records():
        taken.update(record.deal.names)
        for event in record.replay().events:
            if isinstance(event, Posted):
                paid[record.deal.names[event.seat]] += event.amount
    return taken, paid


@pytest.mark.parametrize(("game", "paying"), [("holdem", (1, 2)), ("short-deck", (0,))])
@pytest.mark.parametrize("version", [1, 2])
def test_sitting_out_whenever_it_would_cost_saves_nothing(version, game, paying):
    evening, (ann, *_, mal, _) = in_play(6, game, version=version, chips=10**5)

    def dodge():
        state = mal.state
        seats = [s for s in state.lasting.seats if s.standing is Standing.PLAYING or s is mal.seat]
        would_pay = blinds.from_dealer(state, seats).index(mal.seat) in paying
        if would_pay == (mal.seat.standing is Standing.PLAYING):
            mal.do(m.SitOut() if would_pay else m.SitIn(), seconds=0.05)

    play(evening, ann, 18, dodge)
    taken, paid = costs(ann)
    assert 9 < taken["eve"] < taken["ann"]
    is_fair = paid["eve"] / taken["eve"] >= 0.9 * paid["ann"] / taken["ann"]
    assert is_fair is (version == 2)


@pytest.mark.parametrize("seed", range(2))
def test_nobody_takes_more_than_a_round_of_hands_for_a_big_blind(seed):
    rng = Random(seed)
    evening, guests = in_play(5, seed=seed, chips=10**5)

    def wander():
        guest = rng.choice(guests[2:])
        moves = [m.SitOut(), m.StandUp(), m.SitIn(), m.SitIn(), m.SitIn(rng.randrange(10))]
        guest.do(rng.choice(moves), seconds=0.05)

    play(evening, guests[0], 20, wander)
    free = Counter()
    for record in guests[0].store.records():
        posts = [event for event in record.replay().events if isinstance(event, Posted)]
        payers = {event.seat for event in posts if event.post in (Post.BIG_BLIND, Post.COMING_IN)}
        for seat, name in enumerate(record.deal.names):
            free[name] = 0 if seat in payers else free[name] + 1
        assert max(free.values()) < 5


def test_skipping_just_the_small_blind_is_made_up():
    evening, guests = in_play(4)
    steps = iter([m.SitOut(), m.SitIn()])
    assert guests[0].state.play.deal.names[1] == "cat"
    play(evening, guests[0], 2, lambda: guests[2].do(next(steps), seconds=0.05))
    assert "cat pays 5 for a missed blind or ante." in [n.text for n in guests[0].heard("play")]


def test_missing_a_hand_that_had_no_blind_for_them_costs_nothing():
    evening, guests = in_play(6)
    steps = iter([m.SitOut(), m.SitIn()])
    play(evening, guests[0], 2, lambda: guests[0].do(next(steps), seconds=0.05))
    assert "ann" not in guests[0].store.record(2).deal.names
    deal = guests[0].state.play.deal
    assert "ann" in deal.names and not deal.options.coming_in


def test_a_newcomer_posts_one_big_blind_and_the_hand_goes_into_phh():
    evening, guests = in_play(4)
    eve = evening.arrive(None)
    evening.run(1)
    for guest in guests:
        guest.do(m.Vote(1, True))
    evening.play_until(lambda: len(guests[0].heard("hand_settled")) == 3, calls)
    record = guests[0].store.record(2)
    assert "eve posts 10 to come in." in [n.text for n in eve.heard("play")]
    assert "blinds_or_straddles = [5, 10, -10, 0, 0]" in hand_phh(record)
    assert not guests[0].store.record(3).deal.options.coming_in


def test_when_three_become_two_nobody_pays_the_big_blind_twice_running():
    for leaver in range(3):
        evening, guests = table_of(3, strategy=None)
        evening.until(lambda g=guests: any(guest.turn() for guest in g))
        ann = guests[leaver - 1]
        play(evening, ann, 1, lambda g=guests[leaver]: g.do(m.SitOut()))
        assert ann.state.play.deal.names[0] != ann.store.record(1).deal.names[1]
