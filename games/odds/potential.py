"""A hand's *potential*: how promising it is before all its cards are dealt or drawn.

For a finished hand, that is its chance of beating a typical opponent. For an unfinished hand, it is
the average over the cards that could complete it. Before a draw, it is the potential of the best
cards to keep. This gives sensible draws in high, low, badugi and wild-card games alike.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from games.cards import JOKER, Card
from games.odds import rank_multisets
from games.odds.dealers import RandomDeals
from games.odds.rank_multisets import SYMBOLS, WILD, Floats, Ints, state_count, symbol_counts
from games.odds.ranker import MIXED, SUITED, Ranker, ranker_of
from games.ranking.rule import BADUGI_SIZE, HAND_SIZE, HandOrder, HandRule
from games.ranking.strength import NO_HAND
from games.rules.model import Game, Share
from games.slots import Kind

CERTAIN = 1 << 24  # the potential of a hand that always wins
MOST_DRAWS = 3  # looking further ahead changes few decisions
_POPULATION = 10_000
_BIG_POTS = 0.35


class Potential:
    """Rankers that give potentials, for hands of `size` cards in a game with `draws` draws."""

    def __init__(self, rule: HandRule, deck: tuple[Card, ...], size: int, draws: int) -> None:
        self._size = size
        self._badugi = rule.order is HandOrder.BADUGI
        copies = Counter(card >> 2 for card in deck)
        unheld = [copies[symbol] for symbol in range(SYMBOLS)] - symbol_counts(HAND_SIZE)
        unheld = unheld[: state_count(size - 1)].clip(0)
        self._chances: Floats = unheld / unheld.sum(axis=1, keepdims=True).clip(1)
        beaten = _share_beaten(rule, deck, size)
        # Opponents draw too, and those who stay in hold more than average: raise the bar until a
        # hand dealt at random wins as often as it would against two of them.
        power = 1.0
        for _ in range(3 if draws else 0):
            keeping = self._before_draws(beaten**power, draws)[-1]
            average = self._filled(self._held(keeping) / CERTAIN)[MIXED, 0] / CERTAIN
            power = max(1.0, min(2 * power * average / max(1 - average, 0.01), 300.0))
        # The very best hands also win the bigger pots, which is why players draw to straights.
        values = (1 - _BIG_POTS) * beaten**power + _BIG_POTS * beaten ** (4 * power)
        tables = self._before_draws(values, max(draws, 1))
        self._keeping = [Ranker(rule, table) for table in tables]
        self._holding = [self._keeping[0], *(Ranker(rule, self._held(table)) for table in tables)]

    def keeping(self, draws: int) -> Ranker:
        """Values the cards kept at a draw, when this many draws are left, that one included."""
        return self._keeping[max(0, min(draws, len(self._keeping)) - 1)]

    def holding(self, draws: int) -> Ranker:
        """Values a hand that has this many draws ahead of it."""
        return self._holding[min(draws, len(self._keeping))]

    def _before_draws(self, values: Floats, draws: int) -> list[Ints]:
        tables = [self._filled(values)]
        while len(tables) < draws:
            tables.append(self._filled(self._held(tables[-1]) / CERTAIN))
        return tables

    def _held(self, keeping: Ints) -> Ints:
        held = keeping.copy()
        for row in held:
            rank_multisets.spread_best(row, 0, self._size)
        return held

    def _filled(self, values: Floats) -> Ints:
        """Gives each incomplete hand the average value of the hands that it can become."""
        values = values.copy()
        in_suit = np.where(np.arange(SYMBOLS) == WILD, 1, 0.25)
        for size in range(self._size - 1, -1, -1):
            # In badugi a card may not fit, so hands short by several cards get several tries.
            part = slice(0 if self._badugi else state_count(size - 1), state_count(size))
            following, chances = (
                rank_multisets.transitions(HAND_SIZE)[part, :SYMBOLS],
                self._chances[part],
            )
            mixed = values[MIXED].take(following)
            if self._badugi:
                held = symbol_counts(HAND_SIZE)[part]
                fits = (held == 0) * (1 - held[:, :WILD].sum(axis=1, keepdims=True) / BADUGI_SIZE)
                fits[:, WILD] = 1
                gain = chances * fits * (mixed - values[MIXED, part, None])
                values[:, part] += gain.sum(axis=1)
            else:
                suited = in_suit * values[SUITED].take(following) + (1 - in_suit) * mixed
                values[MIXED, part] = (chances * mixed).sum(axis=1)
                values[SUITED, part] = (chances * suited).sum(axis=1)
        return (values * CERTAIN).astype(np.int32)


def _share_beaten(rule: HandRule, deck: tuple[Card, ...], size: int) -> Floats:
    """For each state, the share of hands dealt at random that it beats."""
    ranker = ranker_of(HandRule(rule.order, rule.ranks, suit=rule.suit))
    deals = RandomDeals(deck, len(deck), _POPULATION, np.random.default_rng(0))
    dealt = np.sort(ranker.rank([[deals.deal() for _ in range(size)]], [])[0])
    strengths = ranker_of(rule).values
    distinct, places = np.unique(strengths, return_inverse=True)
    beaten = (dealt.searchsorted(distinct) + dealt.searchsorted(distinct, "right")) / 2
    # The second term keeps apart the hands that are too rare to have been dealt.
    shares = 0.999 * beaten / _POPULATION + np.linspace(0, 0.001, len(distinct))
    return np.where(strengths == NO_HAND, 0.0, shares[places.reshape(strengths.shape)])


potential_of = lru_cache(maxsize=16)(Potential)


@lru_cache(maxsize=16)
def potentials(game: Game) -> Sequence[tuple[Share, Potential]]:
    """The shares worth drawing to. A single card counts only when nothing else is played for."""
    deck = tuple(JOKER if card in game.wilds else card for card in game.deck)
    dealt = sum(s.count for s in game.deals if s.kind is not Kind.NONE)
    draws = min(game.draws_from(0), MOST_DRAWS)
    shares = [share for share in game.shares if not share.rule.order.is_single_card]
    return [
        (share, potential_of(share.rule, deck, max(1, min(share.rule.full_size, dealt)), draws))
        for share in shares or game.shares
    ]
