"""Signed messages that wait to be put in an entry, with limits on how many each author may have.

Every peer applies the same limits, so that nobody blames the sequencer for keeping to them.
"""

from collections.abc import Iterator

from msgspec import Struct

from netmesh.chain.chain import Chain
from netmesh.chain.entries import MAX_AUTHORS, MAX_BATCH, Message, message_size
from netmesh.chain.signatures import message_holds
from netmesh.replica.quotas import Quotas, is_allowed
from netmesh.replica.timeouts import NEVER, Clock

MEMBER_WINDOW = 64  # how many uncommitted messages an author may have
GUEST_WINDOW = 8
AUTHOR_BYTES = 12_000_000
MAX_GUESTS = 64
_GUESTS_BYTES = 24_000_000
_PER_BATCH = 16
_NEW_AUTHORS_IN_FLIGHT = 16


class AuthorQueue(Struct):
    """One author's waiting messages, by counter."""

    since: float  # when the next one to commit arrived, or became the next
    forwarded_at: float = NEVER
    messages: dict[int, Message] = {}

    def size(self) -> int:
        return sum(map(message_size, self.messages.values()))


class PendingMessages(Struct):
    _clock: Clock
    _quotas: Quotas
    queues: dict[bytes, AuthorQueue] = {}
    lingering_since: float | None = None  # when, as sequencer, we first held a batch back

    def offer(self, message: Message, chain: Chain) -> None:
        author = message.author
        ahead = message.counter - chain.counters.get(author, 0)
        queue = self.queues.get(author) or AuthorQueue(self._clock.now)
        if not 0 < ahead <= (MEMBER_WINDOW if author in chain.veterans else GUEST_WINDOW):
            return
        is_barred = author in self._quotas.barred
        if is_barred or message.counter in queue.messages or not is_allowed(message, chain):
            return
        # The next message always has room, or later ones could shut it out for good.
        if ahead > 1 and queue.size() + message_size(message) > AUTHOR_BYTES:
            return
        if not message_holds(chain.table_id, message):
            return
        if ahead == 1:
            queue.since = self._clock.now
        queue.messages[message.counter] = message
        self.queues[author] = queue
        while ahead == 1 and len(queue.messages) > 1 and queue.size() > AUTHOR_BYTES:
            del queue.messages[max(queue.messages)]
        if author not in chain.members:
            self._limit_guests(chain)

    def settle(self, messages: list[Message]) -> None:
        for message in messages:
            if (queue := self.queues.get(message.author)) is not None:
                queue.since = self._clock.now
                queue.messages.pop(message.counter, None)
                if not queue.messages:
                    del self.queues[message.author]

    def bar(self, keys: frozenset[bytes]) -> None:
        for key in keys.intersection(self.queues):
            del self.queues[key]

    def due(self, chain: Chain) -> Iterator[tuple[float, AuthorQueue, Message]]:
        """Each author's next message, if their quota lets it commit now, and since when it has."""
        for author, queue in self.queues.items():
            message = queue.messages.get(chain.counters.get(author, 0) + 1)
            if message is None or not is_allowed(message, chain):
                continue
            if self._clock.passed(ready_at := self._quotas.ready_at(message, chain)):
                yield max(queue.since, ready_at), queue, message

    def batch(self, committed: Chain, tip: Chain, room: int) -> list[Message]:
        """The messages for an entry after `tip`: authors take turns, longest waiting first."""
        due = sorted(self.due(committed), key=lambda each: each[0])
        nexts = [(queue, tip.counters.get(message.author, 0) + 1) for _, queue, message in due]
        most = min(MAX_AUTHORS, len(committed.counters) + _NEW_AUTHORS_IN_FLIGHT)
        vacancies = most - len(tip.counters)
        chosen: list[Message] = []
        for _ in range(_PER_BATCH):
            turns, nexts = nexts, []
            for queue, counter in turns:
                message = queue.messages.get(counter)
                if message is None or (counter == 1 and (vacancies := vacancies - 1) < 0):
                    continue
                room -= message_size(message)
                # Stop rather than skip, or small messages could keep a large one waiting for ever.
                if room < 0 or len(chosen) == MAX_BATCH:
                    return chosen
                chosen.append(message)
                nexts.append((queue, counter + 1))
        return chosen

    def _limit_guests(self, chain: Chain) -> None:
        guests = [author for author in self.queues if author not in chain.members]
        size = sum(self.queues[author].size() for author in guests)
        while len(guests) > MAX_GUESTS or size > _GUESTS_BYTES:
            size -= self.queues.pop(guests.pop(0)).size()
