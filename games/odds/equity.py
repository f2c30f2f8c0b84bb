"""Win, tie and equity: exact where that is quick, and sampled otherwise."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.cards import JOKER, Card
from games.errors import InputError
from games.odds.dealers import (
    CountingDealer,
    ListedDeals,
    RandomDeals,
    Rows,
    board_classes,
    deal_count,
    every_deal,
)
from games.odds.known_hand import KnownHand
from games.odds.rank_multisets import Column, Flags, Floats, Ints
from games.odds.ranker import ranker_of
from games.odds.runout import Runout, needs_sampling
from games.ranking.rule import HandOrder
from games.ranking.strength import NO_HAND
from games.rules.model import DealStep, DiscardStep, Effect, Share
from games.slots import Kind

Parts = NDArray[np.float32]

_QUICK_LOOKUPS = 50_000_000  # an exact answer is the default up to this: some tenths of a second
_MOST_LISTED = 20_000_000  # listing more deals would take too much memory
_ONE_PERCENT_TRIALS = 10_000
_FEWEST_TRIALS = 200
_MOST_LOOKUPS = 100_000_000
_SAMPLE_LOOKUPS = 6_000_000
_MOST_TRIALS = 200_000
_BATCH = 32_768
_BATCH_CARDS = 1 << 23
_BOARD_CLASSES = 150_000
_RANGE_TRIES = 200
_FEW_CARDS = 7


class OddsError(InputError, ValueError):
    """A question about odds that has no answer."""


@dataclass(frozen=True)
class Odds:
    """Fractions, one for each live seat in order. `win` is the whole pot, `tie` any part of it."""

    equity: tuple[float, ...]
    win: tuple[float, ...]
    tie: tuple[float, ...]
    error: tuple[float, ...]  # half the 95% interval of the equity; 0 when exact
    exact: bool
    deals: int


def odds_of(
    known: KnownHand, rng: Generator, trials: int | None = None, exact: bool = False
) -> Odds:
    """With `trials` it always samples, and with `exact` it never does."""
    count, lookups = _DealCount(known), lookups_per_trial(known)
    if exact and not 0 < count.deals <= _MOST_LISTED:
        cause = "draws and extra cards" if needs_sampling(known) else "this many deals"
        raise OddsError(f"Odds with {cause} can only be sampled. Leave out --exact.")
    quick = trials is None and count.deals * lookups <= _QUICK_LOOKUPS
    listed = count.deals > 0 and (exact or quick)
    if listed:
        batches = _every(known, count)
    else:
        usual = max(enough_trials(known), min(_SAMPLE_LOOKUPS // lookups, _MOST_TRIALS))
        batches = _sampled(known, trials or usual, rng)
    sums, deals = np.zeros((4, len(known.live))), 0.0
    for runout, weights in batches:
        runout.finish()
        parts = pot_parts(known.game.shares, runout.strengths())
        sums += _sums(parts, weights)
        deals += parts.shape[1] if weights is None else weights.sum()
    equity, square, win, part = sums / deals
    error = (not listed) * 1.96 * np.sqrt((square - equity**2).clip(0) / deals)
    tie = (part - win).clip(0)
    equity, win, tie, error = (tuple(row.tolist()) for row in (equity, win, tie, error))
    return Odds(equity, win, tie, error, listed, round(deals))


def enough_trials(known: KnownHand) -> int:
    """Enough for ±1%, unless the game has so many cards that this would take seconds."""
    return max(_FEWEST_TRIALS, min(_ONE_PERCENT_TRIALS, _MOST_LOOKUPS // lookups_per_trial(known)))


def _sums(parts: Parts, weights: Floats | None) -> Floats:
    rows = parts, parts * parts, parts > 0.9999, parts > 0
    if weights is not None:
        return np.array([(row * weights).sum(axis=1) for row in rows])
    counts = [list(map(np.count_nonzero, row)) for row in rows[2:]]
    return np.array([parts.sum(axis=1, dtype=float), rows[1].sum(axis=1), *counts])


class _DealCount:
    """How many deals an exact answer has to list, or 0 if they can only be sampled."""

    def __init__(self, known: KnownHand) -> None:
        game, self.unseen = known.game, known.unseen()
        self.ranges = _range_places(known, self.unseen)
        self.piles: Counter[object] = Counter()
        self.deals = 0
        self.by_class = False
        if needs_sampling(known) or len(self.unseen) > np.iinfo(np.uint8).max:
            return
        tally = CountingDealer(game.deck)
        given = {seat: [tally.any, tally.any] for seat in self.ranges}
        runout = Runout(known, tally, given)
        runout.finish()
        self.piles = tally.piles
        hands = prod(places.shape[1] for places in self.ranges.values())
        left = len(self.unseen) - 2 * len(self.ranges)
        self.deals = hands * deal_count(left, list(self.piles.values()))
        whole_board = len(runout.board) == 5 and list(self.piles.values()) == [5]
        if whole_board and not self.ranges and _boards_fall_in_classes(known, runout):
            self.by_class, self.deals = True, min(self.deals, _BOARD_CLASSES)


def _boards_fall_in_classes(known: KnownHand, runout: Runout) -> bool:
    game = known.game
    most_held = max(map(len, runout.hands.values()))
    return (
        not known.wilds
        and JOKER not in game.deck
        and len(set(game.deck)) == len(game.deck)
        and all(held.kind is Kind.COMMUNITY for held in runout.board)
        and all(placed.owner is not None for placed in known.cards)
        and all(
            min(most_held, share.rule.from_hole[1]) <= 2
            and share.rule.order in (HandOrder.HIGH, HandOrder.SHORT_DECK, HandOrder.ACE_TO_FIVE)
            for share in game.shares
        )
    )


def _range_places(known: KnownHand, unseen: Sequence[Card]) -> dict[int, Rows]:
    """For each seat with a range, the places in `unseen` of each hand that it can still hold."""
    place = {card: index for index, card in enumerate(unseen)}
    ranges = {}
    for seat, combos in known.ranges.items():
        hands = [(place[a], place[b]) for a, b in combos if a in place and b in place]
        if not hands:
            raise OddsError(f"No hand in player {seat + 1}'s range is left in the deck.")
        ranges[seat] = np.array(hands, np.uint8).T
    return ranges


def _without_clashes(places: Rows) -> Rows:
    taken = np.bitwise_or.reduce(np.uint64(1) << places, axis=0)
    kept: Rows = places[:, np.bitwise_count(taken) == len(places)]
    return kept


def _by_seat(seats: Sequence[int], cards: Rows) -> dict[int, list[Column]]:
    return {seat: list(cards[2 * index : 2 * index + 2]) for index, seat in enumerate(seats)}


def _every(known: KnownHand, count: _DealCount) -> Iterator[tuple[Runout, Floats | None]]:
    taken: Rows = np.empty((0, 1), np.uint8)
    for places in count.ranges.values():
        both = np.repeat(taken, places.shape[1], axis=1), np.tile(places, taken.shape[1])
        taken = _without_clashes(np.concatenate(both))
    if not taken.shape[1]:
        raise OddsError("These ranges cannot all be dealt at once.")
    weights = None
    if count.by_class:
        rows, weights = board_classes(count.unseen)
    else:
        rows = every_deal(count.unseen, list(count.piles.values()), taken)
    for start in range(0, rows.shape[1], _BATCH):
        batch = np.ascontiguousarray(rows[:, start : start + _BATCH])
        source = ListedDeals(count.piles, batch[len(taken) :])
        runout = Runout(known, source, _by_seat(list(count.ranges), batch))
        yield runout, None if weights is None else weights[start : start + _BATCH]


def _sampled(known: KnownHand, trials: int, rng: Generator) -> Iterator[tuple[Runout, None]]:
    unseen = known.unseen()
    ranges = _range_places(known, unseen)
    batch = min(_BATCH, _BATCH_CARDS // len(known.game.deck))
    for start in range(0, trials, batch):
        size = min(batch, trials - start)
        places = _deal_ranges(list(ranges.values()), size, rng)
        source = RandomDeals(unseen, len(known.game.deck), places.shape[1], rng)
        source.take(places)
        given = _by_seat(list(ranges), np.array(unseen, np.uint8)[places])
        yield Runout(known, source, given), None
        if places.shape[1] < size:
            return


def _deal_ranges(ranges: Sequence[Rows], trials: int, rng: Generator) -> Rows:
    """Deals each range separately and drops the trials that use a card twice, which is unbiased.

    If nearly all trials are dropped, this returns fewer than were asked for.
    """
    if not ranges:
        return np.empty((0, trials), np.uint8)
    found: list[Rows] = []
    while sum(part.shape[1] for part in found) < trials and len(found) < _RANGE_TRIES:
        picks = [places.take(rng.integers(places.shape[1], size=_BATCH), 1) for places in ranges]
        found.append(_without_clashes(np.concatenate(picks)))
    places = np.concatenate(found, axis=1)[:, :trials]
    if places.shape[1] < min(trials, 100):
        raise OddsError("These ranges share too many cards to be dealt at once.")
    return places


def lookups_per_trial(known: KnownHand) -> int:
    """Roughly how many table look-ups one trial takes, which decides how many are affordable."""
    game, players = known.game, len(known.live)
    ahead = [step for step in game.steps[known.step :] if isinstance(step, DealStep)]
    held = max(sum(placed.owner == seat for placed in known.cards) for seat in known.live)
    held += sum(step.count for step in ahead if step.kind is Kind.PLAYER)
    extras = sum(trigger.effect is Effect.EXTRA_CARD for trigger in game.triggers)
    held += extras * sum(step.count for step in ahead if step.deals_upcards)
    board = [placed.card.boards for placed in known.cards if placed.owner is None]
    board += [s.boards for s in ahead if s.kind is Kind.COMMUNITY for _ in range(s.count)]
    for step in game.steps[known.step :]:
        if isinstance(step, DiscardStep) and step.redeal_kind is Kind.COMMUNITY:
            board += [()] * held * players
    ranking = sum(
        ranker_of(share.rule).cost(held, sum(not names or name in names for names in board))
        for share in game.shares
        for name in share.boards
    )
    # Past draws count too, because a bot replays them to estimate an opponent's range.
    draws = sum(isinstance(step, DiscardStep) for step in game.steps)
    return players * (held + ranking * (1 + (draws << min(held, _FEW_CARDS)))) + len(board)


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
