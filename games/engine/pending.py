"""What a hand can be waiting for, besides a player's turn."""

from msgspec import Struct

from games.turns import Turn


class Deliver(Struct, frozen=True, gc=False):
    """Players must be shown these slots, as their audience says. Answer with `delivered()`."""

    slots: tuple[int, ...]


class Return(Struct, frozen=True, gc=False):
    """These cards go under the deck in order, or are shuffled in. Answer with `proceed()`."""

    slots: tuple[int, ...]
    shuffle: bool


class Delay(Struct, frozen=True, gc=False):
    """A pause, so that players can look at the table. Answer with `proceed()`."""

    seconds: int


Pending = Deliver | Return | Delay | Turn
