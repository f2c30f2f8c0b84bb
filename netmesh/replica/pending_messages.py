"""Signed messages that wait for an entry, and how many of each author's may.

Every peer applies the same limits, so that nobody blames the sequencer for keeping to them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from netmesh.chain.chain import Chain
from netmesh.chain.entries import MAX_AUTHORS, MAX_BATCH, Message, message_size
from netmesh.chain.signatures import message_holds
from netmesh.replica.quotas import Rations, is_allowed
from netmesh.replica.timeouts import Clock

MEMBER_WINDOW = 64  # how far past his last committed message an author may be
GUEST_WINDOW = 8
AUTHOR_BYTES = 12_000_000
MAX_GUESTS = 64
_GUESTS_BYTES = 24_000_000
_PER_BATCH = 16
_NEW_AUTHORS_IN_FLIGHT = 16


@dataclass(slots=True)
class Lane:
    """One author's waiting messages, by counter."""

    since: float  # when the next one to commit arrived, or became the next
    forwarded_at: float = float("-inf")
    messages: dict[int, Message] = field(default_factory=dict)

    def size(self) -> int:
        return sum(map(message_size, self.messages.values()))


class Pool:
    def __init__(self, clock: Clock, rations: Rations) -> None:
        self._clock = clock
        self._rations = rations
        self.lanes: dict[bytes, Lane] = {}

    def offer(self, message: Message, chain: Chain) -> None:
        author = message.author
        ahead = message.counter - chain.counters.get(author, 0)
        lane = self.lanes.get(author) or Lane(self._clock.now)
        if not 0 < ahead <= (MEMBER_WINDOW if author in chain.veterans else GUEST_WINDOW):
            return
        if author in self._rations.barred:
            return
        if message.counter in lane.messages or not is_allowed(message, chain):
            return
        # The next message always has room, or later ones could shut it out for good.
        if ahead > 1 and lane.size() + message_size(message) > AUTHOR_BYTES:
            return
        if not message_holds(chain.table_id, message):
            return
        if ahead == 1:
            lane.since = self._clock.now
        lane.messages[message.counter] = message
        self.lanes[author] = lane
        while ahead == 1 and len(lane.messages) > 1 and lane.size() > AUTHOR_BYTES:
            del lane.messages[max(lane.messages)]
        if author not in chain.members:
            self._limit_guests(chain)

    def settle(self, messages: list[Message]) -> None:
        """Drop what has been committed."""
        for message in messages:
            if (lane := self.lanes.get(message.author)) is not None:
                lane.since = self._clock.now
                lane.messages.pop(message.counter, None)
                if not lane.messages:
                    del self.lanes[message.author]

    def bar(self, keys: frozenset[bytes]) -> None:
        for key in keys.intersection(self.lanes):
            del self.lanes[key]

    def due(self, chain: Chain) -> Iterator[tuple[float, Lane, Message]]:
        """Each author's next message, if his limits let it commit now, and since when they have."""
        for author, lane in self.lanes.items():
            message = lane.messages.get(chain.counters.get(author, 0) + 1)
            if message is None or not is_allowed(message, chain):
                continue
            if self._clock.passed(ready_at := self._rations.ready_at(message, chain)):
                yield max(lane.since, ready_at), lane, message

    def batch(self, committed: Chain, tip: Chain, room: int) -> list[Message]:
        """The messages for an entry after `tip`: authors take turns, longest waiting first."""
        due = sorted(self.due(committed), key=lambda each: each[0])
        nexts = [(lane, tip.counters.get(message.author, 0) + 1) for _, lane, message in due]
        most = min(MAX_AUTHORS, len(committed.counters) + _NEW_AUTHORS_IN_FLIGHT)
        vacancies = most - len(tip.counters)
        chosen: list[Message] = []
        for _ in range(_PER_BATCH):
            turns, nexts = nexts, []
            for lane, counter in turns:
                message = lane.messages.get(counter)
                if message is None or (counter == 1 and (vacancies := vacancies - 1) < 0):
                    continue
                room -= message_size(message)
                # Stop rather than skip, or small messages could keep a large one waiting for ever.
                if room < 0 or len(chosen) == MAX_BATCH:
                    return chosen
                chosen.append(message)
                nexts.append((lane, counter + 1))
        return chosen

    def _limit_guests(self, chain: Chain) -> None:
        guests = [author for author in self.lanes if author not in chain.members]
        size = sum(self.lanes[author].size() for author in guests)
        while len(guests) > MAX_GUESTS or size > _GUESTS_BYTES:
            size -= self.lanes.pop(guests.pop(0)).size()
