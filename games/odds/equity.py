"""Win, tie and equity: exact where that is quick, and sampled otherwise."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import prod

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from games.cards import JOKER
from games.errors import InputError
from games.odds import dealers
from games.odds.dealers import Rows
from games.odds.known_hand import KnownHand
from games.odds.rank_multisets import Flags, Floats, Ints
from games.odds.ranker import ranker_of
from games.odds.runout import CardSource, Runout, needs_sampling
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
    deals, lookups = _Deals(known), lookups_per_trial(known)
    if exact and not 0 < deals.count <= _MOST_LISTED:
        cause = "draws and extra cards" if needs_sampling(known) else "this many deals"
        raise OddsError(f"Odds with {cause} can only be sampled. Leave out --exact.")
    quick = trials is None and deals.count * lookups <= _QUICK_LOOKUPS
    listed = deals.count > 0 and (exact or quick)
    usual = max(enough_trials(known), min(_SAMPLE_LOOKUPS // lookups, _MOST_TRIALS))
    sums, total = np.zeros((4, len(known.live))), 0.0
    for runout, weights in deals.listed() if listed else deals.sampled(trials or usual, rng):
        runout.finish()
        parts = pot_parts(known.game.shares, runout.strengths())
        sums += _sums(parts, weights)
        total += parts.shape[1] if weights is None else weights.sum()
    equity, square, win, part = sums / total
    error = (not listed) * 1.96 * np.sqrt((square - equity**2).clip(0) / total)
    tie = (part - win).clip(0)
    equity, win, tie, error = (tuple(row.tolist()) for row in (equity, win, tie, error))
    return Odds(equity, win, tie, error, listed, round(total))


def enough_trials(known: KnownHand) -> int:
    """Enough for ±1%, unless the game has so many cards that this would take seconds."""
    return max(_FEWEST_TRIALS, min(_ONE_PERCENT_TRIALS, _MOST_LOOKUPS // lookups_per_trial(known)))


def _sums(parts: Parts, weights: Floats | None) -> Floats:
    rows = parts, parts * parts, parts > 0.9999, parts > 0
    if weights is not None:
        return np.array([(row * weights).sum(axis=1) for row in rows])
    counts = [list(map(np.count_nonzero, row)) for row in rows[2:]]
    return np.array([parts.sum(axis=1, dtype=float), rows[1].sum(axis=1), *counts])


class _Deals:
    """The ways to deal the unknown cards, which come in batches with a weight for each trial."""

    def __init__(self, known: KnownHand) -> None:
        self._known, self._unseen = known, known.unseen()
        # For each seat with a range, the places in `unseen` of each hand that it can still hold.
        self._ranges: dict[int, Rows] = {}
        place = {card: index for index, card in enumerate(self._unseen)}
        for seat, combos in known.ranges.items():
            hands = [(place[a], place[b]) for a, b in combos if a in place and b in place]
            if not hands:
                raise OddsError(f"No hand in player {seat + 1}'s range is left in the deck.")
            self._ranges[seat] = np.array(hands, np.uint8).T
        self.count = 0  # how many an exact answer has to list; 0 if they can only be sampled
        if needs_sampling(known) or len(self._unseen) > np.iinfo(np.uint8).max:
            return
        tally = dealers.CountingDealer(known.game.deck)
        runout = Runout(known, tally, {seat: [tally.any, tally.any] for seat in self._ranges})
        runout.finish()
        self._piles, sizes = tally.piles, list(tally.piles.values())
        self.count = prod(places.shape[1] for places in self._ranges.values())
        self.count *= dealers.deal_count(len(self._unseen) - 2 * len(self._ranges), sizes)
        only_board = len(runout.board) == 5 and sizes == [5] and not self._ranges
        self._by_class = only_board and _boards_fall_in_classes(known, runout)
        if self._by_class:
            self.count = min(self.count, _BOARD_CLASSES)

    def listed(self) -> Iterator[tuple[Runout, Floats | None]]:
        taken: Rows = np.empty((0, 1), np.uint8)
        for places in self._ranges.values():
            both = np.repeat(taken, places.shape[1], axis=1), np.tile(places, taken.shape[1])
            taken = _without_clashes(np.concatenate(both))
        if not taken.shape[1]:
            raise OddsError("These ranges cannot all be dealt at once.")
        weights = None
        if self._by_class:
            rows, weights = dealers.board_classes(self._unseen)
        else:
            rows = dealers.every_deal(self._unseen, list(self._piles.values()), taken)
        for start in range(0, rows.shape[1], _BATCH):
            batch = np.ascontiguousarray(rows[:, start : start + _BATCH])
            runout = self._runout(dealers.ListedDeals(self._piles, batch[len(taken) :]), batch)
            yield runout, None if weights is None else weights[start : start + _BATCH]

    def sampled(self, trials: int, rng: Generator) -> Iterator[tuple[Runout, None]]:
        deck = len(self._known.game.deck)
        batch = min(_BATCH, _BATCH_CARDS // deck)
        for start in range(0, trials, batch):
            size = min(batch, trials - start)
            places = _deal_ranges(list(self._ranges.values()), size, rng)
            source = dealers.RandomDeals(self._unseen, deck, places.shape[1], rng)
            source.take(places)
            yield self._runout(source, np.array(self._unseen, np.uint8)[places]), None
            if places.shape[1] < size:
                return

    def _runout(self, source: CardSource, cards: Rows) -> Runout:
        given = {seat: list(cards[2 * n : 2 * n + 2]) for n, seat in enumerate(self._ranges)}
        return Runout(self._known, source, given)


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


def _without_clashes(places: Rows) -> Rows:
    taken = np.bitwise_or.reduce(np.uint64(1) << places, axis=0)
    return places[:, np.bitwise_count(taken) == len(places)]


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
    ahead = game.steps_of(DealStep, known.step)
    held = max(map(known.count_held, known.live))
    held += sum(step.count for step in ahead if step.kind is Kind.PLAYER)
    extras = len(game.triggers_of(Effect.EXTRA_CARD))
    held += extras * sum(step.count for step in ahead if step.deals_upcards)
    board = [placed.card.boards for placed in known.cards if placed.owner is None]
    board += [s.boards for s in ahead if s.kind is Kind.COMMUNITY for _ in range(s.count)]
    for step in game.steps_of(DiscardStep, known.step):
        if step.redeal_kind is Kind.COMMUNITY:
            board += [()] * held * players
    ranking = sum(
        ranker_of(share.rule).cost(held, sum(not names or name in names for names in board))
        for share in game.shares
        for name in share.boards
    )
    # Past draws count too, because a bot replays them to estimate an opponent's range.
    draws = len(game.steps_of(DiscardStep))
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
