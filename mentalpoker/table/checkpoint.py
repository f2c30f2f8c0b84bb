"""The table as a hand begins, which that hand's players sign, and what is kept beside it."""

import hashlib
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct
from msgspec.structs import replace

from mentalpoker.table.hand_record import Deal
from mentalpoker.table.lobby import Lobby, Statistics
from netmesh.wire import encode


class Checkpoint(Struct, frozen=True, array_like=True):
    """With that hand's passes, it replaces all earlier entries."""

    version: int
    chain: bytes
    lobby: Lobby
    deal: Deal
    players: tuple[int, ...]
    passes: bytes  # their digest


class Unsigned(Struct, frozen=True, array_like=True):
    """The part of a lobby that decides no card, chip or duty. A player keeps it for himself."""

    seats: tuple[tuple[Statistics, bytes, int | None], ...]
    passed: tuple[str, ...]

    @classmethod
    def of(cls, lobby: Lobby) -> "Unsigned":
        seats = ((replace(seat.statistics), seat.line, seat.read_until) for seat in lobby.seats)
        return cls(tuple(seats), tuple(lobby.passed))

    def put_into(self, lobby: Lobby) -> None:
        lobby.passed = list(self.passed)
        for seat, (statistics, line, read_until) in zip(lobby.seats, self.seats, strict=True):
            seat.statistics = replace(statistics)
            seat.line, seat.read_until = line, read_until


class Start(NamedTuple):
    """All that is needed to take up a table at the beginning of a hand."""

    checkpoint: bytes
    passes: tuple[bytes, ...]  # the signed messages that made its deck, then its players' Readies
    entries: tuple[int, ...] = ()  # where each of them stands in the log, if that is known
    unsigned: Unsigned | None = None


def digest_of_passes(passes: Iterable[bytes]) -> bytes:
    return hashlib.sha256(encode(tuple(passes))).digest()
