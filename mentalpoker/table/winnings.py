"""Each person's chips won, hand by hand through a night."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from itertools import accumulate
from typing import NamedTuple

from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.hand_record import HandRecord, Outcome
from mentalpoker.table.ledger import counted, tonight, totals
from mentalpoker.table.state import TableState


class Series(NamedTuple):
    """A running total, which is 0 until `start` steps have gone by and keeps its last value."""

    name: str
    totals: Sequence[int]  # after each of the following steps
    start: int = 0

    @property
    def end(self) -> int:
        return self.start + len(self.totals)

    @property
    def last(self) -> int:
        return self.totals[-1] if self.totals else 0

    def after(self, steps: int) -> int:
        taken = min(steps, self.end) - self.start
        return self.totals[taken - 1] if taken > 0 else 0


class Winnings:
    """Keep one for as long as a table is followed, and it replays each hand only once."""

    def __init__(self, record_of: Callable[[int], HandRecord | None]) -> None:
        self._record_of = record_of
        self._played_out: dict[int, dict[int, int]] = {}

    def series(self, state: TableState, known: OutsideLog) -> list[Series]:
        """A step is a hand. Each person's total, with their bots, ends where the payments start."""
        night, hands = tonight(state, known), state.lasting.hands - bool(state.running)
        gains = defaultdict[bytes, Counter[int]](Counter)  # by hand
        for hand in range(1, hands + 1):
            for seat, chips in self._gains(hand).items():
                gains[state.seat(seat).key][hand] += chips
        for dispute in night.disputes:
            for share in dispute.counted if dispute.hand not in self._played_out else ():
                gains[share.key][dispute.hand] += share.net
        nets = {total.key: total.net for total in totals([counted(night)])}
        for key, net in nets.items():
            # Chips also move outside finished hands, when someone gives up a hand or a tournament.
            if rest := net - gains[key].total():
                gains[key][max(1, state.lasting.hands)] += rest
        last = max((hand for each in gains.values() for hand in each), default=0)
        found = []
        for person in night.results:
            own = gains[person.key]
            first = min(own, default=last + 1)
            running = tuple(accumulate(own[hand] for hand in range(first, last + 1)))
            found.append(Series(person.name, running, first - 1))
        return found

    def _gains(self, hand: int) -> dict[int, int]:
        """By seat. A pot that is set aside is in nobody's gain."""
        if hand in self._played_out:
            return self._played_out[hand]
        if (record := self._record_of(hand)) is None:
            return {}
        changes = zip(record.deal.seats, record.deal.stacks, record.replay().stacks, strict=True)
        gains = {seat: after - before for seat, before, after in changes}
        if record.verdict.outcome not in (Outcome.SET_ASIDE, Outcome.UNFINISHED):
            self._played_out[hand] = gains
        return gains
