"""Any connected graph carries frames, and a forwarder who lies gains nothing."""

import itertools
import random

import msgspec
import pytest

from netmesh.identity import Identity
from netmesh.links import mesh
from netmesh.links.forwarding import Tunnels, cheapest_paths
from netmesh.links.frames import Advert, Data, Forward, Gossip
from netmesh.links.topology import AdvertBook
from netmesh.wire import encode
from tests.support.links.meshes import TABLE_ID, connected, exchange, open_table, until


async def graph(table, size, edges):
    """Peers who can link only along `edges`, each of which must lead to an earlier peer."""
    identities = [Identity.generate() for _ in range(size)]
    allowed = {frozenset((identities[a].key, identities[b].key)) for a, b in edges}
    peers = []
    for number, identity in enumerate(identities):
        inviter = next((peers[a] for a, b in edges if b == number), None)
        peer = await table.add(inviter, identity=identity)

        def refusal(key, own=identity.key):
            return None if frozenset((own, key)) in allowed else "full"

        peer.mesh._handshaker._refusal = refusal
        peers.append(peer)
    await connected(*peers)
    await until(lambda: sum(len(p.mesh.topology.links) for p in peers) == 2 * len(edges))
    return peers


def intercept(peer, meddle):
    """Make `peer` pass on whatever `meddle` returns in place of each frame that it carries."""
    carry = peer.mesh.router._carry

    def carry_badly(carrier, frame, now):
        for each in [frame] if frame.path[-1] == peer.key else meddle(frame):
            carry(carrier, each, now)
        return True

    peer.mesh.router._carry = carry_badly


async def test_a_chain_of_five():
    async with open_table() as table:
        peers = await graph(table, 5, list(itertools.pairwise(range(5))))
        await exchange(*peers)
        assert peers[0].route(peers[4]).via == tuple(peer.key for peer in peers[1:4])


async def test_a_forwarder_cannot_read_alter_replay_or_forge():
    carried = []

    def meddle(frame):
        carried.append(frame)
        altered = msgspec.structs.replace(frame, box=frame.box[:-1] + bytes([frame.box[-1] ^ 1]))
        renumbered = msgspec.structs.replace(frame, counter=frame.counter + 5000)
        forged = Forward(frame.path, frame.counter + 1, encode(Data(b"I fold")))
        return [altered, renumbered, forged, frame, *carried]

    async with open_table() as table:
        ann, eve, bob = await graph(table, 3, [(0, 1), (1, 2)])
        intercept(eve, meddle)
        ann.send(bob, b"first secret")
        ann.send(bob, b"second secret")
        await until(lambda: len(bob.frames) == 2)
        eve.send(bob, b"end")
        await until(lambda: (eve.key, b"end") in bob.frames)
        assert bob.frames[:-1] == [(ann.key, b"first secret"), (ann.key, b"second secret")]
        assert not any(b"secret" in frame.box for frame in carried)

        bob = await table.restart(bob, advertise=table.nowhere)
        bob.mesh._handshaker._refusal = lambda key: "full" if key == ann.key else None
        await connected(eve, bob)
        await until(lambda: bob.route(ann))
        for frame in carried:
            eve.mesh.topology.links[bob.key].send(encode(frame))
        eve.send(bob, b"end")
        await until(lambda: bob.frames)
        assert bob.frames == [(eve.key, b"end")]


@pytest.mark.parametrize("dropped", [0, 200], ids=["everything", "all but pings"])
async def test_frames_go_the_long_way_round_a_forwarder_who_drops_them(dropped, monkeypatch):
    monkeypatch.setattr(mesh, "BEAT_SECONDS", 0.1)
    async with open_table() as table:
        ann, eve, bob, cat, dan = await graph(table, 5, [(0, 1), (1, 2), (0, 3), (3, 4), (2, 4)])
        intercept(eve, lambda frame: [frame] if len(frame.box) < dropped else [])

        def arrived():
            ann.send(bob, bytes(300))
            return bob.frames

        await until(arrived)
        assert ann.route(bob).via == (cat.key, dan.key)


async def test_routes_heal_when_a_forwarder_leaves():
    async with open_table() as table:
        peers = await graph(table, 4, [(0, 1), (0, 2), (1, 3), (2, 3)])
        first, last = peers[0], peers[3]
        leaver = next(peer for peer in peers if first.route(last).via == (peer.key,))
        await leaver.stop()
        peers.remove(leaver)
        await until(lambda: not any(peer.route(leaver) for peer in peers))
        await connected(*peers)
        await exchange(*peers)


def test_an_edge_needs_the_word_of_both_ends():
    claims = {b"a": [b"e"], b"e": [b"a", b"b", b"c"], b"b": [], b"c": [b"e"]}
    assert cheapest_paths(claims, b"a", {}) == {b"e": (b"a", b"e"), b"c": (b"a", b"e", b"c")}


def test_adverts_that_are_forged_old_or_from_another_table_are_ignored():
    ann, eve = Identity.generate(), Identity.generate()
    reader = AdvertBook(Identity.generate(), TABLE_ID, 0)

    def advert(serial, table_id=TABLE_ID, author=ann):
        book = AdvertBook(author, table_id, serial)
        book.issue(bytes(32), (), ())
        return book.signed[author.key]

    def learns(gossip):
        return reader.learn(gossip, lambda _: True) is not None

    assert learns(advert(5))
    assert not learns(advert(5))
    assert not learns(advert(4))
    assert not learns(advert(9, table_id=bytes(32)))
    assert not learns(Gossip(advert(9).advert, advert(9, author=eve).signature))
    assert learns(advert(6))


def test_a_run_whose_clock_is_behind_outbids_its_old_advert():
    ann = Identity.generate()
    earlier, later = AdvertBook(ann, TABLE_ID, 1000), AdvertBook(ann, TABLE_ID, 0)
    earlier.issue(bytes(32), (), ())
    later.issue(bytes(32), (), ())
    later.learn(earlier.signed[ann.key], lambda _: True)
    assert later.issue(bytes(32), (), ())
    assert later.adverts[ann.key].serial > earlier.adverts[ann.key].serial


def test_a_tunnel_opens_each_frame_at_most_once_in_any_order():
    keys = b"a" * 32, b"b" * 32
    ends = [Tunnels(key, TABLE_ID) for key in keys]
    adverts = [
        Advert(key, 1, end.exchange_key, (), ()) for key, end in zip(keys, ends, strict=True)
    ]
    sender, receiver = ends[0].to(adverts[1]), ends[1].to(adverts[0])
    frames = [sender.seal((keys[0], b"", keys[1]), b"%d" % number) for number in range(3000)]
    assert sender.open(frames[0]) is None
    rng = random.Random(1)
    jumbled = sorted(frames * 2, key=lambda frame: frame.counter + rng.uniform(0, 500))
    opened = [message for frame in jumbled + frames if (message := receiver.open(frame))]
    assert sorted(map(int, opened)) == list(range(3000))
    assert ends[0].to(Advert(keys[1], 1, bytes(32), (), ())) is None
