"""Coming to a club's night with no invite: finding its table, or opening one if there is none."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import trio

from mentalpoker.client.club_presence import IN_COMPANY
from mentalpoker.client.open import Visit, host, join
from mentalpoker.club import doors
from mentalpoker.club.club import Club
from mentalpoker.club.records import House
from mentalpoker.table.rules import Rules
from netmesh.links.address import Address
from netmesh.links.invite import MAX_RELAYS, Invite
from netmesh.node import Found, NetOptions, Node, seek

_NEARBY_SECONDS, _RELAYED_SECONDS = 2.0, 4.0


def house_network(house: House, given: NetOptions) -> NetOptions:
    """As the club meets, unless the user has asked for something else."""
    if given.same_network:
        return given
    relays = tuple(dict.fromkeys((*given.relays, *map(Address.parse, house.relays))))
    return replace(given, relays=relays[:MAX_RELAYS], internet=given.internet or house.internet)


def patience(network: NetOptions) -> float:
    """How long to look before opening a table. Two that open at once still become one."""
    return _RELAYED_SECONDS if network.relays or network.internet else _NEARBY_SECONDS


async def find_table(
    club: Club, network: NetOptions, seconds: float, is_wanted: Callable[[Found], bool] = bool
) -> Invite | None:
    roster, invites = club.roster, list[Invite]()

    async def look(secrets: Sequence[bytes], trusts_strangers: bool) -> None:
        async with seek(club.identity, secrets, network) as found:
            async for table in found:
                # A key that we do not know may have been admitted while we were away.
                is_new = trusts_strangers and table.key not in roster.person_of
                if (is_new or table.key in roster.keys) and is_wanted(table):
                    invites.append(table.invite)
                    nursery.cancel_scope.cancel()

    with trio.move_on_after(seconds):
        async with trio.open_nursery() as nursery:
            nursery.start_soon(look, doors.sought(club), True)
            if outdated := doors.outdated(club):
                nursery.start_soon(look, outdated, False)
    return invites[0] if invites else None


async def host_or_join(visit: Visit, club: Club, rules: Rules) -> None:
    """Opens a table, but gives it up for another member's as long as nobody has come to it."""
    invite: Invite | None = None
    opened: list[Path] = []

    async def look_for_rival(node: Node) -> None:
        nonlocal invite
        ours = node.invite().table_id

        def is_better(table: Found) -> bool:
            theirs = table.invite.table_id
            return theirs != ours and (table.payload == IN_COMPANY or theirs < ours)

        async with trio.open_nursery() as looking:
            looking.start_soon(_cancel_in_company, node, looking.cancel_scope)
            rival = await find_table(club, visit.network, float("inf"), is_better)
            if not node.in_reach():
                invite = rival
                opened.append(visit.home.table_path(ours))
                nursery.cancel_scope.cancel()

    async with trio.open_nursery() as nursery:
        await host(visit, rules, lambda node: nursery.start_soon(look_for_rival, node))
        nursery.cancel_scope.cancel()
    if invite:
        visit.home.discard(opened[0])
        settings = replace(visit.settings, sits_at_once=bool(visit.settings.strategy))
        await join(replace(visit, settings=settings, sits_by_house_rules=True), invite)


async def _cancel_in_company(node: Node, scope: trio.CancelScope) -> None:
    while not node.in_reach():
        await trio.sleep(0.1)
    scope.cancel()
