"""`mentalpoker check`."""

import json

from games.format.library import SCHEMA
from tests.support.games.commands import run
from tests.support.games.tables import game_file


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
