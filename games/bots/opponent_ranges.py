"""Simulated endings of a hand, each weighted by how well it explains the opponents' play.

A player who raises one time in four is taken to do so mostly with the best quarter of the hands
that they could hold. Calls, checks and the number of cards drawn are read in the same way.
"""

from collections.abc import Sequence
from math import log2
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from games.bots.opponent_stats import BettingHistory, Choice, Decision, PlayerStats
from games.odds.known_hand import KnownHand, discard_counts
from games.odds.rank_multisets import Floats, Ints
from games.odds.runout import UNDEALT, Runout, sampled_runout
from games.rules.model import DiscardStep
from games.view import HandView

_BLUR = 0.07  # how unsure we are of where a player draws the line between two actions
_BLUFFS = 0.07
_TRAPS = 0.35
_ODD_DRAWS = 0.04


class Endings(NamedTuple):
    seats: tuple[int, ...]
    strengths: list[Ints]  # for each share, [player, trial]
    weights: Floats  # they add up to 1
    standing: dict[int, Floats]  # where each opponent's hand lies in their range now, 0 to 1


def simulate(
    view: HandView,
    known: KnownHand,
    profiles: Sequence[PlayerStats] | None,
    trials: int,
    rng: Generator,
) -> Endings:
    """With no profiles, opponents are as likely to hold one hand as another."""
    runout = sampled_runout(known, trials, rng)
    decisions = BettingHistory(view.events).decisions
    weights, standing = np.ones(trials), {}
    for seat in known.live:
        if seat != view.seat:
            reader = _RangeReader(view, runout, seat, trials)
            if profiles:
                reader.read(decisions, profiles[seat])
            weights *= reader.weights
            standing[seat] = reader.standing(UNDEALT)
    runout.finish()
    return Endings(known.live, runout.strengths(), weights / weights.sum(), standing)


class _RangeReader:
    """Weights each trial by how well one opponent's cards in it explain their actions."""

    def __init__(self, view: HandView, runout: Runout, seat: int, trials: int) -> None:
        self._runout, self._seat = runout, seat
        self._draws = view.game.draws_from(0)
        steps = [s for s in view.game.steps_of(DiscardStep) if s.is_for(seat, len(view.seats))]
        self._thrown = list(zip(steps, discard_counts(view, seat), strict=False))
        self._hidden = all(card.face is None for card in view.seats[seat].cards)
        self._done = 0
        self._potentials: dict[int, Ints] = {}
        self.weights: Floats = np.ones(trials)

    def read(self, decisions: list[Decision], profile: PlayerStats) -> None:
        for decision in decisions:
            if decision.seat == self._seat:
                self._draw_up_to(decision.draws, profile)
                self.weights *= _likelihood(decision, self.standing(decision.slots), profile)
        self._draw_up_to(len(self._thrown), profile)

    def standing(self, slots: int) -> Floats:
        """The share of the opponent's range that each trial's hand beat, with `slots` dealt."""
        cards = (*self._runout.hands[self._seat], *self._runout.board)
        dealt = [held.slot for held in cards if held.slot < slots or self._thrown]
        before = max(dealt, default=0) + 1
        if before not in self._potentials:
            self._potentials[before] = self._runout.potential(self._seat, self._draws, before)
        places = np.unique(self._potentials[before], return_inverse=True)[1]
        mass = np.bincount(places, self.weights)
        standing: Floats = ((mass.cumsum() - mass / 2) / mass.sum())[places]
        return standing

    def _draw_up_to(self, count: int, profile: PlayerStats) -> None:
        for step, thrown in self._thrown[self._done : count]:
            self._done += 1
            if not step.is_draw:
                continue
            if self._hidden:
                natural = self._runout.draw(self._seat, step, self._draws, thrown)
                # Standing pat reveals little about a player who does it with most hands.
                careless = (profile.pats / profile.draws) ** 4
                self.weights *= np.where(natural, 1, max(_ODD_DRAWS, careless))
            self._draws -= 1
            self._potentials.clear()


def _above(standing: Floats, line: float) -> Floats:
    chance: Floats = 1 / (1 + np.exp((line - standing) / _BLUR))
    return chance


def _likelihood(decision: Decision, standing: Floats, profile: PlayerStats) -> Floats:
    habit = profile.habit(decision.round_kind, decision.facing)
    raises = habit.rate(Choice.RAISE)
    if decision.choice is Choice.RAISE:
        # A bet of more than the pot is rarer, and stronger.
        raises **= 1 + 0.25 * log2(max(decision.size, 1))
        return _BLUFFS + _above(standing, 1 - raises)
    not_raising: Floats = 1 - (1 - _TRAPS) * _above(standing, 1 - raises) * min(1, raises / _BLUR)
    if not decision.price:
        return not_raising
    return not_raising * (_BLUFFS + _above(standing, habit.folds_at(decision.price)))
