"""What happens at a table, as data. `text/events.py` words it, and nothing reads those words back.

An event's tag is its name under `--json`, and its fields are printed with it.
"""

from enum import StrEnum
from typing import dataclass_transform

from msgspec import Struct

from games import events as engine
from games.cards import Card
from games.rules.model import Game
from games.rules.stakes import Stakes
from mentalpoker.table.errors import Offence, Refusal
from mentalpoker.table.messages import ChangeRules, Task


@dataclass_transform(frozen_default=True)
class TableEvent(Struct, frozen=True, tag_field="event"):
    pass


class SeatChange(StrEnum):
    SAT_OUT = "sat-out"
    TIMED_OUT = "timed-out"  # twice in a row, and so sits out
    STOOD_UP = "stood-up"
    STEPPED_AWAY = "stepped-away"
    DROPPED = "dropped"
    CAME_BACK = "came-back"
    MISSED_ENTRY = "missed-entry"  # to a tournament
    LEFT = "left"
    REMOVED = "removed"
    BANNED = "banned"


class SeatChanged(TableEvent, tag="seat"):
    name: str
    change: SeatChange


class SatDown(TableEvent, tag="seat"):
    name: str
    key: str  # its fingerprint
    owner: str | None  # of a bot
    chips: int


class SatIn(TableEvent, tag="seat"):
    name: str
    place: int  # from 1


class Skipped(TableEvent, tag="seat"):
    """The table gave up waiting for this task between hands, and deals without the player."""

    name: str
    task: Task


class WatcherChanged(TableEvent, tag="watcher"):
    name: str
    watching: bool
    key: str
    sees_folded_cards: bool


class ChipsAdded(TableEvent, tag="chips"):
    name: str
    chips: int  # 0: they are asked for, and come after this hand
    granted: bool = False


class Topic(StrEnum):
    START = "start"
    ADMIT = "admit"
    ADMIT_BOT = "admit-bot"
    WATCH = "watch"
    DISMISS = "dismiss"
    REMOVE = "remove"
    BAN = "ban"
    GRANT = "grant"
    CHANGE_GAME = "change-game"
    CHANGE_RULES = "change-rules"
    BOMB_POT = "bomb-pot"
    ADJOURN = "adjourn"


class Question(Struct, frozen=True):
    """A motion as the voters see it, with names in place of seats, keys and game files."""

    topic: Topic
    name: str = ""  # whom it is about
    known_by: str = ""  # a newcomer's fingerprint, or a bot's owner
    chips: int = 0  # to grant, or the new stakes
    games: tuple[str, ...] = ()  # none for the dealer's choice
    rules: ChangeRules | None = None


class PollOpened(TableEvent, tag="poll"):
    poll: int
    question: Question
    asker: str | None  # None for someone with no seat


class PollClosed(TableEvent, tag="poll"):
    poll: int
    question: Question
    failure: Refusal | None  # None if it passed


class EarlierVote(Struct, frozen=True):
    """A motion that passed, kept to show to those who come later."""

    question: Question
    voters: tuple[str, ...]


class RulesChanged(TableEvent, tag="rules"):
    rules: ChangeRules
    hand: int  # the first that is dealt under them


class PauseChanged(TableEvent, tag="pause"):
    name: str
    paused: bool


class TimeBankUsed(TableEvent, tag="time_bank"):
    name: str
    seconds: int


class ClockMove(StrEnum):
    CHECK = "check"
    FOLD = "fold"
    OTHER = "other"


class TimedOut(TableEvent, tag="timeout"):
    """The player's own program made the move that is told next, because their time was up."""

    hand: int
    name: str
    move: ClockMove


class GameChosen(TableEvent, tag="choice"):
    name: str
    game: str


class HandStarted(TableEvent, tag="hand_started"):
    hand: int
    game: Game
    stakes: Stakes
    players: tuple[str, ...]  # from the dealer's left


class Played(TableEvent, tag="play"):
    """One of the engine's events: a bet, a deal, a show, a payout and so on."""

    hand: int
    names: tuple[str, ...]  # by the engine's seat numbers
    what: engine.Event


class NewDeck(TableEvent, tag="new_deck"):
    hand: int


class Forfeited(TableEvent, tag="forfeit"):
    hand: int
    name: str
    task: Task  # that the table waited for


class PotSetAside(TableEvent, tag="set_aside"):
    hand: int
    name: str  # the all-in player who dropped
    chips: int
    opponent: str


class PotRunOut(TableEvent, tag="run_out"):
    hand: int
    shares: dict[str, int]


class HandSettled(TableEvent, tag="hand_settled"):
    hand: int
    stacks: dict[str, int]  # of everyone who has sat
    players: tuple[str, ...]


class ShownAfterHand(TableEvent, tag="shown"):
    hand: int
    name: str
    cards: tuple[Card, ...]


class HandVerified(TableEvent, tag="hand_verified"):
    hand: int
    sealed: bool


class HandFailed(TableEvent, tag="hand_failed"):
    hand: int
    failed_check: str


class Finished(TableEvent, tag="finish"):
    name: str
    place: int
    prize: int  # the chips with which the player ends the tournament


class Ejected(TableEvent, tag="ejected"):
    name: str
    key: str
    entry: int  # where the evidence is
    offence: Offence
    failed_check: str


class LieProved(TableEvent, tag="convicted"):
    """A transcript holds evidence that the log itself could not take in."""

    name: str
    key: str


class WrongLineSigned(TableEvent, tag="warning"):
    name: str
    net: int


class MessageRefused(TableEvent, tag="refused"):
    author: bytes
    refusal: Refusal


class Closed(TableEvent, tag="closed"):
    hands: int
    stacks: dict[str, int]


# What was out of the ordinary in a hand. Earlier formats of the stored table hold sentences.
HandNote = NewDeck | Forfeited | PotSetAside | Ejected | str
