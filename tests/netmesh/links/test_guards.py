"""Junk, oversized frames, floods and idle connections cost little and hold nobody else up."""

import itertools
import random
from contextlib import ExitStack, closing, suppress

import pytest
import trio

from netmesh.errors import JoinError
from netmesh.identity import Identity
from netmesh.links import handshake, topology
from netmesh.links.credentials import Credentials
from netmesh.links.frames import MAX_FRAME_BYTES, MAX_PEERS, Data, Forward, Note
from netmesh.links.handshake import Handshaker, Opcode
from netmesh.links.limits import GUEST, GUEST_ADVERTS, MEMBER, NOTES
from netmesh.links.listener import MAX_STRANGERS
from netmesh.links.pipe import LinkError, Pipe
from netmesh.links.topology import AdvertBook
from netmesh.wire import LINK_VERSION, encode
from tests.support.links.meshes import (
    SECRET,
    TABLE_ID,
    connected,
    exchange,
    open_table,
    seat,
    until,
)


async def raw_link(peer, identity):
    """A link to `peer` from someone who has the invite and reads only when the test does."""
    address = peer.mesh.invite().addresses[0]
    handshaker = Handshaker(Credentials(identity, TABLE_ID, SECRET), lambda _: None)
    link = await handshaker.call(await Pipe.connect(address), peer.key)
    link.limits = MEMBER
    await until(lambda: identity.key in peer.mesh.topology.links)
    return closing(link)


async def push(link):
    link.flush()
    await link._pipe.send(bytes(link._backlog))


async def read_to_end(pipe):
    data = b""
    with suppress(LinkError):
        while True:
            data += await pipe.receive()
    return data


async def test_a_stranger_gets_six_bytes_at_most(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_SECONDS", 1)
    rng = random.Random(1)
    async with open_table() as table:
        mesh = (await table.add()).mesh
        address = mesh.invite().addresses[0]
        while mesh.code.guesses_left:  # A live code answers anyone, as it must.
            mesh.code.miss()
        versions, opcodes = (LINK_VERSION - 1, LINK_VERSION), (Opcode.LINK, Opcode.CODE, 255)
        openings = [b"nmsh" + bytes(pair) for pair in itertools.product(versions, opcodes)]
        answers = []

        async def call(sent):
            with closing(await Pipe.connect(address)) as pipe:
                with suppress(LinkError):
                    await pipe.send(sent)
                answers.append(await read_to_end(pipe))

        async with trio.open_nursery() as callers:
            for start in (b"", b"\x16\x03\x01", *openings):
                for size in (0, 3, 100, 50_000):
                    callers.start_soon(call, start + rng.randbytes(size))
    refusals = (Opcode.OTHER_VERSION, Opcode.OTHER_TABLE, Opcode.NO_CODE)
    assert set(answers) == {b"", *map(handshake.opening, refusals)}


async def test_idle_connections_make_way_for_a_real_caller(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_SECONDS", 600)
    async with open_table() as table:
        ann = await table.add()
        address = ann.mesh.invite().addresses[0]
        with ExitStack() as stack:
            idle = [stack.enter_context(closing(await Pipe.connect(address))) for _ in range(100)]
            await exchange(ann, await table.add(ann))
            for pipe in idle[:-MAX_STRANGERS]:
                assert await read_to_end(pipe) == b""


@pytest.mark.parametrize(
    ("member", "sent"),
    [
        (True, (MAX_FRAME_BYTES + 1).to_bytes(4)),
        (False, (GUEST.frame_bytes + 1).to_bytes(4)),
        (True, b"\0\0\0\3abc"),
        (True, b"\0\0\0\0"),
    ],
    ids=["oversized", "oversized for a guest", "junk", "empty"],
)
async def test_a_bad_frame_ends_its_own_link_and_no_other(member, sent, monkeypatch):
    monkeypatch.setattr(topology, "_DEAD_BEATS", 600)
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), Identity.generate()
        roster = frozenset([ann.key, bob.key, eve.key][: 2 + member])
        ann.mesh.topology.set_roster(roster, frozenset())
        with await raw_link(ann, eve) as link:
            link.queued += sent
            await push(link)
            await until(lambda: eve.key not in ann.mesh.topology.links)
        await exchange(ann, bob)


async def test_a_peer_who_never_reads_costs_bounded_memory_and_delays_nobody():
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), Identity.generate()
        seat(ann, bob)
        with await raw_link(ann, eve):
            stuck = ann.mesh.topology.links[eve.key]
            for count in range(1, 41):
                ann.send(None, bytes(500_000))
                await until(lambda count=count: len(bob.frames) == count)
            assert GUEST.backlog_bytes <= len(stuck._backlog) < GUEST.backlog_bytes + 600_000


async def test_a_flood_is_slowed_to_its_rate_while_the_others_talk():
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), await table.add(ann)
        await connected(ann, bob, eve, kinds=["direct"])
        seat(ann, bob)
        start = trio.current_time()
        for _ in range(50_000):
            eve.queue(ann, Data(b"spam"))
        eve.mesh.router.flush()
        await until(lambda: len(ann.frames) > GUEST.rate.burst)
        bob.send(ann, b"my turn")
        await until(lambda: (bob.key, b"my turn") in ann.frames)
        allowed = GUEST.rate.burst + GUEST.rate.per_second * (trio.current_time() - start)
        assert len(ann.frames) <= allowed + 2


async def test_notes_past_their_rate_are_dropped():
    async with open_table() as table:
        ann = await table.add()
        eve = await table.add(ann)
        start = trio.current_time()
        for _ in range(500):
            eve.queue(None, Note(b"spam"))
        await exchange(ann, eve)
        allowed = NOTES.burst + NOTES.per_second * (trio.current_time() - start)
        assert NOTES.burst <= len(ann.notes) <= allowed


async def test_made_up_keys_do_not_crowd_out_the_roster(monkeypatch):
    monkeypatch.setattr(topology, "MAX_GUEST_LINKS", 1)
    async with open_table() as table:
        ann, bob = await table.add(), Identity.generate()
        ann.mesh.topology.set_roster(frozenset([ann.key, bob.key]), frozenset())
        with await raw_link(ann, Identity.generate()) as link:
            for _ in range(MAX_PEERS + 20):
                fake = Identity.generate()
                book = AdvertBook(fake, TABLE_ID, 0)
                book.issue(bytes(32), (), ())
                link.send(encode(book.signed[fake.key]))
            await push(link)
            await until(lambda: fake.key in ann.mesh.topology.book.adverts)
            with pytest.raises(JoinError, match="too many visitors"):
                await table.add(ann)
            await table.add(ann, identity=bob)
            await until(lambda: bob.key in ann.mesh.topology.book.adverts)
            assert len(ann.mesh.topology.book.adverts) == MAX_PEERS


async def test_a_flood_of_made_up_adverts_is_not_passed_on():
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), Identity.generate()
        ann.mesh.topology.set_roster(frozenset([ann.key, bob.key, eve.key]), frozenset())
        start, learn, learnt = trio.current_time(), ann.mesh.topology.book.learn, []

        def counting(*arguments):
            learnt.append(learn(*arguments))
            return learnt[-1]

        ann.mesh.topology.book.learn = counting
        with await raw_link(ann, eve) as link:
            fake = Identity.generate()
            book = AdvertBook(fake, TABLE_ID, 0)
            for _ in range(1000):
                book.expire_own()
                book.issue(bytes(32), (), ())
                link.send(encode(book.signed[fake.key]))
            link.send(encode(Data(b"end")))
            await push(link)
            await until(lambda: ann.frames)
        allowed = GUEST_ADVERTS.burst + GUEST_ADVERTS.per_second * (trio.current_time() - start)
        taken = sum(advert is not None and advert.key == fake.key for advert in learnt)
        assert len(learnt) >= 1000 and 0 < taken <= 2 * allowed


async def test_junk_sent_through_a_peer_does_not_use_up_its_rate_limit():
    async with open_table() as table:
        ann = await table.add()
        bob, eve = await table.add(ann), Identity.generate()
        for peer in (ann, bob):
            peer.mesh.topology.set_roster(frozenset([ann.key, bob.key, eve.key]), frozenset())
        receive, rests = bob.mesh.router.receive, []
        bob.mesh.router.receive = lambda *frame: rests.append(receive(*frame)) or rests[-1]
        with await raw_link(ann, eve) as link:
            for counter in range(20_000):
                link.send(encode(Forward((bytes(32), eve.key, ann.key, bob.key), counter, b"")))
            link.send(encode(Data(b"end")))
            await push(link)
            await until(lambda: ann.frames)
        await exchange(ann, bob)
        assert len(rests) >= MEMBER.rate.burst
        assert not any(rests)
