"""A hand without its cryptography: enough for the engine to play it again."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from games.actions import Action
from games.cards import Card
from games.engine.hand import Hand
from games.engine.pending import Deliver
from games.rules.hand_options import HandOptions
from games.rules.stakes import Stakes
from mentalpoker.table.rules import game_of

Faces = tuple[tuple[int, Card], ...]  # by slot


class Deal(Struct, frozen=True, array_like=True):
    """How a hand begins. The tuples run from the dealer's left."""

    number: int
    game: bytes
    stakes: Stakes
    options: HandOptions
    seats: tuple[int, ...]
    names: tuple[str, ...] = ()
    stacks: tuple[int, ...] = ()
    wall_time: int = 0

    def new_hand(self) -> Hand:
        return Hand(game_of(self.game), self.stacks, self.stakes, self.options)


class Move(Struct, frozen=True, array_like=True):
    """With no seat, the cards or the pause that were pending. With no action, a killed hand."""

    seat: int | None = None
    action: Action | None = None

    def make(self, hand: Hand, faces: Mapping[int, Card]) -> None:
        if self.seat is None:
            if isinstance(hand.pending, Deliver):
                hand.delivered(faces)
            else:
                hand.proceed()
        elif self.action is None:
            hand.kill(self.seat)
        else:
            hand.act(self.seat, self.action)


class HandRecord(Struct, frozen=True, array_like=True):
    deal: Deal
    moves: tuple[Move, ...]
    face_up: Faces
    shown: Faces  # by choice, after the hand
    revealed: Faces  # every slot, once the key reveal has been checked
    notes: tuple[str, ...]
    verdict: str  # empty while the hand is unfinished
    last_entry: int  # the last one that bears on this hand
    own: Faces = ()  # what the player who stored this could read

    def finished_by(self, run_out: "HandRecord") -> "HandRecord":
        """A hand that was set aside, with the rest of it."""
        return replace(self, moves=run_out.moves, face_up=run_out.face_up, verdict=run_out.verdict)

    def replay(self) -> Hand:
        hand, faces = self.deal.new_hand(), dict(self.face_up)
        for move in self.moves:
            move.make(hand, faces)
        return hand
