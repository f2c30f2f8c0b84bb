"""Strategies that never look at their cards."""

from games.actions import Action, Raise
from games.bots.base import Bot
from games.turns import BetTurn, Turn, passive_action, random_action
from games.view import HandView


def own_turn(view: HandView) -> Turn:
    if view.turn is None or view.turn.seat != view.seat:
        raise ValueError("it is not this seat's turn")
    return view.turn


class CallBot(Bot):
    """Checks, calls and stands pat."""

    def decide(self, view: HandView) -> Action:
        return passive_action(own_turn(view))


class RandomBot(Bot):
    """Takes any legal action."""

    def decide(self, view: HandView) -> Action:
        return random_action(own_turn(view), self.rng)


class AllInBot(Bot):
    """Bets as much as the rules allow, every time."""

    def decide(self, view: HandView) -> Action:
        turn = own_turn(view)
        if isinstance(turn, BetTurn) and turn.can_raise:
            return Raise(turn.max_to)
        return passive_action(turn)
