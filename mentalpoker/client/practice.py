"""A table on this machine alone. The opponents are real peers, in the same process."""

import tempfile
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import trio

from mentalpoker.client.channel import Channel
from mentalpoker.client.open import Visit, host, join
from mentalpoker.deck.proof_checker import SharedChecker
from mentalpoker.player.settings import RunSettings
from mentalpoker.sra.group import standard_group
from mentalpoker.storage.home import Home
from mentalpoker.table.rules import Rules
from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.node import NetOptions, Node

LOOPBACK = NetOptions(Address("127.0.0.1", 0))
BOT_NAMES = ("Ada", "Bo", "Cy", "Dot", "Eve", "Fitz", "Gus", "Hal", "Ivy")


class _Unwatched(Channel):
    def publish(self, *_: object) -> None:
        pass


async def practise(visit: Visit, rules: Rules, opponents: Sequence[RunSettings]) -> None:
    checker = SharedChecker(standard_group())
    own = replace(visit.settings, practises=True)
    visit = replace(visit, settings=own, network=LOOPBACK, checker=checker)
    with tempfile.TemporaryDirectory(prefix="mentalpoker-", ignore_cleanup_errors=True) as folder:
        async with trio.open_nursery() as nursery:

            def seat_opponents(node: Node) -> None:
                for number, settings in enumerate(opponents):
                    home, settings = (
                        Home(Path(folder, str(number))),
                        replace(settings, practises=True),
                    )
                    guest = Visit(
                        home, Identity.generate(), LOOPBACK, settings, _Unwatched(), checker
                    )
                    nursery.start_soon(join, guest, node.invite())

            await host(visit, rules, seat_opponents)
            nursery.cancel_scope.cancel()
