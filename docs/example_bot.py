"""Try it with: mentalpoker arena docs/example_bot.py:Valuer call"""

from games.actions import Action, Raise
from games.bots.base import Bot
from games.odds.panel import seat_odds
from games.turns import BetTurn, default_action, passive_action
from games.view import HandView


class Valuer(Bot):
    def decide(self, view: HandView) -> Action:
        turn, odds = view.turn, seat_odds(view)
        assert turn is not None and odds is not None
        if not isinstance(turn, BetTurn):
            return passive_action(turn)  # stand pat, show
        if odds.equity > 0.7 and turn.can_raise:
            return Raise(turn.raise_to(0.75))
        if odds.equity > (odds.pot_odds or 0) + 0.1:
            return passive_action(turn)  # check or call
        return default_action(turn)  # check or fold
