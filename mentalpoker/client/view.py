"""Immutable snapshots of what one player may see, and the types that a front end reads in them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum

from games.cards import Card
from games.rules.model import Game
from games.turns import BetTurn, Turn
from games.view import HandView, SeatView
from mentalpoker.player.commands import Prefer, Sit, rebuy
from mentalpoker.player.events import InviteReady, SpokenCodeRenewed, Warned
from mentalpoker.player.waiting import Holdup, Wait
from mentalpoker.table.events import (
    HandNote,
    HandStarted,
    SeatChange,
    SeatChanged,
    TableEvent,
    Topic,
)
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.table.lasting_state import Statistics
from mentalpoker.table.messages import BuyChips, Task, Terms
from mentalpoker.table.rules import MAX_CHIPS, MAX_SEATS, Mix, Order, Rules, fits
from mentalpoker.table.winnings import Series

EVERY_HAND = -1  # for `Recall`, to fill `TableView.winnings`


class Phase(Enum):
    CATCHING_UP = "catching up"
    LOBBY = "lobby"
    BETWEEN_HANDS = "between hands"
    HAND = "hand"
    CLOSED = "closed"


class SeatStatus(StrEnum):
    PLAYING = "playing"
    SITTING_OUT = "sitting out"
    BROKE = "broke"
    WATCHING = "watching"
    AWAY = "away"
    ELIMINATED = "eliminated"
    LEFT = "left"
    REMOVED = "removed"
    EJECTED = "ejected"

    @property
    def is_gone(self) -> bool:
        return self in (SeatStatus.LEFT, SeatStatus.REMOVED, SeatStatus.EJECTED)


@dataclass(frozen=True)
class RosterSeat:
    id: int
    name: str
    fingerprint: str
    place: int | None  # clockwise from 0; None for someone who stood up or left
    stack: int  # as the ledger has it; the hand's own view has the running figure
    bought: int
    status: SeatStatus
    owner: str | None = None  # whose bot this is
    mine: bool = False  # my own seat, or one of my bots
    route: str = ""  # how I reach this player; empty for me, or if I cannot
    route_kind: str = ""  # the same in a word
    round_trip: float | None = None
    time_bank: int = 0
    may_buy: int = 0  # in place of a pot that was set aside, even with no rebuys
    finish: int = 0  # place in a tournament, once known
    statistics: Statistics = field(default_factory=Statistics)


@dataclass(frozen=True)
class PlayedHand:
    """A hand in play or finished. `seats` and `names` follow the engine's seat order."""

    number: int
    seats: tuple[int, ...]
    names: tuple[str, ...]
    view: HandView
    started_at: int  # seconds since 1970, for display
    verdict: Verdict
    notes: tuple[HandNote, ...] = ()  # such as a new deck in mid-hand
    shown: Mapping[int, Card] = field(default_factory=dict)  # by slot: shown after the hand
    # By slot: every card that the key reveal opened, folded ones too. Display only on request.
    revealed: Mapping[int, Card] = field(default_factory=dict)
    set_aside: bool = False  # it stopped unfinished, and its pot waits for someone who dropped

    @property
    def over(self) -> bool:
        return self.view.over or self.set_aside


@dataclass(frozen=True)
class PollView:
    id: int
    question: str  # such as "Admit dave (3f2a 91c0 ...)?"
    yes: int
    no: int
    needed: int
    asks_me: bool
    topic: Topic = Topic.START
    name: str = ""  # whom it is about


@dataclass(frozen=True)
class WatcherView:
    key: bytes  # for `Dismiss`
    name: str
    fingerprint: str
    mine: bool = False


@dataclass(frozen=True)
class PotAside:
    hand: int
    chips: int
    awaited: tuple[str, ...]


@dataclass(frozen=True)
class Exit:
    """What going now would mean."""

    in_hand: bool = False  # so that I could go after it
    is_live: bool = False  # I have not folded it
    gives_up: int = 0  # my chips in the pot, in a hand that I would fold
    all_in: bool = False  # the program would stay until the hand is over
    left_to_post: int = 0  # a tournament's chips, which go on paying blinds without me
    net: int = 0  # my result, if I give up this hand
    is_stuck: bool = False  # the table can record nothing, so quitting would fold nothing
    may_end_night: bool = False  # I am one of the last here


@dataclass(frozen=True)
class TableView:
    phase: Phase
    table: str = ""  # the short id that other commands take
    rules: Rules | None = None  # those in force; None only until the first entry has arrived
    has_fixed_rules: bool = False  # as at a table from before they could be voted on
    was_always_sealed: bool = False
    rules_text: tuple[str, ...] = ()  # the table's rules in plain words, the game's apart
    mix: Mix | None = None  # as it stands after votes
    next_unit: int = 0  # its unit, once the votes that wait for the hand to end are in force
    game: Game | None = None  # in play, or else the next one
    stakes_text: str = ""
    unit: int = 0  # its big blind, or what stands for one
    invite: str = ""
    spoken_code: str = ""  # for `join CODE`
    addresses: tuple[str, ...] = ()
    mapping_problem: str = ""  # why the router opened no port for us, if we asked it to
    sequencer: str = ""
    places: int = 0  # how many there are around the table
    seats: tuple[RosterSeat, ...] = ()  # everyone who has sat
    watchers: tuple[WatcherView, ...] = ()
    warnings: tuple[str, ...] = ()  # about this table's rules, to read before sitting down
    outside: bool = False  # I am not admitted, and get only the rules and the roster
    asks_to_watch: bool = False  # and the table has yet to answer
    me: int | None = None  # my seat's id; when I play several, the one to act
    may_sit: bool = False  # I have no seat and have not asked for one
    buy_in: int = 0  # the chips that I would sit down with, unless I name others
    watching: bool = False  # the same, and I would rather look at the table than the rules
    button: int | None = None  # a seat's id
    hand: PlayedHand | None = None  # stays after it is over, until the next deal
    turn: bytes | None = None  # set while `hand.view`'s turn is mine to answer
    choosing: bool = False  # I am the next dealer and may send `Choose`
    new_terms: Terms | None = None  # a game or stakes that I must accept before I am dealt in
    new_terms_text: str = ""
    wait: Wait | None = None
    on_time_bank: bool = False  # the player to act is past their clock
    shuffling: tuple[int, int] | None = None  # passes done and needed, when play waits for them
    catching_up: int = 0  # entries applied so far
    polls: tuple[PollView, ...] = ()
    paused_by: str = ""
    stalled: Warned | None = None  # why the log cannot commit; `CloseHere` is allowed then
    closed_here: bool = False  # by `CloseHere`
    pots_aside: tuple[PotAside, ...] = ()
    preferences: Prefer = field(default_factory=Prefer)
    exit: Exit = Exit()
    leaves_after_hand: bool = False
    leaving: bool = False
    hands_played: int = 0
    recalled: PlayedHand | None = None
    winnings: Sequence[Series] | None = None  # when recalled, and once the table has closed
    ledger_text: tuple[str, ...] = ()  # buy-ins, stacks, net and who pays whom, as lines

    @property
    def my_seat(self) -> RosterSeat | None:
        return next((seat for seat in self.seats if seat.id == self.me), None)

    @property
    def my_holding(self) -> SeatView | None:
        """My cards and chips in the hand, if I was dealt in."""
        hand = self.hand and self.hand.view
        return hand.seats[hand.seat] if hand and hand.seat is not None else None

    @property
    def in_hand(self) -> bool:
        return bool(self.hand and not self.hand.over and self.my_holding and self.my_holding.live)

    @property
    def hand_turn(self) -> Turn | None:
        """Whoever's it is."""
        return self.hand.view.turn if self.hand else None

    @property
    def my_turn(self) -> Turn | None:
        return None if self.turn is None else self.hand_turn

    @property
    def has_answered(self) -> bool:
        """Whether the table has yet to record my answer to the turn."""
        turn = self.hand_turn
        return bool(self.hand and turn and self.turn is None and turn.seat == self.hand.view.seat)

    @property
    def price(self) -> int:
        """What a call would cost me as the bets stand."""
        mine, turn = self.my_holding, self.hand_turn
        if not (self.hand and mine):
            return 0
        bets = (seat.bet for seat in self.hand.view.seats)
        level = turn.level if isinstance(turn, BetTurn) else max(bets)
        return max(0, min(level - mine.bet, mine.stack))

    @property
    def must_choose(self) -> bool:
        """The next dealer may pick a game during a hand, but nobody waits for it until after."""
        return self.choosing and self.phase is not Phase.HAND

    @property
    def is_practice(self) -> bool:
        return bool(self.rules and self.rules.practice)

    @property
    def is_gathering(self) -> bool:
        return self.phase is Phase.LOBBY and not self.is_practice

    @property
    def allows_odds(self) -> bool:
        return bool(self.rules and self.rules.odds)

    @property
    def seated(self) -> list[RosterSeat]:
        """Clockwise."""
        return [seat for n in range(MAX_SEATS) for seat in self.seats if seat.place == n]

    @property
    def free_places(self) -> list[int]:
        return sorted(set(range(self.places)) - {seat.place for seat in self.seats})

    def sit(self, name: str | None = None, place: int | None = None, chips: int = 0) -> Sit:
        """The command that accepts the games and stakes in this view, and no others."""
        return Sit(name, place, self.mix, self.game, chips, self.rules)

    def rebuy(self) -> BuyChips:
        """The command that buys no more than this view's rules give."""
        me = self.my_seat
        return rebuy(self.rules, me.may_buy if me else 0) if self.rules else BuyChips()

    @property
    def open_poll(self) -> PollView | None:
        return next((poll for poll in self.polls if poll.asks_me), None)

    @property
    def last_finished(self) -> int:
        if self.hand is None:
            return self.hands_played
        return self.hand.number - (self.phase is Phase.HAND and not self.hand.over)
