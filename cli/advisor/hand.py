"""Follows a hand at a real table in the engine, knowing only what the user sees."""

from collections.abc import Sequence

from cli.advisor.parser import WordError
from games.actions import Action
from games.cards import Card
from games.engine.hand import Hand
from games.engine.pending import Delay, Deliver, Return
from games.odds.typed_hands import check_in_deck
from games.rules.model import Game
from games.rules.stakes import Stakes
from games.slots import Place, Slot
from games.text.choices import check_action
from games.view import HandView


class TrackedHand:
    def __init__(
        self, game: Game, stakes: Stakes, names: Sequence[str], stacks: Sequence[int], seat: int
    ) -> None:
        self.hand = Hand(game, stacks, stakes)
        self.names = tuple(names)
        self.seat = seat
        self._known: dict[int, Card] = {}
        self._advance()

    @property
    def view(self) -> HandView:
        return self.hand.view(self.seat, self._known)

    def wanted(self) -> list[Slot]:
        """The cards that the user can see now and has not typed yet."""
        pending = self.hand.pending
        slots = (self.hand.slots[s] for s in pending.slots) if isinstance(pending, Deliver) else ()
        return [slot for slot in slots if slot.seen_by(self.seat) and slot.id not in self._known]

    def see(self, card: Card) -> None:
        """Records the face of the next card that the user has to type."""
        if not self.wanted():
            raise WordError("That is more cards than were dealt.")
        slots = self.hand.slots
        out = [face for s, face in self._known.items() if slots[s].place is not Place.RETURNED]
        check_in_deck(self.hand.game, [*out, card])
        self._known[self.wanted()[0].id] = card
        self._advance()

    def act(self, action: Action) -> None:
        turn = self.hand.turn
        if turn is None:
            raise WordError("That does not fit what has happened in this hand.")
        check_action(turn, action)
        self.hand.act(turn.seat, action)
        self._advance()

    def _advance(self) -> None:
        """Runs on until the user has something to type."""
        while True:
            if isinstance(self.hand.pending, Return | Delay):
                self.hand.proceed()
            elif isinstance(self.hand.pending, Deliver) and not self.wanted():
                self.hand.delivered(self._known)
            else:
                return
