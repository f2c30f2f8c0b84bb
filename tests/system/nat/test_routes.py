"""Router mappings and changing addresses, with bare meshes."""

import json
import time

import pytest

from netmesh.links.listener import DEFAULT_PORT
from tests.support.nat.lab import RELAY_HOST, RELAY_PORT

# Naming a relay keeps the public ones out of these tests, whether or not it is running.
RELAY = ("--relay", f"{RELAY_HOST}:{RELAY_PORT}")


def state(peer):
    peer.stdin.write("\n")
    peer.stdin.flush()
    return json.loads(peer.stdout.readline())


def eventually(condition, seconds=40, pause=0.1):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(pause)


@pytest.mark.parametrize("manner", ["plain", "fussy"])
def test_a_router_mapping_gives_a_direct_link_and_is_removed_afterwards(lab, manner):
    pytest.importorskip("miniupnpc")
    home = lab.first
    router = lab.start(home.router, "upnp_router", home.outside, manner)
    assert router.stdout.readline() == "ready\n"
    ann = lab.start(home.machine, "peer", "--internet", *RELAY)
    assert state(ann)["problem"] is None
    _, port, lease = router.stdout.readline().split()
    assert (port == str(DEFAULT_PORT)) == (lease != "0") == (manner == "plain")
    assert state(ann)["addresses"] == [f"{home.address}:{DEFAULT_PORT}", f"{home.outside}:{port}"]

    bob = lab.start(lab.home().machine, "peer", state(ann)["invite"])
    assert state(bob)["routes"] == [["direct", f"{home.outside}:{port}"]]
    ann.communicate()
    assert router.stdout.readline() == f"removed {port}\n"


def test_the_router_is_asked_only_at_the_users_wish(lab):
    home = lab.first
    router = lab.start(home.router, "upnp_router", home.outside)
    assert router.stdout.readline() == "ready\n"
    ann = lab.start(home.machine, "peer", *RELAY)
    assert state(ann)["addresses"] == [f"{home.address}:{DEFAULT_PORT}"]
    router.kill()
    assert router.communicate()[0] == ""


def test_with_no_upnp_the_relay_serves_and_links_outlive_changes_of_address(lab):
    pytest.importorskip("miniupnpc")
    with lab.relay() as relay:
        home = lab.home()
        ann = lab.start(lab.first.machine, "peer", "--internet", *RELAY)
        bob = lab.start(home.machine, "peer", state(ann)["invite"])
        eventually(lambda: state(ann)["problem"] == "no router answered UPnP")
        assert state(bob)["routes"] == [["relay", str(relay.address)]]

        old = state(bob)["links"]
        home.change_outside_address("198.51.100.99")
        home.change_address("192.168.1.99")
        eventually(lambda: old != state(bob)["links"] == state(ann)["links"] != [])
        eventually(lambda: state(bob)["addresses"] == [f"192.168.1.99:{DEFAULT_PORT}"])
