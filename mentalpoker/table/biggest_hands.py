"""The hands with the largest pots."""

import heapq
from collections.abc import Iterable
from typing import NamedTuple

from games.events import Awarded
from mentalpoker.table.hand_record import HandRecord


class BigHand(NamedTuple):
    pot: int  # without a bet that nobody called
    record: HandRecord


def biggest_hands(records: Iterable[HandRecord], count: int) -> list[BigHand]:
    """The largest first, and of equal pots the one given first. An unfinished hand has no pot."""
    sized = (BigHand(_pot(record), record) for record in records)
    return heapq.nlargest(count, (hand for hand in sized if hand.pot), key=lambda hand: hand.pot)


def _pot(record: HandRecord) -> int:
    return sum(event.amount for event in record.replay().events if isinstance(event, Awarded))
