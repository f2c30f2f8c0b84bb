"""The ranking's strengths, laid out by state. No rule of poker is stated here."""

from functools import lru_cache
from itertools import combinations, combinations_with_replacement

import numpy as np

from games.odds.multisets import (
    WILD,
    Ints,
    state_count,
    symbol_counts,
    transitions,
    walk,
)
from games.ranking.rule import HAND_SIZE, HandRule, Order
from games.ranking.scale import NO_HAND, Scale, scale_of

MIXED, SUITED = 0, 1
"""The rows of a table of values: any suits, and natural cards that share one."""


def strength_table(rule: HandRule) -> Ints:
    scale = scale_of(rule.order, rule.ranks)
    table = _strengths(scale)
    return np.where(table >= scale.threshold(rule), table, NO_HAND).astype(np.int32)


@lru_cache(maxsize=8)
def _strengths(scale: Scale) -> Ints:
    size = scale.order.size
    table = np.full((2, state_count(HAND_SIZE)), NO_HAND, np.int32)
    for count in range(1 if scale.order.is_single_card else 0, size + 1):
        states, hands = _natural_hands(scale, count)
        for suited in (False, True) if count == HAND_SIZE and scale.has_flushes else (False,):
            table[int(suited) :, states] = [scale.strength(levels, 0, suited) for levels in hands]
    wilds = symbol_counts(HAND_SIZE)[: state_count(size - 1), WILD]
    for count in range(size):
        following = transitions(size)[wilds == count]
        # A wild card is whichever rank is best, in or out of the others' suit.
        table[:, following[:, WILD]] = table[:, following[:, :WILD]].max(axis=2)
        table[SUITED, following[:, WILD]] = table[:, following[:, WILD]].max(axis=0)
    return table


def _natural_hands(scale: Scale, count: int) -> tuple[Ints, list[tuple[int, ...]]]:
    """The states of `count` natural cards that can play together, and their levels."""
    choose = combinations if scale.order is Order.BADUGI else combinations_with_replacement
    hands = list(choose(range(len(scale.ranks)), count))
    cards = np.array(scale.ranks, np.uint8)[np.array(hands, np.intp).reshape(len(hands), count)] * 4
    return walk(transitions(HAND_SIZE), np.zeros(len(hands), np.int32), cards.T), hands
