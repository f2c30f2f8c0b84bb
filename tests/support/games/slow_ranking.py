"""A slow ranking that shares nothing with the real one: try every subset and every substitution."""

from collections import Counter
from itertools import combinations, combinations_with_replacement

from games.cards import ACE, JOKER
from games.ranking.rule import HandOrder

SHAPES = {(2,): 1, (2, 2): 2, (3,): 3, (3, 2): 6, (4,): 7, (5,): 9, (): 0}


def natural_value(rule, cards):
    levels = sorted((rule.ranks.index(card // 4) for card in cards), reverse=True)
    suits = {card % 4 for card in cards}
    if rule.order is HandOrder.BADUGI:
        if len(set(levels)) == len(suits) == len(cards):
            return len(cards), [0] + [-level for level in levels]
        return max(natural_value(rule, fewer) for fewer in combinations(cards, len(cards) - 1))
    counts = Counter(levels)
    shape = tuple(sorted((n for n in counts.values() if n > 1), reverse=True))
    values = [[SHAPES[shape], *sorted(levels, key=lambda n: (counts[n], n), reverse=True)]]
    if len(cards) == 5 and rule.order is not HandOrder.ACE_TO_FIVE:
        top = len(rule.ranks) - 1
        if len(counts) == 5 and levels[0] - levels[4] == 4:
            values.append([8 if len(suits) == 1 else 4, levels[0]])
        elif levels == [top, 3, 2, 1, 0] and rule.ranks[top] == ACE and not rule.order.is_low:
            values.append([8 if len(suits) == 1 else 4, 3])
        if len(suits) == 1:
            values.append([6.5 if rule.order is HandOrder.SHORT_DECK else 5, *levels])
    value = max(values)
    return (len(cards), [-n for n in value]) if rule.order.is_low else (0, value)


def plain_value(rule, hole, board, wilds):
    deck = [rank * 4 + suit for rank in rule.ranks for suit in range(4)]
    values = []
    for own, shared in rule.splits(len(hole), len(board)):
        for mine in combinations(hole, own):
            for common in combinations(board, shared):
                natural = [c for c in mine + common if c != JOKER and c not in wilds]
                for fill in combinations_with_replacement(deck, own + shared - len(natural)):
                    values.append(natural_value(rule, [*natural, *fill]))
    return max(values)
