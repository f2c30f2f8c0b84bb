"""Dealing many decks at once."""

import numpy as np

from games.odds.dealers import RandomDeals


def test_a_stub_deals_each_card_once_and_evenly():
    stub = RandomDeals(range(6), 6, 6000, np.random.default_rng(1))
    first, second = stub.deal(), stub.deal()
    everywhere = np.ones(6000, bool)
    stub.discard(first, everywhere)
    rest = [stub.deal_where(everywhere) for _ in range(4)]
    assert (np.arange(6) == np.sort([first, second, *rest], axis=0).T).all()
    assert all(abs(np.bincount(column) - 1000).max() < 120 for column in (first, second, *rest))
    assert (stub.deal() == first).all()
