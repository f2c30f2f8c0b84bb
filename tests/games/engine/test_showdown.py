"""Who shows, who wins, and where each chip goes."""

import pytest

from games.actions import Fold, Muck, Raise
from games.events import Awarded, Dealt, Revealed, RunTwice, Shown
from games.turns import ShowTurn
from tests.support.games.tables import BOARD, DOWN, TEN, UP, Table, game_of

ANTE = 'ante call="no"'


def showdown(hands):
    return f"{TEN}<Showdown>{hands}</Showdown>"


def test_an_all_in_player_wins_only_what_they_could_match():
    table = Table("holdem", [400, 400, 60], "JsTs QsQh KdKh  2c7d9h 4s 3d")
    table.play((2, Raise(60)), 0, 1, (0, Raise(80)), 1, (0, Raise(90)), (1, Fold()))
    assert table.finish() == [420, 260, 180]
    assert [(a.seat, a.pot, a.hand) for a in table.events(Awarded)] == [
        (2, 0, "a pair of kings"),
        (0, 1, ""),
    ]


def test_a_pot_is_split_once_whatever_the_folders_left_in_it():
    table = Table("holdem", [90] * 5, "AsQd 7h2d AhQc 6s6c AdQs  Kc8h3s Kd 4c")
    table.play((2, Raise(20)), 3, (4, Raise(90)), 0, (1, Fold()), 2, (3, Fold()))
    assert table.finish() == [100, 80, 100, 70, 100]


def test_odd_chips_go_one_each_from_the_dealers_left():
    table = Table("holdem", [50] * 4, "9c4h 2c3d 2d3h 2h3c  AsKsQs Js Ts")
    assert table.play(2, 3, (0, Fold())).finish() == [45, 52, 52, 51]


def test_in_stud_the_odd_chip_goes_to_the_highest_card_by_suit():
    game = game_of('ante call="no" amount="1"', DOWN, UP)
    assert Table(game, [10] * 3, "Kd 2c Ks  9h 3c 9c").finish() == [10, 9, 11]


def test_high_takes_the_odd_chip_even_when_low_is_listed_first():
    head = showdown('<Hand ranking="ace-to-five"/><Hand ranking="high"/>')
    game = game_of('ante call="no" amount="1"', DOWN, head=head)
    assert Table(game, [10] * 3, "2c 7c Kc").finish() == [10, 9, 11]


def test_a_low_is_judged_pot_by_pot():
    cards = "QcQhJsTd JcJdTh9h Ah3s9c9d  2c5d7h Ks Qd"
    table = Table("omaha-hi-lo", [100, 100, 10], cards).play(2, 0, 1, (0, Raise(10)))
    assert table.finish() == [115, 80, 15]
    assert [award.share for award in table.events(Awarded)] == ["high", "low", ""]


def test_omaha_plays_exactly_two_from_the_hand():
    assert Table("omaha", [50, 50], "AhKcQd9s 2c2d7s8s  3h5hJh 6h Ts").finish() == [40, 60]


def test_when_nobody_qualifies_the_pot_is_shared():
    game = game_of(ANTE, f'{DOWN} count="2"', head=showdown('<Hand qualifier="J"/>'))
    assert Table(game, [50, 50], "TcTd AcKd").finish() == [50, 50]
    assert Table(game, [50, 50], "JcJd AcKd").finish() == [60, 40]


@pytest.mark.parametrize(
    ("game", "cards", "winner"),
    [
        ("2-7-single-draw", "As5d4c3h2s KhQd9s4h2d", 1),
        ("2-7-single-draw", "As5d4c3h2s 6c6d7h8s9c", 0),
        ("holdem", "Ah2s 6s2d  3c4d5h Ks 9c", 1),
        ("holdem", "Ah2s KdKh  3c4d5h Ks 9c", 0),
        ("holdem", "Kh3h Qh9h  Ah7h2h 5c 5d", 0),
        ("short-deck", "KhQh 9s9c  9h6h6c Th As", 0),
        ("badugi", "Ac2c3d4h KcQdJhTs", 1),
        ("deuces-wild", "2c2d7h7s9d AcAdAhKsKd", 0),
        ("joker-draw", "AcKcQcJcTc JkJk3c3d3h", 1),
        ("criss-cross", "AcAd2s7d9c 3h4h8sJcQc  Ah 5h Ks 6h 7h", 1),
        ("criss-cross", "AcAd2s7d9c 3h4h8sJcQc  Th 5h Ks As Kh", 0),
        ("kuhn", "Qs Ks", 1),
    ],
)
def test_who_wins(game, cards, winner):
    stacks = Table(game, [100, 100], cards).finish()
    assert stacks[winner] > 100 > stacks[1 - winner]


def test_a_custom_rank_order():
    game = game_of(ANTE, f'{DOWN} count="2"', head=showdown('<Hand rankorder="2-T Q K A J"/>'))
    assert Table(game, [50, 50], "AcAd JcJd").finish() == [40, 60]


def test_with_two_decks_a_flush_counts_its_repeats():
    game = game_of(ANTE, f'{DOWN} count="5"', head=TEN + "<DecksOfCards>2</DecksOfCards>")
    assert Table(game, [50] * 3, "QsQs9s6s3s 8c7d6h5s4c QhJh9h6h3h").finish() == [70, 40, 40]


def test_each_of_two_boards_takes_half():
    cards = "AcAd7s8s KcKd7h8h  Ah2c3d Kh2d3c  9d 9c  Qd Qc"
    table = Table("double-board-bomb-pot", [100, 100], cards)
    assert table.finish() == [100, 100]
    assert [(a.seat, a.share) for a in table.events(Awarded)] == [(0, "top"), (1, "bottom")]


def test_a_board_with_no_low_keeps_its_whole_half():
    hands = "".join(
        f'<Hand board="{b}"/><Hand board="{b}" ranking="ace-to-five" qualifier="8"/>' for b in "ab"
    )
    deals = [f'{BOARD} count="4" board="{name}"' for name in "ab"]
    game = game_of(ANTE, DOWN, *deals, head=showdown(hands))
    assert Table(game, [50, 50], "Kc 7c  2d3d4h8s 9hTh7d7h").finish() == [45, 55]


def test_in_chicago_only_a_spade_in_the_hole_counts():
    cards = "2s3d AcAd  4d As  9d 7c  Jh 8c  Qh 2h  6c 3h"
    table = Table("high-chicago", [100, 100], cards)
    assert table.finish() == [100, 100]
    assert table.events(Awarded)[1].hand == "two of spades"


def test_type_alone_decides_what_plays():
    unseen = 'dealcard cardtype="player" cardvisibility="none"'
    idle = 'dealcard cardtype="none" cardvisibility="player"'
    table = Table(
        game_of(ANTE, unseen, idle, 'dealcard cardtype="community"'), [50, 50], "5c Kc As Ks 5d"
    )
    assert table.finish() == [60, 40]
    assert table.sees(None, 0) == "5c ??"


def test_the_last_aggressor_of_the_last_round_shows_first():
    game = game_of(ANTE, DOWN, "bet", "bet")
    assert Table(game, [50] * 3).play(0, 1, 2, 0, (1, Raise(10)), 2, 0).turn == ShowTurn(1)
    assert Table(game, [50] * 3).play(0, (1, Raise(10)), 2, 0, 0, 1, 2).turn == ShowTurn(0)


def test_a_mucked_hand_stays_hidden_and_cannot_win():
    table = Table(game_of(ANTE, DOWN), [50] * 3, "Kc Ac 2c").play(0)
    assert table.turn == ShowTurn(1) and not table.dealer.view(1).beaten()
    assert table.dealer.view(2).beaten()
    assert table.play((1, Muck())).finish() == [70, 40, 40]
    assert [event.seat for event in table.events(Shown)] == [0, 2]
    assert table.sees(0, 1) == "??"


def test_all_in_hands_are_shown_before_the_board_is_dealt():
    table = Table("holdem", [50, 80], "AcAd KcKd").play((1, Raise(80)), 0)
    assert table.turn is None
    kinds = [type(e) for e in table.hand.events if isinstance(e, Dealt | Revealed)]
    assert kinds == [Dealt, Dealt, Revealed, Revealed, Dealt, Dealt, Dealt]


def test_all_in_hands_stay_hidden_while_a_draw_is_to_come():
    table = Table("five-card-draw", [50, 50]).play((1, Raise(50)), 0)
    assert table.turn.slots and not table.events(Revealed)


TWICE = "AcAd KcKd  2c7d9h  Ks 3d  4h 5s"


def all_in_on_the_flop(**options):
    return Table("holdem", [51, 51], TWICE, **options).play(1, 0, (0, Raise(41)), 1)


def test_running_it_twice_splits_each_pot_between_the_runs():
    table = all_in_on_the_flop(run_twice=(0, 1))
    assert table.finish() == [51, 51]
    assert [(a.seat, a.share) for a in table.events(Awarded)] == [(1, "run 1"), (0, "run 2")]
    assert [len(cards) for cards in table.dealer.view(None).boards.values()] == [5, 5]


def test_running_it_twice_needs_everyone_and_the_cards():
    assert all_in_on_the_flop(run_twice=(0,)).finish() == [0, 102]
    table = Table("five-card-omaha", [10] * 9, run_twice=tuple(range(9)))
    table.finish()
    assert not table.events(RunTwice)


def test_a_hand_is_told_in_plain_words():
    table = all_in_on_the_flop()
    table.finish()
    assert table.story()[5:] == [
        *("B calls 5.", "A checks.", "-- Flop --", "Board: 2c 7d 9h."),
        *("A bets 41 and is all-in.", "B calls 41 and is all-in."),
        *(
            "A turns up Ac Ad.",
            "B turns up Kc Kd.",
            "-- Turn --",
            "Board: Ks.",
        ),
        *("-- River --", "Board: 3d."),
        *("A shows Ac Ad: a pair of aces.", "B shows Kc Kd: three kings."),
        "B wins 102 with three kings.",
    ]
