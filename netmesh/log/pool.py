"""Signed messages that wait for an entry, and the limits on each author.

Every peer applies the same limits, so that nobody blames the sequencer for keeping to them.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

from netmesh.chain import Chain
from netmesh.log.clock import Allowance, Clock
from netmesh.log.entries import MAX_AUTHORS, MAX_BATCH, Message, message_size
from netmesh.log.statements import message_holds

MEMBER_WINDOW = 64  # how far past his last committed message an author may be
GUEST_WINDOW = 8
AUTHOR_BYTES = 12_000_000
STRANGER_BODY_BYTES = 8192  # for a key that has never been a member
MAX_GUESTS = 64
_GUESTS_BYTES = 24_000_000
_PER_BATCH = 16

# Committed messages are charged to their author in seconds.
_BURST_S = 8.0
_BYTES_PER_S = 4_000_000
_MEMBER_MESSAGE_S = 0.0005
_GUEST_MESSAGE_S = 0.2
_FIRST_MESSAGE_S = 0.25  # charged to all new authors together, since keys cost nothing


@dataclass(slots=True)
class Lane:
    """One author's waiting messages, by counter."""

    since: float  # when the next one to commit arrived, or became the next
    forwarded_at: float = float("-inf")
    messages: dict[int, Message] = field(default_factory=dict)

    def size(self) -> int:
        return sum(map(message_size, self.messages.values()))


class Pool:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._allowances: dict[bytes, Allowance] = {}
        self._new_authors = Allowance(_BURST_S)
        self.lanes: dict[bytes, Lane] = {}

    def offer(self, message: Message, chain: Chain) -> None:
        author = message.author
        ahead = message.counter - chain.counters.get(author, 0)
        lane = self.lanes.get(author) or Lane(self._clock.now)
        if not 0 < ahead <= (MEMBER_WINDOW if author in chain.veterans else GUEST_WINDOW):
            return
        if message.counter in lane.messages or not _is_allowed(message, chain):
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

    def charge(self, messages: list[Message], chain: Chain) -> None:
        """Count messages that have just committed, even those posted to the sequencer alone."""
        now = self._clock.now
        for message in messages:
            author = message.author
            if message.counter == 1 and author not in chain.veterans:
                self._new_authors.charge(now, _FIRST_MESSAGE_S)
            if author not in self._allowances:
                self._allowances[author] = Allowance(_BURST_S)
            each = _MEMBER_MESSAGE_S if author in chain.members else _GUEST_MESSAGE_S
            self._allowances[author].charge(now, each + message_size(message) / _BYTES_PER_S)

    def bar(self, keys: frozenset[bytes]) -> None:
        for key in keys.intersection(self.lanes):
            del self.lanes[key]

    def due(self, chain: Chain) -> Iterator[tuple[float, Lane, Message]]:
        """Each author's next message, if his limits let it commit now, and since when they have."""
        for author, lane in self.lanes.items():
            message = lane.messages.get(chain.counters.get(author, 0) + 1)
            if message is None or not _is_allowed(message, chain):
                continue
            is_new = message.counter == 1 and author not in chain.veterans
            allowance = self._new_authors if is_new else self._allowances.get(author)
            if allowance is None:
                yield lane.since, lane, message
            elif self._clock.passed(allowance.ready_at):
                yield max(lane.since, allowance.ready_at), lane, message

    def batch(self, committed: Chain, tip: Chain, room: int) -> list[Message]:
        """The messages for an entry after `tip`: authors take turns, longest waiting first."""
        due = sorted(self.due(committed), key=lambda each: each[0])
        nexts = [(lane, tip.counters.get(message.author, 0) + 1) for _, lane, message in due]
        vacancies = MAX_AUTHORS - len(tip.counters)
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


def _is_allowed(message: Message, chain: Chain) -> bool:
    author = message.author
    if author in chain.convicted:
        return False
    if author not in chain.counters and len(chain.counters) >= MAX_AUTHORS:
        return False
    return author in chain.veterans or len(message.body) <= STRANGER_BODY_BYTES
