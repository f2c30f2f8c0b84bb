"""The interface that every strategy implements."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from games.actions import Action
from games.errors import InputError
from games.events import Event
from games.turns import Turn
from games.view import HandView


class BotError(InputError):
    """A strategy that cannot be found or started."""


class Bot(ABC):
    """Plays one seat. It is told what happens and asked for decisions, and sees only its view."""

    rng: Random = Random()
    """Set before the first hand. Take all randomness from it, so that `arena --seed` works."""

    is_instant = False
    """True if the bot answers too quickly to be worth a thread or a guard."""

    def start_hand(self, names: Sequence[str]) -> None:  # noqa: B027
        """A hand begins. Seats change from hand to hand, but each player keeps their name."""

    def observe(self, event: Event, view: HandView) -> None:  # noqa: B027
        """Something happened. The view may already include the next few events."""

    @abstractmethod
    def decide(self, view: HandView) -> Action:
        """It is this seat's turn, and `view.turn` holds the legal choices."""


def own_turn(view: HandView) -> Turn:
    if view.turn is None or view.turn.seat != view.seat:
        raise ValueError("it is not this seat's turn")
    return view.turn
