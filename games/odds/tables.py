"""The ranking's strengths, laid out by state. No rule of poker is stated here."""

from functools import lru_cache

import numpy as np

from games.odds.multisets import (
    WILD,
    Ints,
    members,
    state_count,
    states_of_size,
    symbol_counts,
    transitions,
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
        hands = [_levels(scale, ranks) for ranks in members(count)]
        for suited in (False, True) if count == HAND_SIZE and scale.has_flushes else (False,):
            table[int(suited) :, states_of_size(count)] = [
                NO_HAND if levels is None else scale.strength(levels, 0, suited) for levels in hands
            ]
    wilds = symbol_counts(HAND_SIZE)[: state_count(size - 1), WILD]
    for count in range(size):
        following = transitions(size)[wilds == count]
        # A wild card is whichever rank is best, in or out of the others' suit.
        table[:, following[:, WILD]] = table[:, following[:, :WILD]].max(axis=2)
        table[SUITED, following[:, WILD]] = table[:, following[:, WILD]].max(axis=0)
    return table


def _levels(scale: Scale, ranks: tuple[int, ...]) -> tuple[int, ...] | None:
    """None unless these ranks are natural cards that can play together."""
    if ranks and ranks[-1] == WILD:
        return None
    if scale.order is Order.BADUGI and len(set(ranks)) < len(ranks):
        return None
    levels = [scale.levels[rank] for rank in ranks if rank in scale.levels]
    return tuple(sorted(levels)) if len(levels) == len(ranks) else None
