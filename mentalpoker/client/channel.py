"""Where a console's thread meets its table's: snapshots go one way and commands the other."""

import threading
from collections import deque
from collections.abc import Callable, Iterable

from mentalpoker.client.view import Phase, TableView
from mentalpoker.notice import Notice
from mentalpoker.player.commands import Command


class Channel:
    """Every method is safe from any thread. The two callbacks must only wake their side."""

    def __init__(self) -> None:
        self.wake_console: Callable[[], None] = lambda: None
        self.wake_table: Callable[[], None] = lambda: None
        self.finished = False  # the table's side has stopped for good
        self._lock = threading.Lock()
        self._view = TableView(Phase.CATCHING_UP)
        self._notices: list[Notice] = []
        self._commands: deque[Command] = deque()

    def send(self, command: Command) -> None:
        self._commands.append(command)
        self.wake_table()

    def take(self) -> tuple[TableView, list[Notice]]:
        """The newest view, and the notices since the last call."""
        with self._lock:
            notices, self._notices = self._notices, []
            return self._view, notices

    def next_command(self) -> Command | None:
        return self._commands.popleft() if self._commands else None

    def publish(self, view: TableView, notices: Iterable[Notice]) -> None:
        with self._lock:
            self._view = view
            self._notices.extend(notices)
        self.wake_console()

    def finish(self) -> None:
        self.finished = True
        self.wake_console()
