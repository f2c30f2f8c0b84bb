"""Who acts when, and what may be bet."""

import pytest

from games.actions import BringIn, Call, Check, Fold, IllegalAction, Raise
from games.events import Acted, Uncalled
from games.format.library import bundled_game
from games.text.choices import check_action
from games.turns import ShowTurn, default_action
from tests.support.games.tables import BLINDS, BOARD, DOWN, TEN, Table, game_of, limits, posts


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
    assert limits(table) == (1, 45, 85, 300)  # this seat has not acted yet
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


def test_nobody_is_asked_who_has_nothing_to_decide():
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
