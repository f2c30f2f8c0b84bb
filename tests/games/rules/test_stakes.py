"""Change rules, and scaling a game to a table's unit."""

import msgspec
import pytest

from games.format.library import bundled_game, bundled_names
from games.rules.stakes import StakeLevels, chips, first_levels, next_levels
from tests.support.games.tables import DOWN, game_of


def changing(expression, when="<Deals>1</Deals>", stake="Ante", more=""):
    rules = f"<ChangeRules>{when}<Expression>{expression}</Expression></ChangeRules>"
    head = f"<{stake}><StartingValue>10</StartingValue>{rules}</{stake}>{more}"
    return game_of("ante", DOWN, "bet", head=head)


def history(game, moments, unit=None):
    levels = first_levels(game, unit)
    return [(levels := next_levels(game, levels, *moment)).stakes for moment in moments]


def test_whichever_comes_first_fires_and_both_counts_restart():
    game = changing("value 2 *", "<Deals>5</Deals><Minutes>20</Minutes>")
    moments = [(4, 19), (4, 20), (5, 21), (8, 39), (9, 39), (10, 58), (10, 59)]
    assert [stakes.ante for stakes in history(game, moments)] == [10, 20, 20, 20, 40, 40, 80]


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("value deals minutes * +", 31),
        ("value 3 /", 3),
        ("VALUE 2*", 20),
        ("value 50 -", 1),
        ("value -4 +", 6),
        ("value 9000000000000000 *", 2**53),
        ("value deals 3 - /", 10),
    ],
)
def test_expressions(expression, value):
    assert history(changing(expression), [(3, 7)])[0].ante == value


def test_the_maximum_follows_a_minimum_that_passes_it():
    game = changing("value 3 *", stake="MinBet", more="<MaxBet>40</MaxBet>")
    assert [(s.min_bet, s.max_bet) for s in history(game, [(1, 0), (2, 0)])] == [(30, 40), (90, 90)]


def test_stakes_left_out_follow_the_big_blind():
    stakes = history(changing("value 2 *", stake="BigBlind"), [(1, 0)])[0]
    assert (stakes.small_blind, stakes.min_bet, stakes.big_bet) == (10, 20, 40)


def test_the_ai_poker_ante_doubles_after_each_ten_hands():
    antes = [s.ante for s in history(bundled_game("ai-poker"), [(n, 0) for n in range(31)])]
    assert antes == [10] * 10 + [20] * 10 + [40] * 10 + [80]


@pytest.mark.parametrize("unit", [1, 2, 25, 1000])
def test_every_bundled_game_scales_to_the_unit(unit):
    assert {first_levels(bundled_game(name), unit).stakes.unit for name in bundled_names()} == {
        unit
    }


def test_scaling_reaches_plain_numbers_and_change_rules():
    game = changing("value 5 +")
    assert history(game, [(1, 0)], unit=100)[0].ante == 150
    assert chips(game, first_levels(game, 100).stakes, 3) == 30


def test_levels_survive_the_wire():
    levels = first_levels(bundled_game("ai-poker"), 50)
    assert msgspec.msgpack.decode(msgspec.msgpack.encode(levels), type=StakeLevels) == levels
