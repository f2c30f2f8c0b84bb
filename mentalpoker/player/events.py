"""What only this player is told, as data. Everyone is told what is in `table/events.py`."""

from enum import StrEnum

from games.cards import Card
from games.view import HandView
from mentalpoker.table.events import EarlierVote, TableEvent


class OwnCards(TableEvent, tag="cards"):
    hand: int
    cards: tuple[Card, ...]


class CardsRunOut(TableEvent, tag="play"):
    """How a hand that was set aside turned out."""

    hand: int
    names: tuple[str, ...]
    view: HandView


class ClaimKept(TableEvent, tag="claim"):
    """An absent player claimed a pot when the log could not commit it, so this copy keeps it."""

    hand: int
    name: str


class VotedEarlier(TableEvent, tag="poll"):
    """Told to a newcomer, who has it on another peer's word."""

    vote: EarlierVote | str


class SequencerChanged(TableEvent, tag="sequencer"):
    name: str


class WarningKind(StrEnum):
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


class Warned(TableEvent, tag="warning"):
    problem: WarningKind
    names: tuple[str, ...] = ()
    detail: str = ""


class Stalled(Warned, tag="waiting"):
    """The table cannot go on."""


class GoingOn(TableEvent, tag="going_on"):
    """After `Stalled`."""


class StayingForAllIn(TableEvent, tag="leaving"):
    pass


class ClosedHere(TableEvent, tag="closed"):
    """On this machine alone."""


class Chatted(TableEvent, tag="chat"):
    name: str
    words: str


class InviteReady(TableEvent, tag="invite"):
    code: str
    addresses: tuple[str, ...]
    words: str | None


class SpokenCodeRenewed(TableEvent, tag="spoken_code"):
    words: str


class OutOfTime(TableEvent, tag="timeout"):
    """Between hands: our program kept the last game, or declined the next hand's terms."""

    choosing: bool


class RequestWaits(TableEvent, tag="request_waits"):
    """The table has no majority, so what we asked for is kept until these players are back."""

    names: tuple[str, ...]


class VoteWaits(TableEvent, tag="vote_waits"):
    """Too few are there to pass it."""

    poll: int  # 0: the one on our own request to come in
    needed: int
    away: tuple[str, ...]
    unattended: tuple[str, ...]  # their programs stay out of such votes
