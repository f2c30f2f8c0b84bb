"""Whatever the loader accepts must play, at every table size."""

from collections import Counter
from random import Random

import pytest
from lxml import etree

from games.format.library import SCHEMA, bundled_game, bundled_names, read_game
from tests.long.generated_games import play_checked, try_seed
from tests.support.shared import SHARED, needs_shared


def test_generated_games_play_to_the_end_and_fit_the_schema():
    schema = etree.XMLSchema(file=str(SCHEMA))
    seen = Counter()
    for game, hands in filter(None, map(try_seed, range(400))):
        schema.assertValid(etree.fromstring(game.source))
        seen.update(type(event).__name__ for hand in hands for event in hand.events)
        seen["games"] += 1
    # The generator is worth something only while it reaches the rare paths.
    for name in ("Killed", "Changed", "Recycled", "RunTwice", "WildsChanged", "Shown", "Uncalled"):
        assert seen[name] > 0, name
    assert seen["games"] > 200


@pytest.mark.parametrize("name", bundled_names())
def test_bundled_games_play_at_every_size(name):
    game, rng = bundled_game(name), Random(name)
    for players in [*range(game.min_players, game.max_players + 1)] * 3:
        assert play_checked(game, players, rng).pending is None


@needs_shared
def test_the_five_base_format_games_load_cleanly_and_play():
    paths = sorted((SHARED / "games").glob("*.xml"))
    assert len(paths) == 5
    for path in paths:
        game = read_game(path)
        assert game.warnings == ()
        etree.XMLSchema(file=str(SCHEMA)).assertValid(etree.fromstring(game.source))
        for players in range(game.min_players, game.max_players + 1):
            assert play_checked(game, players, Random(players)).pending is None
