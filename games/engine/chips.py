"""Where each chip of a hand is: in a stack, in a bet or in the pot."""

from collections.abc import Sequence

from games.events import Event, Post, Posted, Uncalled


class Chips:
    """`stacks`, `bets`, `paid` and `dead` always add up to the chips that the hand began with."""

    __slots__ = ("_events", "_live", "bets", "dead", "paid", "stacks")

    def __init__(self, stacks: Sequence[int], live: list[int], events: list[Event]) -> None:
        self.stacks = list(stacks)
        self.bets = [0] * len(stacks)  # in front of each seat
        self.paid = [0] * len(stacks)  # gathered in, and counted towards side pots
        self.dead = [0] * len(stacks)  # dead money: in the main pot, with no effect on side pots
        self._live = live
        self._events = events

    @property
    def pot(self) -> int:
        return sum(self.bets) + sum(self.paid) + sum(self.dead)

    def post(self, seat: int, post: Post, amount: int, pile: list[int]) -> None:
        """Moves a forced bet, or as much of it as the seat has, to one of the piles."""
        amount = min(amount, self.stacks[seat])
        if amount:
            self.stacks[seat] -= amount
            pile[seat] += amount
            self._events.append(
                Posted(seat, post, amount, pile is self.bets, not self.stacks[seat])
            )

    def gather(self, pile: list[int]) -> None:
        """Moves a round's bets or antes into the pot. An uncalled part goes back to a live seat."""
        second, top = sorted(pile)[-2:]
        if not top:
            return
        if top > second and (seat := pile.index(top)) in self._live:
            pile[seat] = second
            self.stacks[seat] += top - second
            self._events.append(Uncalled(seat, top - second))
        for seat, amount in enumerate(pile):
            self.paid[seat] += amount
            pile[seat] = 0
