"""Ranks hands in thousands of trials at once, with tables built from `games.ranking`."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import NDArray

from games.cards import JOKER
from games.odds import rank_multisets
from games.odds.rank_multisets import BLANK, WILD, Column, Ints, state_count, transitions, walk
from games.ranking.best_hand import best_hand
from games.ranking.rule import HAND_SIZE, HandOrder, HandRule
from games.ranking.strength import NO_HAND, StrengthScale, scale_of

MIXED, SUITED = 0, 1  # the rows of a table: any suits, or all cards that are not wild in one suit
WALK_SIZE = 7  # up to this many cards are ranked in one look-up, without trying each five
MOST_CHOICES = 3000
"""With more ways than this to choose a hand, each trial is ranked by itself, to save memory."""
_ONE_BY_ONE_COST = 100_000

EMPTY: Ints = np.zeros(1, np.int32)
_CARDS = np.arange(BLANK + 1, dtype=np.uint8)
_NATURAL = _CARDS < JOKER
OWN_SUIT: Column = np.where(_NATURAL, 1 << (_CARDS & 3), 0).astype(np.uint8)
POSSIBLE_SUITS: Column = np.where(_NATURAL, OWN_SUIT, 15).astype(np.uint8)
# Four counters of four bits. They start at 3, so a fifth card of a suit sets the top bit.
_TALLY = np.where(_NATURAL, np.uint16(1) << 4 * (_CARDS & 3), np.uint16(0x1111) * (_CARDS == JOKER))
_TALLY_START = np.array([0x3333], np.uint16)
_IN_SUIT: Column = np.array(
    [np.where(POSSIBLE_SUITS >> suit & 1, _CARDS, BLANK) for suit in range(4)], np.uint8
)

Choice = tuple[Ints, Column]
"""Some cards' state, and their suits: those all could share or, in badugi, those taken."""


class Ranker:
    """Finds each player's best value under a rule, in a table that is indexed by state."""

    def __init__(self, rule: HandRule, values: Ints) -> None:
        self.rule, self.values = rule, values
        self._badugi = rule.order is HandOrder.BADUGI
        self._flushes = scale_of(rule.order, rule.ranks).has_flushes
        self._joins: dict[tuple[int, int], Ints] = {}

    def rank(self, holes: Sequence[Sequence[Column]], board: Sequence[Column]) -> list[Ints]:
        """Each player's value with this board. Wild cards come as jokers."""
        if self.rule.order.is_single_card:
            counts = _NATURAL if self.rule.suit is None else 1 << self.rule.suit == OWN_SUIT
            keep = np.where(counts, _CARDS, BLANK).astype(np.uint8)
            holes = [[keep.take(column) for column in hole] for hole in holes]
            board = [keep.take(column) for column in board]
        if all(self._walks(len(hole) + len(board)) for hole in holes):
            return self._walk(holes, board)
        shared: dict[int, list[Choice]] = {}
        return [self._choose(hole, board, shared) for hole in holes]

    def cost(self, hole: int, board: int) -> int:
        """Roughly how many look-ups one player's hand takes."""
        if self._walks(hole + board):
            return 4
        if self._badugi and self.rule.plays_any:
            hole, board = hole + board, 0
        ways = sum(
            self._ways(hole, own) * self._ways(board, shared)
            for own, shared in self.rule.splits(hole, board)
        )
        return 4 + ways if ways < MOST_CHOICES else _ONE_BY_ONE_COST

    def _ways(self, cards: int, count: int) -> int:
        return sum(comb(cards, size) for size in range(0 if self._badugi else count, count + 1))

    def _walks(self, cards: int) -> bool:
        # Where a flush is bad, the best five are not the best of the suited and the mixed.
        avoids_flushes = self._flushes and self.rule.order.is_low
        plain = self.rule.plays_any and self.rule.order.size == HAND_SIZE and not avoids_flushes
        return plain and HAND_SIZE <= cards <= WALK_SIZE

    @cached_property
    def _long_values(self) -> Ints:
        values = np.full((2, state_count(WALK_SIZE)), NO_HAND, np.int32)
        values[:, : self.values.shape[1]] = self.values
        for row in values:
            rank_multisets.spread_best(row, HAND_SIZE, WALK_SIZE)
        return values

    def _walk(self, holes: Sequence[Sequence[Column]], board: Sequence[Column]) -> list[Ints]:
        table, values = transitions(WALK_SIZE), self._long_values
        board_state = walk(table, EMPTY, board)
        board_tally = sum((_TALLY.take(column) for column in board), _TALLY_START)
        results = []
        for hole in holes:
            if all(len(column) == 1 for column in hole) and len(board_state) > 8000:
                boards = np.arange(state_count(len(board)), dtype=np.int32)
                best = values[MIXED].take(walk(table, boards, hole)).take(board_state)
            else:
                best = values[MIXED].take(walk(table, board_state, hole))
            if self._flushes:
                full = sum((_TALLY.take(column) for column in hole), board_tally) & 0x8888
                self._add_flushes(best, full, (*hole, *board))
            results.append(best)
        return results

    def _add_flushes(self, best: Ints, full: NDArray[np.integer], cards: Sequence[Column]) -> None:
        rows = np.flatnonzero(full != 0)
        full = full.take(rows)
        while len(rows):
            # With wild cards, one trial can have a flush in several suits.
            suit = (full > 0x8).astype(np.int32) + (full > 0x88) + (full > 0x888)
            start = suit * len(_CARDS)
            suited = (_IN_SUIT.take(start + column) for column in _only(cards, rows))
            flush = self._long_values[SUITED].take(walk(transitions(WALK_SIZE), EMPTY, suited))
            best[rows] = np.maximum(best.take(rows), flush)
            full = full & (8 << 4 * suit) - 1
            rows, full = rows[full != 0], full[full != 0]

    def _choose(
        self, hole: Sequence[Column], board: Sequence[Column], shared: dict[int, list[Choice]]
    ) -> Ints:
        trials = max((len(column) for column in (*hole, *board)), default=1)
        if len(hole) > WALK_SIZE:
            for place, column in enumerate(hole):
                if (column == BLANK).any():
                    return self._around_gaps(hole, board, place, trials)
        if self.cost(len(hole), len(board)) == _ONE_BY_ONE_COST:
            return self._one_by_one(hole, board, trials)
        if self._badugi and self.rule.plays_any:
            hole, board = (*hole, *board), ()
        best = np.full(trials, NO_HAND, np.int32)
        for own_count, shared_count in self.rule.splits(len(hole), len(board)):
            if shared_count not in shared:
                shared[shared_count] = self._choices(board, shared_count)
            table = self._join(own_count, shared_count)
            suited_row = np.int32(table[MIXED].size)
            for own, own_suits in self._choices(hole, own_count):
                start = own * state_count(shared_count)
                for state, suits in shared[shared_count]:
                    index = start + state
                    if self._flushes:
                        index += (own_suits & suits != 0) * suited_row
                    value = table.take(index)
                    if self._badugi:
                        clash = (own_suits & suits != 0) | (own_suits | suits > 15)
                        value = np.where(clash, NO_HAND, value)
                    np.maximum(best, value, out=best)
        return best

    def _around_gaps(
        self, hole: Sequence[Column], board: Sequence[Column], place: int, trials: int
    ) -> Ints:
        """Few trials have an extra card, so the others are ranked separately, which is faster."""
        best = np.empty(trials, np.int32)
        gaps = np.broadcast_to(hole[place] == BLANK, trials)
        for where, own in (gaps, [*hole[:place], *hole[place + 1 :]]), (~gaps, hole):
            if len(rows := np.flatnonzero(where)):
                [best[rows]] = self.rank([_only(own, rows)], _only(board, rows))
        return best

    def _choices(self, cards: Sequence[Column], count: int) -> list[Choice]:
        """Each way to take `count` of the cards or, in badugi, at most that many."""
        table = transitions(HAND_SIZE)
        no_cards = EMPTY, np.array([0 if self._badugi else 15], np.uint8)
        by_size: list[list[Choice]] = [[no_cards], *([] for _ in range(count))]
        for seen, column in enumerate(cards):
            mine = (OWN_SUIT if self._badugi else POSSIBLE_SUITS).take(column)
            least = 0 if self._badugi else max(0, count - len(cards) + seen)
            for size in range(min(seen, count - 1), least - 1, -1):
                for state, suits in by_size[size]:
                    # A suit taken twice is marked in the upper four bits.
                    joint = suits | mine | (suits & mine) << 4 if self._badugi else suits & mine
                    joint = joint.astype(np.uint8, copy=False)
                    by_size[size + 1].append((walk(table, state, [column]), joint))
        return [c for choices in by_size for c in choices] if self._badugi else by_size[count]

    def _join(self, own: int, shared: int) -> Ints:
        """Values by `[suited, own state, shared state]`."""
        if (own, shared) not in self._joins:
            few, many = sorted((own, shared))
            # The symbols of each state in rising order, filled up with NOTHING.
            symbols = (
                rank_multisets.symbol_counts(few).cumsum(axis=1)[:, :, None] <= np.arange(few)
            ).sum(axis=1)
            states = np.tile(np.arange(state_count(many), dtype=np.int32), (len(symbols), 1))
            states = walk(transitions(HAND_SIZE), states, symbols.T[:, :, None] * 4)
            self._joins[own, shared] = self.values.take(states if own == few else states.T, axis=1)
        return self._joins[own, shared]

    def _one_by_one(self, hole: Sequence[Column], board: Sequence[Column], trials: int) -> Ints:
        rows = np.array([np.broadcast_to(column, trials) for column in (*hole, *board)]).T.tolist()
        played = np.full((HAND_SIZE, trials), BLANK, np.uint8)
        for trial, row in enumerate(rows):
            own = [card for card in row[: len(hole)] if card != BLANK]
            shared = [card for card in row[len(hole) :] if card != BLANK]
            if ranked := best_hand(self.rule, own, shared):
                played[: len(ranked.played), trial] = ranked.played
        suited = np.bitwise_and.reduce(POSSIBLE_SUITS.take(played)) != 0
        values: Ints = self.values[suited.astype(int), walk(transitions(HAND_SIZE), EMPTY, played)]
        return values


def _only(columns: Sequence[Column], rows: NDArray[np.intp]) -> list[Column]:
    return [column if len(column) == 1 else column.take(rows) for column in columns]


@lru_cache(maxsize=16)
def ranker_of(rule: HandRule) -> Ranker:
    """Gives the strengths that `best_hand` gives, and NO_HAND where it gives None."""
    scale = scale_of(rule.order, rule.ranks)
    table = _strengths(scale)
    return Ranker(rule, np.where(table >= scale.threshold(rule), table, NO_HAND).astype(np.int32))


@lru_cache(maxsize=8)
def _strengths(scale: StrengthScale) -> Ints:
    """The strength of every state, by `[MIXED or SUITED, state]`."""
    size = scale.order.size
    table = np.full((2, state_count(HAND_SIZE)), NO_HAND, np.int32)
    for count in range(1 if scale.order.is_single_card else 0, size + 1):
        states, hands = _natural_hands(scale, count)
        for suited in (False, True) if count == HAND_SIZE and scale.has_flushes else (False,):
            table[int(suited) :, states] = [scale.strength(levels, 0, suited) for levels in hands]
    wilds = rank_multisets.symbol_counts(HAND_SIZE)[: state_count(size - 1), WILD]
    for count in range(size):
        following = transitions(size)[wilds == count]
        # A wild card is whichever rank is best, in or out of the others' suit.
        table[:, following[:, WILD]] = table[:, following[:, :WILD]].max(axis=2)
        table[SUITED, following[:, WILD]] = table[:, following[:, WILD]].max(axis=0)
    return table


def _natural_hands(scale: StrengthScale, count: int) -> tuple[Ints, list[tuple[int, ...]]]:
    """The states of `count` natural cards that can play together, and their levels."""
    choose = combinations if scale.order is HandOrder.BADUGI else combinations_with_replacement
    hands = list(choose(range(len(scale.ranks)), count))
    cards = np.array(scale.ranks, np.uint8)[np.array(hands, np.intp).reshape(len(hands), count)] * 4
    return walk(transitions(HAND_SIZE), np.zeros(len(hands), np.int32), cards.T), hands
