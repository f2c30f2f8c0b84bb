"""What a person may ask of their player. A refusal comes back as a `MessageRefused` event."""

from dataclasses import dataclass

from games.actions import Action
from games.rules.model import Game
from mentalpoker.table.messages import BuyChips, Request, Terms
from mentalpoker.table.rules import MAX_CHIPS, Mix, Rules


@dataclass(frozen=True)
class Sit:
    """Ask for a seat, which accepts the rules on show. None uses the name given at the start."""

    name: str | None = None
    place: int | None = None
    # What the person was shown, since a briefing can change it at any moment. None: as it is now.
    mix: Mix | None = None
    game: Game | None = None
    chips: int = 0  # the buy-in; 0: as given at the start, or else the stack in `rules`
    rules: Rules | None = None  # as shown, like the mix


@dataclass(frozen=True)
class Watch:
    """With no seat: ask to watch the table, or go back to the rules and the offer of one."""

    on: bool


@dataclass(frozen=True)
class Decide:
    """Answer `TableView.turn`. If that turn has passed, nothing is sent."""

    turn: bytes
    action: Action


@dataclass(frozen=True)
class AddBot:
    strategy: str = "smart"
    name: str | None = None
    chips: int = 0  # the starting stack that the person was shown; 0: as it is now


@dataclass(frozen=True)
class AcceptTerms:
    """Agree to the game and stakes that the person was shown. To decline, sit out."""

    terms: Terms | None


@dataclass(frozen=True)
class Prefer:
    """Standing wishes from the next hand on, where the rules allow them."""

    straddle: bool = False
    run_twice: bool = False


@dataclass(frozen=True)
class ShowCards:
    """Show one's hidden cards as soon as this hand is over, or now if it just ended."""


@dataclass(frozen=True)
class DealNow:
    """Cut short one's own look at the last result."""


@dataclass(frozen=True)
class LeaveAfterHand:
    """Play this hand out, and then `Leave`."""

    for_good: bool


@dataclass(frozen=True)
class EndNight:
    """Call the vote to adjourn, and sign the ledger as the table closes.

    If the others refuse or do not answer, leave for good; in a tournament, quit and keep the seat.
    """

    after_hand: bool = False  # play this one out, and do not fold it


@dataclass(frozen=True)
class CloseHere:
    """Record on this machine that a table which cannot go on is closed, and stop."""


def rebuy(shown: Rules, may_buy: int) -> BuyChips:
    """For no named amount: as many as there is room for, and no more than these rules give."""
    return BuyChips(None, min(max(shown.chips, may_buy), MAX_CHIPS))


# `Leave` is among the requests: it ends the program once the table has it, or after a moment.
# A player who is all-in stays until the hand is over.
PlayerCommand = (
    Request
    | Sit
    | Watch
    | Decide
    | AddBot
    | AcceptTerms
    | Prefer
    | ShowCards
    | DealNow
    | LeaveAfterHand
    | EndNight
    | CloseHere
)
