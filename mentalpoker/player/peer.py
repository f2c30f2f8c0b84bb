"""What the parts of a player share. Each module beside this one acts on it for one purpose."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import Any

from games.bots.base import Bot
from games.cards import Card
from mentalpoker.notice import Notice
from mentalpoker.player.briefing import Doorstep
from mentalpoker.player.clocks import Clocks
from mentalpoker.player.keyring import Keyring
from mentalpoker.player.outbox import Post
from mentalpoker.player.private_cards import SeatCards
from mentalpoker.player.settings import MANUAL, RunSettings, StoredSettings
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import message_budget
from mentalpoker.table.errors import Refused
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import AskSeat, AskToWatch, Leave, Message, Terms
from mentalpoker.table.rules import MAX_CHIPS
from mentalpoker.table.state import Duty, TableState
from mentalpoker.table.table import Table
from netmesh.chain.events import LogStatus
from netmesh.wire import WireError


@dataclass(frozen=True, eq=False)
class Work:
    """Slow work that touches nothing shared. The caller runs it, and hands back its result."""

    duty: Duty
    run: Callable[[], Any]
    finish: Callable[[Any], None]


@dataclass
class Departure:
    request: Leave
    after_hand: bool  # he plays this one out first
    moving_at: float  # when the table could last go on
    folds: int = 0
    told_at: float | None = None


@dataclass
class Peer:
    key: bytes
    settings: RunSettings
    profile: StoredSettings
    store: TableStore
    keyring: Keyring
    post: Post
    rng: Random
    make_bot: Callable[[str], Bot]
    table: Table
    status: LogStatus
    now: float = 0
    wake_at: float = math.inf
    clocks: Clocks = field(default_factory=Clocks)
    sights: dict[int, SeatCards] = field(default_factory=dict)  # by seat, in the table's hand
    bots: dict[int, Bot] = field(default_factory=dict)
    notices: list[Notice] = field(default_factory=list)
    work: list[Work] = field(default_factory=list)  # not yet handed out
    working: set[Duty] = field(default_factory=set)
    first_seen: dict[Duty, float] = field(default_factory=dict)
    attempts: dict[Duty, int] = field(default_factory=dict)
    stated: set[Duty] = field(default_factory=set)  # those that we have called overdue
    warnings: set[str] = field(default_factory=set)
    asked_for_seat: bool = False
    terms_shown: Terms | None = None  # those that the console was last asked to accept
    shows_hand: int = 0  # the hand whose cards he wants to show
    look_until: float = 0  # at the last result
    departure: Departure | None = None
    doorstep: Doorstep | None = None  # while he is not admitted, and may not read the log
    knock: AskSeat | AskToWatch | None = None  # his latest request to be let in
    knocks: int = 0
    knock_again_at: float | None = None
    claimed: set[bytes] = field(default_factory=set)  # pots, by tag, in this run
    kept_out: dict[bytes, float] = field(default_factory=dict)  # seated keys that are no members

    @property
    def state(self) -> TableState:
        """The table as he sees it."""
        return self.doorstep.state if self.doorstep else self.table.state

    @property
    def is_leaving(self) -> bool:
        return self.departure is not None and not self.departure.after_hand

    @property
    def seats(self) -> list[Seat]:
        return self.state.seats_of(self.key)

    @property
    def seat(self) -> Seat | None:
        """His own, while he has it."""
        seats = self.seats
        return seats[0] if seats and not seats[0].is_gone else None

    @property
    def is_at_table(self) -> bool:
        """Someone who is removed in mid-hand stays until that hand is played out."""
        return self.seat is not None or any(map(self.state.is_live, self.seats))

    def strategy(self, seat: Seat) -> str | None:
        """None for a seat that the person plays."""
        if seat.owner is None:
            return self.settings.strategy
        strategy = dict(self.profile.bots).get(seat.name, "smart")
        return None if strategy == MANUAL else strategy

    def known(self) -> dict[int, Card]:
        """The hidden cards that the person may look at: never those of his bots."""
        known: dict[int, Card] = {}
        for seat in self.seats:
            if seat.id in self.sights and (seat.owner is None or self.strategy(seat) is None):
                known |= self.sights[seat.id].known()
        return known

    def send(self, message: Message, turn: bytes | None = None) -> None:
        body = self.state.version.codec.encode(message)
        self.post.send(message, body, turn or self.table.chain.head)

    def request(self, message: Message, turn: bytes | None = None) -> None:
        """Sends what a person typed, or raises Refused."""
        codec = self.state.version.codec
        try:
            # Typed numbers can be anything, and the wire's bounds are checked only on reading.
            codec.decode(body := codec.encode(message), Message)
        except (WireError, OverflowError):
            raise Refused(f"That is out of range: chips go from 1 to {MAX_CHIPS}.") from None
        if not self.may_request(len(body)):
            raise Refused("You have asked a great deal of the table: play a few hands first.")
        self.send(message, turn)

    def may_request(self, size: int = 0) -> bool:
        """The rest of the budget is for what others can make us send."""
        used = sum(seat.waste for seat in self.seats) + self.post.request_bytes()
        return used + size + message_budget.REQUEST_BYTES <= message_budget.BUDGET // 2

    def save_profile(self) -> None:
        self.store.save("profile", self.profile)

    def tell(self, kind: str, text: str, **data: object) -> None:
        self.notices.append(Notice(kind, text, data))

    def warn_once(self, text: str) -> None:
        if text not in self.warnings:
            self.warnings.add(text)
            self.tell("warning", text)

    def start(self, work: Work) -> None:
        self.working.add(work.duty)
        self.work.append(work)

    def is_time(self, moment: float) -> bool:
        """Whether the moment has come. If not, we are woken for it."""
        if moment > self.now + 1e-6:
            self.wake_at = min(self.wake_at, moment)
            return False
        return True

    def has_run_out(self, seconds_left: float) -> bool:
        """The same for a countdown, which stands still when the clocks do."""
        return self.clocks.running and self.is_time(self.now + seconds_left)
