"""Immutable snapshots of what one player may see, and the types that a front end reads in them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, StrEnum

from games.cards import Card
from games.rules.model import Game
from games.view import HandView
from mentalpoker.player.commands import Prefer
from mentalpoker.player.events import Warned
from mentalpoker.player.waiting import Holdup, Wait
from mentalpoker.table.events import HandNote
from mentalpoker.table.hand_record import Outcome, Verdict
from mentalpoker.table.lasting_state import Statistics
from mentalpoker.table.messages import Task, Terms
from mentalpoker.table.rules import MAX_CHIPS, Mix, Order, Rules, fits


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
class SeatView:
    id: int
    name: str
    fingerprint: str
    place: int | None  # clockwise from 0; None for someone who stood up or left
    stack: int  # as the ledger has it; the hand's own view has the running figure
    bought: int
    status: SeatStatus
    owner: str | None = None  # whose bot this is
    mine: bool = False  # this player, or a seat that he runs
    route: str = ""  # how we reach him; empty for ourselves and for someone we cannot reach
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

    in_hand: bool = False  # so that he could go after it
    is_live: bool = False  # he has not folded it
    gives_up: int = 0  # his chips in the pot, in a hand that he would fold
    all_in: bool = False  # the program would stay until the hand is over
    left_to_post: int = 0  # a tournament's chips, which go on paying blinds without him
    net: int = 0  # his line of the ledger, if he gives up this hand
    is_stuck: bool = False  # the table can record nothing, so quitting would fold nothing


@dataclass(frozen=True)
class TableView:
    phase: Phase
    table: str = ""  # the short id that other commands take
    rules: Rules | None = None  # None only until the first entry has arrived
    rules_text: tuple[str, ...] = ()  # the table's rules in plain words, the game's apart
    mix: Mix | None = None  # as it stands after votes
    game: Game | None = None  # in play, or else the next one
    stakes_text: str = ""
    invite: str = ""
    spoken_code: str = ""  # for `join HOST:PORT`
    addresses: tuple[str, ...] = ()
    mapping_problem: str = ""  # why the router opened no port for us, if we asked it to
    sequencer: str = ""
    places: int = 0  # how many there are around the table
    seats: tuple[SeatView, ...] = ()  # everyone who has sat
    watchers: tuple[WatcherView, ...] = ()
    warnings: tuple[str, ...] = ()  # about this table's rules, to read before sitting down
    outside: bool = False  # I am not admitted, and get only the rules and the roster
    asks_to_watch: bool = False  # and the table has yet to answer
    me: int | None = None  # my seat's id; when I play several, the one to act
    may_sit: bool = False  # I have no seat and have not asked for one
    watching: bool = False  # the same, and I would rather look at the table than the rules
    button: int | None = None  # a seat's id
    hand: PlayedHand | None = None  # stays after it is over, until the next deal
    turn: bytes | None = None  # set while `hand.view`'s turn is mine to answer
    choosing: bool = False  # I am the next dealer and may send `Choose`
    new_terms: Terms | None = None  # a game or stakes that I must accept before I am dealt in
    new_terms_text: str = ""
    wait: Wait | None = None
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
    ledger_text: tuple[str, ...] = ()  # buy-ins, stacks, net and who pays whom, as lines
