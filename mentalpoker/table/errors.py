"""Why the table does not take a message, and why a table cannot be opened."""

from enum import StrEnum
from typing import Annotated

from msgspec import Meta

from mentalpoker.table.codec import Packed


class Refusal(Packed):
    """`text/refusals.py` has the sentence for each reason, and the details fill its blanks."""

    reason: str  # a code from docs/refusals.md; a slash and a word follow if it has several causes
    details: Annotated[tuple[str | int, ...], Meta(max_length=2)] = ()

    @property
    def code(self) -> str:
        return self.reason.partition("/")[0]


class Refused(Exception):
    """The message or command is illegal. It changes nothing, and an honest player can cause it."""

    def __init__(self, reason: str, *details: str | int) -> None:
        super().__init__(": ".join(map(str, (reason, *details))))
        self.refusal = Refusal(reason, details)


class Late(Refused):
    """The message answers a turn that has passed. Nobody needs to be told."""


class Offence(StrEnum):
    FALSE_KEY = "false-key"
    BAD_SHUFFLE = "bad-shuffle"
    BAD_LOCK = "bad-lock"
    FLOOD = "flood"
    TWO_HISTORIES = "two-histories"


class Misconduct(Exception):
    """The message proves that its author cheated. No honest player can cause it."""

    def __init__(self, offence: Offence, failed_check: object = "") -> None:
        super().__init__(offence, failed_check)
        self.offence, self.failed_check = offence, str(failed_check)


class TableError(Exception):
    """The table as a whole cannot be opened. The text is a clause that names the cause."""


class Drift(TableError):
    """The players computed another table than we did, so nothing that we show can be trusted."""
