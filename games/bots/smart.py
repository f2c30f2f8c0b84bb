"""The `smart` bot: it plays what `advice` recommends, with some random variation."""

from collections.abc import Sequence

from games.actions import Action
from games.bots.base import Bot, own_turn
from games.bots.difficulty import HARD, Difficulty
from games.bots.opponent_stats import OpponentStats, PlayerStats
from games.bots.preflop import preflop_rule
from games.events import Event
from games.turns import BetTurn, passive_action
from games.view import HandView

_BLUFF_RATE = 0.4  # of the bluffs that look worth making; making them all would soon be noticed
_SURE_BLUFF = 0.25  # a bluff that gains this share of the pot is always made


class SmartBot(Bot):
    def __init__(self, level: Difficulty = HARD) -> None:
        self._level = level
        self._stats = OpponentStats()
        self._names: Sequence[str] = ()
        self._events: list[Event] = []

    def start_hand(self, names: Sequence[str]) -> None:
        if self._level.keeps_stats and self._names:
            self._stats.learn(self._names, self._events)
        self._names, self._events = tuple(names), []

    def observe(self, event: Event, view: HandView) -> None:
        if self._names:
            self._events.append(event)

    def decide(self, view: HandView) -> Action:
        turn = own_turn(view)
        profiles = self._stats.profiles(self._names) or [PlayerStats() for _ in view.seats]
        if isinstance(turn, BetTurn):
            if self.rng.random() < self._level.passive_rate and turn.to_call * 4 < turn.stack:
                return passive_action(turn)
            if rule := preflop_rule(view, turn, profiles):
                return rule[0]
        # NumPy is loaded here, so that a table of these bots starts at once.
        from numpy.random import default_rng

        from games.bots.advice import advise

        advice = advise(view, profiles, self._level, default_rng(self.rng.getrandbits(64)))
        best = next((option for option in advice.options if option.action == advice.action), None)
        if best and best.bluff and self.rng.random() > _BLUFF_RATE:
            honest = max((o for o in advice.options if not o.bluff), key=lambda o: o.value)
            if best.value - honest.value < _SURE_BLUFF * view.pot:
                return honest.action
        return advice.action
