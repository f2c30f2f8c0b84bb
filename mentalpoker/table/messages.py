"""Every message that goes into a table's log. On the wire, each is its tag and then its fields.

First come requests, which a player sends by choice. Then come the messages that a player's program
sends because the table waits for them.
"""

from enum import IntEnum
from typing import Annotated

from msgspec import Meta

from games.actions import Action
from games.rules.stakes import Stakes
from mentalpoker.sra.relock import Relock
from mentalpoker.sra.shuffle import Shuffle
from mentalpoker.table.codec import Packed
from mentalpoker.table.rules import (
    MAX_SEATS,
    Chips,
    ChipsOrZero,
    Count,
    Digest,
    Mix,
    Name,
    Seconds,
    Time,
)

Place = Annotated[int, Meta(ge=0, lt=MAX_SEATS)]


class Start(Packed, tag="Start"):
    """Deal the first hand."""


class Admit(Packed, tag="Admit"):
    """Opened by the table itself when someone asks for a seat after the first deal."""

    key: bytes
    name: str
    sealing_key: bytes
    bot: bool
    chips: ChipsOrZero = 0


class AdmitWatcher(Packed, tag="AdmitWatcher"):
    """Opened by the table itself when someone asks to watch after the start."""

    key: bytes
    name: str


class Dismiss(Packed, tag="Dismiss"):
    """Send a watcher away."""

    key: Digest


class Remove(Packed, tag="Remove"):
    seat: int
    ban: bool


class Grant(Packed, tag="Grant"):
    seat: int
    chips: Chips


class ChangeGame(Packed, tag="ChangeGame"):
    mix: Mix


class ChangeRules(Packed, tag="ChangeRules"):
    """New values for some of the table's `Rules`. None leaves a rule as it is."""

    unit: Chips | None = None  # the stakes
    sealed: bool | None = None
    bomb_pot_every: Count | None = None
    straddle: bool | None = None
    run_twice: bool | None = None
    chips: Chips | None = None
    least_buy_in: ChipsOrZero | None = None
    most_buy_in: ChipsOrZero | None = None
    rebuys: bool | None = None
    clock: Seconds | None = None
    grace: Seconds | None = None
    time_bank: Seconds | None = None
    odds: bool | None = None


class BombPot(Packed, tag="BombPot"):
    """Make the next hand a bomb pot."""


class Adjourn(Packed, tag="Adjourn"):
    """End the night after this hand."""

    among_present: bool = False  # in a cash game: those who are away have no vote on it


Admission = Admit | AdmitWatcher
Motion = Start | Admission | Dismiss | Remove | Grant | ChangeGame | ChangeRules | BombPot | Adjourn


class Propose(Packed, tag="Propose"):
    """Opens a vote, or votes yes if the same one is open."""

    motion: Motion


class Vote(Packed, tag="Vote"):
    poll: int
    yes: bool


class SitOut(Packed, tag="SitOut"):
    """Keep the place, skip hands from the next one."""

    declines: bool = False  # the next hand's terms


class SitIn(Packed, tag="SitIn"):
    """Be dealt in again, after sitting out or standing up; `place` also moves to a free one."""

    place: Place | None = None


class StandUp(Packed, tag="StandUp"):
    """Give up the place after this hand, keep the chips and watch."""


class BuyChips(Packed, tag="BuyChips"):
    """A rebuy or a top-up. None buys a starting stack, or as much as there is room for."""

    chips: Chips | None = None
    at_most: ChipsOrZero = 0  # with None, since a vote may raise the starting stack; 0: no limit


class RemoveBot(Packed, tag="RemoveBot"):
    seat: int


class Pause(Packed, tag="Pause"):
    """Stops the clocks and the next deal. Anyone may pause once a hand, and anyone may go on."""

    paused: bool


class UseTimeBank(Packed, tag="UseTimeBank"):
    pass


class Choose(Packed, tag="Choose"):
    """The next dealer's game, as XML. None keeps the last one."""

    game: bytes | None


class Leave(Packed, tag="Leave"):
    """Give up any hand and go. Unless it is for good, the seat is kept."""

    for_good: bool


Request = (
    Propose
    | Vote
    | SitOut
    | SitIn
    | StandUp
    | BuyChips
    | RemoveBot
    | Pause
    | UseTimeBank
    | Choose
    | Leave
)


Number = Annotated[int, Meta(ge=0, lt=2**31)]
HAND_TAG_BYTES = 16


class Task(IntEnum):
    """What the table can be waiting for from a seat."""

    DECIDE = 0
    KEYS = 1
    HAND_PASS = 2  # for a new deck in mid-hand
    DECK_PASS = 3  # for the next hand's deck
    CHOOSE = 4
    READY = 5
    SIGN = 6
    PRESENCE = 7  # to stay connected, which is asked of everyone who is not in a hand


IN_HAND = (Task.DECIDE, Task.KEYS, Task.HAND_PASS)


class Terms(Packed):
    """What a player signs for before being dealt in."""

    hand: int
    game: bytes  # the digest of its file
    unit: int  # the table's --stakes, before any growth; 0 for the game's own
    stakes: Stakes
    bomb_pot: int
    tally: bytes = b""  # at a club's table, the digest of the night's results so far
    rules: ChangeRules | None = None  # all that votes have changed


class Key(Packed):
    position: Number
    seat: Number  # whose lock it opens
    value: bytes


class AskSeat(Packed, tag="AskSeat"):
    name: Name
    sealing_key: Digest
    place: Place | None
    bot: bool  # a further seat under the author's membership
    chips: ChipsOrZero = 0  # the buy-in; 0: the starting stack


class AskToWatch(Packed, tag="AskToWatch"):
    name: Name


class Unattended(Packed, tag="Unattended"):
    """Whether a program plays the author's own seat, with nobody to ask."""

    on: bool


class Back(Packed, tag="Back"):
    """I am here: after being counted absent or missing a pass, or to enter a tournament."""


class Ready(Packed, tag="Ready"):
    seat: Number
    terms: Terms
    played: Seconds  # since the last hand began, on the author's own clock
    wall_time: Time  # for display only
    straddle: bool
    run_twice: bool


class Shuffled(Packed, tag="Shuffled"):
    seat: Number
    job: Digest
    proof: Shuffle


class Relocked(Packed, tag="Relocked"):
    seat: Number
    job: Digest
    proof: Relock


class InHand(Packed):
    """`hand` is a digest of the hand's checkpoint and decks, so whoever plays also signs those."""

    seat: Number
    hand: bytes


class Act(InHand, tag="Act"):
    action: Action
    keys: tuple[Key, ...] = ()  # with a fold or a show
    timed_out: bool = False


class Open(InHand, tag="Open"):
    keys: tuple[Key, ...]


class Seal(InHand, tag="Seal"):
    positions: tuple[Number, ...]
    boxes: Annotated[tuple[tuple[Number, bytes], ...], Meta(max_length=MAX_SEATS)]  # by reader


class Answer(InHand, tag="Answer"):
    positions: tuple[Number, ...]
    rejected: tuple[tuple[Number, Number], ...]  # a position, and who sealed a bad key for it


class ShowAfterHand(InHand, tag="Flaunt"):
    """Shows one's own hidden cards after the hand."""

    keys: tuple[Key, ...]


class Reveal(InHand, tag="Reveal"):
    keys: bytes


class Claim(InHand, tag="Claim"):
    """Opens one's locks on a hand that was set aside."""

    keys: bytes


class Overdue(Packed, tag="Overdue"):
    """The author's statement that this seat's time ran out, on the turn that the message names."""

    seat: Number
    task: Task


class SignLedger(Packed, tag="SignLedger"):
    """Version 1's signature, on the whole of a closed table's ledger."""

    ledger: Digest


class SignLine(Packed, tag="SignLine"):
    """What the author has won at this table, with their bots. It stands alone in later ledgers."""

    net: int
    set_aside: int = 0  # the pots that it leaves out, and in which they have a part


AskToJoin = AskSeat | AskToWatch
Pass = Shuffled | Relocked
Signature = SignLedger | SignLine
_InHand = Act | Open | Seal | Answer | ShowAfterHand | Reveal | Claim
Message = Request | AskToJoin | Unattended | Back | Ready | Pass | _InHand | Overdue | Signature
