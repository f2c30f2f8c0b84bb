"""A game in one line, which no file can make lie."""

import pytest

from games.format.library import bundled_game, bundled_names
from games.format.loader import load_game
from games.rules.cross import Cross, cross_of
from games.text.gist import brief_gist, gist
from tests.support.games.tables import BOARD, DOWN, TEN, UP, game_of

FIVE = f'{DOWN} count="5"'
SMALL = f"{TEN}<MaxPlayers>3</MaxPlayers>"


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("holdem", "2 down, 5 on the board; high hand wins"),
        ("omaha-hi-lo", "4 down, 5 on the board; use exactly 2; high splits with 8-low"),
        ("crazy-pineapple", "3 down, 5 on the board; discard 1 after the flop; high hand wins"),
        ("razz", "stud, 3 down, 4 up; A-5 low wins"),
        ("high-chicago", "stud, 3 down, 4 up; high splits with high spade in the hole"),
        ("2-7-triple-draw", "5 down; 3 draws; 2-7 low wins"),
        ("joker-draw", "5 down; 1 draw; 2 jokers wild; high hand wins"),
        ("criss-cross", "5 down, 5 in a cross; use one line; high hand wins"),
        ("blind-mans-bluff", "1 on the forehead; high hand wins"),
    ],
)
def test_the_line(name, line):
    assert gist(bundled_game(name)) == line


def test_every_bundled_game_is_told_in_full():
    for game in map(bundled_game, bundled_names()):
        assert not any(flag in gist(game) for flag in ("SEAT", "special", "and more")), game.name


def test_no_words_of_the_file_are_used():
    source = bundled_game("razz").source.replace(b"lowest", b"highest").replace(b"Razz", b"High")
    assert gist(load_game(source)) == gist(bundled_game("razz"))


@pytest.mark.parametrize(
    ("step", "head", "flag"),
    [
        (f'{DOWN} seatsleftofdealer="0"', "", "NOT THE SAME FOR EVERY SEAT"),
        ('discard redealcardtype="player" seatsleftofdealer="0"', "", "NOT THE SAME"),
        ('changecard newcardvisibility="opponents"', "", "special rules"),
        ('discard redealcardtype="player" redealcardvisibility="all"', "", "special rules"),
        ("bet", '<Showdown><Hand rankorder="A K Q J T 9 8 7 6 5 4 3 2"/></Showdown>', "special"),
    ],
)
def test_a_rule_with_no_phrase_is_flagged_first(step, head, flag):
    game = game_of(FIVE, step, "bet", head=SMALL + head)
    assert gist(game).startswith(flag) and brief_gist(game, 7) in ("UNEVEN", "special")


def test_a_line_that_is_cut_says_so():
    rules = "".join(f'<WhenFaceUp cards="{rank}" then="pay" amount="pot"/>' for rank in "23456789")
    line = gist(game_of(DOWN, UP, "bet", head=SMALL + rules))
    assert len(line) <= 150 and line.endswith("and more: read the rules")


def boards(*names):
    return game_of(DOWN, *(f'{BOARD} board="{name}"' for name in names), "bet")


def test_a_cross_is_two_boards_that_share_one_card():
    assert cross_of(boards("a", "b", "a b", "a", "b")) == Cross("a", "b", 3, 3)
    assert cross_of(boards(*"aaaabb", "a b")) == Cross("b", "a", 3, 5)
    assert cross_of(boards("a", "b", "a b", "a b", "a", "b")) is None
    assert cross_of(bundled_game("double-board-bomb-pot")) is None
