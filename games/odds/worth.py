"""What hands are worth before the showdown, and which cards to throw away."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import combinations, islice

import numpy as np

from games.cards import JOKER
from games.engine.slots import Kind
from games.odds.multisets import Flags
from games.odds.potential import MOST_DRAWS, Potential, potential_of
from games.rules.model import DealStep, DiscardStep, Game, Share

_MOST_KEEPS = 40
"""Of each size. Only a draw from eight cards or more has more ways than this."""


def is_draw(step: object) -> bool:
    return isinstance(step, DiscardStep) and step.redeal_kind is Kind.PLAYER


def draws_from(game: Game, step: int) -> int:
    return sum(map(is_draw, game.steps[step:]))


@lru_cache(maxsize=16)
def potentials(game: Game) -> Sequence[tuple[Share, Potential]]:
    """The shares worth drawing to. A single card counts only when nothing else is played for."""
    deck = tuple(JOKER if card in game.wilds else card for card in game.deck)
    dealt = sum(s.count for s in game.steps if isinstance(s, DealStep) and s.kind is not Kind.NONE)
    draws = min(draws_from(game, 0), MOST_DRAWS)
    shares = [share for share in game.shares if not share.rule.order.is_single_card]
    return [
        (share, potential_of(share.rule, deck, max(1, min(share.rule.full_size, dealt)), draws))
        for share in shares or game.shares
    ]


@lru_cache(maxsize=64)
def keeps(cards: int, kept: int) -> Flags:
    """The ways to keep this many of the cards: one row of flags for each."""
    ways = islice(combinations(range(cards), kept), _MOST_KEEPS)
    return np.array([[place in way for place in range(cards)] for way in ways], np.bool_)
