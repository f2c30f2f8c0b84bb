"""One mesh with the default listener, for a home of the lab.

It prints its state as JSON for each line that it reads, and leaves at the end of its input.
"""

import argparse
import json
import math
import sys

import trio

from netmesh.links.address import Address
from netmesh.links.invite import Invite
from tests.support.links.meshes import open_table


async def main(arguments):
    async with open_table(math.inf) as table:
        peer = await table.add(
            arguments.invite,
            listen=None,
            relays=tuple(arguments.relay),
            internet=arguments.internet,
        )
        while await trio.to_thread.run_sync(sys.stdin.readline):
            mesh = peer.mesh
            state = {
                "invite": mesh.invite().code,
                "addresses": list(map(str, mesh.topology.addresses)),
                "problem": mesh.mapping.problem,
                "routes": [[r.kind, str(r.address)] for r in mesh.router.routes().values()],
                "links": [link.nonce.hex() for link in mesh.topology.links.values()],
            }
            print(json.dumps(state))


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("invite", nargs="?", type=Invite.parse)
    parser.add_argument("--relay", action="append", default=[], type=Address.parse)
    parser.add_argument("--internet", action="store_true")
    trio.run(main, parser.parse_args())
