import random
from collections import Counter

import numpy as np
import pytest

from games.cards import JOKER
from games.odds.dealers import subsets
from games.odds.rank_multisets import BLANK
from games.odds.ranker import ranker_of
from games.ranking.best_hand import best_hand
from games.ranking.rule import HandOrder, HandRule
from tests.long.all_five_card_hands import DISTINCT_RANKS, FIVE_CARD_COUNTS, by_category

OMAHA = {"from_hole": (2, 2), "from_board": (3, 3)}


@pytest.mark.parametrize(
    "rule",
    [
        *(HandRule(order) for order in HandOrder),
        HandRule(**OMAHA),
        HandRule(HandOrder.ACE_TO_FIVE, qualifier=6, **OMAHA),
        HandRule(HandOrder.DEUCE_TO_SEVEN, from_hole=(1, 2)),
        HandRule(HandOrder.BADUGI, from_hole=(2, 2), qualifier=10),
        HandRule(HandOrder.HIGH_CARD, from_board=(0, 0), suit=3),
        HandRule(ranks=(5, 3, 9, 1, 7, 0), qualifier=9),
    ],
    ids=lambda rule: rule.order,
)
@pytest.mark.parametrize("sizes", [(0, 0), (1, 0), (3, 0), (5, 0), (2, 5), (4, 5), (7, 0), (14, 3)])
def test_agrees_with_best_hand(rule, sizes):
    rng = random.Random(2)
    own, shared = sizes
    deals = []
    for _ in range(150 if own < 10 else 6):
        suits = range(rng.choice([2, 4]))
        deck = [r * 4 + s for r in rule.ranks for s in suits] * 2 + [JOKER] * rng.choice([0, 6])
        cards = rng.sample(deck, own + shared)
        if own > 3 and rng.random() < 0.2:
            cards[own - 1] = BLANK
        deals.append(cards)
    columns = list(np.array(deals, np.uint8).T)
    [found] = ranker_of(rule).rank([columns[:own]], columns[own:])
    expected = [best_hand(rule, [c for c in d[:own] if c != BLANK], d[own:]) for d in deals]
    assert np.broadcast_to(found, len(deals)).tolist() == [
        ranked.strength if ranked else -1 for ranked in expected
    ]


def test_all_five_card_hands():
    [strengths] = ranker_of(HandRule()).rank([list(subsets(52, 5))], [])
    values, counts = np.unique(strengths, return_counts=True)
    found = Counter(dict(zip(values.tolist(), counts.tolist(), strict=True)))
    assert by_category(HandRule(), found) == FIVE_CARD_COUNTS
    assert len(found) == DISTINCT_RANKS
