"""A numbering of the multisets of ranks, so that adding a card to a hand is one table look-up.

A *column* is one card in each of many trials, or a single card that is the same in all of them.
A card's *symbol* is `card >> 2`: its rank, WILD for the joker (which stands for every wild card
here), or NOTHING for BLANK, the gap where a trial has no card. A *state* numbers a multiset of
symbols; smaller multisets come first, so the numbering is the same whatever the largest size.
"""

from collections.abc import Iterable
from functools import cache
from math import comb

import numpy as np
from numpy.typing import NDArray

Column = NDArray[np.uint8]
Ints = NDArray[np.int32]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

WILD = 13
NOTHING = 14
SYMBOLS = 14
BLANK = NOTHING * 4
ROW = 16  # the width of a row of `transitions`


def column_of(card: int) -> Column:
    return np.array([card], np.uint8)


def state_count(size: int) -> int:
    """How many states have at most `size` symbols."""
    return comb(SYMBOLS + size, size) if size >= 0 else 0


def states_of_size(size: int) -> slice:
    return slice(state_count(size - 1), state_count(size))


@cache
def transitions(size: int) -> Ints:
    """`[state, symbol]` is the state with that symbol added, for states smaller than `size`."""
    if size == 0:
        return np.empty((0, ROW), np.int32)
    smaller = transitions(size - 1)
    first, end = state_count(size - 2), state_count(size - 1)
    table = np.repeat(np.arange(first, end, dtype=np.int32)[:, None], ROW, axis=1)
    # Within a size, states go by their top symbol and then by the state of the others.
    starts = [end + comb(top + size - 1, size) for top in range(SYMBOLS)]
    table[:, :SYMBOLS] += np.array(starts, np.int32) - first
    for top in range(1, SYMBOLS if size > 1 else 0):
        row, others = comb(top + size - 2, size - 1), comb(top + size - 2, size - 2)
        rest = smaller[state_count(size - 3) :][:others, :top]
        table[row : row + others, :top] = rest - first + starts[top]
    return np.concatenate([smaller, table])


@cache
def symbol_counts(size: int) -> Ints:
    """`[state, symbol]` is how often the state holds the symbol, for states up to `size`."""
    counts = np.zeros((state_count(size), SYMBOLS), np.int32)
    for smaller in map(states_of_size, range(size)):
        for symbol in range(SYMBOLS):
            larger = transitions(size)[smaller, symbol]
            counts[larger] = counts[smaller]
            counts[larger, symbol] += 1
    return counts


def walk(table: Ints, state: Ints, columns: Iterable[Column]) -> Ints:
    """The states after adding each column's cards."""
    for column in columns:
        state = table.take((state << 4) + (column >> 2))
    return state


def spread_best(values: Ints, first: int, last: int) -> None:
    """Raises each state above size `first`, up to `last`, to the best state inside it."""
    table = transitions(last)
    for smaller in map(states_of_size, range(first, last)):
        for symbol in range(SYMBOLS):
            larger = table[smaller, symbol]
            values[larger] = np.maximum(values[larger], values[smaller])
