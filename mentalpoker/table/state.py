"""What the table's rules work on. Each of the other files changes it for one purpose."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from msgspec import Struct, field

from mentalpoker.deck.passes import Job
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.table.codec import Packed
from mentalpoker.table.errors import Refusal, Refused
from mentalpoker.table.events import HandNote, TableEvent
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.lasting_state import LastingState, Poll, Seat
from mentalpoker.table.messages import IN_HAND, ChangeRules, Ready, Task
from mentalpoker.table.rules import Rules
from mentalpoker.table.versions import Version
from netmesh.identity import fingerprint


class Plan(Packed):
    """The hand that a deck is made for. If any of this changes, it takes a new deck."""

    hand: int
    game: bytes  # the file
    players: tuple[int, ...]  # who shuffles and gets cards
    dealt: tuple[int, ...]  # from the dealer's left; in a tournament, with those who only post
    run_twice: bool  # which takes more cards


class NextHand(Struct):
    plan: Plan
    deck: Job
    passes: dict[int, bytes] = {}  # the signed messages, by entry


class SignedReady(NamedTuple):
    ready: Ready
    entry: int
    signed: bytes


class AdmissionAnswer(Packed):
    """A key's latest request to sit or watch, and why it came to nothing if it did."""

    turn: bytes
    refusal: Refusal | None = None


class Duty(Struct, eq=False, weakref=True):
    """Something that the table waits for from one seat."""

    seat: int
    task: Task
    detail: object  # when this changes, it is a new duty
    turn: bytes  # the hash of the entry that opened it
    overdue: set[bytes] = set()  # the members who have called it overdue


class TableState(Struct):
    table_id: bytes
    checker: ProofChecker
    version: Version
    rules: Rules  # in force, but for the mix, which is in the lasting state
    lasting: LastingState
    members: frozenset[bytes]
    index: int = 0  # of the entry being applied
    play: TableHand | None = None  # stays after it is over, until the next deal
    upcoming: NextHand | None = None
    amending: ChangeRules | None = None  # voted for, and waiting for the hand to end
    readies: dict[int, SignedReady] = {}
    duties: dict[tuple[int, Task], Duty] = {}
    file_bytes: Counter[int] = field(default_factory=Counter)  # by seat, since the last deal
    turns: set[bytes] = set()  # entry hashes, since the start or last deal
    members_at_deal: frozenset[bytes] = frozenset()
    doubters: set[bytes] = set()  # keys that signed what we did not compute
    overruled: set[bytes] = set()  # keys timed out since the last deal
    admissions: dict[bytes, AdmissionAnswer] = {}  # never decides a verdict
    unaudited: dict[int, TableHand] = {}  # by hand; never decides a verdict
    events: list[TableEvent] = []
    changed_hands: list[TableHand] = []  # finished ones, by this entry
    run_out: list[HandRecord] = []  # set aside, and ended by this entry
    carried: list[Poll] = []  # the votes that passed in this entry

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

    def person(self, key: bytes) -> Seat | None:
        """This key's own seat, even if they have gone."""
        return next((seat for seat in self.lasting.seats if seat.key == key), None)

    def name_of(self, key: bytes) -> str:
        return seat.name if (seat := self.person(key)) else fingerprint(key)

    def names(self, seats: Iterable[int]) -> tuple[str, ...]:
        return tuple(self.seat(seat).name for seat in seats)

    def is_at_table(self, key: bytes) -> bool:
        """Someone who is removed in mid-hand stays until that hand is played out."""
        return any(not seat.is_gone or self.is_live(seat) for seat in self.seats_of(key))

    def own_seat(self, key: bytes) -> Seat:
        seat = self.person(key)
        if seat is None or seat.is_gone:
            raise Refused("no-seat")
        return seat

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

    def deck_size(self, task: Task) -> int:
        """Of the hand in play or the next, whichever this task is for."""
        if task in IN_HAND:
            return len(self.play.hand.game.deck) if self.play else 0
        return len(self.upcoming.deck.cards) if self.upcoming else 0

    def tell(self, event: TableEvent) -> None:
        self.events.append(event)
        if isinstance(event, HandNote) and self.running:
            self.running.notes.append(event)

    def note_change(self, play: TableHand) -> None:
        play.last_entry = self.index
        if play not in self.changed_hands:
            self.changed_hands.append(play)
