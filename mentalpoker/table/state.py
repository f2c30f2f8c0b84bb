"""What the table's rules work on. Each module beside this one changes it for one purpose."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from msgspec import Struct

from mentalpoker.deck.passes import Job
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.table.errors import Refusal, Refused
from mentalpoker.table.events import TableEvent
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.lasting_state import LastingState, Seat
from mentalpoker.table.messages import Ready, Task
from mentalpoker.table.rules import Rules
from mentalpoker.table.versions import Version
from netmesh.identity import fingerprint


class Plan(Struct, frozen=True, array_like=True):
    """What a deck is made for. It serves this and nothing else."""

    hand: int
    game: bytes  # the file
    players: tuple[int, ...]  # who shuffles and gets cards
    dealt: tuple[int, ...]  # from the dealer's left; in a tournament, with those who only post


@dataclass
class NextHand:
    plan: Plan
    deck: Job
    passes: dict[int, bytes] = field(default_factory=dict)  # the signed messages, by entry


class SignedReady(NamedTuple):
    ready: Ready
    entry: int
    signed: bytes


class AdmissionAnswer(Struct, frozen=True, array_like=True):
    """A key's latest request to sit or watch, and why it came to nothing if it did."""

    turn: bytes
    refusal: Refusal | None = None


@dataclass(eq=False)
class Duty:
    """Something that the table waits for from one seat."""

    seat: int
    task: Task
    detail: object  # when this changes, it is a new duty
    turn: bytes  # the hash of the entry that opened it
    overdue: set[bytes] = field(default_factory=set)  # the members who have said so


@dataclass
class TableState:
    table_id: bytes
    checker: ProofChecker
    version: Version
    rules: Rules
    lasting: LastingState
    members: frozenset[bytes]
    index: int = 0  # of the entry being applied
    play: TableHand | None = None  # stays after it is over, until the next deal
    upcoming: NextHand | None = None
    readies: dict[int, SignedReady] = field(default_factory=dict)
    duties: dict[tuple[int, Task], Duty] = field(default_factory=dict)
    file_bytes: Counter[int] = field(default_factory=Counter)  # by seat, since the last deal
    turns: set[bytes] = field(default_factory=set)  # entry hashes, since the start or last deal
    members_at_deal: frozenset[bytes] = frozenset()
    doubters: set[bytes] = field(default_factory=set)  # keys that signed what we did not compute
    overruled: set[bytes] = field(default_factory=set)  # keys timed out since the last deal
    admissions: dict[bytes, AdmissionAnswer] = field(
        default_factory=dict
    )  # never decides a verdict
    unaudited: dict[int, TableHand] = field(
        default_factory=dict
    )  # by hand; never decides a verdict
    events: list[TableEvent] = field(default_factory=list)
    changed_hands: list[TableHand] = field(default_factory=list)  # finished ones, by this entry
    run_out: list[HandRecord] = field(default_factory=list)  # set aside, and ended by this entry

    @property
    def running(self) -> TableHand | None:
        """The hand in play."""
        return self.play if self.play and not self.play.settled else None

    @property
    def people(self) -> list[Seat]:
        """Everyone's own seat, and no bot's."""
        return [seat for seat in self.lasting.seats if seat.owner is None]

    @property
    def wanted_members(self) -> frozenset[bytes]:
        keys = frozenset(
            seat.key
            for seat in self.lasting.seats
            if not (seat.is_gone or seat.away) or self.is_live(seat)
        )
        # A closed table only collects signatures, and the last to go stays as the log's keeper.
        return keys if keys and not self.lasting.closed else self.members

    @property
    def is_signed_tournament(self) -> bool:
        return self.rules.tournament is not None and self.version.has_signed_tournaments

    def is_live(self, seat: Seat) -> bool:
        return self.play is not None and self.play.is_live(seat.id)

    def is_dealt_in(self, seat: Seat) -> bool:
        return self.running is not None and seat.id in self.running.deal.seats

    def seats_of(self, key: bytes) -> list[Seat]:
        """A member's own seat, then their bots'."""
        return [seat for seat in self.lasting.seats if seat.key == key]

    def name_of(self, key: bytes) -> str:
        return next((seat.name for seat in self.seats_of(key)), None) or fingerprint(key)

    def is_at_table(self, key: bytes) -> bool:
        """Someone who is removed in mid-hand stays until that hand is played out."""
        return any(not seat.is_gone or self.is_live(seat) for seat in self.seats_of(key))

    def own_seat(self, key: bytes) -> Seat:
        seats = self.seats_of(key)
        if not seats or seats[0].is_gone:
            raise Refused("no-seat")
        return seats[0]

    def seat(self, seat_id: int) -> Seat:
        if not 0 <= seat_id < len(self.lasting.seats):
            raise Refused("no-such-seat")
        return self.lasting.seats[seat_id]

    def stack(self, seat: Seat) -> int:
        """As the ledger has it. Whoever goes in mid-hand loses their bets at once."""
        play = self.running
        if play and self.version.signs_lines and seat.is_gone and not self.is_live(seat):
            return seat.stack - play.put_in(seat.id)
        return seat.stack

    def net(self, key: bytes) -> int:
        """What a person has won, with their bots."""
        return sum(self.stack(seat) - seat.bought for seat in self.seats_of(key))

    def set_aside_for(self, key: bytes) -> int:
        """The chips of the pots off the table in which this person has a part."""
        own = {seat.id for seat in self.seats_of(key)}
        return sum(pot.chips for pot in self.lasting.pots_aside if own.intersection(pot.seats))

    def tell(self, event: TableEvent) -> None:
        self.events.append(event)

    def note_change(self, play: TableHand) -> None:
        play.last_entry = self.index
        if play not in self.changed_hands:
            self.changed_hands.append(play)
