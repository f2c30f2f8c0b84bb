"""A player's best hand under a rule."""

from collections.abc import Sequence
from dataclasses import dataclass

from games.cards import JOKER, Card, rank_of, suit_of
from games.ranking.names import hand_name
from games.ranking.rule import HandOrder, HandRule
from games.ranking.search import best_badugi, best_card, best_five
from games.ranking.strength import Category, scale_of

NO_WILDS: frozenset[Card] = frozenset()


@dataclass(frozen=True, slots=True)
class Ranked:
    rule: HandRule
    strength: int
    """Larger is better, in the low orders too. Equal strengths tie."""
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
    rule: HandRule,
    hole: Sequence[Card],
    board: Sequence[Card] = (),
    wilds: frozenset[Card] = NO_WILDS,
) -> Ranked | None:
    """The best hand that these cards make, or None if it does not qualify.

    Jokers are always wild. A wild card stands for any card, even one that the hand holds.
    """
    scale = scale_of(rule.order, rule.ranks)
    if rule.order.is_single_card:
        strength, cards = best_card(rule, scale, hole, board)
    elif rule.order is HandOrder.BADUGI:
        strength, cards = best_badugi(rule, scale, hole, board, wilds)
    else:
        strength, cards = best_five(rule, scale, hole, board, wilds)
    return Ranked(rule, strength, cards) if strength >= scale.threshold(rule) else None


def showing_strength(
    rule: HandRule, exposed: Sequence[Card], wilds: frozenset[Card] = NO_WILDS
) -> int:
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
