"""What happens in a hand. Everyone sees every event, so a hidden card's face is None."""

from enum import StrEnum

from msgspec import Struct

from games.actions import Action, Verb
from games.cards import Card
from games.slots import Kind, Visibility


class Post(StrEnum):
    ANTE = "ante"
    SMALL_BLIND = "small blind"
    BIG_BLIND = "big blind"
    STRADDLE = "straddle"
    BOMB_POT = "bomb pot ante"
    PAYMENT = "payment"
    COMING_IN = "post"
    MISSED = "missed"


class _Event(Struct, frozen=True, gc=False):
    pass


class Posted(_Event, frozen=True):
    """A forced bet. A live one counts towards the seat's bet in the next round."""

    seat: int
    post: Post
    amount: int
    live: bool
    all_in: bool


class Street(_Event, frozen=True):
    name: str


class Dealt(_Event, frozen=True):
    """Cards dealt to one seat. With no seat they go to the board, or are burned (kind NONE)."""

    seat: int | None
    slots: tuple[int, ...]
    faces: tuple[Card | None, ...]
    kind: Kind
    visibility: Visibility
    boards: tuple[str, ...] = ()
    run: int = 0


class Acted(_Event, frozen=True):
    """A seat took its turn and added `paid` chips. For showing, there is only a Shown event."""

    seat: int
    action: Action
    verb: Verb
    paid: int = 0
    all_in: bool = False


class Killed(_Event, frozen=True):
    """A seat lost its hand out of turn, as by a forfeit, or was absent from the start."""

    seat: int
    absent: bool = False


class Changed(_Event, frozen=True):
    """Cards that were already dealt changed their kind, or who may look at them."""

    seat: int | None
    slots: tuple[int, ...]
    kind: Kind | None
    visibility: Visibility | None


class Revealed(_Event, frozen=True):
    """Cards that were already dealt are now face up."""

    seat: int | None
    slots: tuple[int, ...]
    faces: tuple[Card, ...]
    showing: bool = False  # at the showdown, where Shown follows at once


class WildsChanged(_Event, frozen=True):
    """`wilds` holds every face that is wild from now on."""

    wilds: frozenset[Card]


class Recycled(_Event, frozen=True):
    """Cards went back to the deck."""

    slots: tuple[int, ...]
    shuffled: bool


class RunTwice(_Event, frozen=True):
    pass


class Shown(_Event, frozen=True):
    """A seat's cards at the showdown, with the name of each hand that they make."""

    seat: int
    faces: tuple[Card, ...]
    hands: tuple[str, ...]


class Uncalled(_Event, frozen=True):
    """The part of a bet that nobody matched went back."""

    seat: int
    amount: int


class Awarded(_Event, frozen=True):
    """`pot` is 0 for the main pot; `share` names a part of a split pot, such as "low"."""

    seat: int
    amount: int
    pot: int = 0
    pot_count: int = 1
    share: str = ""
    hand: str = ""  # empty when the pot was not contested
    cards: tuple[Card, ...] = ()


Event = (
    Posted
    | Street
    | Dealt
    | Acted
    | Killed
    | Changed
    | Revealed
    | WildsChanged
    | Recycled
    | RunTwice
    | Shown
    | Uncalled
    | Awarded
)
