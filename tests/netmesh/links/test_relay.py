"""Peers that nobody can dial, meeting at the real transit relay on loopback."""

import pytest
import trio

from netmesh.errors import JoinError
from netmesh.links import dialer
from netmesh.links.address import Address
from tests.support.links.meshes import connected, exchange, open_table, seat, until
from tests.support.links.proxy import Proxy
from tests.support.links.relay_server import RelayServer


@pytest.fixture(scope="module")
def relay():
    with RelayServer() as server:
        yield server


async def test_five_join_at_once_and_all_get_links_of_their_own(relay):
    async with open_table() as table:
        peers = [await table.add(hidden=True, relays=(relay.address,))]

        async def join():
            peers.append(await table.add(peers[0], hidden=True))

        async with trio.open_nursery() as nursery:
            for _ in range(5):
                nursery.start_soon(join)
        await connected(*peers, kinds=["relay"])
        await exchange(*peers)


async def test_links_return_after_the_relay_restarts_and_an_old_invite_outlives_its_author(relay):
    async with open_table() as table:
        ann = await table.add(hidden=True, relays=(relay.address,))
        bob, cat = await table.add(ann, hidden=True), await table.add(ann, hidden=True)
        seat(ann, bob, cat)
        await connected(ann, bob, cat)
        await ann.stop()
        relay.stop()
        await until(lambda: not bob.route(cat) and not cat.route(bob))
        await trio.to_thread.run_sync(relay.start)
        await connected(bob, cat, kinds=["relay"])
        dan = await table.add(ann, hidden=True)
        await connected(bob, cat, dan)
        await exchange(bob, cat, dan)


async def test_a_returning_peer_finds_a_table_of_people_it_never_met(relay):
    async with open_table() as table:
        ann = await table.add(hidden=True, relays=(relay.address,))
        bob = await table.add(ann, hidden=True)
        await bob.stop()
        cat = await table.add(ann, hidden=True)
        await ann.stop()
        bob = await table.restart(bob)
        await connected(bob, cat, kinds=["relay"])


async def test_a_direct_link_replaces_the_relay_when_it_becomes_possible(relay):
    async with open_table() as table:
        door = await table.nursery.start(Proxy(table.nowhere).run)
        ann = await table.add(advertise=door.address, relays=(relay.address,))
        bob = await table.add(ann, hidden=True)
        assert bob.route(ann).address == relay.address
        door.target = Address("127.0.0.1", ann.mesh.settings().port)
        sent = []

        def upgraded():
            sent.append(b"%d" % len(sent))
            bob.send(ann, sent[-1])
            return bob.kind(ann) == ann.kind(bob) == "direct"

        await until(upgraded)
        await until(lambda: len(ann.frames) == len(sent))
        assert sorted(frame for _, frame in ann.frames) == sorted(sent)


async def test_the_relay_sees_no_keys_and_no_frames(relay):
    async with open_table() as table:
        tap = await table.nursery.start(Proxy(relay.address, record=True).run)
        ann = await table.add(hidden=True, relays=(tap.address,))
        bob = await table.add(ann, hidden=True)
        await connected(ann, bob)
        await exchange(ann, bob)
        invite = ann.mesh.invite()
        assert b"please relay" in tap.recording
        for private in (ann.key, bob.key, invite.secret, invite.table_id, b"from "):
            assert private not in tap.recording
            assert private.hex().encode() not in tap.recording


async def test_an_empty_relay_and_a_ban_behind_it_are_explained(relay, monkeypatch):
    async with open_table() as table:
        ann = await table.add(hidden=True, relays=(relay.address,))
        eve = await table.add(ann, hidden=True)
        await eve.stop()
        ann.mesh.topology.set_roster(frozenset([ann.key]), frozenset([eve.key]))
        with pytest.raises(JoinError, match="you were removed"):
            await table.add(ann, hidden=True, identity=eve.identity)
        await ann.stop()
        monkeypatch.setattr(dialer, "JOIN_SECONDS", 1)
        with pytest.raises(JoinError, match="has nobody from this table waiting"):
            await table.add(ann, hidden=True)
