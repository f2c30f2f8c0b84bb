"""The expected value of putting chips in, over simulated endings. Folding is worth 0."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from games.bots.opponent_ranges import Endings
from games.bots.opponent_stats import BettingHistory, Choice, PlayerStats
from games.events import Posted
from games.odds.equity import pot_parts
from games.odds.rank_multisets import Flags, Floats
from games.rules.model import BetStep
from games.turns import BetTurn
from games.view import HandView

_BEHIND = 0.85  # a hand with less than this much of an even share is behind
_LATER_BETTING = 0.22
"""How much each later round (two at most) adds to a sure winner's pot, and takes from a loser's."""


class Prospect(NamedTuple):
    value: float  # chips gained, on average, over folding now
    equity: float  # the share of the pot, in the endings where someone stays
    folds: float  # how often everyone else folds
    rivals: float  # how many stay, on average, when any do

    @property
    def is_behind(self) -> bool:
        return self.equity < _BEHIND / (1 + self.rivals)


class BetValuer:
    def __init__(
        self, view: HandView, turn: BetTurn, endings: Endings, profiles: Sequence[PlayerStats]
    ) -> None:
        self._view, self._turn, self._endings, self._profiles = view, turn, endings, profiles
        self._me = endings.seats.index(turn.seat)
        self._paid = [seat.total for seat in view.seats]  # without dead money
        for event in view.events:
            if isinstance(event, Posted) and not event.live:
                self._paid[event.seat] -= event.amount
        self._rounds_left = len(view.game.steps_of(BetStep, view.step + 1))
        self._history = BettingHistory(view.events)

    def prospect(self, to: int) -> Prospect:
        """What to expect from bringing this seat's bet for the round up to `to`."""
        turn, weights = self._turn, self._endings.weights
        cost, raising = to - turn.bet, to > turn.level
        playing, raised = self._answers(max(to, turn.level), cost, raising)
        won, parts = self._winnings(to, playing)
        staying = playing.sum(axis=0) - 1
        contested = weights * (staying > 0)
        equity = float(parts @ contested / max(contested.sum(), 1e-9))
        rivals = max(1, float(staying @ contested / max(contested.sum(), 1e-9)))
        others = (s for n, s in enumerate(self._view.seats) if s.live and n != turn.seat)
        if cost < turn.stack and self._rounds_left and any(s.stack + s.bet > to for s in others):
            edge = 2 * equity ** (1 / rivals) - 1.15
            won *= 1 + (contested > 0) * _LATER_BETTING * min(self._rounds_left, 2) * edge
        value = float(won @ weights) - cost
        if raising and cost < turn.stack:
            value += self._cost_of_a_reraise(to, weights * raised, won, parts)
        return Prospect(value, equity, 1 - float(contested.sum()), rivals)

    def _answers(self, level: int, cost: int, raising: bool) -> tuple[Flags, Flags]:
        """Who stays in each ending, as `[player, trial]`, and the endings where someone raises."""
        endings = self._endings
        playing = np.ones((len(endings.seats), len(endings.weights)), np.bool_)
        raised = ~playing[0]
        for row, number in enumerate(endings.seats):
            seat = self._view.seats[number]
            owed = min(level - seat.bet, seat.stack)
            if row == self._me or owed <= 0:
                continue
            facing = self._history.facing(number, raising)
            habit = self._profiles[number].habit(self._history.round_kind, facing)
            folds = habit.folds_at(owed / (self._turn.pot + cost + owed))
            playing[row] = endings.standing[number] >= folds
            if owed < seat.stack:
                raised |= endings.standing[number] > 1 - habit.rate(Choice.RAISE)
        return playing, raised

    def _winnings(self, to: int, playing: Flags) -> tuple[Floats, Floats]:
        """The chips collected in each ending, side pots included, and the part of the main pot."""
        view, endings, paid = self._view, self._endings, self._paid
        final = np.repeat(np.array(paid, float)[:, None], playing.shape[1], axis=1)
        limits = []
        for row, number in enumerate(endings.seats):
            seat = view.seats[number]
            added = max(0, min(max(to, self._turn.level) - seat.bet, seat.stack))
            final[number] += added * playing[row]
            limits.append(paid[number] + added)
        layers, below = [], float(sum(paid) - view.pot)
        won = np.zeros(playing.shape[1])
        for cap in sorted({min(limit, limits[self._me]) for limit in limits}):
            through = np.minimum(final, cap).sum(axis=0)
            eligible = playing & (np.array(limits) >= cap)[:, None]
            layers.append(pot_parts(view.game.shares, endings.strengths, eligible)[self._me])
            won += layers[-1] * (through - below)
            below = through
        return won, layers[0].astype(float)

    def _cost_of_a_reraise(self, to: int, raised: Floats, won: Floats, parts: Floats) -> float:
        """After a reraise, this seat pays more or gives up the pot, whichever is better."""
        turn = self._turn
        again = (to - turn.level) * (1 if turn.min_to == turn.max_to else 2)
        more = min(again, turn.stack + turn.bet - to)
        return max(more * float((2 * parts - 1) @ raised), -float(won @ raised))
