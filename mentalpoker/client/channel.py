"""Where a front end's thread meets its table's: views and events go one way, commands the other."""

import threading
from collections import deque
from collections.abc import Callable, Sequence

from mentalpoker.client.commands import Command
from mentalpoker.client.view import Phase, TableView
from mentalpoker.table.events import TableEvent


class Channel:
    """Every method is safe from any thread. The two callbacks must only wake their side."""

    def __init__(self) -> None:
        self.wake_console: Callable[[], None] = lambda: None
        self.wake_table: Callable[[], None] = lambda: None
        self.view = TableView(Phase.CATCHING_UP)  # the newest
        self.club_text: tuple[str, ...] = ()  # the standings, debts and votes of the table's club
        self.finished = False  # the table's side has stopped for good
        self._lock = threading.Lock()
        self._events: list[TableEvent] = []
        self._commands: deque[Command] = deque()

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self.wake_table()

    def take(self) -> tuple[TableView, list[TableEvent]]:
        """The newest view, and the events since the last call."""
        with self._lock:
            events, self._events = self._events, []
            return self.view, events

    def next_command(self) -> Command | None:
        return self._commands.popleft() if self._commands else None

    def publish(self, view: TableView, events: Sequence[TableEvent]) -> None:
        if events or view is not self.view:
            with self._lock:
                self.view = view
                self._events += events
            self.wake_console()

    def finish(self) -> None:
        self.finished = True
        self.wake_console()
