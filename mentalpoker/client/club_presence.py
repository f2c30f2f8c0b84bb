"""Runs a club's desk beside its table: carries its letters, keeps its doors, lets members in."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import TypeVar

import trio

from mentalpoker.client.channel import Channel
from mentalpoker.client.club_desk import ClubDesk, Letters
from mentalpoker.client.commands import Command, Sit, Vote
from mentalpoker.club.events import ClubNotice
from mentalpoker.club.house import for_any_night
from mentalpoker.club.meeting import Seating
from mentalpoker.club.records import BadRecord
from mentalpoker.player.player import Player
from mentalpoker.storage.clubs import account_of
from mentalpoker.storage.home import Home
from mentalpoker.table.amendments import rules_in_force
from mentalpoker.table.first_entry import read_rules
from mentalpoker.table.messages import Admit
from mentalpoker.table.rules import ClubTag, Rules
from mentalpoker.table.state import TableState
from mentalpoker.table.tally import tally
from netmesh.errors import NetError, errors_in
from netmesh.links.wakeups import Flag
from netmesh.node import Node

MAY_MOVE, STAYS = b"\0", b"\1"  # what a door says of its table
GATHERING_SECONDS = 15.0
_STEP_SECONDS = 0.5
_FAREWELL_SECONDS = 3.0
_MOST_LETTERS = 64  # in one step
T = TypeVar("T")


class ClubPresence:
    """The table's task calls `look`. Only one task at a time calls the desk, in a worker thread."""

    def __init__(self, home: Home, node: Node, channel: Channel, is_casual: bool) -> None:
        """`is_casual` is for someone who only wants tonight's game, wherever it is.

        They sit unasked at a table that plays by the house rules, and may move as others gather.
        """
        self._home, self._node, self._channel = home, node, channel
        self._sits = is_casual
        self._gathers_until = trio.current_time() + GATHERING_SECONDS * is_casual
        self._desk: ClubDesk | None = None
        self._table: tuple[bytes, Rules, ClubTag] | None = None
        self._seating = Seating({}, 0)
        self._is_open = self._has_failed = False
        self._in_reach: frozenset[bytes] = frozenset()
        self._voted: set[int] = set()
        self._letters: list[tuple[bytes, bytes]] = []
        self._typed: list[Sequence[str]] = []
        self._doors: Sequence[bytes] = ()
        self._wake = Flag()
        self._thread = trio.CapacityLimiter(1)

    def look(self, player: Player) -> Command | None:
        """What the club has this player do at the table."""
        if not player.has_table or (tag := player.here.table.state.rules.club) is None:
            return None
        here, state = player.here, player.here.table.state
        if self._table is None and (genesis := player.store.genesis()):
            self._table = state.table_id, read_rules(genesis), tag
        seating = _seating(state)
        is_open = state.is_at_table(here.key) and not (
            state.lasting.closing or state.lasting.closed
        )
        seen = seating, is_open, self._node.in_reach()
        if self._desk is None or seen != (self._seating, self._is_open, self._in_reach):
            self._seating, self._is_open, self._in_reach = seen
            self._wake.set()
        if self._desk is None:
            return None
        if self._sits and player.sees_table:
            self._sits, shown = False, rules_in_force(here.state.rules, here.state.lasting)
            if for_any_night(shown) == self._desk.house and here.person is None:
                return Sit(mix=shown.mix, rules=here.state.rules)
        for poll in state.lasting.polls if here.seat and not here.briefed else ():
            is_for_seat = isinstance(poll.motion, Admit) and not poll.motion.bot
            is_first = poll.id not in self._voted and state.person(poll.proposer) is None
            if is_for_seat and is_first and poll.proposer in self._desk.members:
                self._voted.add(poll.id)
                return Vote(poll.id, True)
        return None

    def type(self, words: Sequence[str]) -> None:
        if self._table is None:
            self._tell(["This table belongs to no club. `host --club NAME` opens one that does."])
        elif self._has_failed:
            self._tell(["The club's books are shut for tonight."])
        else:
            self._typed.append(words)
            self._wake.set()

    async def run(self) -> None:
        while self._table is None:
            await self._wake.wait()
        with self._sparing_the_table():
            await self._meet_until(lambda: False)

    async def leave(self, player: Player) -> None:
        """Signs how the night ended, and stays a moment for the others to do the same."""
        self.look(player)
        if self._table and not (player.reader.fault or self._has_failed):
            with self._sparing_the_table():
                await self._leave(player)

    @contextmanager
    def _sparing_the_table(self) -> Iterator[None]:
        """Whatever goes wrong with the books, the hand goes on, and is booked at the next start."""
        try:
            yield
        except Exception as error:
            self._has_failed, self._is_open = True, False
            cause = errors_in(error)[0]
            self._tell([f"The club's books are shut for tonight, after an error: {cause!r}"])

    async def _leave(self, player: Player) -> None:
        desk = await self._open_desk()
        self._is_open, state = False, player.here.table.state
        night = account_of(player.store, state, player.here.key)
        with trio.move_on_after(_FAREWELL_SECONDS) as waiting, suppress(BadRecord):
            if night:
                letter, last = await self._call(desk.farewell, night), night.results[0]
                self._send([(key, letter) for key in self._node.in_reach()])
                ending = self._seating.people.keys() if state.lasting.closed else set()
                await self._meet_until(
                    lambda: desk.has_all_signed(last, self._node.in_reach() & ending)
                )
        await self._call(desk.book, state, night)
        with trio.move_on_at(max(waiting.deadline, trio.current_time() + _STEP_SECONDS)):
            await self._meet_until(desk.is_level)
        if night:
            self._tell(await self._call(desk.closing_lines, state.table_id))

    async def _meet_until(self, is_done: Callable[[], bool]) -> None:
        async with trio.open_nursery() as nursery:
            nursery.start_soon(self._collect_letters)
            while True:
                await self._step()
                if is_done():
                    break
                with trio.move_on_after(_STEP_SECONDS):
                    await self._wake.wait()
            nursery.cancel_scope.cancel()

    async def _collect_letters(self) -> None:
        async for letter in self._node.letters:
            self._letters.append(letter)
            self._wake.set()
            while len(self._letters) >= _MOST_LETTERS:
                await trio.sleep(_STEP_SECONDS / 10)

    async def _step(self) -> None:
        # Shielded, or letters and answers that the desk has dealt with would be lost on leaving.
        with trio.CancelScope(shield=True):
            desk = await self._open_desk()
            letters, self._letters, typed, self._typed = self._letters, [], self._typed, []
            news = self._seating, letters, typed, self._node.in_reach(), trio.current_time()
            self._send(await self._call(desk.step, *news))
            self._channel.club_text = desk.text
            self._tell(desk.notices)
            desk.notices = []
            if (doors := desk.doors if self._is_open else ()) != self._doors:
                self._doors = doors
                self._node.keep_doors(doors, self._answer_door)

    async def _open_desk(self) -> ClubDesk:
        if self._desk is None:
            self._desk = await self._call(ClubDesk, self._home, *self._table or ())
            self._channel.wake_table()
        return self._desk

    def _answer_door(self, key: bytes) -> bytes | None:
        if not (self._is_open and self._desk and key in self._desk.members):
            return None
        is_gathering = trio.current_time() < self._gathers_until and not self._seating.hands
        return MAY_MOVE if is_gathering else STAYS

    async def _call(self, function: Callable[..., T], *args: object) -> T:
        return await trio.to_thread.run_sync(function, *args, limiter=self._thread)

    def _send(self, letters: Letters) -> None:
        for key, data in letters:
            with suppress(NetError):  # too long, which only a liar's record can be
                self._node.send_letter(key, data)

    def _tell(self, notices: Sequence[str]) -> None:
        self._channel.publish(self._channel.view, list(map(ClubNotice, notices)))


def _seating(state: TableState) -> Seating:
    dealt = [state.seat(seat).key for seat in state.play.deal.seats] if state.play else []
    players = frozenset([*dealt, *(line.key for line in tally(state).lines)])
    return Seating({seat.key: seat.name for seat in state.people}, state.lasting.hands, players)
