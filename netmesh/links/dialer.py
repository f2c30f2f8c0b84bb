"""Outgoing connections: keeps trying for a link to every known peer, direct or through a relay."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import trio

from netmesh.debug_log import debug_logger, short
from netmesh.errors import JoinError
from netmesh.links.address import Address
from netmesh.links.handshake import Handshaker, OtherVersion, Rejection, WrongPlace
from netmesh.links.invite import Invite
from netmesh.links.limits import GUEST_DIALS
from netmesh.links.link import Link
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.relay import WAIT_SECONDS, Displaced, Side, await_partner
from netmesh.links.topology import Topology
from netmesh.links.wakeups import jitter
from netmesh.rate_limit import Bucket

_log = debug_logger(__name__)
# Of two peers, the one with the lower key dials first, which usually saves a handshake.
_DEFER_SECONDS = 0.3
_STAGGER_SECONDS = 0.2
_HEAD_START_SECONDS = 1.0
_FIRST_PAUSE_SECONDS = 0.25
_URGENT_PAUSE_SECONDS = 2.0
_IDLE_PAUSE_SECONDS = 30.0
_STEADY_LINK_SECONDS = 5.0
_CALLING_SECONDS = 2.0
JOIN_SECONDS = 12.0


@dataclass
class Dialer:
    topology: Topology
    handshaker: Handshaker
    relays: tuple[Address, ...]
    remembered: dict[bytes, tuple[Address, ...]]  # from the last run, or from the invite
    adopt: Callable[[Link], None]
    joining: bool = False
    last_rejection: str | None = None
    last_mismatch: str | None = None  # the same, for another version
    hopes_for_notice: bool = False  # until the boards have had time to show who has moved

    def __post_init__(self) -> None:
        self.contacts: dict[bytes, tuple[Address, ...]] = {}
        # While `joining`, why each address and relay has failed so far.
        self._failures: dict[Address, LinkError] = {}
        self._waiters = trio.lowlevel.ParkingLot()  # woken whenever the topology changes
        self._guest_dials = Bucket()
        self._proven: dict[bytes, Address] = {}

    async def await_first_link(self, invite: Invite) -> None:
        def is_hopeless() -> bool:
            # A relay that is down may be restarting, so only a member's "no" ends the wait there.
            failures = self._failures
            refused = [isinstance(failures.get(relay), Rejection) for relay in self.relays]
            may_have_moved = self.hopes_for_notice and not any(map(_is_firm, failures.values()))
            is_spent = self._direct_routes_failed() and not may_have_moved
            return is_spent and (not refused or any(refused))

        with trio.move_on_after(JOIN_SECONDS):
            await self._until(lambda: self.topology.links or is_hopeless())
        if not self.topology.links:
            raise JoinError(self._why_not_joined(invite))
        self.joining = False
        self._waiters.unpark_all()

    def settle(self) -> None:
        """Follow the topology. An advert replaces remembered addresses, except one that worked."""
        contacts = dict.fromkeys(self.topology.roster, ()) | self.remembered
        contacts |= {key: advert.addresses for key, advert in self.topology.book.adverts.items()}
        for key in self.topology.barred | {self.topology.key}:
            contacts.pop(key, None)
        self._proven = {key: self._proven[key] for key in self._proven.keys() & contacts}
        for key, address in self._proven.items():
            contacts[key] = tuple(dict.fromkeys((address, *contacts[key])))
        self.contacts = contacts
        self._waiters.unpark_all()

    def misses_someone(self) -> bool:
        topology = self.topology
        absent = topology.roster - topology.reachable - topology.links.keys() - {topology.key}
        return bool(absent) or self._is_stranded()

    async def until_someone_is_lost(self) -> None:
        """Wait until someone is missing, and the addresses that we know have had a head start."""
        await self._until(self.misses_someone)
        with trio.move_on_after(_HEAD_START_SECONDS):
            await self._until(lambda: self.joining and self._direct_routes_failed())

    async def meet_anyone(self, pipe: Pipe) -> None:
        """Link to whoever posted a notice of this table."""
        link = await self.handshaker.call(pipe, None)
        self._proven[link.key] = pipe.address
        self.adopt(link)

    def sighting_failed(self, address: Address, error: LinkError) -> None:
        if _is_firm(error):  # Anything else may come of a notice that is out of date.
            self._failed(address, error)

    def stop_hoping(self) -> None:
        if self.hopes_for_notice:
            self.hopes_for_notice = False
            self._waiters.unpark_all()

    async def run(self) -> None:
        tasks: dict[bytes, trio.CancelScope] = {}
        async with trio.open_nursery() as nursery:
            for relay in self.relays:
                nursery.start_soon(self._attend, relay)
            while True:
                for key in tasks.keys() - self.contacts.keys():
                    tasks.pop(key).cancel()
                for key in self.contacts.keys() - tasks.keys():
                    tasks[key] = trio.CancelScope()
                    nursery.start_soon(self._pursue, key, tasks[key])
                await self._until(lambda: tasks.keys() != self.contacts.keys())

    async def _pursue(self, key: bytes, scope: trio.CancelScope) -> None:
        with scope:
            async with trio.open_nursery() as nursery:
                for rank, relay in enumerate(self.relays, 1):
                    nursery.start_soon(self._keep_relayed, key, relay, rank)
                await self._keep_direct(key)

    async def _keep_direct(self, key: bytes) -> None:
        pause = _FIRST_PAUSE_SECONDS
        while True:
            since = trio.current_time()
            await self._until(lambda: not self._is_direct(key) and self.contacts.get(key))
            if trio.current_time() - since > _STEADY_LINK_SECONDS:
                pause = _FIRST_PAUSE_SECONDS
            if key < self.topology.key and self.topology.links:
                await trio.sleep(_DEFER_SECONDS)
            situation = self._situation(key)
            await self._race(key)
            await trio.sleep(jitter(_FIRST_PAUSE_SECONDS))
            longest = _URGENT_PAUSE_SECONDS if self._is_urgent(key) else _IDLE_PAUSE_SECONDS
            pause = min(pause, longest)
            with trio.move_on_after(jitter(pause)):
                await self._until(partial(self._differs, key, situation))
            pause *= 2

    async def _race(self, key: bytes) -> None:
        """Start on each address a little after the one before, or as soon as that has failed."""
        async with trio.open_nursery() as nursery:
            for address in self.contacts.get(key, ()):
                if self._is_direct(key) or not self._may_dial(key):
                    break
                finished = trio.Event()
                nursery.start_soon(self._dial, key, address, finished)
                with trio.move_on_after(_STAGGER_SECONDS):
                    await finished.wait()

    async def _dial(self, key: bytes, address: Address, finished: trio.Event) -> None:
        try:
            if address in self.topology.addresses:
                # Two homes often use the same private address.
                raise LinkError("is this machine's own address")
            _log.debug("dialing %s at %s", short(key), address.redacted)
            link = await self.handshaker.meet(await Pipe.connect(address), is_caller=True, key=key)
        except LinkError as error:
            self._failed(address, error)
        else:
            self._proven[key] = address
            self.adopt(link)
        finished.set()

    async def _keep_relayed(self, key: bytes, relay: Address, rank: int) -> None:
        topology = self.topology
        token = self.handshaker.credentials.relay_token(topology.key, key)
        side = Side.CALLER if topology.key < key else Side.ANSWERER

        def needed() -> bool:
            # A peer who left the table comes back by the join token, so nobody waits here for it.
            expected = key in topology.roster or key in topology.reachable
            return expected and key not in topology.links

        while True:
            await self._until(needed)
            await trio.sleep(jitter(rank * _HEAD_START_SECONDS))
            if needed():
                await self._meet(relay, token, key, side, WAIT_SECONDS, needed)

    async def _attend(self, relay: Address) -> None:
        """Wait at the relay for newcomers, or call there while we are looking for the table."""
        token = self.handshaker.credentials.relay_token()
        with trio.move_on_after(_HEAD_START_SECONDS):
            await self._until(lambda: not self.joining or self._direct_routes_failed())
        meet = partial(self._meet, relay, token, None)
        patience = _CALLING_SECONDS
        while True:
            if self.joining:
                await meet(Side.CALLER, WAIT_SECONDS, lambda: self.joining)
            elif self._is_stranded():
                # The table may have gone on with people we never met. Others may be stranded
                # too, so we take both sides by turns, at uneven times.
                await meet(Side.CALLER, _CALLING_SECONDS, lambda: True)
                await meet(Side.ANSWERER, jitter(2 * patience), lambda: True)
                patience = min(2 * patience, WAIT_SECONDS)
            else:
                patience = _CALLING_SECONDS
                await meet(Side.ANSWERER, WAIT_SECONDS, lambda: not self._is_stranded())

    async def _meet(
        self,
        relay: Address,
        token: bytes,
        key: bytes | None,
        side: Side,
        seconds: float,
        wanted: Callable[[], bool],
    ) -> None:
        """Wait once at a relay, for `seconds` at most and while `wanted`; then pause a little."""
        pause = _FIRST_PAUSE_SECONDS
        outcome: Pipe | LinkError | None = None
        whom = short(key) if key else "anyone"
        _log.debug("waiting for %s at the relay at %s", whom, relay.redacted)

        async def wait(scope: trio.CancelScope) -> None:
            nonlocal outcome
            try:
                outcome = await await_partner(relay, token, side)
            except LinkError as error:
                outcome = error
            scope.cancel()

        async with trio.open_nursery() as nursery:
            nursery.cancel_scope.relative_deadline = seconds
            nursery.start_soon(wait, nursery.cancel_scope)
            await self._until(lambda: not wanted())
            nursery.cancel_scope.cancel()
        if isinstance(outcome, Pipe):
            try:
                self.adopt(await self.handshaker.meet(outcome, side is Side.CALLER, key))
            except LinkError as error:
                outcome = error
        if isinstance(outcome, LinkError) and not isinstance(outcome, Displaced):
            self._failed(relay, outcome)
            pause = _URGENT_PAUSE_SECONDS if side is Side.CALLER and key is None else 1.0
        await trio.sleep(jitter(pause))

    async def _until(self, condition: Callable[[], object]) -> None:
        while not condition():
            await self._waiters.park()

    def _failed(self, address: Address, error: LinkError) -> None:
        _log.debug("no link: %s %s", address.redacted, error)
        # After a move, old addresses lead to the wrong people. That is no cause for a warning yet.
        is_news = self.joining or not self.hopes_for_notice
        if isinstance(error, Rejection) and (is_news or _is_firm(error)):
            who = f"the player behind relay {address}" if address in self.relays else address
            self.last_rejection = f"{who} {error}"
            if isinstance(error, OtherVersion):
                self.note_mismatch(self.last_rejection)
        if self.joining and not isinstance(self._failures.get(address), Rejection):
            self._failures[address] = error
            self._waiters.unpark_all()

    def note_mismatch(self, sentence: str) -> None:
        self.last_mismatch = self.last_mismatch or sentence

    def _direct_routes_failed(self) -> bool:
        return all(a in self._failures for addresses in self.contacts.values() for a in addresses)

    def _why_not_joined(self, invite: Invite) -> str:
        if self.last_rejection:
            return f"Could not join: {self.last_rejection}."
        failures, relays = self._failures, self.relays
        tried = [f"{each} {failures.get(each, 'did not answer')}" for each in invite.addresses]
        nobody = "has nobody from this table waiting"
        tried += [f"relay {relay} {failures.get(relay, nobody)}" for relay in relays]
        if not relays:
            advice = (
                "check that the table is still open and that its firewall lets you in; from "
                "another network, ask for an invite made with --internet or --relay"
            )
        elif all(relay in failures for relay in relays):
            advice = "check your internet connection, or ask for an invite with another --relay"
        else:
            advice = "check that the table is still open, or ask a player there for a new invite"
        return f"Could not reach the table ({'; '.join(tried) or 'no address is known'}): {advice}."

    def _may_dial(self, key: bytes) -> bool:
        """Made-up keys with made-up addresses must not turn us into a port scanner."""
        roster = self.topology.roster
        return key in roster or self._guest_dials.take(GUEST_DIALS, 1, trio.current_time())

    def _is_direct(self, key: bytes) -> bool:
        return key in self.topology.links and self.topology.links[key].direct

    def _is_urgent(self, key: bytes) -> bool:
        missing = key not in self.topology.reachable
        return missing and (key in self.topology.roster or self._is_stranded())

    def _is_stranded(self) -> bool:
        """Whether we know of others, but reach nobody or at most half of the roster."""
        topology = self.topology
        present = topology.roster & (topology.reachable | {topology.key})
        too_few = not topology.links or 0 < len(topology.roster) >= 2 * len(present)
        return bool(self.contacts) and too_few

    def _situation(self, key: bytes) -> object:
        """The facts that, if they change, make it worth dialing again at once."""
        addresses = frozenset(self.contacts.get(key, ()))
        return addresses, self.topology.addresses, self._is_direct(key), self._is_urgent(key)

    def _differs(self, key: bytes, situation: object) -> bool:
        return self._situation(key) != situation


def _is_firm(error: LinkError) -> bool:
    """Whether it was our own table that refused us."""
    return isinstance(error, Rejection) and not isinstance(error, WrongPlace)
