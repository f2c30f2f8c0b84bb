"""Runs a player on trio, between a network node and a console's port."""

import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from random import SystemRandom

import trio

from games.bots.base import Bot
from games.bots.guard import GuardedBot
from games.bots.registry import make_bot
from games.bots.simple import CallBot, RandomBot
from mentalpoker.client.channel import Channel
from mentalpoker.client.snapshot import (
    Surroundings,
    finished_record,
    recalled_hand,
    showdown_text,
    table_view,
)
from mentalpoker.client.view import Phase, TableView
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.notice import Notice
from mentalpoker.player.admission import is_asking
from mentalpoker.player.commands import Chat, Command, Recall, RenewCode, Watch
from mentalpoker.player.peer import Peer, Work
from mentalpoker.player.player import Player
from mentalpoker.player.settings import RunSettings
from mentalpoker.player.waiting import stalled_text
from mentalpoker.table import watchers
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import Reveal
from mentalpoker.table.rules import Rules
from mentalpoker.text.terminal import one_line
from netmesh.chain.entries import Batch, Entry
from netmesh.chain.events import LogStatus
from netmesh.identity import fingerprint
from netmesh.links.wakeups import Flag
from netmesh.node import Node, Route
from netmesh.store.interface import Store
from netmesh.wire import encode

_HEAVY_BYTES = 1500
_REVEAL = encode(Reveal(0, b"", b""))[:-5]  # how every such message begins
_PROGRESS_SECONDS = 0.1
_THREADS = 16
_STALL_SECONDS = 3.0  # shorter ones are only elections


class _NodeLog:
    def __init__(self, node: Node) -> None:
        self.submit, self.applied = node.submit, node.applied
        self.waiting, self.brief = node.waiting, node.brief
        self.unconfirmed = node.replica.unconfirmed


class Runner:
    """One task owns the player. The others only queue things for it and wake it."""

    def __init__(
        self,
        key: bytes,
        node: Node,
        store: Store,
        checker: ProofChecker,
        settings: RunSettings,
        channel: Channel,
        doubts: Callable[[Rules], list[str]],
    ) -> None:
        """`doubts` gives warnings about a table's rules, from what else this player knows."""
        self._doubts = doubts
        self._key = key
        self._node = node
        self._channel = channel
        self._has_console = settings.strategy is None
        self._rng = SystemRandom()
        self.player = Player(
            key, _NodeLog(node), store, checker, settings, self._rng, self._make_bot
        )
        # Not trio's shared threads, which slow look-ups of peers' host names can fill.
        self._threads = trio.CapacityLimiter(_THREADS)
        self._wake = Flag()
        self._done: deque[tuple[Work, object]] = deque()
        self._notices: deque[Notice] = deque()  # bots append from their own threads
        self._around = Surroundings()
        self._view = TableView(Phase.CATCHING_UP)
        self._has_arrived = False
        self._came_to_watch = False  # and has not been let in yet
        self._was_watcher = False
        self._could_commit = False
        self._stalled_at: float | None = None
        self._stall_is_known = False
        self._shown_at = 0.0
        # Consoles count on time.monotonic(), and trio's clock is offset from it on purpose.
        self._offset = time.monotonic() - trio.current_time()

    async def run(self) -> None:
        """Until the table closes or the player leaves. Raises Refused if he can have no seat."""
        token = trio.lowlevel.current_trio_token()
        self._channel.wake_table = lambda: token.run_sync_soon(self._wake.set)
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._watch_node)
                nursery.start_soon(self._hear_chat)
                await self._play(nursery)
                nursery.cancel_scope.cancel()
        finally:
            self._channel.wake_table = lambda: None
        await self._node.drain()
        if self.player.failure:
            raise Refused(self.player.failure)

    async def _play(self, nursery: trio.Nursery) -> None:
        player = self.player
        while True:
            status, now = await self._catch_up(), self._now()
            while self._done:
                player.finish(*self._done.popleft())
            for work in player.step(status, now):
                nursery.start_soon(self._do, work)
            if command := self._channel.next_command():
                self._obey(command)
                continue
            self._see_if_turned_away()
            self._publish()
            if player.finished:
                return
            with trio.move_on_at(player.wake_at - self._offset):
                await self._wake.wait()

    async def _catch_up(self) -> LogStatus:
        """Applies all that is committed, and returns how the log then stands."""
        player, reader, status = self.player, self.player.reader, self._node.status()
        while entries := reader.next_entries(status.index):
            for entry in entries:
                if _is_heavy(entry) and not reader.is_skimming:
                    notices = await trio.to_thread.run_sync(
                        reader.apply, entry, limiter=self._threads
                    )
                    status = self._node.status()
                else:
                    notices = reader.apply(entry)
                player.absorb(notices, status, self._now())
            if self._now() - self._shown_at > _PROGRESS_SECONDS and len(entries) > 8:
                self._show(replace(self._view, phase=Phase.CATCHING_UP, catching_up=entry.index))
                await trio.lowlevel.checkpoint()
                status = self._node.status()
        return status

    async def _do(self, work: Work) -> None:
        result = await trio.to_thread.run_sync(
            work.run, abandon_on_cancel=True, limiter=self._threads
        )
        self._done.append((work, result))
        self._wake.set()

    async def _watch_node(self) -> None:
        while True:
            await self._node.changed()
            self._wake.set()

    async def _hear_chat(self) -> None:
        async for author, data in self._node.notes:
            self._tell_chat(author, data.decode(errors="replace"))
            self._wake.set()

    def _tell_chat(self, author: bytes, words: str) -> None:
        if text := one_line(words):
            self._notices.append(Notice("chat", text, {"name": self._name(author)}))

    def _name(self, key: bytes) -> str:
        """No player's name can hold a bracket, so a watcher cannot pass for one."""
        state = self.player.peer.state if self.player.peer else None
        if state and (watcher := watchers.find(state, key)):
            return f"(watcher {watcher.name})"
        seats = state.seats_of(key) if state else []
        return seats[0].name if seats else f"(visitor {fingerprint(key)[:9]})"

    def _obey(self, command: Command) -> None:
        peer = self.player.peer
        if isinstance(command, Chat):
            self._node.tell(one_line(command.text).encode())
            self._tell_chat(self._key, command.text)
        elif isinstance(command, Watch):
            self._around.watching = command.on
            self._came_to_watch = command.on and not self._has_arrived
            self.player.command(command, self._node.status(), self._now())
        elif isinstance(command, RenewCode):
            words = self._node.renew_spoken_code()
            self._notices.append(
                Notice("spoken_code", f"New spoken code: {words}", {"words": words})
            )
        elif isinstance(command, Recall):
            record = peer.store.record(command.hand) if peer and command.hand else None
            me = peer.seats[0].id if peer and peer.seats else None
            self._around.recalled = recalled_hand(record, me) if record else None
        else:
            self.player.command(command, self._node.status(), self._now())

    def _see_if_turned_away(self) -> None:
        """Someone who is here only to watch has nothing to stay for then."""
        player, peer = self.player, self.player.peer
        if peer is None or not player.sees_table or peer.departure or player.finished:
            return
        is_watcher = watchers.find(peer.state, self._key) is not None
        if is_watcher or peer.seat:
            self._came_to_watch = False
        elif self._was_watcher:
            player.failure = "The table voted to stop you from watching."
        elif self._came_to_watch and not is_asking(peer):
            player.failure = next((n.text for n in peer.notices if n.kind == "refused"), "")
        self._was_watcher = is_watcher
        player.finished = bool(player.failure)

    def _publish(self) -> None:
        peer, around, view = self.player.peer, self._around, self._view
        if peer and (rejection := self._node.rejection):
            peer.warn_once(one_line(rejection))
        if peer and (self.player.sees_table or peer.seats) and not self.player.reader.fault:
            rules = peer.state.rules
            if not self._has_arrived and not self.player.failure:
                self._has_arrived = True
                around.warnings = tuple(self._doubts(rules))
                self._notices.extend(Notice("warning", doubt) for doubt in around.warnings)
                self._announce(rules)
            self._tell_of_stall(peer)
            if self._has_arrived and (self._has_console or peer.departure or self.player.finished):
                self._look_around(peer.status.can_commit, rules.practice)
                view = table_view(peer, around)
        elif self.player.reader.fault:  # What we last counted may be wrong too.
            view = replace(view, ledger_text=())
        self._show(view)

    def _tell_of_stall(self, peer: Peer) -> None:
        """A console shows one in its status line, and a seat with none would only fall silent."""
        stalled, now = stalled_text(peer), self._now()
        if not stalled:
            if self._stall_is_known and not (peer.departure or peer.state.lasting.closed):
                self._notices.append(Notice("going_on", "The table can go on again."))
            self._stalled_at, self._stall_is_known = None, False
            return
        self._stalled_at = self._stalled_at or now
        self._stall_is_known |= any(notice.text == stalled for notice in peer.notices)
        if not self._stall_is_known and now - self._stalled_at >= _STALL_SECONDS:
            self._stall_is_known = True
            if not self._has_console:
                self._notices.append(Notice("waiting", stalled))

    def _announce(self, rules: Rules) -> None:
        if not rules.practice:
            node = self._node
            code, words = node.invite().code, node.spoken_code()
            data = {"code": code, "addresses": list(map(str, node.addresses)), "words": words}
            self._notices.appendleft(Notice("invite", f"Invite: {code}", data))

    def _show(self, view: TableView) -> None:
        notices = [self._notices.popleft() for _ in range(len(self._notices))]
        for notice in self.player.take_notices():
            notices += [*self._cards_run_out(notice), notice]
        if notices or view is not self._view:
            self._view, self._shown_at = view, self._now()
            self._channel.publish(view, notices)

    def _cards_run_out(self, notice: Notice) -> list[Notice]:
        """The table tells only who won a hand that was set aside."""
        peer, hand = self.player.peer, notice.data.get("hand")
        if notice.kind not in ("run_out", "claim") or peer is None or not isinstance(hand, int):
            return []
        record = finished_record(peer, hand)
        return [Notice("play", showdown_text(record), {"hand": hand})] if record else []

    def _look_around(self, can_commit: bool, is_practice: bool) -> None:
        node, around = self._node, self._around
        if can_commit != self._could_commit or not around.steady_since:
            self._could_commit, around.steady_since = can_commit, self._now()
        around.routes = {
            key: (self._route_text(route), route.round_trip) for key, route in node.routes().items()
        }
        if not is_practice:
            around.invite = node.invite().code
            around.spoken_code = node.spoken_code() or ""
            problem = [f"no router mapping: {node.mapping_problem}"] if node.mapping_problem else []
            around.addresses = (*map(str, node.addresses), *problem)

    def _route_text(self, route: Route) -> str:
        if route.kind == "forwarded":
            return f"through {', '.join(map(self._name, route.via))}"
        return f"{route.kind} {route.address or ''}".strip()

    def _make_bot(self, strategy: str) -> Bot:
        bot = make_bot(strategy, self._rng)
        if type(bot) in (CallBot, RandomBot):
            return bot
        return GuardedBot(bot, lambda text: self._notices.append(Notice("warning", one_line(text))))

    def _now(self) -> float:
        return trio.current_time() + self._offset


def _is_heavy(entry: Entry) -> bool:
    """Whether it may bring a proof, a game file or a deck to unlock, and so hold up heartbeats."""
    messages = entry.payload.messages if isinstance(entry.payload, Batch) else ()
    return any(len(m.body) > _HEAVY_BYTES or m.body.startswith(_REVEAL) for m in messages)
