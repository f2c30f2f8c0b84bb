"""A baseline to compare bots with. It bets on its current hand strength and nothing else."""

from numpy.random import default_rng

from games.actions import Action, Raise
from games.bots.advice import advise
from games.bots.base import Bot, own_turn
from games.bots.difficulty import DIFFICULTIES
from games.odds.equity import pot_parts
from games.odds.known_hand import known_hand_of
from games.odds.runout import sampled_runout
from games.turns import BetTurn, default_action, passive_action
from games.view import HandView

_TRIALS = 300
_BETS, _RAISES, _CALLS = 0.7, 0.85, 0.5


class StrengthBot(Bot):
    """Strength is how often it beats one opponent if no more cards come. It draws sensibly."""

    def decide(self, view: HandView) -> Action:
        turn, rng = own_turn(view), default_rng(self.rng.getrandbits(64))
        if not isinstance(turn, BetTurn):
            return advise(view, level=DIFFICULTIES["easy"], rng=rng).action
        known = known_hand_of(view)
        runout = sampled_runout(known, _TRIALS, rng)
        parts = pot_parts(view.game.shares, runout.strengths())
        strength = parts[known.live.index(turn.seat)].mean() ** (1 / (len(parts) - 1))
        if turn.can_raise and strength >= (_RAISES if turn.to_call else _BETS):
            return Raise(turn.raise_to(0.75))
        return passive_action(turn) if strength >= _CALLS else default_action(turn)
