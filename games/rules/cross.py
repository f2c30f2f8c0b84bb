"""Two boards that meet in one card, which players lay out as a cross."""

from functools import lru_cache
from typing import NamedTuple

from games.rules.model import ChangeStep, Game, IfShort
from games.slots import Kind

_ACROSS = ("row", "across", "horizontal")


class Cross(NamedTuple):
    column: str  # the names of the two boards
    row: str
    height: int  # in cards, with the centre
    width: int


@lru_cache(maxsize=64)
def cross_of(game: Game) -> Cross | None:
    """None unless the deal alone lays out two boards that share one card and no other."""
    moves_cards = any(
        step.new_kind is not None and Kind.COMMUNITY in (step.kind, step.new_kind)
        for step in game.steps_of(ChangeStep)
    )
    may_add_cards = any(step.if_short is IfShort.COMMUNITY for step in game.deals)
    if len(game.boards) != 2 or moves_cards or may_add_cards:
        return None
    deals = [step for step in game.deals if step.kind is Kind.COMMUNITY]
    cards = [set(step.boards or game.boards) for step in deals for _ in range(step.count)]
    sizes = {name: sum(name in card for card in cards) for name in game.boards}
    if sum(len(card) == 2 for card in cards) != 1 or min(sizes.values()) < 3:
        return None
    # A screen is wider than it is high, so the shorter board stands upright.
    column, row = sorted(sizes, key=lambda name: (name.lower() in _ACROSS, sizes[name]))
    return Cross(column, row, sizes[column], sizes[row])
