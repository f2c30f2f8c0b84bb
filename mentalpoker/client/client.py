"""One player as front ends see it. It adds chat, the invite and views to a `Player`."""

import math
from collections import deque
from collections.abc import Callable, Iterable
from typing import Protocol

from mentalpoker.client import debug_log
from mentalpoker.client.commands import Chat, Recall, RenewCode, TableCommand, Watch
from mentalpoker.client.snapshot import Connections, Snapshots
from mentalpoker.client.view import TableView
from mentalpoker.player import events as own
from mentalpoker.player import waiting
from mentalpoker.player.player import Player
from mentalpoker.table import watchers
from mentalpoker.table.errors import Refusal
from mentalpoker.table.events import MessageRefused, TableEvent
from mentalpoker.table.rules import Rules
from mentalpoker.text.terminal import one_line
from netmesh.chain.events import LogStatus

_STALL_SECONDS = 3.0  # shorter ones are only elections


class Network(Protocol):
    """What a client needs of the network besides the log."""

    def tell(self, data: bytes) -> None: ...

    def renew_spoken_code(self) -> str: ...

    def connections(self) -> Connections: ...


class Client:
    def __init__(
        self,
        player: Player,
        network: Network,
        doubts: Callable[[Rules], Iterable[str]] = lambda rules: (),
    ) -> None:
        """`doubts` gives warnings about a table's rules, from what else this player knows."""
        self.player = player
        self._network, self._doubts = network, doubts
        self._snapshots = Snapshots(player)
        self._events: deque[TableEvent] = deque()  # bots append from their own threads
        self._has_arrived = False
        self._came_to_watch = False  # and has not been let in yet
        self._was_watcher = False
        self._stalled_at = math.inf
        self._stall_is_known = False

    def command(self, command: TableCommand, status: LogStatus, now: float) -> None:
        debug_log.command(command)
        match command:
            case Chat(text):
                self._network.tell(one_line(text).encode())
                self.hear(self.player.here.key, text)
            case RenewCode():
                self._events.append(own.SpokenCodeRenewed(self._network.renew_spoken_code()))
            case Recall(hand):
                self._snapshots.recall(hand)
            case _:
                if isinstance(command, Watch):
                    self._snapshots.shows_table = command.on
                    self._came_to_watch = command.on and not self._has_arrived
                self.player.command(command, status, now)

    def hear(self, author: bytes, words: str) -> None:
        """Takes a chat message."""
        if text := one_line(words):
            self._events.append(own.Chatted(self._snapshots.speaker(author), text))

    def warn(self, problem: own.WarningKind, text: str) -> None:
        """Safe from any thread."""
        self._events.append(own.Warned(problem, detail=one_line(text)))

    def take_events(self) -> list[TableEvent]:
        """Call it after the player's `step`."""
        player = self.player
        events = player.events.take()
        if player.has_table and not player.reader.fault:
            self._see_if_turned_away(events)
            if player.sees_table or player.here.seats:
                self._arrive()
                self._tell_of_stall(events)
        events[:0] = [self._events.popleft() for _ in range(len(self._events))]
        debug_log.events(events)
        return events

    def view(self) -> TableView | None:
        """None until the table can be shown, and once it cannot be followed. It changes nothing."""
        player = self.player
        can_show = self._has_arrived and not player.reader.fault
        if can_show and (player.sees_table or player.here.seats):
            return self._snapshots.view(self._network.connections())
        return None

    def _arrive(self) -> None:
        if self._has_arrived or self.player.failure:
            return
        self._has_arrived, rules = True, self.player.here.state.rules
        self._snapshots.warnings = tuple(self._doubts(rules))
        for doubt in self._snapshots.warnings:
            self._events.append(own.Warned(own.WarningKind.EARLIER_NIGHT, detail=doubt))
        if not rules.practice:
            ways = self._network.connections()
            self._events.appendleft(own.InviteReady(ways.invite, ways.addresses, ways.spoken_code))

    def _see_if_turned_away(self, events: list[TableEvent]) -> None:
        """Someone who is here only to watch then has nothing to stay for."""
        player, here = self.player, self.player.here
        if not player.sees_table or player.departure.request or player.finished:
            return
        is_watcher = watchers.find(here.state, here.key) is not None
        refusals = [event.refusal for event in events if isinstance(event, MessageRefused)]
        if is_watcher or here.seat:
            self._came_to_watch = False
        elif self._was_watcher:
            player.give_up(Refusal("dismissed"))
        elif self._came_to_watch and refusals and not player.applicant.is_asking:
            player.give_up(refusals[0])
        # Only the log can say that we were let in, since a briefing may be a lie.
        self._was_watcher = is_watcher and (self._was_watcher or not here.briefed)

    def _tell_of_stall(self, events: list[TableEvent]) -> None:
        """A console shows one in its status line, but a `--bot` seat would only fall silent."""
        player, now = self.player, self.player.clocks.now
        stall = waiting.stall(player.here, player.clocks)
        if stall is None:
            has_ended = player.departure.request or player.here.state.lasting.closed
            if self._stall_is_known and not has_ended:
                self._events.append(own.GoingOn())
            self._stalled_at, self._stall_is_known = math.inf, False
            return
        self._stalled_at = min(self._stalled_at, now)
        self._stall_is_known |= stall in events
        if not self._stall_is_known and now - self._stalled_at >= _STALL_SECONDS:
            self._stall_is_known = True
            if player.settings.run.strategy:
                self._events.append(own.Stalled(stall.problem, stall.names, stall.detail))
