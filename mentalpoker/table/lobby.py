"""Everything about a table that outlasts a hand. It is plain data, so a checkpoint can hold it."""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct, field

from games.stakes import Levels
from mentalpoker.dealing.audit import Debt
from mentalpoker.table.requests import Motion
from mentalpoker.table.rules import Mix

MAX_MISSES = 6


class Standing(IntEnum):
    PLAYING = 0
    SITTING_OUT = 1
    WATCHING = 2
    LEFT = 3
    REMOVED = 4
    BANNED = 5
    EJECTED = 6


class Statistics(Struct, array_like=True):
    hands: int = 0
    voluntarily_in: int = 0
    raised: int = 0
    showdowns: int = 0
    showdowns_won: int = 0


class Seat(Struct, array_like=True):
    """Someone who has sat. The record stays after he goes, for the ledger."""

    id: int
    key: bytes  # signs for this seat
    name: str
    sealing_key: bytes
    owner: int | None  # for a bot under another seat's membership
    place: int | None = None
    stack: int = 0  # as of the last settled hand
    bought: int = 0
    standing: Standing = Standing.PLAYING
    away: bool = False  # not a member for now; keeps seat and chips
    stalled: bool = False  # missed a pass or a ready, and has not spoken since
    misses: Annotated[int, Meta(ge=0, le=MAX_MISSES)] = 0
    benched_until: int = 0  # the first hand he may be dealt into, if the others can play without
    timeouts: int = 0  # in a row
    time_bank: int = 0
    wants_chips: int = 0  # bought when his hand is over
    paused_in: int = -1  # the hand in which he last paused
    finish: int = 0
    debt: Debt | None = None
    signed: bool = False  # his line of the ledger
    statistics: Statistics = field(default_factory=Statistics)

    @property
    def is_gone(self) -> bool:
        return self.standing >= Standing.LEFT

    @property
    def is_barred(self) -> bool:
        return self.standing >= Standing.BANNED


class Poll(Struct, array_like=True):
    id: int
    motion: Motion
    proposer: bytes
    opened_in: int  # hands dealt by then
    yes: list[int] = []
    no: list[int] = []


class Progress(Struct, array_like=True):
    """How far one game's change rules have come, over all its turns at this table."""

    game: bytes  # digest
    levels: Levels
    deals: int = 0
    seconds: int = 0


class Lobby(Struct, array_like=True):
    mix: Mix
    seats: list[Seat] = []
    started: bool = False
    closing: bool = False  # after this hand
    closed: bool = False
    paused_by: int | None = None
    hands: int = 0  # dealt so far
    decks: int = 0  # begun so far
    button: int = -1  # a place
    game: bytes = b""  # the file of the last hand's game
    game_index: int = 0  # in a rotation
    game_hands: int = 0  # dealt in this game's present turn
    choice: bytes = b""  # the next dealer's
    bomb_pot: bool = False  # voted for the next hand
    progress: list[Progress] = []
    level: int = 0  # of a tournament, and how long it has lasted:
    level_hands: int = 0
    level_seconds: int = 0
    polls: list[Poll] = []
    polls_opened: int = 0
