"""News of a club, as a front end gets it."""

from mentalpoker.table.events import TableEvent


class ClubNotice(TableEvent, tag="club"):
    words: str
