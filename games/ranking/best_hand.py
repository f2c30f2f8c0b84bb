"""Finds the best hand that a player can make under a rule.

Choices of cards that must rank alike share an integer code, and each code is tried once. That keeps
the work bounded however many cards a game deals.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from games.cards import JOKER, Card, rank_of, suit_of
from games.ranking.names import hand_name
from games.ranking.rule import BADUGI_SIZE, HandOrder, HandRule
from games.ranking.strength import NO_HAND, Category, StrengthScale, scale_of

Cards = Sequence[Card]
Wilds = frozenset[Card]
NO_WILDS: Wilds = frozenset()


@dataclass(frozen=True, slots=True)
class Ranked:
    rule: HandRule
    strength: int  # larger is better, in the low orders too; equal strengths tie
    played: tuple[Card, ...]

    @property
    def cards(self) -> tuple[Card, ...]:
        """The cards that play, in the order in which the hand is read."""
        ranks = scale_of(self.rule.order, self.rule.ranks).read(self.strength)[1]
        left = sorted(self.played, reverse=True)
        placed: list[Card | None] = []
        for rank in ranks:
            card = next((card for card in left if rank_of(card) == rank), None)
            placed.append(card)
            if card is not None:
                left.remove(card)
        # What is left is wild, and stands in the gaps.
        return tuple(left.pop() if card is None else card for card in placed)

    @property
    def category(self) -> Category:
        return scale_of(self.rule.order, self.rule.ranks).read(self.strength)[0]

    @property
    def name(self) -> str:
        """Such as "two pair, kings and fours"."""
        return hand_name(self.rule, self.strength)


def best_hand(
    rule: HandRule, hole: Cards, board: Cards = (), wilds: Wilds = NO_WILDS
) -> Ranked | None:
    """The best hand that these cards make, or None if it does not qualify.

    Jokers are always wild. A wild card stands for any card, even one that the hand holds.
    """
    scale = scale_of(rule.order, rule.ranks)
    if rule.order.is_single_card:
        strength, cards = _best_card(rule, scale, hole, board)
    elif rule.order is HandOrder.BADUGI:
        strength, cards = _best_badugi(rule, scale, hole, board, wilds)
    else:
        strength, cards = _best_five(rule, scale, hole, board, wilds)
    return Ranked(rule, strength, cards) if strength >= scale.threshold(rule) else None


def showing_strength(rule: HandRule, exposed: Cards, wilds: Wilds = NO_WILDS) -> int:
    """How good a stud player's face-up cards look under the rule's order: larger is better."""
    ranked = best_hand(HandRule(rule.order, rule.ranks), exposed, (), wilds)
    return ranked.strength if ranked else 0


def card_height(rule: HandRule, card: Card) -> int:
    """Orders single cards by the rule's ranks and then by suit, clubs lowest; a joker is highest.

    This settles the bring-in and odd chips. Higher means a higher card, in the low orders too.
    """
    if card == JOKER:
        return JOKER
    return rule.ranks.index(rank_of(card)) * 4 + suit_of(card)


Found = tuple[int, tuple[Card, ...]]
Choices = dict[int, tuple[Card, ...]]

# A code holds the suits that all its cards could share (4 bits), then a 3-bit count of wild cards,
# then one for each level.
_ANY_SUIT = 15
_WILD = 1 << 4
_FIRST_LEVEL = 7


class _Strengths(dict[int, int]):
    """Code to strength, filled as codes are met."""

    def __init__(self, scale: StrengthScale) -> None:
        self._scale = scale
        self.steps = {
            rank * 4 + suit: (1 << _FIRST_LEVEL + 3 * level, ~_ANY_SUIT | 1 << suit)
            for rank, level in scale.levels.items()
            for suit in range(4)
        }

    def __missing__(self, code: int) -> int:
        levels: list[int] = []
        counts = code >> _FIRST_LEVEL
        while counts:
            level = (counts.bit_length() - 1) // 3
            counts -= 1 << 3 * level
            levels.append(level)
        self[code] = self._scale.strength(tuple(levels[::-1]), code >> 4 & 7, code & _ANY_SUIT > 0)
        return self[code]


_strengths_of = lru_cache(maxsize=32)(_Strengths)


def _best_five(
    rule: HandRule, scale: StrengthScale, hole: Cards, board: Cards, wilds: Wilds
) -> Found:
    strengths = _strengths_of(scale)
    splits = rule.splits(len(hole), len(board))
    if rule.plays_any:
        choices = _choose(strengths, (*hole, *board), sum(splits[0]), wilds)
        code = max(choices, key=strengths.__getitem__)
        return strengths[code], choices[code]
    best: Found = (NO_HAND, ())
    for own_count, shared_count in splits:
        shared_choices = _choose(strengths, board, shared_count, wilds).items()
        for own, own_cards in _choose(strengths, hole, own_count, wilds).items():
            counts, suits = own & ~_ANY_SUIT, own | ~_ANY_SUIT
            for shared, shared_cards in shared_choices:
                strength = strengths[shared + counts & suits]
                if strength > best[0]:
                    best = strength, own_cards + shared_cards
    return best


def _choose(strengths: _Strengths, cards: Cards, count: int, wilds: Wilds) -> Choices:
    """The different ways to take `count` cards. Wild cards are always taken first."""
    wild = tuple(card for card in cards if card == JOKER or card in wilds)[:count]
    natural = [card for card in cards if card != JOKER and card not in wilds]
    needed = count - len(wild)
    spare = len(natural) - needed
    by_size: list[Choices] = [{len(wild) * _WILD | _ANY_SUIT: wild}]
    by_size += [{} for _ in range(needed)]
    for seen, card in enumerate(natural):
        add, keep = strengths.steps[card]
        for size in range(min(seen, needed - 1), max(seen - spare, 0) - 1, -1):
            longer = by_size[size + 1]
            for code, chosen in by_size[size].items():
                longer[code + add & keep] = (*chosen, card)
    return by_size[needed]


def _best_badugi(
    rule: HandRule, scale: StrengthScale, hole: Cards, board: Cards, wilds: Wilds
) -> Found:
    best: Found = (NO_HAND, ())
    for own_count, shared_count in rule.splits(len(hole), len(board)):
        shared_choices = _unlike(scale, board, shared_count, wilds).items()
        for own, own_cards in _unlike(scale, hole, own_count, wilds).items():
            for shared, shared_cards in shared_choices:
                if own & shared:
                    continue
                levels = tuple(n for n in range(len(scale.ranks)) if (own | shared) >> 4 + n & 1)
                cards = (own_cards + shared_cards)[: min(BADUGI_SIZE, len(scale.ranks))]
                strength = scale.strength(levels, len(cards) - len(levels))
                if strength > best[0]:
                    best = strength, cards
    return best


def _unlike(scale: StrengthScale, cards: Cards, most: int, wilds: Wilds) -> Choices:
    """Sets of at most `most` cards that repeat no suit or rank, coded as one bit for each."""
    choices = {0: tuple(card for card in cards if card == JOKER or card in wilds)[:most]}
    for card in cards:
        if card != JOKER and card not in wilds:
            bits = 1 << (card & 3) | 16 << scale.levels[card >> 2]
            for code, chosen in list(choices.items()):
                if len(chosen) < most and not code & bits:
                    choices[code | bits] = (card, *chosen)
    return choices


def _best_card(rule: HandRule, scale: StrengthScale, hole: Cards, board: Cards) -> Found:
    """For a share won by one card. A wild card counts as itself, and a joker does not count."""
    splits = rule.splits(len(hole), len(board))
    cards = (*(hole if (1, 0) in splits else ()), *(board if (0, 1) in splits else ()))
    counting = [card for card in cards if card != JOKER and rule.suit in (None, card & 3)]
    found = ((scale.strength((scale.levels[card >> 2],)), (card,)) for card in counting)
    return max(found, default=(NO_HAND, ()))
