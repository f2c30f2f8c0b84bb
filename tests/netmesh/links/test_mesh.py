import os
import socket
import tempfile
from dataclasses import replace

import pytest
import trio

from netmesh.errors import JoinError
from netmesh.links import mesh
from netmesh.links.address import Address
from netmesh.links.frames import MAX_LOG_FRAME_BYTES, Note
from tests.support.links.meshes import (
    closed_port,
    connected,
    exchange,
    open_table,
    seat,
    until,
)
from tests.support.links.proxy import Proxy


async def test_ten_peers_link_directly_from_one_invite():
    async with open_table() as table:
        host = await table.add()
        peers = [host] + [await table.add(host) for _ in range(9)]
        await connected(*peers, kinds=["direct"])
        await exchange(*peers)


async def test_any_peer_can_invite_after_the_founder_has_gone():
    async with open_table() as table:
        founder = await table.add()
        bob, cat = await table.add(founder), await table.add(founder)
        await connected(bob, cat, kinds=["direct"])
        await founder.stop()
        dan = await table.add(bob)
        await connected(bob, cat, dan, kinds=["direct"])
        await until(lambda: dan.route(founder) is None)


@pytest.mark.parametrize("host", ["::1", "localhost"])
async def test_ipv6_and_host_names(host):
    if host == "::1" and not socket.has_dualstack_ipv6():
        pytest.skip("this machine has no IPv6")
    async with open_table() as table:
        ann = await table.add(listen=Address(host, 0))
        assert [address.host for address in ann.mesh.invite().addresses] == [host]
        await exchange(ann, await table.add(ann))


async def test_frames_of_every_size_arrive_whole_and_in_order_even_when_forwarded():
    frames = [os.urandom(size) for size in (0, 1, 16_383, 70_000, MAX_LOG_FRAME_BYTES, 5)]
    async with open_table() as table:
        hub = await table.add()
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        for frame in frames:
            bob.send(None, frame)
        await until(lambda: len(hub.frames) == len(cat.frames) == len(frames))
        assert hub.frames == cat.frames == [(bob.key, frame) for frame in frames]


async def test_a_note_goes_only_to_its_recipient():
    async with open_table() as table:
        hub = await table.add()
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        bob.queue(cat, Note(b"psst"))
        await exchange(hub, bob, cat)
        assert (cat.notes, hub.notes) == ([(bob.key, b"psst")], [])


async def test_a_restarted_peer_returns_on_its_old_port():
    async with open_table() as table:
        ann = await table.add()
        bob = await table.add(ann, hidden=True)
        await connected(ann, bob)
        before = ann.mesh.invite()
        ann = await table.restart(ann)
        assert ann.mesh.invite() == before
        await connected(ann, bob)
        await exchange(ann, bob)


async def test_a_peer_whose_port_was_taken_tells_the_others_its_new_address():
    async with open_table() as table:
        ann = await table.add()
        bob, cat = await table.add(ann), await table.add(ann, hidden=True)
        await connected(ann, bob, cat, kinds=["direct"])
        await until(lambda: len(bob.mesh.settings().contacts) == 2)
        await bob.stop()
        with socket.socket() as squatter:
            squatter.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
            squatter.bind(("127.0.0.1", bob.mesh.settings().port))
            squatter.listen()
            bob = await table.restart(bob)
            assert bob.mesh.settings().port != squatter.getsockname()[1]
        # Nobody can dial cat, so this link shows that cat learned the address.
        await connected(ann, bob, cat, kinds=["direct"])


async def test_a_link_that_falls_silent_is_replaced(monkeypatch):
    monkeypatch.setattr(mesh, "BEAT_SECONDS", 0.1)
    async with open_table() as table:
        proxy = await table.nursery.start(Proxy().run)
        ann = await table.add(advertise=proxy.address)
        proxy.target = Address("127.0.0.1", ann.mesh.settings().port)
        bob = await table.add(ann, hidden=True)
        await connected(ann, bob)
        old = bob.mesh.topology.links[ann.key]
        proxy.go_silent()
        await until(lambda: bob.mesh.topology.links.get(ann.key, old) is not old)
        await connected(ann, bob)
        await exchange(ann, bob)


async def test_routes_show_the_address_and_the_round_trip():
    async with open_table() as table:
        proxy = await table.nursery.start(Proxy(delay=0.05).run)
        hub = await table.add(advertise=proxy.address)
        proxy.target = Address("127.0.0.1", hub.mesh.settings().port)
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        await until(lambda: bob.route(cat).round_trip and bob.route(hub).round_trip)
        assert bob.route(hub).address == proxy.address
        assert bob.route(hub).round_trip >= 0.1
        assert (bob.kind(cat), bob.route(cat).via) == ("forwarded", (hub.key,))
        assert bob.route(cat).round_trip >= 0.2


async def test_the_race_gets_past_dead_and_mute_addresses():
    holder, refusing = closed_port()
    with holder, socket.create_server(("127.0.0.1", 0)) as mute:
        async with open_table() as table:
            ann = await table.add()
            invite = ann.mesh.invite()
            addresses = (refusing, Address(*mute.getsockname()), *invite.addresses)
            bob = await table.add(replace(invite, addresses=addresses))
            await exchange(ann, bob)


async def test_a_barred_key_loses_its_link_and_gets_nothing_more():
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), await table.add(ann)
        await connected(ann, bob, eve, kinds=["direct"])
        # Bob keeps a link to Eve, but cannot forward Eve's frames to Ann either.
        ann.mesh.topology.set_roster(frozenset([ann.key, bob.key]), frozenset([eve.key]))
        ann.send(None, b"after the ban")
        eve.send(None, b"let me in")
        await until(lambda: eve.kind(ann) != "direct")
        eve.send(None, b"please")
        await until(lambda: len(bob.frames) == 3)
        assert (eve.frames, ann.frames, ann.route(eve)) == ([], [], None)

        await eve.stop()
        ann = await table.restart(ann)
        with pytest.raises(JoinError, match="you were removed from this table"):
            await table.add(ann, identity=eve.identity)


async def test_two_peers_that_dial_each_other_at_once_keep_the_same_link():
    async with open_table() as table:
        ann = await table.add()
        bob = await table.add(ann)
        seat(ann, bob)
        for _ in range(3):
            old = ann.mesh.topology.links[bob.key]
            old.abort("was cut off")
            await until(lambda old=old: ann.mesh.topology.links.get(bob.key, old) is not old)
            await trio.sleep(0.1)
            await exchange(ann, bob)
            ours, theirs = ann.mesh.topology.links[bob.key], bob.mesh.topology.links[ann.key]
            assert ours.nonce == theirs.nonce


async def test_no_key_file_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    async with open_table() as table:
        await table.add()
        assert list(tmp_path.iterdir()) == []
