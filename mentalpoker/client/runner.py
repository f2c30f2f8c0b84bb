"""Runs a client on trio, between a network node and a front end's channel."""

import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from random import SystemRandom

import trio

from games.bots.base import Bot
from games.bots.guard import GuardedBot
from games.bots.registry import make_bot
from mentalpoker.client import debug_log
from mentalpoker.client.channel import Channel
from mentalpoker.client.client import Client
from mentalpoker.client.club_presence import ClubPresence
from mentalpoker.client.commands import ClubCommand
from mentalpoker.client.snapshot import Connections
from mentalpoker.client.view import Phase
from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.player.events import Warned, WarningKind
from mentalpoker.player.player import Player
from mentalpoker.player.responder import Work
from mentalpoker.player.settings import RunSettings
from mentalpoker.table.errors import Refused
from mentalpoker.table.messages import Reveal
from mentalpoker.table.rules import Rules
from mentalpoker.text.terminal import one_line
from netmesh.chain.entries import Batch, Entry
from netmesh.links.wakeups import Flag
from netmesh.node import Node
from netmesh.store.interface import Store
from netmesh.wire import encode

_HEAVY_BYTES = 1500
_REVEAL = encode(Reveal(0, b"", b""))[:-5]  # how every such message begins
_PROGRESS_SECONDS = 0.1
_PROGRESS_FROM_ENTRIES = 8
_THREADS = 16


class _NodeAdapter:
    """A node as a player's `Log` and a client's `Network`."""

    def __init__(self, node: Node, is_private: bool) -> None:
        self.submit, self.applied, self.waiting = node.submit, node.applied, node.waiting
        self.brief, self.tell = node.brief, node.tell
        self.unconfirmed, self.renew_spoken_code = node.replica.unconfirmed, node.renew_spoken_code
        self._node, self._is_private = node, is_private  # a practice table has no invite

    def connections(self) -> Connections:
        node = self._node
        if self._is_private:
            return Connections(node.routes())
        ways_in = node.invite().code, node.spoken_code(), tuple(map(str, node.addresses))
        return Connections(node.routes(), *ways_in, node.mapping_problem)


class Runner:
    """One task owns the client. The others only queue things for it and wake it."""

    def __init__(
        self,
        key: bytes,
        node: Node,
        disk: Store,
        checker: ProofChecker,
        settings: RunSettings,
        channel: Channel,
        doubts: Callable[[Rules], Iterable[str]],
        club: ClubPresence,
    ) -> None:
        self._node, self._channel, self._rng = node, channel, SystemRandom()
        self._club = club
        adapter = _NodeAdapter(node, is_private=settings.practises)
        self.player = Player(key, adapter, disk, checker, settings, self._rng, self._make_bot)
        self._client = Client(self.player, adapter, doubts)
        self._status = node.status()
        # Not trio's shared threads, which slow look-ups of peers' host names can fill.
        self._threads = trio.CapacityLimiter(_THREADS)
        self._wake = Flag()
        self._done: deque[tuple[Work, object]] = deque()
        # Consoles count on time.monotonic(), and trio's clock is offset from it on purpose.
        self._offset = time.monotonic() - trio.current_time()

    async def run(self) -> None:
        """Until the table closes or the player leaves. Raises Refused if they can have no seat."""
        token = trio.lowlevel.current_trio_token()
        self._channel.wake_table = lambda: token.run_sync_soon(self._wake.set)
        try:
            async with trio.open_nursery() as nursery:
                nursery.start_soon(self._watch_node)
                nursery.start_soon(self._hear_chat)
                nursery.start_soon(self._club.run)
                await self._play(nursery)
                nursery.cancel_scope.cancel()
        finally:
            self._channel.wake_table = lambda: None
        await self._node.drain()
        await self._club.leave(self.player)
        if failure := self.player.failure:
            raise Refused(failure.reason, *failure.details)

    async def _play(self, nursery: trio.Nursery) -> None:
        player = self.player
        while True:
            await self._catch_up()
            while self._done:
                player.responder.finish(*self._done.popleft())
            for work in player.step(self._status, self._now()):
                nursery.start_soon(self._do, work)
            if command := self._club.look(player) or self._channel.next_command():
                if isinstance(command, ClubCommand):
                    self._club.type(command.words)
                else:
                    self._client.command(command, self._node.status(), self._now())
                continue
            self._publish()
            if player.finished:
                return
            with trio.move_on_at(player.wake_at - self._offset):
                await self._wake.wait()

    async def _catch_up(self) -> None:
        """Applies all that is committed. The log can move on at every await."""
        reader, shown_at, self._status = self.player.reader, self._now(), self._node.status()
        for entry in reader.unread(lambda: self._status.index):
            if _is_heavy(entry) and not reader.is_skimming:
                events = await trio.to_thread.run_sync(reader.apply, entry, limiter=self._threads)
                self._status = self._node.status()
            else:
                events = reader.apply(entry)
            self.player.absorb(events, self._status, self._now())
            if reader.table and not reader.is_skimming:
                debug_log.entry(reader.table)
            is_far_behind = self._status.index - entry.index > _PROGRESS_FROM_ENTRIES
            if is_far_behind and self._now() - shown_at > _PROGRESS_SECONDS:
                view = replace(self._channel.view, phase=Phase.CATCHING_UP, catching_up=entry.index)
                self._channel.publish(view, ())
                await trio.lowlevel.checkpoint()
                shown_at, self._status = self._now(), self._node.status()

    def _publish(self) -> None:
        player, view = self.player, self._channel.view
        if player.has_table and (rejection := self._node.rejection):
            player.events.warn_once(Warned(WarningKind.NETWORK, detail=one_line(rejection)))
        events = self._client.take_events()
        if player.reader.fault:  # What we last counted may be wrong too.
            view = replace(view, ledger_text=())
        elif player.settings.run.strategy is None or player.departure.request or player.finished:
            view = self._client.view() or view  # A bot's seat needs one only for its last words.
        self._channel.publish(view, events)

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
            self._client.hear(author, data.decode(errors="replace"))
            self._wake.set()

    def _make_bot(self, strategy: str) -> Bot:
        bot = make_bot(strategy, self._rng)
        return (
            bot if bot.is_instant else GuardedBot(bot, partial(self._client.warn, WarningKind.BOT))
        )

    def _now(self) -> float:
        return trio.current_time() + self._offset


def _is_heavy(entry: Entry) -> bool:
    """Whether it may bring a proof, a game file or a deck to unlock, and so hold up heartbeats."""
    messages = entry.payload.messages if isinstance(entry.payload, Batch) else ()
    return any(len(m.body) > _HEAVY_BYTES or m.body.startswith(_REVEAL) for m in messages)
