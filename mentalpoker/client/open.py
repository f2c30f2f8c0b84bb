"""The ways to come to a table: hosting, joining, resuming, and practising against bots."""

import secrets
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import SystemRandom

import trio

from mentalpoker.client.channel import Channel
from mentalpoker.client.club_presence import ClubPresence
from mentalpoker.client.runner import Runner
from mentalpoker.deck.proof_checker import ProofChecker, SharedChecker
from mentalpoker.player.settings import RunSettings
from mentalpoker.sra.group import standard_group
from mentalpoker.storage.home import Home, HomeError
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.first_entry import write_rules
from mentalpoker.table.rules import Rules
from mentalpoker.text.earlier_nights import doubt_text
from mentalpoker.transcript.cross_check import doubts
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.links.invite import SECRET_BYTES, Invite
from netmesh.node import NetOptions, Node, open_node, stored_access
from netmesh.replica.replica import found
from netmesh.store.sqlite import SqliteStore


@dataclass(frozen=True)
class Visit:
    """Who comes, and how."""

    home: Home
    identity: Identity
    network: NetOptions
    settings: RunSettings
    channel: Channel
    checker: ProofChecker | None = None
    is_casual: bool = False  # any table of the club will do, if it plays by the house rules


async def host(visit: Visit, rules: Rules, on_open: Callable[[Node], None] | None = None) -> None:
    # The file is named after the table's id, which founding it decides.
    draft = visit.home.table_path(secrets.token_bytes(8)).with_suffix(".new")
    try:
        with SqliteStore(draft) as store:
            table_id = found(visit.identity, store, write_rules(rules), SystemRandom())
        path = draft.rename(visit.home.table_path(table_id))
    finally:
        visit.home.discard(draft)
    await _attend(visit, path, (table_id, secrets.token_bytes(SECRET_BYTES)), None, on_open)


async def join(visit: Visit, invite: Invite, on_open: Callable[[Node], None] | None = None) -> None:
    path = visit.home.table_path(invite.table_id)
    await _attend(visit, path, (invite.table_id, invite.secret), invite, on_open)


async def resume(visit: Visit, path: Path) -> None:
    await _attend(visit, path, None, None)


async def _attend(
    visit: Visit,
    path: Path,
    access: tuple[bytes, bytes] | None,
    invite: Invite | None,
    on_open: Callable[[Node], None] | None = None,
) -> None:
    home, identity = visit.home, visit.identity
    is_worth_keeping = True
    try:
        with SqliteStore(path) as disk:
            is_worth_keeping = stored_access(disk) is not None
            access = access or stored_access(disk)
            if access is None:
                raise HomeError(f"Table {path.stem} was never joined: join it with its invite.")
            store, table_id = TableStore(disk), access[0]
            if store.load("key", bytes) not in (None, identity.key):
                raise HomeError(
                    f"Table {path.stem} was played with another identity: "
                    f"restore that one in {home.folder}."
                )
            async with open_node(identity, disk, visit.network, *access, invite) as node:
                store.save("key", identity.key)
                store.save("used_at", time.time_ns())
                runner = Runner(
                    identity.key,
                    node,
                    disk,
                    visit.checker or ProofChecker(standard_group()),
                    visit.settings,
                    visit.channel,
                    lambda rules: map(doubt_text, doubts(home, table_id, rules)),
                    ClubPresence(home, node, visit.channel, visit.is_casual),
                )
                if on_open:
                    on_open(node)
                try:
                    await runner.run()
                finally:
                    is_worth_keeping |= runner.player.took_part
    finally:
        # A table that we never got into would only hide the latest real one.
        if not is_worth_keeping:
            home.discard(path)


LOOPBACK = NetOptions(Address("127.0.0.1", 0), findable=False)
BOT_NAMES = ("Ada", "Bo", "Cy", "Dot", "Eve", "Fitz", "Gus", "Hal", "Ivy")


class _Unwatched(Channel):
    def publish(self, *_: object) -> None:
        pass


async def practise(visit: Visit, rules: Rules, opponents: Sequence[RunSettings]) -> None:
    """A table on this machine alone. The opponents are real peers, in the same process."""
    checker = SharedChecker(standard_group())
    own = replace(visit.settings, practises=True)
    visit = replace(visit, settings=own, network=LOOPBACK, checker=checker)
    with tempfile.TemporaryDirectory(prefix="mentalpoker-", ignore_cleanup_errors=True) as folder:
        async with trio.open_nursery() as nursery:

            def seat_opponents(node: Node) -> None:
                for number, settings in enumerate(opponents):
                    home, bot = Home(Path(folder, str(number))), replace(settings, practises=True)
                    guest = Visit(home, Identity.generate(), LOOPBACK, bot, _Unwatched(), checker)
                    nursery.start_soon(join, guest, node.invite())

            await host(visit, rules, seat_opponents)
            nursery.cancel_scope.cancel()
