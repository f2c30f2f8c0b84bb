"""A player's messages between being signed and being applied, so that none is sent twice."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from mentalpoker.table.message_budget import cost
from mentalpoker.table.messages import Message, Request
from mentalpoker.table.versions import Version
from netmesh.chain.events import Said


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


class Post:
    def __init__(self, log: Log, key: bytes) -> None:
        self._log = log
        self._key = key
        self._unread = log.unconfirmed()
        self._underway: list[tuple[bytes, bytes, Message]] = []

    def recover(self, version: Version) -> None:
        """Takes up what an earlier run left unconfirmed, once the table's version is known."""
        decode = version.codec.decode
        self._underway = [(turn, body, decode(body, Message)) for turn, body in self._unread]

    def send(self, message: Message, body: bytes, turn: bytes) -> None:
        self._log.submit(body, turn)
        self._underway.append((turn, body, message))

    def note_applied(self, said: Iterable[Said]) -> None:
        for each in said:
            if each.author == self._key:
                match = (sent for sent in self._underway if sent[:2] == (each.turn, each.body))
                if sent := next(match, None):
                    self._underway.remove(sent)

    def drop(self, turn: bytes) -> bool:
        """Forgets a message that we cannot see commit, and says whether there was one."""
        before, self._underway = len(self), [sent for sent in self._underway if sent[0] != turn]
        return len(self) < before

    def request_bytes(self) -> int:
        return sum(
            cost(sent, len(body)) for _, body, sent in self._underway if isinstance(sent, Request)
        )

    def has(
        self, kind: type | tuple[type, ...], seat: int | None = None, turn: bytes | None = None
    ) -> bool:
        """Whether such a message is under way."""
        return any(
            isinstance(message, kind)
            and (seat is None or getattr(message, "seat", None) == seat)
            and (turn is None or turn == sent_turn)
            for sent_turn, _, message in self._underway
        )

    def __len__(self) -> int:
        return len(self._underway)
