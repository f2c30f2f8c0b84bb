"""`mentalpoker games`."""

import json
import re

from games.format.library import save_game
from tests.support.games.commands import run
from tests.support.games.tables import named


def test_games_lists_own_games_too(tmp_path):
    save_game(named("Mine"), tmp_path / "games")
    (tmp_path / "games" / "broken.xml").write_text("<")
    lines = run("games", "--home", tmp_path, "--json").output.splitlines()
    rows = {row["name"]: row for row in map(json.loads, lines)}
    assert rows["razz"]["max_players"] == 8 and not rows["mine"]["bundled"]
    assert "Line 1" in rows["broken"]["error"]
    assert re.search(r"mine +2-10 +Mine \(yours\)", run("games", "--home", tmp_path).output)
