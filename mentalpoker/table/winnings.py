"""Each person's chips won, hand by hand through a night."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from mentalpoker.table.disputes import OutsideLog, disputes
from mentalpoker.table.hand_record import HandRecord, Outcome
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
        """A step is a hand. Each of the `accounts` ends on the result that the payments go by."""
        seats, account = state.lasting.seats, accounts(state)
        gains = {name: Counter[int]() for name in account.values()}  # by hand
        nets = Counter[str]()
        for hand in range(1, state.lasting.hands + (not state.running)):
            for seat_id, chips in self._gains(hand).items():
                gains[account[seats[seat_id].name]][hand] += chips
        for seat in seats:
            nets[account[seat.name]] += state.stack(seat) - seat.bought
        for dispute in disputes(state, known):
            for share in dispute.counted:
                nets[account[share.name]] += share.net
                if dispute.hand not in self._played_out:
                    gains[account[share.name]][dispute.hand] += share.net
        for name, own in gains.items():
            # Chips also move outside finished hands, when someone gives up a hand or a tournament.
            if rest := nets[name] - own.total():
                own[max(1, state.lasting.hands)] += rest
        last = max((hand for own in gains.values() for hand in own), default=0)
        return [_series(name, own, last) for name, own in gains.items()]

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


def accounts(state: TableState) -> dict[str, str]:
    """Whose winnings each seat's are, by name. A bot's are its owner's, if anyone else has sat."""
    is_alone = len(state.people) == 1  # One person's total with their bots is always 0.
    return {s.name: s.name if is_alone else state.name_of(s.key) for s in state.lasting.seats}


def running_totals(results: Sequence[Mapping[str, int]]) -> list[Series]:
    """From the gains of those who took part in each step."""
    gains = defaultdict[str, Counter[int]](Counter)
    for step, result in enumerate(results, 1):
        for name, chips in result.items():
            gains[name][step] = chips
    return [_series(name, own, len(results)) for name, own in gains.items()]


def _series(name: str, gains: Counter[int], last: int) -> Series:
    first = min(gains, default=last + 1)
    return Series(name, tuple(accumulate(gains[n] for n in range(first, last + 1))), first - 1)
