"""A hand without its cryptography: enough for the engine to play it again."""

from collections.abc import Mapping
from enum import StrEnum

from msgspec.structs import replace

from games.actions import Action
from games.cards import Card
from games.engine.hand import Hand
from games.engine.pending import Deliver
from games.rules.hand_options import HandOptions
from games.rules.stakes import Stakes
from games.view import HandView
from mentalpoker.table.codec import Packed
from mentalpoker.table.events import HandNote
from mentalpoker.table.rules import game_of

Faces = tuple[tuple[int, Card], ...]  # by slot


class Deal(Packed):
    """How a hand begins. The tuples run from the dealer's left."""

    number: int
    game: bytes
    stakes: Stakes
    options: HandOptions
    seats: tuple[int, ...]
    names: tuple[str, ...] = ()
    stacks: tuple[int, ...] = ()
    wall_time: int = 0

    def index_of(self, seat: int | None) -> int | None:
        """The engine's number for a seat of the table, if it is dealt in."""
        return self.seats.index(seat) if seat in self.seats else None

    def new_hand(self) -> Hand:
        return Hand(game_of(self.game), self.stacks, self.stakes, self.options)


class Move(Packed):
    """With no seat, it delivers what was pending. With no action, it kills the seat's hand."""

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


class Outcome(StrEnum):
    UNFINISHED = "unfinished"
    VERIFIED = "verified"
    KEYS_OUTSTANDING = "keys-outstanding"  # its proofs hold, but its deck has not been unlocked
    FAILED = "failed"
    SET_ASIDE = "set-aside"
    RUN_OUT = "run-out"  # after being set aside
    UNCHECKED = "unchecked"  # it was played before we came, and we took its proofs as good


class Verdict(Packed):
    """How far a hand has been checked."""

    outcome: Outcome
    awaited: tuple[str, ...] = ()  # whose keys are outstanding
    failed_check: str = ""


class HandRecord(Packed):
    deal: Deal
    moves: tuple[Move, ...]
    face_up: Faces
    shown: Faces  # by choice, after the hand
    revealed: Faces  # every slot, once the key reveal has been checked
    notes: tuple[HandNote, ...]
    verdict: Verdict
    last_entry: int  # the last one that bears on this hand
    own: Faces = ()  # what the player who stored this could read

    def finished_by(self, run_out: "HandRecord") -> "HandRecord":
        """A hand that was set aside, with the rest of it."""
        return replace(self, moves=run_out.moves, face_up=run_out.face_up, verdict=run_out.verdict)

    def view(self, seat: int | None) -> HandView:
        """As the player who stored it saw it, from this seat of the table."""
        return self.replay().view(self.deal.index_of(seat), dict(self.own + self.shown))

    def replay(self) -> Hand:
        hand, faces = self.deal.new_hand(), dict(self.face_up)
        for move in self.moves:
            move.make(hand, faces)
        return hand
