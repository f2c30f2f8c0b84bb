"""A newcomer's wait for his first link, and the sentence he gets if none comes."""

from collections.abc import Mapping

import trio

from netmesh.errors import JoinError
from netmesh.links.address import Address
from netmesh.links.dialer import Dialer
from netmesh.links.invite import Invite
from netmesh.links.opening import Rejection
from netmesh.links.pipe import LinkError
from netmesh.links.topology import Topology
from netmesh.links.wakeups import Signal

JOIN_SECONDS = 12.0


async def await_first_link(
    invite: Invite, topology: Topology, dialer: Dialer, changed: Signal
) -> None:
    def hopeless() -> bool:
        # A relay that is down may be restarting, so only a member's "no" ends the wait there.
        refused = [isinstance(dialer.failures.get(relay), Rejection) for relay in dialer.relays]
        return dialer.direct_routes_failed() and (not refused or any(refused))

    with trio.move_on_after(JOIN_SECONDS):
        await changed.until(lambda: topology.links or hopeless())
    if not topology.links:
        if dialer.last_rejection:
            raise JoinError(f"Could not join: {dialer.last_rejection}.")
        raise JoinError(_report(invite.addresses, dialer.relays, dialer.failures))
    dialer.joining = False
    changed.fire()


def _report(
    addresses: tuple[Address, ...],
    relays: tuple[Address, ...],
    failures: Mapping[Address, LinkError],
) -> str:
    tried = [f"{address} {failures.get(address, 'did not answer')}" for address in addresses]
    tried += [f"relay {r} {failures.get(r, 'has nobody from this table waiting')}" for r in relays]
    if not relays:
        advice = (
            "check that the table is still open and that its firewall lets you in; from another "
            "network, ask for an invite made with --internet or --relay"
        )
    elif all(relay in failures for relay in relays):
        advice = "check your internet connection, or ask for an invite made with another --relay"
    else:
        advice = "check that the table is still open, or ask a player there for a new invite"
    return f"Could not reach the table ({'; '.join(tried) or 'no address is known'}): {advice}."
