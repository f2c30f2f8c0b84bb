"""Our own messages, kept in the store from the moment they are signed until they commit."""

from collections import deque

from netmesh.chain import Chain
from netmesh.identity import Identity
from netmesh.log.entries import MAX_BODY_BYTES, MAX_TURN_BYTES, Message, message_size
from netmesh.log.history import load_all
from netmesh.log.pool import AUTHOR_BYTES, GUEST_WINDOW, MEMBER_WINDOW
from netmesh.log.statements import sign_message
from netmesh.store import Store
from netmesh.wire import encode

_PREFIX = "log/outbox/"


class Outbox:
    def __init__(self, identity: Identity, store: Store, chain: Chain) -> None:
        self._identity = identity
        self._store = store
        self._table_id = chain.table_id
        self._committed = chain.counters.get(identity.key, 0)
        self._messages = deque(load_all(store, _PREFIX, Message))
        self._may_be_undone = False
        self.sent = 0  # the highest counter that has gone out

    def add(self, body: bytes, turn: bytes) -> None:
        if len(body) > MAX_BODY_BYTES or len(turn) > MAX_TURN_BYTES:
            raise ValueError(
                f"a message holds up to {MAX_BODY_BYTES} bytes, and its turn {MAX_TURN_BYTES}"
            )
        messages = self.messages()
        counter = 1 + (messages[-1].counter if messages else self._committed)
        message = sign_message(self._identity, self._table_id, counter, turn, body)
        self._store.put(_name(counter), encode(message))
        messages.append(message)
        self._may_be_undone = True

    def messages(self) -> deque[Message]:
        # The caller's transaction may have been undone, and the message with it.
        while self._may_be_undone and self._messages:
            if self._store.names(_name(self._messages[-1].counter)):
                break
            self._messages.pop()
        return self._messages

    def window(self, is_member: bool) -> list[Message]:
        """The messages that peers have room for, even those who are a little behind us."""
        messages = self.messages()
        self._may_be_undone = False
        count, room = (MEMBER_WINDOW if is_member else GUEST_WINDOW) // 2, AUTHOR_BYTES
        chosen: list[Message] = []
        for message in messages:
            room -= message_size(message)
            if len(chosen) == count or room < 0:
                break
            chosen.append(message)
        return chosen

    def settle(self, committed: list[Message]) -> None:
        displaced: list[Message] = []
        for message in committed:
            if message.author == self._identity.key:
                self._committed = message.counter
                if self.messages() and self._messages[0].counter == message.counter:
                    self._store.delete(_name(message.counter))
                    if (ours := self._messages.popleft()) != message:
                        displaced.append(ours)
        if displaced:
            self._renumber(displaced)

    def _renumber(self, displaced: list[Message]) -> None:
        """Our key had used these counters before, from a store that is gone: sign again."""
        waiting, self._messages, self.sent = [*displaced, *self._messages], deque(), 0
        for message in waiting:
            self.add(message.body, message.turn)


def _name(counter: int) -> str:
    return f"{_PREFIX}{counter:020}"
