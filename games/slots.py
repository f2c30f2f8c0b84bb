"""Slots: dealt cards, numbered in order. A slot's face is unknown until everyone may see it."""

from enum import IntEnum, StrEnum

from msgspec import Struct

from games.cards import Card


class Kind(StrEnum):
    """Whose hand a card plays in."""

    PLAYER = "player"
    COMMUNITY = "community"
    NONE = "none"


class Visibility(StrEnum):
    """Who the game says may look at a card."""

    NONE = "none"
    PLAYER = "player"
    OPPONENTS = "opponents"
    ALL = "all"


NEEDS_OWNER = (Visibility.PLAYER, Visibility.OPPONENTS)  # these mean nothing for a board card


class Audience(IntEnum):
    """Who has been allowed to see a card so far. It only grows, since nobody can unsee a card."""

    NONE = 0
    OWNER = 1
    OPPONENTS = 2
    ALL = 3

    def widened(self, visibility: Visibility) -> "Audience":
        return _AUDIENCES[self | AUDIENCE_OF[visibility]]


_AUDIENCES = tuple(Audience)
AUDIENCE_OF = dict(zip(Visibility, Audience, strict=True))


class Place(StrEnum):
    HELD = "held"
    BOARD = "board"
    BURNED = "burned"
    DISCARDED = "discarded"
    MUCKED = "mucked"
    RETURNED = "returned"


class Slot(Struct, gc=False):
    """One card dealt. Only the engine changes it."""

    id: int
    owner: int | None
    kind: Kind
    visibility: Visibility
    audience: Audience
    place: Place
    face: Card | None = None
    boards: tuple[str, ...] = ()  # the named boards it lies on; empty for all of them
    run: int = 0  # 1 or 2 in a board that is run twice; 0 for a card common to both runs

    def seen_by(self, seat: int | None) -> bool:
        """Whether this seat, or with None a spectator, is entitled to the face."""
        if self.audience is Audience.ALL:
            return True
        if seat is None or self.owner is None:
            return False
        return self.audience is (Audience.OWNER if seat == self.owner else Audience.OPPONENTS)

    def view(self, known: Card | None = None) -> "CardView":
        face = known if self.face is None else self.face
        return CardView(
            self.id, face, self.kind, self.visibility, self.audience, self.boards, self.run
        )


class CardView(Struct, frozen=True, gc=False):
    """A slot at one moment, with its face if the viewer knows it."""

    slot: int
    face: Card | None
    kind: Kind
    visibility: Visibility
    audience: Audience
    boards: tuple[str, ...] = ()
    run: int = 0

    def lies_on(self, board: str, run: int) -> bool:
        return self.run in (0, run) and (not self.boards or board in self.boards)
