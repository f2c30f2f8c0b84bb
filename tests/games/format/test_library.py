"""The bundled games, a player's own, the schema, and the manual's examples."""

import re

import pytest
from lxml import etree

from games.format.library import SCHEMA, bundled_game, bundled_names, find_game, save_game
from games.format.loader import GameError, load_game
from tests.support.games.tables import DOWN, game_file, game_of, named
from tests.support.paths import DOCS

XSD = etree.XMLSchema(file=str(SCHEMA))


def test_the_bundled_games_are_clean_and_fit_the_schema():
    assert len(bundled_names()) >= 30
    for game in map(bundled_game, bundled_names()):
        assert game.warnings == (), game.name
        XSD.assertValid(etree.fromstring(game.source))


@pytest.mark.parametrize("step", ["delcard", 'bet limit="some"', 'wait seconds="61"', 'bet a="1"'])
def test_the_schema_refuses_mistakes(step):
    XSD.assertValid(etree.fromstring(game_file("bet")))
    assert not XSD.validate(etree.fromstring(game_file(step)))


def test_the_reference_covers_every_name_in_the_schema():
    schema = SCHEMA.read_text(encoding="utf-8")
    names = re.findall(r'<xs:(?:element name|attribute name|enumeration value)="(.+?)"', schema)
    words = set(re.findall(r"[\w-]+", (DOCS / "game-format.md").read_text(encoding="utf-8")))
    assert len(names) > 100 and not set(names) - words


def test_the_games_in_the_manual_load_cleanly():
    text = (DOCS / "writing-games.md").read_text(encoding="utf-8")
    examples = re.findall(r"```xml\n(<PokerGame.*?)```", text, re.DOTALL)
    assert len(examples) >= 3
    for example in examples:
        assert load_game(example.encode()).warnings == ()
        XSD.assertValid(etree.fromstring(example))


def test_games_are_found_by_name_or_path(tmp_path):
    (tmp_path / "My Game.TXT").write_bytes(game_file(DOWN))
    assert find_game("Hold'em", tmp_path) == bundled_game("holdem")
    assert find_game("my-game", tmp_path) == game_of(DOWN)
    assert find_game(str(tmp_path / "My Game.TXT"), tmp_path / "none") == game_of(DOWN)


@pytest.mark.parametrize(
    ("name", "said"),
    [("omaah", "Did you mean omaha?"), ("x" * 999, "no game called"), ("gone.xml", "be read")],
    ids=["slip", "long", "file"],
)
def test_a_game_that_is_not_there(tmp_path, name, said):
    with pytest.raises(GameError, match=re.escape(said)):
        find_game(name, tmp_path)


def test_a_saved_game_overwrites_nothing_and_stays_in_its_folder(tmp_path):
    folder = tmp_path / "games"
    games = [named("../Mine"), named("../Mine"), named("mine", "bet"), named("Razz"), named("nul")]
    paths = [save_game(game, folder) for game in games]
    assert [path.stem for path in paths] == ["mine", "mine", "mine-2", "razz-2", "nul-2"]
    assert [find_game(path.stem, folder) for path in paths] == games
