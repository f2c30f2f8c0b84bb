"""The bundled games, a player's own, the schema, the manual's examples, and the two commands."""

import json
import re

import pytest
from click.testing import CliRunner
from lxml import etree

from cli.main import main
from games.format.library import SCHEMA, bundled_game, bundled_names, find_game, save_game
from games.format.loader import GameError, load_game
from games.text.explain import explain
from tests.support.games.tables import DOWN, game_file, game_of
from tests.support.paths import DOCS

XSD = etree.XMLSchema(file=str(SCHEMA))


def run(*words):
    return CliRunner().invoke(main, [str(word) for word in words])


def named(name, *steps):
    return load_game(game_file(DOWN, *steps).replace(b"Test", name.encode()))


def test_the_bundled_games_are_clean_and_fit_the_schema():
    assert len(bundled_names()) >= 30
    for game in map(bundled_game, bundled_names()):
        assert game.warnings == (), game.name
        XSD.assertValid(etree.fromstring(game.source))


@pytest.mark.parametrize("step", ["delcard", 'bet limit="some"', 'wait seconds="61"', 'bet a="1"'])
def test_the_schema_refuses_mistakes(step):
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


def test_a_game_in_plain_words():
    assert explain(bundled_game("kuhn"))[2:] == [
        "For 2 players; the deck allows up to 3.",
        "Played with 3 cards: 1 deck of only Js, Qs and Ks.",
        "1. Each player antes 1.",
        "2. Each player gets 1 card, face down.",
        "3. Betting in steps of 1, capped at 1 bet.",
        "Showdown: the pot goes to the best poker hand.",
    ]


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


def test_games_lists_own_games_too(tmp_path):
    save_game(named("Mine"), tmp_path / "games")
    (tmp_path / "games" / "broken.xml").write_text("<")
    lines = run("games", "--home", tmp_path, "--json").output.splitlines()
    rows = {row["name"]: row for row in map(json.loads, lines)}
    assert rows["razz"]["max_players"] == 8 and not rows["mine"]["bundled"]
    assert "Line 1" in rows["broken"]["error"]
    assert re.search(r"mine +2-10 +Mine \(yours\)", run("games", "--home", tmp_path).output)


def test_check_explains_a_game_or_lists_its_errors(tmp_path):
    result = run("check", "razz", "--home", tmp_path)
    assert result.exit_code == 0 and "the deck allows up to 8" in result.output
    path = tmp_path / "bad.xml"
    path.write_bytes(game_file("bett", "antee"))
    result = run("check", path, "--home", tmp_path, "--json")
    assert result.exit_code == 2 and 'Line 5: type is "antee"' in result.stderr
    assert [error["line"] for error in json.loads(result.stdout)["errors"]] == [4, 5]


def test_check_prints_the_schema():
    assert run("check", "--schema").stdout_bytes == SCHEMA.read_bytes()
