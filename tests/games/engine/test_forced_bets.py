"""Antes, blinds, straddles and bomb pots."""

import pytest

from games.actions import Fold
from games.rules.stakes import Stakes
from tests.support.games.tables import BLINDS, DOWN, Table, game_of, limits, posts


def test_live_antes_add_up_and_the_largest_keeps_the_option():
    antes = [f'ante seatsleftofdealer="{n}"' for n in (2, 2, 1)]
    table = Table(game_of(*antes, DOWN, "bet"), [100] * 4)
    assert limits(table) == (2, 20, 30, 100)
    assert limits(table.play(2, 3)) == (0, 10, 30, 100)
    assert limits(table.play(0)) == (1, 0, 30, 100)


def test_equal_live_antes_leave_the_dealers_left_to_check():
    assert limits(Table(game_of("ante", DOWN, "bet"), [100] * 3)) == (0, 0, 20, 100)


def test_a_dead_ante_is_not_called():
    table = Table(game_of('ante call="no" seatsleftofdealer="0"', DOWN, "bet"), [100] * 3)
    assert limits(table) == (0, 0, 10, 100)
    assert table.turn.pot == 10


def test_a_straddle_acts_last_and_sets_the_least_raise():
    table = Table("holdem", [200] * 4, straddle=True)
    assert limits(table) == (3, 20, 40, 200)
    assert limits(table.play(3, 0, 1)) == (2, 0, 40, 200)


@pytest.mark.parametrize(("game", "players"), [("holdem", 2), ("razz", 4)])
def test_a_straddle_needs_blinds_and_a_third_player(game, players):
    stacks = [200] * players
    assert posts(Table(game, stacks, straddle=True)) == posts(Table(game, stacks))


def test_a_bomb_pot_replaces_the_blinds_and_the_first_round():
    table = Table("holdem", [200] * 3, bomb_pot=25)
    assert limits(table) == (0, 0, 10, 175)
    assert (table.hand.street, table.turn.pot) == ("Flop", 75)


def test_a_big_blind_ante_lies_whole_in_the_main_pot():
    game = game_of("blinds", 'ante payer="bigblind"', DOWN, "bet", head=BLINDS + "<Ante>10</Ante>")
    assert Table(game, [100, 100, 4], "2c 3c Ac").finish() == [90, 92, 22]


@pytest.mark.parametrize(("trim", "stacks"), [(True, [90, 104, 9]), (False, [90, 90, 23])])
def test_antes_by_seat_are_trimmed_or_not(trim, stacks):
    game = game_of('ante call="no"', DOWN, "bet")
    stakes = Stakes(seat_antes=(10, 10, 10), trim_antes=trim)
    assert Table(game, [100, 100, 3], "2c 3c Ac", stakes).finish() == stacks


def test_blinds_by_seat():
    stakes = Stakes(big_blind=2, min_bet=2, seat_blinds=(1, 2, 4, 8, 0))
    assert limits(Table("holdem", [100] * 5, stakes=stakes)) == (4, 8, 10, 100)


def test_the_absent_post_but_get_no_cards():
    table = Table("holdem", [100] * 4, absent=(1,))
    assert limits(table) == (2, 10, 20, 100)
    assert table.sees(1, 1) == ""
    assert table.play((2, Fold()), (3, Fold())).finish() == [110, 90, 100, 100]


def test_the_only_player_present_collects_the_blinds():
    table = Table("holdem", [100] * 3, absent=(0, 1))
    assert (table.hand.pending, table.hand.stacks, table.hand.slots) == (None, [95, 90, 115], [])
