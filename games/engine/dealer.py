"""A dealer who knows every card, for hands that are played without a table."""

from collections import deque
from collections.abc import Callable, Iterable
from random import Random

from games.actions import Action
from games.cards import Card
from games.engine.hand import Hand
from games.engine.pending import Delay, Deliver, Return
from games.turns import Turn
from games.view import HandView


class Dealer:
    """Drives a new hand. `deck` fixes the order of the cards, top first; `rng` does any shuffle."""

    def __init__(self, hand: Hand, rng: Random, deck: Iterable[Card] | None = None) -> None:
        self.hand = hand
        self.faces: dict[int, Card] = {}  # of every slot, hidden or not
        self._rng = rng
        self.stub = deque(self._shuffled(hand.game.deck) if deck is None else deck)
        self._draw()

    def step(self) -> None:
        """Answers the pending Deliver, Return or Delay."""
        self._draw()
        pending = self.hand.pending
        if isinstance(pending, Deliver):
            self.hand.delivered(self.faces)
        else:
            if isinstance(pending, Return):
                self.stub.extend(self.faces[slot] for slot in pending.slots)
                if pending.shuffle:
                    self.stub = deque(self._shuffled(self.stub))
            self.hand.proceed()
        self._draw()

    def next_turn(self) -> Turn | None:
        """Deals on, without pausing, to the next player's turn. None when the hand is over."""
        while isinstance(self.hand.pending, Deliver | Return | Delay):
            self.step()
        return self.hand.pending

    def play(self, decide: Callable[[Turn], Action]) -> list[int]:
        """Plays the hand out, and returns the final stacks."""
        while turn := self.next_turn():
            self.hand.act(turn.seat, decide(turn))
        return self.hand.stacks

    def known(self, seat: int | None) -> dict[int, Card]:
        """The faces to which this seat is entitled."""
        self._draw()
        return {slot.id: self.faces[slot.id] for slot in self.hand.slots if slot.seen_by(seat)}

    def view(self, seat: int | None) -> HandView:
        return self.hand.view(seat, self.known(seat))

    def _draw(self) -> None:
        for slot in range(len(self.faces), len(self.hand.slots)):
            self.faces[slot] = self.stub.popleft()

    def _shuffled(self, cards: Iterable[Card]) -> list[Card]:
        shuffled = list(cards)
        self._rng.shuffle(shuffled)
        return shuffled
