"""Everything that a front end may send. Most is defined by the layer that carries it out."""

from dataclasses import dataclass

from mentalpoker.player.commands import (
    AcceptTerms,
    AddBot,
    CloseHere,
    DealNow,
    Decide,
    EndNight,
    LeaveAfterHand,
    PlayerCommand,
    Prefer,
    ShowCards,
    Sit,
    Watch,
)
from mentalpoker.table.messages import (
    Adjourn,
    BombPot,
    BuyChips,
    ChangeGame,
    ChangeRules,
    Choose,
    Dismiss,
    Grant,
    Leave,
    Pause,
    Propose,
    Remove,
    RemoveBot,
    SitIn,
    SitOut,
    StandUp,
    Start,
    UseTimeBank,
    Vote,
)


@dataclass(frozen=True)
class Chat:
    text: str


@dataclass(frozen=True)
class Recall:
    """Put a finished hand in `TableView.recalled`. None clears it."""

    hand: int | None


@dataclass(frozen=True)
class RenewCode:
    """Replace the spoken code, as is needed once wrong guesses have used it up."""


@dataclass(frozen=True)
class ClubCommand:
    """What was typed after `club`, such as ("admit", "dan"). A `ClubNotice` answers it."""

    words: tuple[str, ...]


TableCommand = PlayerCommand | Chat | Recall | RenewCode
Command = TableCommand | ClubCommand
