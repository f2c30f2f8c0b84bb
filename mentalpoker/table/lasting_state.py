"""Everything about a table that outlasts a hand. It is plain data, so a checkpoint can hold it.

Stored tables hold these records as arrays, so new fields go last and have defaults. Which of them
the players sign is written out in `versions.py`.
"""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta, Struct, field

from games.rules.stakes import StakeLevels
from mentalpoker.deck.audit import OwedReveal
from mentalpoker.deck.run_out import LockedCard
from mentalpoker.table.codec import Packed
from mentalpoker.table.events import EarlierVote
from mentalpoker.table.hand_record import Deal, Faces, Move
from mentalpoker.table.messages import Admission, ChangeRules, Motion
from mentalpoker.table.rules import Count, Digest, Mix, Results

MAX_MISSES = 6


class Standing(IntEnum):
    PLAYING = 0
    SITTING_OUT = 1
    WATCHING = 2
    LEFT = 3
    REMOVED = 4
    BANNED = 5
    EJECTED = 6


class Blinds(IntEnum):
    """What a seat must post to be dealt in before the big blind reaches it."""

    PAID = 0
    NEW = 1  # a big blind
    MISSED = 2  # that, and the rest of a round's forced bets


class Statistics(Struct, array_like=True):
    hands: int = 0
    voluntarily_in: int = 0
    raised: int = 0
    showdowns: int = 0
    showdowns_won: int = 0


class Seat(Struct, array_like=True):
    """Someone who has sat. The record stays after they go, for the ledger."""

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
    benched_until: int = 0  # no cards before this hand, if the others can play without
    timeouts: int = 0  # in a row
    time_bank: int = 0
    wants_chips: int = 0  # bought when their hand is over
    paused_in: int = -1  # the hand in which they last paused
    finish: int = 0
    owed_reveal: OwedReveal | None = None
    signed: bool = False  # their line of the ledger
    statistics: Statistics = field(default_factory=Statistics)
    unattended: bool = False
    entered: bool = False  # has signed for this tournament, in this very history
    blinds: Blinds = Blinds.PAID
    may_buy: int = 0  # in place of a pot that was set aside
    waste: int = 0  # bytes of the key's messages that did not move the game on
    pass_room: int = 0  # bytes for passes that were asked of the key and may yet arrive
    earlier_lines: list[int] = []  # signed on leaving, before being admitted again
    signed_line: bytes = b""  # the whole message, for the ledgers of later nights
    read_until: int | None = None  # once they have gone: the last entry they may be sent

    @property
    def is_gone(self) -> bool:
        return self.standing >= Standing.LEFT

    @property
    def is_present(self) -> bool:
        return not (self.away or self.stalled or self.is_gone)

    @property
    def is_barred(self) -> bool:
        return self.standing >= Standing.BANNED


class Watcher(Packed):
    key: bytes
    name: str


class SetAsidePot(Struct, array_like=True):
    """An all-in between two players, kept as it lay because one of them dropped."""

    tag: bytes  # which a claim must name
    deal: Deal
    moves: tuple[Move, ...]
    face_up: Faces
    seats: tuple[int, int]
    cards: tuple[LockedCard, ...]
    keys: list[bytes | None]  # each player's, once they have opened their locks
    chips: int  # off the table
    absentee: int
    shares: list[int] = []  # what each has won, once it is run out

    @property
    def awaited(self) -> list[int]:
        return [seat for seat, keys in zip(self.seats, self.keys, strict=True) if keys is None]

    @property
    def won(self) -> dict[int, int]:
        return {seat: share for seat, share in zip(self.seats, self.shares, strict=True) if share}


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
    levels: StakeLevels
    deals: int = 0
    seconds: int = 0


class Tallied(Packed):
    """The part of a club's latest tally that the rules do not give."""

    hands: Count
    lines: Results
    held: int
    past: Digest


class LastingState(Struct, array_like=True):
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
    order: list[int] = []  # the places of the last hand, from the dealer's left
    watchers: list[Watcher] = []
    pots_aside: list[SetAsidePot] = []
    passed: list[EarlierVote | str] = []  # for later arrivals; format 2 stored sentences
    amended: ChangeRules | None = None  # the rules that votes have changed, the stakes aside
    tallied: Tallied | None = None

    def poll(self, number: int) -> Poll | None:
        return next((poll for poll in self.polls if poll.id == number), None)

    def is_voting_to_admit(self, key: bytes) -> bool:
        return any(isinstance(p.motion, Admission) and p.proposer == key for p in self.polls)
