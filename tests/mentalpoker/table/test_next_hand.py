"""Which game is dealt next, and for what."""

import pytest

from games.actions import Raise
from games.events import Posted, RunTwice
from games.format.library import bundled_game, bundled_names
from mentalpoker.client.game_choice import find_mix
from mentalpoker.player import commands as c
from mentalpoker.table import messages as m
from mentalpoker.table.hand_record import Outcome
from mentalpoker.table.rules import Mix, Order
from tests.support.table.games import BET, SHORT, deal, game
from tests.support.table.referee import Referee
from tests.support.table.scenes import calls, next_hand, people
from tests.support.table.sim_table import table_of


@pytest.mark.parametrize("name", bundled_names())
def test_every_bundled_game_plays_over_the_protocol(name):
    players = min(bundled_game(name).max_players, 4)
    evening, (ann, *_) = table_of(players, name, hands=1)
    Referee(evening)
    evening.until(lambda: ann.heard("closed"))
    assert (
        ann.heard("hand_verified") and evening.verify(ann)[0][0].verdict.outcome is Outcome.VERIFIED
    )


def test_a_rotation_gives_each_game_an_orbit_and_skips_what_does_not_fit(tmp_path):
    mix = find_mix("holdem,kuhn,razz", tmp_path, 20)
    evening, (ann, *_) = table_of(3, mix, hands=7, chips=10**5)
    evening.until(lambda: ann.heard("closed"))
    deals = [record.deal for record in ann.store.records()]
    holdem, _, razz = mix.games
    assert [deal.game for deal in deals] == [holdem] * 3 + [razz] * 3 + [holdem]
    assert {deal.stakes.unit for deal in deals} == {20}
    assert [deal.names[-1] for deal in deals[:4]] == ["ann", "bob", "cat", "ann"]


def test_change_rules_go_by_deals_and_by_the_median_of_play_time():
    rule = "<ChangeRules><Deals>3</Deals><Minutes>2</Minutes><Expression>value 2 *</Expression>"
    xml = game(deal("player"), BET).replace("</Ante>", f"{rule}</ChangeRules></Ante>")
    evening, (ann, *_) = people(3, xml)
    antes = [next_hand(evening, ann, calls).deal.stakes.ante for _ in range(3)]
    evening.run(130)
    antes += [next_hand(evening, ann, calls).deal.stakes.ante for _ in range(2)]
    assert antes == [5, 5, 10, 10, 20]


def test_straddle_bomb_pot_and_running_it_twice():
    evening, guests = people(3, straddle=True, run_twice=True, bomb_pot_every=3)
    ann = guests[0]
    for guest in guests:
        guest.do(c.Prefer(straddle=True, run_twice=True))
    posts = [e for e in next_hand(evening, ann).hand.events if isinstance(e, Posted)]
    assert [post.amount for post in posts] == [5, 10, 20]
    play = next_hand(evening, ann)
    assert [e.amount for e in play.hand.events if isinstance(e, Posted)] == [20, 20, 20]
    evening.play_until(
        lambda: play.verdict.outcome is Outcome.VERIFIED,
        lambda g, turn: Raise(turn.max_to) if turn.can_raise else calls(g, turn),
    )
    assert RunTwice() in play.hand.events


def test_a_choice_that_nobody_else_accepts_lapses_though_they_decline_in_turn():
    _evening, (ann, bob, cat) = people(
        3, Mix((bundled_game("holdem").source,), Order.DEALERS_CHOICE)
    )
    ann.do(m.Choose(SHORT.encode()))
    assert bob.view().new_terms and cat.view().new_terms
    bob.do(m.SitOut())
    assert not ann.state.lasting.choice and ann.view().choosing
