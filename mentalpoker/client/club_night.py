"""Coming to a club's night with no invite: finding its table, or opening one if there is none."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import trio

from mentalpoker.client.club_presence import GATHERING_SECONDS, STAYS
from mentalpoker.client.open import Visit, host, join
from mentalpoker.club import doors
from mentalpoker.club.club import Club
from mentalpoker.club.events import ClubNotice
from mentalpoker.club.records import House
from mentalpoker.table.rules import Rules, short_id
from netmesh.errors import NetError
from netmesh.links.address import Address
from netmesh.links.invite import MAX_RELAYS
from netmesh.node import Found, NetOptions, Node, seek

_NEARBY_SECONDS, _RELAYED_SECONDS = 3.0, 5.0
_CONNECTING_SECONDS = 1.0


def house_network(house: House, given: NetOptions) -> NetOptions:
    """As the club meets, unless the user has asked for something else."""
    if given.same_network:
        return given
    named = []
    for relay in house.relays:
        with suppress(NetError):  # One that is no address must not keep the club from meeting.
            if (address := Address.parse(relay)).port and not address.is_wildcard:
                named.append(address)
    relays = tuple(dict.fromkeys((*given.relays, *named)))
    return replace(given, relays=relays[:MAX_RELAYS], internet=given.internet or house.internet)


def patience(network: NetOptions) -> float:
    """How long to look before opening a table. Two that open at once still become one."""
    return _RELAYED_SECONDS if network.relays or network.internet else _NEARBY_SECONDS


async def find_table(
    club: Club, network: NetOptions, seconds: float, is_wanted: Callable[[Found], bool] = bool
) -> Found | None:
    roster, tables = club.roster, list[Found]()

    async def look(secrets: Sequence[bytes], trusts_strangers: bool) -> None:
        async with seek(club.identity, secrets, network) as found:
            async for table in found:
                # A key that we do not know may have been admitted while we were away.
                is_new = trusts_strangers and table.key not in roster.person_of
                if (is_new or table.key in roster.keys) and is_wanted(table):
                    tables.append(table)
                    nursery.cancel_scope.cancel()

    with trio.move_on_after(seconds):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(look, doors.sought(club), True)
            if outdated := doors.outdated(club):
                nursery.start_soon(look, outdated, False)
    return tables[0] if tables else None


async def attend(visit: Visit, club: Club, start: Rules | Found) -> None:
    """Opens a table with these rules, or joins this one.

    Members who start at the same moment each open a table. So at first they all keep looking, and
    move to the one with the lowest id. Later, only someone who is still alone moves.
    """
    following: Rules | Found | None = start
    while following:
        following = await _Attempt(visit, club, following).run()
        sits_at_once = bool(visit.settings.strategy)
        visit = replace(visit, settings=replace(visit.settings, sits_at_once=sits_at_once))


class _Attempt:
    def __init__(self, visit: Visit, club: Club, start: Rules | Found) -> None:
        self._visit, self._club, self._start = visit, club, start
        self._table_id = start.invite.table_id if isinstance(start, Found) else b""
        self._node: Node | None = None
        self._better: Found | None = None
        may_move = start.payload != STAYS if isinstance(start, Found) else visit.is_casual
        self._gathers_until = trio.current_time() + GATHERING_SECONDS * may_move

    async def run(self) -> Found | None:
        """The table to go to instead, if there is one."""
        visit, start = self._visit, self._start
        is_new = isinstance(start, Rules) or not visit.home.table_path(self._table_id).exists()
        async with trio.open_nursery() as nursery:

            def opened(node: Node) -> None:
                self._node, self._table_id = node, node.invite().table_id
                if isinstance(start, Rules) and len(self._club.roster.keys) > 1:
                    nursery.start_soon(self._look, nursery.cancel_scope)

            if isinstance(start, Found):
                nursery.start_soon(self._look, nursery.cancel_scope)
                await join(visit, start.invite, opened)
            else:
                await host(visit, start, opened)
            nursery.cancel_scope.cancel()
        if self._better and is_new and not self._has_dealt():
            visit.home.discard(visit.home.table_path(self._table_id))
        return self._better

    async def _look(self, attempt: trio.CancelScope) -> None:
        visit = self._visit
        async with trio.open_nursery() as looking:
            looking.start_soon(self._until_settled, looking.cancel_scope)
            await trio.sleep(_CONNECTING_SECONDS if isinstance(self._start, Found) else 0)
            rival = await find_table(self._club, visit.network, math.inf, self._is_better)
            moves = visit.is_casual or isinstance(self._start, Found)
            advice = "Moving there." if moves else "To go there, quit and run `tonight`."
            if self._node:
                notice = ClubNotice(f"Another member has a table open too. {advice}")
                visit.channel.publish(visit.channel.view, [notice])
            if moves:
                self._better = rival
                attempt.cancel()
            looking.cancel_scope.cancel()

    def _is_better(self, table: Found) -> bool:
        theirs, is_gathering = table.invite.table_id, trio.current_time() < self._gathers_until
        is_preferred = table.payload == STAYS or (is_gathering and theirs < self._table_id)
        is_free = is_gathering or self._is_alone()
        return theirs != self._table_id and is_preferred and is_free and not self._has_dealt()

    async def _until_settled(self, looking: trio.CancelScope) -> None:
        await trio.sleep_until(self._gathers_until)
        while self._is_alone():
            await trio.sleep(0.2)
        looking.cancel()

    def _is_alone(self) -> bool:
        return not (self._node and self._node.in_reach())

    def _has_dealt(self) -> bool:
        return any(
            table.lasting.started
            for table in self._visit.home.tables(since=time.time() - 86_400)
            if table.id == short_id(self._table_id)
        )
