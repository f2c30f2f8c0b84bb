"""What only this player is told, as data. Everyone is told what is in `table/events.py`."""

from enum import StrEnum

from games.cards import Card
from games.view import HandView
from mentalpoker.table.events import TableEvent


class OwnCards(TableEvent, frozen=True, tag="cards"):
    hand: int
    cards: tuple[Card, ...]


class CardsRunOut(TableEvent, frozen=True, tag="play"):
    """How a hand that was set aside turned out."""

    hand: int
    names: tuple[str, ...]
    view: HandView


class ClaimKept(TableEvent, frozen=True, tag="claim"):
    """An absent player claimed a pot when the log could not commit it, so this copy keeps it."""

    hand: int
    name: str


class SequencerChanged(TableEvent, frozen=True, tag="sequencer"):
    name: str


class Problem(StrEnum):
    NO_MAJORITY = "no-majority"  # the table waits for `names`
    HALTED = "halted"  # `names` lied, and two histories part at the entry in `detail`
    KEPT_OUT = "kept-out"  # `names` have seats, but the members have not taken them into the log
    LOST_KEYS = "lost-keys"
    LAST_TO_GO = "last-to-go"
    CLAIM_OPEN = "claim-open"
    # For these, `detail` comes already worded.
    BOT = "bot"
    NETWORK = "network"
    EARLIER_NIGHT = "earlier-night"


class Warned(TableEvent, frozen=True, tag="warning"):
    problem: Problem
    names: tuple[str, ...] = ()
    detail: str = ""


class Stalled(Warned, frozen=True, tag="waiting"):
    """The table cannot go on."""


class GoingOn(TableEvent, frozen=True, tag="going_on"):
    """After `Stalled`."""


class StayingForAllIn(TableEvent, frozen=True, tag="leaving"):
    pass


class ClosedHere(TableEvent, frozen=True, tag="closed"):
    """On this machine alone."""


class Chatted(TableEvent, frozen=True, tag="chat"):
    name: str
    words: str


class InviteReady(TableEvent, frozen=True, tag="invite"):
    code: str
    addresses: tuple[str, ...]
    words: str | None


class SpokenCodeRenewed(TableEvent, frozen=True, tag="spoken_code"):
    words: str
