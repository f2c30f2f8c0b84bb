"""Hands in the words that players use."""

from games.cards import ACE, RANK_NAMES, RANKS, SUIT_NAMES, rank_plural
from games.ranking.rule import BADUGI_SIZE, HandOrder, HandRule
from games.ranking.strength import Category, scale_of

_PHRASES = {
    Category.HIGH_CARD: "{top} high",
    Category.PAIR: "a pair of {tops}",
    Category.TWO_PAIR: "two pair, {tops} and {seconds}",
    Category.THREE_OF_A_KIND: "three {tops}",
    Category.STRAIGHT: "straight, {top} high",
    Category.FLUSH: "flush, {top} high",
    Category.FULL_HOUSE: "full house, {tops} full of {seconds}",
    Category.FOUR_OF_A_KIND: "four {tops}",
    Category.STRAIGHT_FLUSH: "straight flush, {top} high",
    Category.FIVE_OF_A_KIND: "five {tops}",
}


def hand_name(rule: HandRule, strength: int) -> str:
    category, ranks = scale_of(rule.order, rule.ranks).read(strength)
    if not ranks:
        return "no cards"
    top = ranks[0]
    spelled = "-".join(RANKS[rank] for rank in ranks)
    if rule.order.is_single_card:
        suit = "" if rule.suit is None else f" of {SUIT_NAMES[rule.suit]}"
        return RANK_NAMES[top] + suit
    if rule.order is HandOrder.BADUGI:
        if len(ranks) == BADUGI_SIZE:
            return f"badugi, {spelled}"
        return f"{('one', 'two', 'three')[len(ranks) - 1]}-card hand, {spelled}"
    if rule.order.is_low and category is Category.HIGH_CARD:
        return f"{RANK_NAMES[top]} low, {spelled}"
    if category is Category.STRAIGHT_FLUSH and ranks == list(range(ACE, ACE - 5, -1)):
        return "royal flush"
    second = next((rank for rank in ranks if rank != top), top)
    return _PHRASES[category].format(
        top=RANK_NAMES[top], tops=rank_plural(top), seconds=rank_plural(second)
    )
