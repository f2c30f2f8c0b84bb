"""Messages that a player sends by choice, about his own seat or the table."""

from typing import Annotated

from msgspec import Meta, Struct

from mentalpoker.table.rules import MAX_SEATS, Chips, Mix

Place = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class Tagged(Struct, frozen=True, array_like=True, tag=True):
    """On the wire: an array of the class's name and then its fields."""


class Start(Tagged, frozen=True):
    """Deal the first hand."""


class Admit(Tagged, frozen=True):
    """Opened by the table itself when someone asks for a seat after the first deal."""

    key: bytes
    name: str
    sealing_key: bytes
    bot: bool


class Remove(Tagged, frozen=True):
    seat: int
    ban: bool


class Grant(Tagged, frozen=True):
    seat: int
    chips: Chips


class ChangeGame(Tagged, frozen=True):
    mix: Mix


class BombPot(Tagged, frozen=True):
    """Make the next hand a bomb pot."""


class Adjourn(Tagged, frozen=True):
    """End the night after this hand."""


Motion = Start | Admit | Remove | Grant | ChangeGame | BombPot | Adjourn


class Propose(Tagged, frozen=True):
    """Opens a vote, or votes yes if the same one is open."""

    motion: Motion


class Vote(Tagged, frozen=True):
    poll: int
    yes: bool


class SitOut(Tagged, frozen=True):
    """Keep the place, skip hands from the next one."""


class SitIn(Tagged, frozen=True):
    """Be dealt in again, after sitting out or standing up; `place` also moves to a free one."""

    place: Place | None = None


class StandUp(Tagged, frozen=True):
    """Give up the place after this hand, keep the chips and watch."""


class BuyChips(Tagged, frozen=True):
    """A rebuy or a top-up, to no more than the starting stack. None buys the most allowed."""

    chips: Chips | None = None


class RemoveBot(Tagged, frozen=True):
    seat: int


class Pause(Tagged, frozen=True):
    """Stops the clocks and the next deal. Anyone may pause once a hand, and anyone may go on."""

    paused: bool


class UseTimeBank(Tagged, frozen=True):
    pass


class Choose(Tagged, frozen=True):
    """The next dealer's game, as XML. None keeps the last one."""

    game: bytes | None


class Leave(Tagged, frozen=True):
    """Fold and go. For good, it signs one's line of the ledger; otherwise the seat is kept."""

    for_good: bool


Request = (
    Propose
    | Vote
    | SitOut
    | SitIn
    | StandUp
    | BuyChips
    | RemoveBot
    | Pause
    | UseTimeBank
    | Choose
    | Leave
)
