"""The way out that every kind of console shares with Ctrl-C and a closing window."""

from mentalpoker.client.channel import Channel
from mentalpoker.client.commands import Leave
from mentalpoker.client.view import TableView

ALL_IN_RISK = "Ctrl-C again stops the program at once, which can cost you the pot of your all-in."


class Door:
    def __init__(self, channel: Channel) -> None:
        self.channel = channel
        self.leaving = False
        self._has_warned = False

    def quit(self) -> None:
        """Safe from any thread. A departure that is under way stays as it is."""
        self.leaving = True
        self.channel.send(Leave(for_good=False))
        self.channel.wake_console()

    def interrupt(self, view: TableView) -> str:
        """Ctrl-C: returns a warning if one is due, or raises KeyboardInterrupt to stop waiting."""
        must_warn = view.exit.all_in and not self._has_warned
        if self.leaving and not must_warn:
            raise KeyboardInterrupt
        self.quit()
        self._has_warned |= must_warn
        return ALL_IN_RISK if must_warn else ""
