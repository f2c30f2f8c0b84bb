"""How the table and its log look to this player at the moment."""

from mentalpoker.player.briefing import Briefed
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.state import TableState
from mentalpoker.table.table import Table
from netmesh.chain.events import LogStatus


class Viewpoint:
    """Only `Player` changes it. It has no table or status until the log's first entry is here."""

    table: Table  # as far as we may read the log
    status: LogStatus

    def __init__(self, key: bytes) -> None:
        self.key = key
        self.briefed: Briefed | None = None  # while we are not admitted

    @property
    def state(self) -> TableState:
        """For someone who is not admitted, the table as the others describe it."""
        return self.briefed.state if self.briefed else self.table.state

    @property
    def seats(self) -> list[Seat]:
        """Our own seat, then our bots'."""
        return self.state.seats_of(self.key)

    @property
    def person(self) -> Seat | None:
        """Our own seat, even if we have gone."""
        return self.state.person(self.key)

    @property
    def seat(self) -> Seat | None:
        """Our own, unless we have left or been removed."""
        return seat if (seat := self.person) and not seat.is_gone else None

    @property
    def is_at_table(self) -> bool:
        return self.state.is_at_table(self.key)

    @property
    def is_all_in(self) -> bool:
        play = self.table.state.running
        return play is not None and any(play.is_all_in(seat.id) for seat in self.seats)
