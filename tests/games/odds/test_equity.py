import random
from itertools import combinations, product

import numpy as np
import poker_equity
import pytest
from phevaluator import evaluate_cards, evaluate_omaha_cards

from games.cards import STANDARD_DECK, card_text, cards_text, parse_cards
from games.format.library import bundled_game
from games.odds.equity import odds_of
from games.odds.ranges import parse_range
from games.odds.typed_hands import known_hand_from_text


def odds(name, hands, board="", dead="", draws=None, **options):
    known = known_hand_from_text(bundled_game(name), hands, board, dead, draws)
    return odds_of(known, np.random.default_rng(1), **options)


@pytest.mark.parametrize(
    ("name", "size", "evaluate"),
    [("holdem", 2, evaluate_cards), ("omaha", 4, evaluate_omaha_cards)],
)
def test_agrees_with_phevaluator(name, size, evaluate):
    rng = random.Random(3)
    for _ in range(5):
        deck = [card_text(card) for card in rng.sample(STANDARD_DECK, 52)]
        hands = [[deck.pop() for _ in range(size)] for _ in range(3)]
        flop, dead = [deck.pop() for _ in range(3)], deck.pop()
        ranks = np.array(
            [[evaluate(*flop, *rest, *hand) for hand in hands] for rest in combinations(deck, 2)]
        )
        best = ranks == ranks.min(axis=1, keepdims=True)
        alone = best.sum(axis=1, keepdims=True) == 1
        found = odds(name, ["".join(hand) for hand in hands], "".join(flop), dead)
        assert found.exact
        assert found.equity == pytest.approx((best / best.sum(axis=1, keepdims=True)).mean(axis=0))
        assert found.win == pytest.approx((best & alone).mean(axis=0))
        assert found.tie == pytest.approx((best & ~alone).mean(axis=0))


@pytest.mark.parametrize(
    ("name", "variant", "hands", "board"),
    [
        ("holdem", "holdem", ["AhKh", "AsKs", "7h6h", "2c2d"], ""),
        ("holdem", "holdem", ["AhKh", "random"], "Qh7h2c"),
        ("omaha", "omaha", ["AsAdKsKd", "JhTh9c8c", "Qs7s6d5d"], ""),
        ("omaha-hi-lo", "omaha_hi_lo", ["As2s3dKd", "AhAc4h5c"], ""),
        ("omaha-hi-lo", "omaha_hi_lo", ["As2s3dKd", "Ah2c4h5c", "QhQcJhTc"], "3h8sKc"),
        ("big-o", "omaha_five_hi_lo", ["As2s3dKd9c", "AhAc4h5cTd"], "7s6hQs"),
        ("short-deck", "short_deck", ["AhKh", "9s8s"], ""),
        ("razz", "razz", ["As2d9cKh4h5c", "3s4d6c7hQh8c"], ""),
        ("stud-hi-lo", "stud_hi_lo", ["As2s9sKh4h5c", "3d4d6d7hQh8c"], ""),
    ],
)
def test_agrees_with_poker_equity(name, variant, hands, board):
    theirs = poker_equity.exact_from_text(
        variant, [h.replace("random", "**") for h in hands], board
    )
    found = odds(name, hands, board)
    assert found.exact
    assert found.equity == pytest.approx([seat["equity"] for seat in theirs["players"]], abs=1e-6)


def test_ranges_are_the_average_of_their_hands():
    board = "Qh7h2c9s"
    pairs = [
        (cards_text(first), cards_text(second))
        for first, second in product(parse_range("AQs,77"), parse_range("QQ+"))
        if len({*first, *second, *parse_cards(board)}) == 8
    ]
    expected = np.mean([odds("holdem", pair, board).equity[0] for pair in pairs])
    assert odds("holdem", ["AQs,77", "QQ+"], board).equity[0] == pytest.approx(expected)
    sampled = odds("holdem", ["AQs,77", "QQ+"], board, trials=50_000)
    assert not sampled.exact
    assert abs(sampled.equity[0] - expected) < 2 * sampled.error[0] < 0.01


def test_the_error_shown_covers_the_truth_19_times_in_20():
    known = known_hand_from_text(bundled_game("holdem"), ["AhKh", "QsQd"])
    samples = [odds_of(known, np.random.default_rng(seed), 500) for seed in range(300)]
    assert 272 <= sum(abs(s.equity[0] - 0.462145) <= s.error[0] for s in samples) <= 296


def test_draws_left():
    hands = ["7c5d4h2sKd", "Jd9c8c3d2d"]
    assert odds("2-7-triple-draw", hands, draws=0).equity == (0, 1)
    one, three = (odds("2-7-triple-draw", hands, draws=left).equity[0] for left in (1, 3))
    assert 0.4 < one < three


def test_unknown_cards_keep_their_places():
    assert odds("high-chicago", ["As????", "random"]).equity[0] > 0.74
    assert odds("high-chicago", ["????As", "random"]).equity[0] < 0.56


def test_wild_cards():
    assert odds("deuces-wild", ["2c2dKcKdKh", "AsKsQsJsTs"], draws=0).equity == (1, 0)
    # Seat 1's queen is followed by seat 2's nine, and no later queen shows: nines are wild.
    hands = ["3c4dQh8s8dKcJs", "9c9d9hAs2d5c7h"]
    assert odds("follow-the-queen", hands).equity == (0, 1)
