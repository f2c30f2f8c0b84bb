"""Strategies that never look at their cards."""

from games.actions import Action, Raise
from games.bots.base import Bot, own_turn
from games.turns import BetTurn, passive_action, random_action
from games.view import HandView


class CallBot(Bot):
    """Checks, calls and stands pat."""

    is_instant = True

    def decide(self, view: HandView) -> Action:
        return passive_action(own_turn(view))


class RandomBot(Bot):
    """Takes any legal action."""

    is_instant = True

    def decide(self, view: HandView) -> Action:
        return random_action(own_turn(view), self.rng)


class AllInBot(Bot):
    """Bets as much as the rules allow, every time."""

    def decide(self, view: HandView) -> Action:
        turn = own_turn(view)
        if isinstance(turn, BetTurn) and turn.can_raise:
            return Raise(turn.max_to)
        return passive_action(turn)
