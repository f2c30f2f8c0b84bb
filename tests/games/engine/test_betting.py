"""Forced bets, who acts when, and what may be bet."""

import pytest

from games.actions import BringIn, Call, Check, Fold, IllegalAction, Raise
from games.events import Acted, Posted, Uncalled
from games.format.library import bundled_game
from games.rules.stakes import Stakes
from games.text.choices import check_action
from games.turns import ShowTurn, default_action
from tests.support.games.tables import BOARD, DOWN, TEN, Table, game_of

BLINDS = "<BigBlind>10</BigBlind>"


def limits(table):
    turn = table.turn
    return turn.seat, turn.to_call, turn.min_to, turn.max_to


def posts(table):
    return [(event.seat, event.amount) for event in table.events(Posted)]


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


def test_seats_left_of_the_dealer_wrap_and_skip_the_folded():
    game = game_of('ante seatsleftofdealer="7"', DOWN, "bet", f'{DOWN} seatsleftofdealer="2"')
    table = Table(game, [100] * 3).play((1, Fold()))
    table.finish()
    assert posts(table) == [(0, 10)]
    assert len(table.hand.slots) == 3


def test_a_bet_for_one_seat_is_answered_only_if_made():
    game = game_of(DOWN, 'bet seatsleftofdealer="2"')
    assert isinstance(Table(game, [100] * 3).refuses(0).play(1).turn, ShowTurn)
    table = Table(game, [100] * 3).play((1, Raise(10)), 2, 0)
    assert table.turn == ShowTurn(1)


def test_heads_up_the_dealer_posts_small_and_acts_first_only_before_the_flop():
    table = Table("holdem", [100, 100])
    assert posts(table) == [(1, 5), (0, 10)]
    assert table.refuses(0).play(1, 0).turn.seat == 0


def test_heads_up_order_holds_with_equal_blinds():
    game = game_of("blinds", DOWN, "bet", head=BLINDS + "<SmallBlind>10</SmallBlind>")
    assert Table(game, [100, 100]).turn.seat == 1


def test_a_raise_is_at_least_the_last_full_one():
    table = Table("holdem", [500] * 3).play((2, Raise(45)))
    assert limits(table) == (0, 40, 80, 500)
    table.refuses(0, Raise(79)).refuses(0, Raise(501)).refuses(0, Call(39)).refuses(0, Check())


def test_an_all_in_may_fall_short_of_a_full_raise():
    table = Table("holdem", [200, 66]).play(1, (0, Raise(60)))
    assert limits(table) == (1, 50, 66, 66)


def test_a_short_all_in_does_not_reopen_the_betting():
    table = Table("holdem", [55, 300, 300, 300]).play((2, Raise(40)), 3, (0, Raise(55)))
    assert limits(table) == (1, 45, 85, 300)  # he has not acted yet
    assert limits(table.play(1)) == (2, 15, 0, 0)


def test_a_limper_cannot_raise_a_short_all_in():
    assert limits(Table("holdem", [17, 90, 90]).play(2, (0, Raise(17)), 1)) == (2, 7, 0, 0)


def test_short_all_ins_reopen_once_they_add_up():
    table = Table("holdem", [300, 55, 70, 300]).play(2, 3, 0, 1)
    table.play((0, Raise(30)), (1, Raise(45)), (2, Raise(60)), 3)
    assert limits(table) == (0, 30, 90, 290)


@pytest.mark.parametrize(("all_in", "raise_to"), [(24, 0), (25, 35)])
def test_in_fixed_limit_half_a_bet_counts_as_full(all_in, raise_to):
    table = Table("limit-holdem", [all_in, 100, 100]).play((2, Raise(20)), (0, Raise(all_in)), 1)
    assert limits(table) == (2, all_in - 20, raise_to, raise_to)


def test_a_short_big_blind_is_called_in_full():
    table = Table("holdem", [100, 3, 100])
    assert limits(table) == (2, 10, 20, 100)
    assert table.play(2, 0).turn.pot == 23


def test_nobody_is_asked_when_he_has_nothing_to_decide():
    table = Table("holdem", [100, 3, 100]).play((2, Fold()))
    assert table.turn is None
    assert table.events(Uncalled) == [Uncalled(0, 2)]


def test_the_cap_counts_the_blind_and_the_bet_doubles_on_the_turn():
    table = Table("limit-holdem", [500] * 3).play((2, Raise(20)), (0, Raise(30)), (1, Raise(40)))
    assert limits(table) == (2, 20, 0, 0)
    assert limits(table.play(2, 0)) == (0, 0, 10, 10)
    assert limits(table.play(0, 1, 2)) == (0, 0, 20, 20)


def test_pot_limit_counts_the_call_first():
    table = Table("omaha", [1000] * 3)
    assert limits(table) == (2, 10, 20, 35)
    assert limits(table.play((2, Raise(35)))) == (0, 30, 60, 115)


def test_the_least_and_most_bound_each_increment():
    table = Table(game_of(DOWN, "bet", head=TEN + "<MaxBet>40</MaxBet>"), [500] * 2)
    assert limits(table) == (0, 0, 10, 40)
    assert limits(table.play((0, Raise(25)))) == (1, 25, 50, 65)


def test_without_stakes_any_bet_goes():
    assert limits(Table(game_of(DOWN, "bet", head=""), [70, 70])) == (0, 0, 1, 70)


def test_a_round_can_have_its_own_limit():
    game = game_of(DOWN, "bet", 'bet limit="no" minbet="50"', head=TEN + "<MaxBet>40</MaxBet>")
    assert limits(Table(game, [500] * 2).play(0, 1)) == (0, 0, 50, 500)


STUD = "9s8s 7h7d KsQd  3h 3d Ah"


def test_the_lowest_card_by_suit_brings_in_and_may_not_fold():
    table = Table("seven-card-stud", [100] * 3, STUD + " 3c 9c Kh")
    table.refuses(0, BringIn()).refuses(1, Fold()).refuses(1, Check())
    assert default_action(table.turn) == BringIn()
    assert limits(table.play((1, BringIn()))) == (2, 3, 10, 10)
    table.play((2, Raise(10)), 0)
    assert limits(table) == (1, 7, 20, 20)
    assert table.play(1).turn.seat == 0  # a pair showing beats ace-king
    assert [event.verb for event in table.events(Acted)][:2] == ["bring-in", "complete"]


def test_the_bring_in_has_no_option_when_it_is_only_called():
    table = Table("seven-card-stud", [100] * 3, STUD).play(1, 2, 0)
    assert table.turn.level == 0 and table.hand.street == "Fourth street"


def test_an_all_in_low_card_passes_the_bring_in_to_its_left():
    turn = Table("seven-card-stud", [100, 1, 100], STUD).turn
    assert (turn.seat, turn.bring_in) == (2, 3)


def test_in_razz_the_highest_card_brings_in_and_the_best_low_opens():
    table = Table("razz", [100] * 3, "2c3c 2d3d 2h3h  Kh Ks As  4c 5c Qc")
    assert table.play(1, 2, 0).turn.seat == 2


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


def test_the_opener_can_be_the_dealers_left_despite_blinds():
    game = game_of("blinds", DOWN, 'bet opener="leftofdealer"', BOARD, head=BLINDS)
    assert Table(game, [100] * 4).turn.seat == 0


def test_a_refusal_names_the_legal_choices():
    table = Table("holdem", [1000] * 3)
    with pytest.raises(IllegalAction, match="not one of your choices"):
        table.hand.check(table.turn.seat, Check())
    with pytest.raises(IllegalAction, match="cannot check now: you may fold, call 10 or raise to"):
        check_action(table.turn, Check())


@pytest.mark.parametrize("stacks", [[100], [100, 0], [100] * 11])
def test_a_hand_needs_a_legal_table(stacks):
    with pytest.raises(ValueError, match="player"):
        Table(bundled_game("holdem"), stacks)
