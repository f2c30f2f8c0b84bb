"""Equity, outs and pot odds from one seat's view."""

import random

import pytest

from games.actions import Raise
from games.cards import cards_text, parse_cards
from games.odds.panel import seat_odds
from games.turns import passive_action
from tests.support.games.shuffled_deals import deal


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
    flushes, pairs = parse_cards("KhQhJhTh8h6h5h3h2h"), parse_cards("AcAdAs9c9d9s7c7d7s4c4d4s")
    assert set(seat_odds(dealer.view(0)).outs) == {*flushes, *pairs}
