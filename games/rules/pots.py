"""Building side pots, and dividing chips."""

from collections.abc import Sequence

from msgspec import Struct


class Pot(Struct, frozen=True, gc=False):
    amount: int
    seats: tuple[int, ...]  # who can win it


def build_pots(paid: Sequence[int], dead: int, live: Sequence[int]) -> list[Pot]:
    """One pot for each amount that a live seat has paid, the main pot first.

    Dead money lies in the main pot. Chips above every live seat's stake join the last pot.
    """
    caps = sorted({paid[seat] for seat in live})
    pots = []
    taken = 0
    for cap in caps:
        through = dead + (sum(paid) if cap == caps[-1] else sum(min(cap, each) for each in paid))
        if through > taken:
            pots.append(Pot(through - taken, tuple([s for s in live if paid[s] >= cap])))
        taken = through
    return pots


def divide(amount: int, ways: int) -> list[int]:
    """Equal parts, with one odd chip each for the first few."""
    part, odd = divmod(amount, ways)
    return [part + 1] * odd + [part] * (ways - odd)
