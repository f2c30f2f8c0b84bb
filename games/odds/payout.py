"""Each player's part of the pot, in many showdowns at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from games.odds.rank_multisets import Flags, Ints
from games.ranking.strength import NO_HAND
from games.rules.model import Share

Parts = NDArray[np.float32]


def pot_parts(
    shares: Sequence[Share], strengths: Sequence[Ints], playing: Flags | None = None
) -> Parts:
    """`[player, trial]`, among all players or those `playing`. Odd chips are left out of it."""
    if playing is not None:
        strengths = [np.where(playing, each, NO_HAND - 1) for each in strengths]
    splits = [_split(each) for each in strengths]
    if len(shares) == 1:
        return splits[0][0]
    boards: dict[tuple[str, ...], list[tuple[Parts, Flags]]] = {}
    for share, split in zip(shares, splits, strict=True):
        boards.setdefault(share.boards, []).append(split)
    total = np.zeros(strengths[0].shape, np.float32)
    boards_won = np.zeros_like(total[0])
    for group in boards.values():
        shares_won = np.sum([won for _, won in group], axis=0, dtype=np.float32)
        boards_won += shares_won > 0
        for parts, won in group:
            total += parts * (won / shares_won.clip(1))
    # Where nobody qualifies for anything, everyone ties for the first share.
    return np.where(boards_won > 0, total / boards_won.clip(1), splits[0][0])


def _split(strengths: Ints) -> tuple[Parts, Flags]:
    """Equal parts for the best hands, and whether they qualify."""
    best = strengths.max(axis=0)
    winners = strengths == best
    count = winners.view(np.uint8).sum(axis=0, dtype=np.uint8)
    return winners * (1 / count.astype(np.float32)), best > NO_HAND
