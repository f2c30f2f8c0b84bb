"""The vector runout against the real engine."""

import random
from statistics import fmean, stdev

import numpy as np
import pytest

from games.actions import Accept, Raise
from games.cards import cards_text, parse_cards
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.odds.equity import odds_of
from games.odds.known_hand import known_hand_of
from games.odds.panel import seat_odds
from games.odds.typed_hands import known_hand_from_text
from games.rules.stakes import first_levels
from games.turns import OfferTurn, ShowTurn, passive_action

UNIT = 10**6


def deal(name, players, rng, top=""):
    game, first = bundled_game(name), list(parse_cards(top))
    rest = [card for card in game.deck if card not in first]
    hand = Hand(game, [1000 * UNIT] * players, first_levels(game, UNIT).stakes)
    return Dealer(hand, rng, first + rng.sample(rest, len(rest)))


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
        if len({seat.total for seat in view.seats}) == 1:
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


def on_the_flop(top):
    dealer = deal("holdem", 2, random.Random(0), top)
    while not dealer.view(0).board:
        dealer.hand.act(dealer.next_turn().seat, passive_action(dealer.next_turn()))
        dealer.next_turn()
    return dealer


def test_the_panel_knows_only_its_own_seat():
    weak, strong = (on_the_flop(f"8h7h{other}6h5hKc") for other in ("2c3d", "KdKs"))
    assert cards_text(card.face for card in weak.view(0).board) == "6h 5h Kc"
    panel = seat_odds(weak.view(0))
    assert panel == seat_odds(strong.view(0))
    assert panel.equity == pytest.approx(0.68, abs=0.03)
    # Fifteen for the straight or flush, and six that pair a hole card.
    assert len(panel.outs) == 21
    assert seat_odds(weak.view(None)) is None


def test_pot_odds():
    dealer = on_the_flop("8h7h2c3d6h5hKc")
    turn = dealer.next_turn()
    assert seat_odds(dealer.view(turn.seat)).pot_odds is None
    dealer.hand.act(turn.seat, Raise(turn.pot))
    assert seat_odds(dealer.view(1 - turn.seat)).pot_odds == pytest.approx(1 / 3)


def test_outs_of_a_one_card_draw():
    dealer = deal("five-card-draw", 2, random.Random(0), "Ah9h7h4h2c")
    dealer.next_turn()
    assert set(parse_cards("KhQhJhTh8h6h5h3h2h")) <= set(seat_odds(dealer.view(0)).outs)
