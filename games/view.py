"""A hand as one seat may see it. This is all that a console or a bot is given."""

from enum import StrEnum

from msgspec import Struct

from games.cards import Card
from games.events import Event
from games.ranking.best_hand import Ranked
from games.rules.judging import hand_names, judge
from games.rules.model import Game, Share
from games.rules.pots import Pot
from games.rules.stakes import Stakes
from games.slots import CardView, Kind
from games.turns import Turn


class Status(StrEnum):
    ACTIVE = "active"
    ALL_IN = "all-in"
    FOLDED = "folded"  # mucked and killed hands too
    ABSENT = "absent"


class SeatView(Struct, frozen=True, gc=False):
    stack: int
    bet: int  # in this round
    total: int  # in this hand, the bet included
    status: Status
    cards: tuple[CardView, ...]  # oldest first; a folded seat keeps those it folded
    discards: tuple[CardView, ...]  # those that have not gone back to the deck

    @property
    def live(self) -> bool:
        return self.status in (Status.ACTIVE, Status.ALL_IN)


class HandView(Struct, frozen=True, gc=False):
    game: Game
    stakes: Stakes
    seat: int | None  # None for a spectator
    seats: tuple[SeatView, ...]
    board: tuple[CardView, ...]  # every community card, in the order dealt
    pots: tuple[Pot, ...]  # the main pot first, without this round's bets; empty once awarded
    street: str
    step: int  # the current step's index in `game.steps`; len(game.steps) at the showdown
    stub: int  # cards left in the deck
    wilds: frozenset[Card]
    turn: Turn | None  # the current turn, which may be another seat's
    events: tuple[Event, ...]
    over: bool

    @property
    def pot(self) -> int:
        """Everything in the middle, this round's bets included."""
        return sum(pot.amount for pot in self.pots) + sum(seat.bet for seat in self.seats)

    @property
    def boards(self) -> dict[str, tuple[CardView, ...]]:
        """Each board by its name, which is "" for the only one. A card may lie on several."""
        runs = (1, 2) if any(card.run for card in self.board) else (0,)
        return {
            f"{name} run {run}".strip() if run else name: tuple(
                card for card in self.board if card.lies_on(name, run)
            )
            for run in runs
            for name in self.game.boards or ("",)
        }

    def best(self, share: Share, seat: int) -> Ranked | None:
        """A seat's best hand for a share of the pot, from known faces. Of two runs, the first."""
        return judge(share, self.seats[seat].cards, self.board, self.wilds, 1)

    def hand_names(self) -> tuple[str, ...]:
        """What this seat holds now, such as ("a pair of kings",); empty if it knows no card."""
        seat = self.seat
        if seat is None or all(card.face is None for card in self.seats[seat].cards):
            return ()
        return hand_names(self.best(share, seat) for share in self.game.shares)

    def beaten(self) -> bool:
        """Whether this seat can win nothing, because better hands have already been shown."""
        seat = self.seat
        if seat is None or not self._knows(seat):
            return False
        mine = self.seats[seat].total
        rivals = [
            other
            for other, view in enumerate(self.seats)
            if other != seat and view.live and view.total >= mine and self._knows(other)
        ]
        beaten = False
        for share in self.game.shares:
            own = self.best(share, seat)
            theirs = [ranked.strength for other in rivals if (ranked := self.best(share, other))]
            if own and own.strength >= max(theirs, default=own.strength):
                return False
            beaten = beaten or bool(theirs)
        return beaten

    def _knows(self, seat: int) -> bool:
        cards = self.seats[seat].cards
        return all(card.face is not None for card in cards if card.kind is Kind.PLAYER)
