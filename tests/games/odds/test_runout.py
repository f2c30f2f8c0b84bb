"""The vector runout against the real engine."""

import random
from statistics import fmean, stdev

import numpy as np
import pytest

from games.actions import Accept
from games.format.library import bundled_game, bundled_names
from games.odds.equity import odds_of
from games.odds.known_hand import known_hand_of
from games.odds.typed_hands import known_hand_from_text
from games.turns import OfferTurn, ShowTurn, passive_action
from tests.support.games.shuffled_deals import deal


def stay(turn):
    return Accept() if isinstance(turn, OfferTurn) else passive_action(turn)


def parts_won(dealer):
    """Plays to the showdown, and returns the view with every face, and each seat's part."""
    while (turn := dealer.next_turn()) and not isinstance(turn, ShowTurn):
        dealer.hand.act(turn.seat, stay(turn))
    view = dealer.hand.view(None, dealer.faces)
    stacks = dealer.play(stay)
    return view, [
        (end - seat.stack) / view.pot for end, seat in zip(stacks, view.seats, strict=True)
    ]


@pytest.mark.parametrize("name", bundled_names())
def test_a_showdown_pays_what_the_engine_pays(name):
    rng = random.Random(4)
    for _ in range(15):
        view, parts = parts_won(deal(name, min(4, bundled_game(name).max_players), rng))
        found = odds_of(known_hand_of(view), np.random.default_rng(0))
        assert found.exact
        assert found.equity == pytest.approx(parts, abs=1e-4)


@pytest.mark.parametrize("name", bundled_names())
def test_every_game_has_odds_within_one_percent(name):
    game = bundled_game(name)
    found = odds_of(known_hand_from_text(game, ["random", "random"]), np.random.default_rng(0))
    assert sum(found.equity) == pytest.approx(1)
    assert max(found.error) < 0.01


@pytest.mark.parametrize(
    ("name", "top"),
    [
        ("follow-the-queen", "7c7d2s3hKcQd"),
        ("baseball", "4c4d2s3hKc8d"),
        ("high-chicago", "Ks2dAhAd5c9d"),
        ("criss-cross", "AsKsQsJs2d7c7d7h2c3c"),
    ],
)
def test_cards_to_come_fall_as_in_the_engine(name, top):
    rng = random.Random(5)
    dealer = deal(name, 2, rng, top)
    dealer.next_turn()
    found = odds_of(known_hand_of(dealer.hand.view(None, dealer.faces)), np.random.default_rng(0))
    played = [parts_won(deal(name, 2, rng, top))[1][0] for _ in range(500)]
    assert abs(found.equity[0] - fmean(played)) < 3 * stdev(played) / 500**0.5 + found.error[0]
