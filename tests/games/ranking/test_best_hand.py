import random
from collections import Counter
from itertools import combinations_with_replacement, pairwise
from math import comb, prod

import pytest

from games.cards import JOKER, cards_text, parse_card, parse_cards
from games.ranking.best_hand import best_hand, card_height, showing_strength
from games.ranking.rule import HandOrder, HandRule
from tests.long.all_five_card_hands import DISTINCT_RANKS, FIVE_CARD_COUNTS
from tests.support.games.slow_ranking import plain_value

HIGH = HandRule()
SHORT = HandRule(HandOrder.SHORT_DECK)
RAZZ = HandRule(HandOrder.ACE_TO_FIVE)
KANSAS = HandRule(HandOrder.DEUCE_TO_SEVEN)
BADUGI = HandRule(HandOrder.BADUGI)
OMAHA = HandRule(from_hole=(2, 2), from_board=(3, 3))
OMAHA_LOW = HandRule(HandOrder.ACE_TO_FIVE, qualifier=6, from_hole=(2, 2), from_board=(3, 3))
SPADE = HandRule(HandOrder.HIGH_CARD, from_board=(0, 0), suit=3)
DEUCES = frozenset(range(4))


def rank(rule, hole, board="", wilds=frozenset()):
    return best_hand(rule, parse_cards(hole), parse_cards(board), wilds)


def test_every_class_of_five_card_hand():
    counts, strengths = Counter(), set()
    for ranks in combinations_with_replacement(range(13), 5):
        ways = prod(comb(4, n) for n in Counter(ranks).values())
        mixed = [r * 4 + place % 4 for place, r in enumerate(ranks)]
        flushes = 4 if len(set(ranks)) == 5 else 0
        for cards, weight in (mixed, ways - flushes), ([r * 4 for r in ranks], flushes):
            if weight:
                ranked = best_hand(HIGH, cards)
                counts[ranked.category] += weight
                strengths.add(ranked.strength)
    assert counts == FIVE_CARD_COUNTS
    assert len(strengths) == DISTINCT_RANKS


@pytest.mark.parametrize(
    ("rule", "hole", "board", "wilds", "name", "cards"),
    [
        (HIGH, "5c6h7d8sTcJd2h", "", DEUCES, "straight, jack high", "Jd Tc 2h 8s 7d"),
        (HIGH, "JkJkKcKdKh9s4d", "", (), "five kings", "Kh Kd Kc Jk Jk"),
        (HIGH, "QsQs9s6s3s", "", (), "flush, queen high", "Qs Qs 9s 6s 3s"),
        (HIGH, "Kc4d", "Kd4s9h2c3c", (), "two pair, kings and fours", "Kd Kc 4s 4d 9h"),
        (HIGH, "Ac2d3h4s5s", "", (), "straight, five high", "5s 4s 3h 2d Ac"),
        (HIGH, "6c6d", "", (), "a pair of sixes", "6d 6c"),
        (HIGH, "", "", (), "no cards", ""),
        (SHORT, "Ac6d7h8s9s", "", (), "straight, nine high", "9s 8s 7h 6d Ac"),
        (OMAHA, "AsKdKc2d", "QsJsTs9s2h", (), "straight, ace high", "As Kc Qs Js Ts"),
        (OMAHA_LOW, "As2dKcKd", "3s4s8hQdQc", (), "eight low, 8-4-3-2-A", "8h 4s 3s 2d As"),
        (KANSAS, "Ac2d3h4s5s", "", (), "ace low, A-5-4-3-2", "Ac 5s 4s 3h 2d"),
        (KANSAS, "3c4c5c6cJk", "", (), "eight low, 8-6-5-4-3", "Jk 6c 5c 4c 3c"),
        (BADUGI, "Ac2c3h4s", "", (), "three-card hand, 4-3-A", "4s 3h Ac"),
        (SPADE, "Qs3sAh", "As", DEUCES, "queen of spades", "Qs"),
    ],
)
def test_named_hands(rule, hole, board, wilds, name, cards):
    ranked = rank(rule, hole, board, frozenset(wilds))
    assert ranked.name == name
    assert [card[0] for card in cards_text(ranked.cards).split()] == [c[0] for c in cards.split()]


@pytest.mark.parametrize(
    ("rule", "descending"),
    [
        (HIGH, "2c2c2d2h2s AsKsQsJsTs QsQsQs9s9s QsQs9s6s3s QhJhTh9h7h 8c7d6h5s4c AcAd2c AcAd Ac"),
        (SHORT, "6c7c8c9cJc AcAdAhKcKd 6c7d8h9sTs Ac6d7h8s9s AcAdAhKcQd"),
        (RAZZ, "Ac2c3c4c5c 6c4d3h2sAs KcQdJhTs9s AcAd2h3s4s 2c2dAh3s4s Ac2d3h"),
        (KANSAS, "7c5d4h3s2s KcQdJhTs8s Ac2d3h4s5s 2c2d3h4s5s 2c3d4h5s6s 7c5c4c3c2c"),
        (BADUGI, "Ac2d3h4s TcJdQhKs Ac2d3h3s Ac2c3c4d AcAdAhAs"),
        (HandRule(ranks=(*range(1, 13), 0)), "JcQdKhAs2s 2c2d AcAd 2cAd3h4s5s"),
    ],
)
def test_what_beats_what(rule, descending):
    strengths = [rank(rule, hand).strength for hand in descending.split()]
    assert all(better > worse for better, worse in pairwise(strengths))


def test_qualifiers():
    assert rank(OMAHA_LOW, "As2d3c4d", "5s9sThQdQc") is None
    assert rank(OMAHA_LOW, "As2d3c4d") is None
    assert rank(OMAHA_LOW, "8s7dKcKd", "6s5s4hQdQc")
    assert rank(HandRule(qualifier=9), "JcJd2h3s4s")
    assert rank(HandRule(qualifier=9), "TcTdAhKsQs") is None
    assert rank(HandRule(HandOrder.DEUCE_TO_SEVEN, qualifier=6), "2c3d4h5s6s") is None
    assert rank(SPADE, "AhJk", "As") is None


def test_must_play_counts():
    assert OMAHA.splits(4, 5) == [(2, 3)]
    assert OMAHA.splits(4, 1) == [(2, 1)]
    assert HIGH.splits(2, 5) == [(0, 5), (1, 4), (2, 3)]
    assert HandRule(from_hole=(1, 2)).splits(4, 5) == [(1, 4), (2, 3)]
    with pytest.raises(ValueError, match="more cards must play"):
        HandRule(from_hole=(3, 3), from_board=(3, 3))


def test_exposed_cards():
    def showing(rule, text):
        return showing_strength(rule, parse_cards(text))

    assert showing(HIGH, "2c2d") > showing(HIGH, "AsKs") == showing(HIGH, "AcKd")
    assert showing(OMAHA_LOW, "KcQd") > showing(OMAHA_LOW, "AcAd")
    assert card_height(HIGH, parse_card("2c")) < card_height(HIGH, parse_card("2d"))
    assert card_height(RAZZ, parse_card("As")) < card_height(RAZZ, parse_card("2c"))


def test_a_whole_deck_in_one_hand():
    assert best_hand(HIGH, range(52)).name == "royal flush"
    assert best_hand(BADUGI, range(52)).name == "badugi, 4-3-2-A"


@pytest.mark.parametrize(
    "rule",
    [
        *(HIGH, SHORT, RAZZ, KANSAS, BADUGI, OMAHA),
        HandRule(HandOrder.BADUGI, from_hole=(2, 2)),
        HandRule(HandOrder.BADUGI, ranks=(0, 1, 2)),
        HandRule(HandOrder.DEUCE_TO_SEVEN, ranks=(0, 1, 2, 3, 4)),
        HandRule(ranks=(5, 3, 9, 1, 7, 0), from_hole=(1, 2)),
    ],
)
def test_agrees_with_brute_force_substitution(rule):
    rng = random.Random(1)
    results = []
    for _ in range(50):
        suits = rng.choice([(0, 1), (0, 1, 2, 3)])
        deck = [r * 4 + suit for r in rule.ranks for suit in suits] * rng.choice([2, 3])
        wild = rng.choice(deck)
        cards = rng.sample([card for card in deck if card != wild], rng.randint(1, 6))
        cards = (cards + [JOKER, wild][: rng.choice([0, 0, 1, 1, 1, 2])])[-6:]
        rng.shuffle(cards)
        hole, board, wilds = cards[:3], cards[3:], frozenset([wild])
        ranked = best_hand(rule, hole, board, wilds)
        assert not Counter(ranked.cards) - Counter(cards)
        results.append((plain_value(rule, hole, board, wilds), ranked.strength))
    results.sort()
    for (value, strength), (next_value, next_strength) in pairwise(results):
        assert strength == next_strength if value == next_value else strength < next_strength
