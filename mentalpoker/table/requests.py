"""Messages that a player sends by choice, about his own seat or the table."""

from typing import Annotated

from msgspec import Meta, Struct

from mentalpoker.table.rules import MAX_SEATS, Chips, Digest, Mix

Place = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class Tagged(Struct, frozen=True, array_like=True):
    """On the wire: an array of its tag and then its fields."""


class Start(Tagged, frozen=True, tag="Start"):
    """Deal the first hand."""


class Admit(Tagged, frozen=True, tag="Admit"):
    """Opened by the table itself when someone asks for a seat after the first deal."""

    key: bytes
    name: str
    sealing_key: bytes
    bot: bool


class AdmitWatcher(Tagged, frozen=True, tag="AdmitWatcher"):
    """Opened by the table itself when someone asks to watch after the start."""

    key: bytes
    name: str


class Dismiss(Tagged, frozen=True, tag="Dismiss"):
    """Send a watcher away."""

    key: Digest


class Remove(Tagged, frozen=True, tag="Remove"):
    seat: int
    ban: bool


class Grant(Tagged, frozen=True, tag="Grant"):
    seat: int
    chips: Chips


class ChangeGame(Tagged, frozen=True, tag="ChangeGame"):
    mix: Mix


class BombPot(Tagged, frozen=True, tag="BombPot"):
    """Make the next hand a bomb pot."""


class Adjourn(Tagged, frozen=True, tag="Adjourn"):
    """End the night after this hand."""


Admission = Admit | AdmitWatcher
Motion = Start | Admission | Dismiss | Remove | Grant | ChangeGame | BombPot | Adjourn


class Propose(Tagged, frozen=True, tag="Propose"):
    """Opens a vote, or votes yes if the same one is open."""

    motion: Motion


class Vote(Tagged, frozen=True, tag="Vote"):
    poll: int
    yes: bool


class SitOut(Tagged, frozen=True, tag="SitOut"):
    """Keep the place, skip hands from the next one."""


class SitIn(Tagged, frozen=True, tag="SitIn"):
    """Be dealt in again, after sitting out or standing up; `place` also moves to a free one."""

    place: Place | None = None


class StandUp(Tagged, frozen=True, tag="StandUp"):
    """Give up the place after this hand, keep the chips and watch."""


class BuyChips(Tagged, frozen=True, tag="BuyChips"):
    """A rebuy or a top-up, to no more than the starting stack. None buys the most allowed."""

    chips: Chips | None = None


class RemoveBot(Tagged, frozen=True, tag="RemoveBot"):
    seat: int


class Pause(Tagged, frozen=True, tag="Pause"):
    """Stops the clocks and the next deal. Anyone may pause once a hand, and anyone may go on."""

    paused: bool


class UseTimeBank(Tagged, frozen=True, tag="UseTimeBank"):
    pass


class Choose(Tagged, frozen=True, tag="Choose"):
    """The next dealer's game, as XML. None keeps the last one."""

    game: bytes | None


class Leave(Tagged, frozen=True, tag="Leave"):
    """Give up any hand and go. Unless it is for good, the seat is kept."""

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
