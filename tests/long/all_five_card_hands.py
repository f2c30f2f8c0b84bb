"""Ranks all 2,598,960 five-card hands one by one: `python -m tests.long.all_five_card_hands`."""

from collections import Counter
from itertools import combinations

from games.cards import STANDARD_DECK
from games.ranking.best_hand import best_hand
from games.ranking.rule import HandRule
from games.ranking.strength import Category, scale_of

_COUNTS = (1302540, 1098240, 123552, 54912, 10200, 5108, 3744, 624, 40)
FIVE_CARD_COUNTS = dict(zip(Category, _COUNTS, strict=False))
DISTINCT_RANKS = 7462


def by_category(rule, strengths):
    counts = Counter()
    for strength, count in strengths.items():
        counts[scale_of(rule.order, rule.ranks).read(strength)[0]] += count
    return counts


def main():
    rule = HandRule()
    strengths = Counter(best_hand(rule, hand).strength for hand in combinations(STANDARD_DECK, 5))
    counts = by_category(rule, strengths)
    for category in sorted(counts):
        print(f"{category.name.lower():<16} {counts[category]:>9,}")
    print(f"{strengths.total():,} hands, {len(strengths):,} distinct ranks")
    if counts != FIVE_CARD_COUNTS or len(strengths) != DISTINCT_RANKS:
        raise SystemExit("These are not the known figures.")


if __name__ == "__main__":
    main()
