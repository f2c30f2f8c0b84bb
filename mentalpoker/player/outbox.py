"""Our messages between being sent and being applied, so that none is sent twice."""

from collections.abc import Iterable, Mapping
from types import UnionType
from typing import Protocol

from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.table.errors import Refused
from mentalpoker.table.message_budget import BUDGET, REQUEST_BYTES, cost
from mentalpoker.table.messages import Message, Request
from mentalpoker.table.rules import MAX_CHIPS
from netmesh.chain.events import Said
from netmesh.wire import WireError

_MOST_UNDER_WAY = 32
Kinds = type | UnionType


class Log(Protocol):
    """The player's end of the log."""

    def submit(self, body: bytes, turn: bytes) -> None: ...

    def unconfirmed(self) -> list[tuple[bytes, bytes]]: ...

    def waiting(self) -> list[Said]: ...

    def applied(
        self,
        index: int,
        wanted: frozenset[bytes],
        barred: frozenset[bytes],
        readers: Mapping[bytes, int] | None,
    ) -> None: ...

    def brief(self, key: bytes, data: bytes) -> None: ...


class TableOutbox:
    def __init__(self, here: Viewpoint, log: Log) -> None:
        self._here, self._log = here, log
        self._unread = log.unconfirmed()
        self._underway: list[tuple[bytes, bytes, Message]] = []

    @property
    def is_empty(self) -> bool:
        return not self._underway

    @property
    def is_full(self) -> bool:
        return len(self._underway) > _MOST_UNDER_WAY

    def recover(self) -> None:
        """Takes up what an earlier run left unconfirmed, once the table's version is known."""
        decode = self._here.state.version.codec.decode
        self._underway = [(turn, body, decode(body, Message)) for turn, body in self._unread]

    def send(self, message: Message, turn: bytes | None = None) -> None:
        body = self._here.state.version.codec.encode(message)
        turn = turn or self._here.table.chain.head
        self._log.submit(body, turn)
        self._underway.append((turn, body, message))

    def request(self, message: Message, turn: bytes | None = None) -> None:
        """Sends what a person typed, or raises Refused."""
        codec = self._here.state.version.codec
        try:
            # Typed numbers can be anything, and the wire's bounds are checked only on reading.
            codec.decode(body := codec.encode(message), Message)
        except (WireError, OverflowError):
            raise Refused("out-of-range", MAX_CHIPS) from None
        if not self.may_request(len(body)):
            raise Refused("too-many-requests")
        self.send(message, turn)

    def may_request(self, size: int = 0) -> bool:
        """Half of the message budget is kept for what others can make us send."""
        used = sum(seat.waste for seat in self._here.seats)
        used += sum(cost(m, len(body)) for _, body, m in self._underway if isinstance(m, Request))
        return used + size + REQUEST_BYTES <= BUDGET // 2

    def note_applied(
        self, said: Iterable[Said], verdicts: Iterable[str]
    ) -> list[tuple[Message, str]]:
        """Returns those that were ours, with the table's verdicts."""
        judged = []
        for each, verdict in zip(said, verdicts, strict=True):
            if each.author == self._here.key:
                match = (sent for sent in self._underway if sent[:2] == (each.turn, each.body))
                if sent := next(match, None):
                    self._underway.remove(sent)
                    judged.append((sent[2], verdict))
        return judged

    def drop(self, turn: bytes) -> bool:
        """Forgets a message that we cannot see commit, and says whether there was one."""
        before = len(self._underway)
        self._underway = [sent for sent in self._underway if sent[0] != turn]
        return len(self._underway) < before

    def has(self, kind: Kinds, seat: int | None = None, turn: bytes | None = None) -> bool:
        """Whether such a message is under way."""
        return any(
            isinstance(message, kind)
            and (seat is None or getattr(message, "seat", None) == seat)
            and (turn is None or turn == sent_turn)
            for sent_turn, _, message in self._underway
        )
