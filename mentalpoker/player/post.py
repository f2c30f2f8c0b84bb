"""A player's messages between being signed and being applied, so that none is sent twice."""

from collections.abc import Iterable
from typing import Protocol

from mentalpoker.table.messages import Message
from netmesh.log.events import Said
from netmesh.wire import decode, encode


class Log(Protocol):
    """The player's end of the log."""

    def submit(self, body: bytes, turn: bytes) -> None: ...

    def unconfirmed(self) -> list[tuple[bytes, bytes]]: ...

    def applied(self, index: int, wanted: frozenset[bytes], barred: frozenset[bytes]) -> None: ...


class Post:
    def __init__(self, log: Log, key: bytes) -> None:
        self._log = log
        self._key = key
        self._underway = [(turn, body, decode(body, Message)) for turn, body in log.unconfirmed()]

    def send(self, message: Message, turn: bytes) -> None:
        body = encode(message)
        self._log.submit(body, turn)
        self._underway.append((turn, body, message))

    def note_applied(self, said: Iterable[Said]) -> None:
        for each in said:
            if each.author == self._key:
                match = (sent for sent in self._underway if sent[:2] == (each.turn, each.body))
                if sent := next(match, None):
                    self._underway.remove(sent)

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
