"""Games by the names that people say."""

import pytest

from games.format.library import bundled_game, bundled_listings, catalogue, find_game, save_game
from games.format.loader import GameError
from tests.support.games.tables import named


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("follow the queen", "follow-the-queen"),
        ("Seven-card stud", "seven-card-stud"),
        ("7 stud", "seven-card-stud"),
        ("5 card draw", "five-card-draw"),
        ("PLO", "omaha"),
        ("hold em", "holdem"),
        ("Texas Hold\u2019em", "holdem"),
        ("omaha hi lo", "omaha-hi-lo"),
        ("Omaha high/low", "omaha-hi-lo"),
        ("stud/8", "stud-hi-lo"),
        ("deuce to seven triple draw", "2-7-triple-draw"),
        ("16", "razz"),
        ("pine", "pineapple"),
        ("queen", "follow-the-queen"),
    ],
)
def test_a_name_as_it_is_said(tmp_path, typed, name):
    assert find_game(typed, tmp_path) == bundled_game(name)


def test_every_spelling_finds_its_own_game(tmp_path):
    for each in bundled_listings():
        for typed in (*each.spellings, str(each.number)):
            assert find_game(typed, tmp_path) == each.game, typed


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("2-7", "Did you mean 2-7-single-draw or 2-7-triple-draw?"),
        ("folow the quen", "Did you mean follow-the-queen?"),
        ("k", "Did you mean kuhn?"),
        ("31", "lists them."),
        ("", "lists them."),
    ],
)
def test_a_doubtful_name_gets_the_candidates_and_no_game(tmp_path, typed, said):
    with pytest.raises(GameError) as error:
        find_game(typed, tmp_path)
    assert str(error.value).endswith(said)


def test_ones_own_games_match_too_but_take_no_bundled_name(tmp_path):
    mine, rival = named("Three-card Monte"), named("Razz")
    path, _ = save_game(mine, tmp_path), save_game(rival, tmp_path)
    assert [find_game(typed, tmp_path) for typed in ("3 card monte", "monte", "32")] == [mine] * 3
    assert find_game("Razz", tmp_path) == bundled_game("razz") != find_game("razz 2", tmp_path)
    path.write_bytes(named("Renamed").source)
    assert catalogue(tmp_path)[-1].title == "Renamed"
