"""Our own messages, kept in the store from the moment they are signed until they commit."""

from collections import deque

from netmesh.chain.chain import Chain
from netmesh.chain.entries import MAX_BODY_BYTES, MAX_TURN_BYTES, Message, Receipt, message_size
from netmesh.chain.signatures import receipt_of, sign_message
from netmesh.identity import Identity
from netmesh.replica.pending_messages import AUTHOR_BYTES, GUEST_WINDOW, MEMBER_WINDOW
from netmesh.store.interface import Store, load, load_all
from netmesh.wire import encode

_PREFIX = "log/outbox/"
_BELIEVED = "log/believed"


class Outbox:
    def __init__(self, identity: Identity, store: Store, chain: Chain, now: float) -> None:
        self._identity = identity
        self._store = store
        self._table_id = chain.table_id
        self._committed = chain.counters.get(identity.key, 0)
        self.messages = deque(load_all(store, _PREFIX, Message))
        # The last counter that a receipt said was committed. That may be a lie, so no message is
        # deleted because of it.
        self._believed = load(store, _BELIEVED, int) or 0
        self._shown = self.messages[-1].counter if self.messages else 0  # the highest ever sent
        self.sent = 0  # the highest counter that has gone out
        self.sent_at = now  # when the oldest message last went out

    def add(self, body: bytes, turn: bytes) -> None:
        if len(body) > MAX_BODY_BYTES or len(turn) > MAX_TURN_BYTES:
            raise ValueError(
                f"a message holds up to {MAX_BODY_BYTES} bytes, and its turn {MAX_TURN_BYTES}"
            )
        last = self.messages[-1].counter if self.messages else max(self._committed, self._believed)
        message = sign_message(self._identity, self._table_id, last + 1, turn, body)
        self._store.put(_name(message.counter), encode(message))
        self.messages.append(message)

    def unconfirmed(self) -> list[Message]:
        return [message for message in self.messages if message.counter > self._believed]

    def window(self, chain: Chain, committed: int = 0) -> list[Message]:
        """The next messages that peers have room for, even peers who are a little behind us."""
        committed = max(committed, self._committed)
        messages = [message for message in self.messages if message.counter > committed]
        if messages and messages[0].counter > committed + 1:
            # We skipped counters because of a receipt. If it was a lie, empty messages fill the
            # gap.
            return [sign_message(self._identity, self._table_id, committed + 1, b"", b"")]
        is_veteran = self._identity.key in chain.veterans
        count, room = (MEMBER_WINDOW if is_veteran else GUEST_WINDOW) // 2, AUTHOR_BYTES
        chosen: list[Message] = []
        for message in messages:
            room -= message_size(message)
            if len(chosen) == count or room < 0:
                break
            chosen.append(message)
            self._shown = max(self._shown, message.counter)
        return chosen

    def believe(self, receipt: Receipt) -> bool:
        """Take a peer's word that this message of ours has committed. True if that is news."""
        messages, counter = self.messages, receipt.counter
        if messages and counter >= messages[0].counter and not self._is_ours(receipt):
            self._renumber(list(messages), counter)
        elif counter > max(self._believed, self._committed):
            self._set_believed(counter)
        else:
            return False
        return True

    def settle(self, committed: list[Message]) -> None:
        displaced: list[Message] = []
        for message in committed:
            if message.author == self._identity.key:
                self._committed = message.counter
                if self.messages and self.messages[0].counter == message.counter:
                    self._store.delete(_name(message.counter))
                    if (ours := self.messages.popleft()) != message:
                        displaced.append(ours)
        if displaced:
            self._renumber([*displaced, *self.messages], self._committed)

    def _is_ours(self, receipt: Receipt) -> bool:
        """Matches under any counter, or a liar could replay old copies to make us renumber."""
        said = [(each.turn, each.digest) for each in map(receipt_of, self.messages)]
        return receipt.counter <= self._shown and (receipt.turn, receipt.digest) in said

    def _renumber(self, waiting: list[Message], last: int) -> None:
        """Sign the messages again: a store that is now lost used our counters up to `last`."""
        with self._store.transaction():
            for message in self.messages:
                self._store.delete(_name(message.counter))
            self.messages, self.sent = deque(), 0
            self._set_believed(last)
            for message in waiting:
                self.add(message.body, message.turn)

    def _set_believed(self, counter: int) -> None:
        self._believed = counter
        self._store.put(_BELIEVED, encode(counter))


def _name(counter: int) -> str:
    return f"{_PREFIX}{counter:020}"
