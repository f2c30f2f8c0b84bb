"""What a hand can be waiting for, besides a player's turn."""

from msgspec import Struct

from games.turns import Turn


class Deliver(Struct, frozen=True, gc=False):
    """These slots are new or their audience grew. Answer with `hand.delivered(faces)`."""

    slots: tuple[int, ...]


class Return(Struct, frozen=True, gc=False):
    """These slots' cards go under the stub in order, or are shuffled with it. Then `proceed()`."""

    slots: tuple[int, ...]
    shuffle: bool


class Delay(Struct, frozen=True, gc=False):
    """Time to look at the table. Then `proceed()`."""

    seconds: int


Pending = Deliver | Return | Delay | Turn
