"""The rule by which hands are compared for one share of a pot."""

from collections.abc import Container
from dataclasses import dataclass
from enum import StrEnum

from games.cards import ACE

HAND_SIZE = 5
BADUGI_SIZE = 4


class HandOrder(StrEnum):
    HIGH = "high"
    SHORT_DECK = "short-deck"
    ACE_TO_FIVE = "ace-to-five"
    DEUCE_TO_SEVEN = "deuce-to-seven"
    BADUGI = "badugi"
    HIGH_CARD = "high-card"
    LOW_CARD = "low-card"

    @property
    def is_low(self) -> bool:
        return self not in (HandOrder.HIGH, HandOrder.SHORT_DECK, HandOrder.HIGH_CARD)

    @property
    def is_single_card(self) -> bool:
        return self in (HandOrder.HIGH_CARD, HandOrder.LOW_CARD)

    @property
    def size(self) -> int:
        """The most cards that can play."""
        if self.is_single_card:
            return 1
        return BADUGI_SIZE if self is HandOrder.BADUGI else HAND_SIZE


def usual_ranks(order: HandOrder, in_deck: Container[int] | None = None) -> tuple[int, ...]:
    """The deck's ranks from lowest to highest, for a game that does not give its own order."""
    ace_is_low = order in (HandOrder.ACE_TO_FIVE, HandOrder.BADUGI, HandOrder.LOW_CARD)
    ranks = (ACE, *range(ACE)) if ace_is_low else range(ACE + 1)
    if in_deck is None:
        in_deck = range(4 if order is HandOrder.SHORT_DECK else 0, ACE + 1)
    return tuple(rank for rank in ranks if rank in in_deck)


@dataclass(frozen=True, slots=True)
class HandRule:
    order: HandOrder = HandOrder.HIGH

    ranks: tuple[int, ...] = ()
    """Every rank in the deck, lowest first; empty means `usual_ranks(order)`.

    A straight is five neighbours in this list. In the high orders an ace at the top of it also
    plays below the bottom, which gives A-2-3-4-5 and the short deck's A-6-7-8-9.
    """

    qualifier: int | None = None
    """A rank. Low orders: a full hand with no pair and no card above it. High orders: a pair of
    it or better. Single cards: that rank or better."""

    from_hole: tuple[int, int] = (0, HAND_SIZE)
    """The least and the most of a player's own cards that play: (2, 2) in Omaha."""

    from_board: tuple[int, int] = (0, HAND_SIZE)
    """The same for the board: (3, 3) in Omaha, (0, 0) for a card that must be in the hole."""

    suit: int | None = None
    """The only suit that counts, in the single-card orders."""

    def __post_init__(self) -> None:
        if not self.ranks:
            object.__setattr__(self, "ranks", usual_ranks(self.order))
        if self.from_hole[0] + self.from_board[0] > self.order.size:
            raise ValueError(f"more cards must play than the {self.order.size} that make a hand")
        if self.qualifier is not None and self.qualifier not in self.ranks:
            raise ValueError("the qualifier is a rank that the deck does not hold")

    @property
    def full_size(self) -> int:
        """How many cards play once enough have been dealt."""
        return min(self.order.size, self.from_hole[1] + self.from_board[1])

    @property
    def plays_any(self) -> bool:
        """Whether any mix of a player's own cards and board cards may play."""
        (least_hole, most_hole), (least_board, most_board) = self.from_hole, self.from_board
        return least_hole == least_board == 0 and min(most_hole, most_board) >= self.order.size

    def splits(self, hole: int, board: int) -> list[tuple[int, int]]:
        """Each allowed (own cards, board cards) count, for a player who has this many of each.

        A player with too few cards plays all of them.
        """
        most_hole, most_board = min(hole, self.from_hole[1]), min(board, self.from_board[1])
        least_hole, least_board = min(hole, self.from_hole[0]), min(board, self.from_board[0])
        size = min(self.order.size, most_hole + most_board)
        return [
            (own, size - own)
            for own in range(least_hole, most_hole + 1)
            if least_board <= size - own <= most_board
        ]
