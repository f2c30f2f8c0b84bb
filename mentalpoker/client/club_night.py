"""Coming to a club's night with no invite: finding its table, or opening one if there is none."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import trio

from mentalpoker.client.club_presence import STAYS
from mentalpoker.client.open import Visit, host, join
from mentalpoker.club import doors
from mentalpoker.club.club import Club
from mentalpoker.club.events import ClubNotice
from mentalpoker.club.records import House
from mentalpoker.table.rules import Rules, short_id
from netmesh.errors import NetError
from netmesh.links.address import Address
from netmesh.links.invite import MAX_RELAYS, Invite
from netmesh.node import Found, NetOptions, Node, seek

_NEARBY_SECONDS, _RELAYED_SECONDS = 3.0, 5.0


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


async def host_night(visit: Visit, club: Club, rules: Rules) -> None:
    """Until someone comes, looks for a rival table. A casual host moves there; others are told."""
    moves: list[tuple[bytes, Invite]] = []

    async def look_for_rival(node: Node) -> None:
        ours = node.invite().table_id

        def is_better(table: Found) -> bool:
            theirs = table.invite.table_id
            return theirs != ours and (
                table.payload == STAYS or (visit.is_casual and theirs < ours)
            )

        async with trio.open_nursery() as looking:
            looking.start_soon(_cancel_in_company, node, looking.cancel_scope)
            rival = await find_table(club, visit.network, math.inf, is_better)
            looking.cancel_scope.cancel()
            if rival and not node.in_reach():
                advice = (
                    "Moving there." if visit.is_casual else "To go there, quit and run `tonight`."
                )
                notice = ClubNotice(f"Another member has a table open too. {advice}")
                visit.channel.publish(visit.channel.view, [notice])
                if visit.is_casual:
                    moves.append((ours, rival))
                    nursery.cancel_scope.cancel()

    def on_open(node: Node) -> None:
        if len(club.roster.keys) > 1:
            nursery.start_soon(look_for_rival, node)

    async with trio.open_nursery() as nursery:
        await host(visit, rules, on_open)
        nursery.cancel_scope.cancel()
    for ours, invite in moves:
        if not (own := visit.home.find(short_id(ours))).lasting.hands:  # as with their own bots
            visit.home.discard(own.path)
        settings = replace(visit.settings, sits_at_once=bool(visit.settings.strategy))
        await join(replace(visit, settings=settings), invite)


async def _cancel_in_company(node: Node, scope: trio.CancelScope) -> None:
    while not node.in_reach():
        await trio.sleep(0.1)
    scope.cancel()
