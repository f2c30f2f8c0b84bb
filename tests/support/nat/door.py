"""Keeps or seeks a door with the default listener, for a machine of the lab.

Usage: door keep|seek SECRET [LISTEN]. A keeper prints `ready`, and a seeker the address of each
keeper that it finds.
"""

import math
import sys
import tempfile
from pathlib import Path

import trio

from netmesh.identity import Identity
from netmesh.links.address import Address
from netmesh.node import NetOptions, seek
from tests.support.links.meshes import open_table
from tests.support.links.nodes import Club


async def main(role, secret, listen=None):
    secrets, listen = [secret.encode()], listen and Address.parse(listen)
    if role == "seek":
        async with seek(Identity.generate(), secrets, NetOptions(listen)) as seeker:
            print("ready")
            async for found in seeker:
                print(found.invite.addresses[0].host)
    async with open_table(math.inf) as table:
        club = await table.nursery.start(Club(Path(tempfile.mkdtemp()), listen=listen).run)
        club.node.keep_doors(secrets, lambda _: b"")
        print("ready")
        await trio.sleep_forever()


if __name__ == "__main__":
    trio.run(main, *sys.argv[1:])
