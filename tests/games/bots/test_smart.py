import subprocess
import sys
from collections import Counter
from random import Random

import pytest

from games.actions import Check, Raise
from games.bots.arena import win_rate
from games.bots.registry import make_bot
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.format.loader import GameError, load_game
from games.odds.panel import seat_odds
from games.rules.stakes import first_levels
from games.turns import is_legal, random_action
from tests.long.generated_games import random_game_file, random_options
from tests.support.games.bot_spots import match, river, to_act


def test_it_bluffs_sometimes():
    view = to_act(river(Check()))
    kinds = Counter(type(make_bot("smart", Random(seed)).decide(view)) for seed in range(40))
    assert kinds[Raise] >= 5
    assert kinds[Check] >= 5


@pytest.mark.parametrize("name", bundled_names())
def test_it_plays_every_bundled_game(name):
    decks = match(name, ["smart:medium", "random", "strength"][: bundled_game(name).max_players], 1)
    assert sum(decks[0]) == pytest.approx(0)


def play_generated(seed):
    """Returns how many turns had advice and odds."""
    rng, turns = Random(seed), 0
    try:
        game = load_game(random_game_file(rng))
    except GameError:
        return 0
    players = rng.randint(game.min_players, game.max_players)
    stakes, bot = first_levels(game).stakes, make_bot("smart:medium", rng)
    stacks = [rng.randint(1, 80 * stakes.unit) for _ in range(players)]
    dealer = Dealer(Hand(game, stacks, stakes, random_options(rng, players)), rng)
    while turn := dealer.next_turn():
        if rng.random() < 0.25:
            view = dealer.view(turn.seat)
            assert is_legal(turn, bot.decide(view))
            if view.seats[turn.seat].cards:
                assert 0 <= seat_odds(view).equity <= 1.0001
                turns += 1
            else:
                assert seat_odds(view) is None
        dealer.hand.act(turn.seat, random_action(turn, rng))
    return turns


def test_it_copes_with_generated_games():
    assert sum(map(play_generated, range(20, 45))) > 20


@pytest.mark.parametrize("rival", ["call", "allin"])
def test_it_beats(rival):
    result = win_rate(match("holdem", ["smart", rival], 150 if rival == "call" else 500), [0])
    assert result.per_100 - result.margin > 0


def test_smart_starts_without_numpy():
    code = (
        "import sys, random; from games.bots.registry import make_bot;"
        "make_bot('smart', random.Random()); sys.exit('numpy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
