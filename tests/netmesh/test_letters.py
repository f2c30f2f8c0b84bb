import random

import pytest
import trio

from netmesh.errors import NetError
from netmesh.links import limits
from netmesh.links.frames import Forward, Letter
from netmesh.links.mailbox import Mailbox
from netmesh.node import MAX_LETTER_BYTES
from tests.netmesh.test_node import agree, seated
from tests.support.links.meshes import connected, open_table, until
from tests.support.links.nodes import Club


def unread(mailbox):
    letters = []
    while True:
        try:
            letters.append(mailbox.receive_nowait())
        except trio.WouldBlock:
            return letters


@pytest.mark.parametrize("is_forwarded", [False, True])
async def test_four_megabytes_cross_each_way_between_a_member_and_an_outsider(
    tmp_path, is_forwarded
):
    async with open_table() as table:
        options = {"readers": {}, "advertise": table.nowhere if is_forwarded else None}
        ann, bob = await seated(table, tmp_path, 2, **options)
        eve = await table.nursery.start(Club(tmp_path, ann.node.invite(), False, **options).run)
        await until(lambda: bob.key in eve.node.in_reach() and eve.key in bob.node.in_reach())
        rng = random.Random(1)
        for sender, reader in [(bob, eve), (eve, bob)] * 16:
            sender.node.send_letter(reader.key, data := rng.randbytes(MAX_LETTER_BYTES))
            assert await reader.node.letters.receive() == (sender.key, data)
        assert unread(ann.node.letters) == []
        await agree(ann, bob)
        with pytest.raises(NetError, match="too long"):
            bob.node.send_letter(eve.key, bytes(MAX_LETTER_BYTES + 1))


async def test_the_peer_who_forwards_a_letter_cannot_read_it():
    async with open_table() as table:
        hub = await table.add()
        bob, cat = await table.add(hub, hidden=True), await table.add(hub, hidden=True)
        await connected(hub, bob, cat)
        carried, carry = [], hub.mesh.router._carry

        def spy(carrier, frame: Forward, now):
            carried.append(frame.box)
            return carry(carrier, frame, now)

        hub.mesh.router._carry = spy
        bob.mesh.router.send_letter(cat.key, b"for cat alone" * 100, trio.current_time())
        bob.mesh.router.flush()
        await until(lambda: cat.letters)
        assert cat.letters == [(bob.key, b"for cat alone" * 100)] and not hub.letters
        assert max(map(len, carried)) > 1300 and b"for cat" not in b"".join(carried)


async def test_a_flood_of_letters_is_cut_to_the_rate_and_leaves_room_for_the_log():
    async with open_table() as table:
        ann = await table.add()
        eve = await table.add(ann)
        await connected(ann, eve)
        for _ in range(200):
            eve.mesh.router.send_letter(ann.key, bytes(MAX_LETTER_BYTES), trio.current_time())
        waiting = eve.mesh.topology.links[ann.key].unsent_bytes
        assert MAX_LETTER_BYTES < waiting < limits.GUEST.backlog_bytes

        start = trio.current_time()
        for _ in range(3500):
            eve.queue(ann, Letter(b""))
        eve.send(ann, b"heartbeat")
        await until(lambda: ann.frames)
        allowed = limits.LETTERS.burst + limits.LETTERS.per_second * (trio.current_time() - start)
        assert 900 < len(ann.letters) <= allowed


def test_unread_letters_are_bounded_and_a_flooder_loses_only_its_own():
    mailbox, big = Mailbox(), bytes(MAX_LETTER_BYTES)
    for _ in range(100):
        mailbox.put(b"eve", big)
    mailbox.put(b"ann", b"hello")
    letters = unread(mailbox)
    assert letters[1] == (b"ann", b"hello")
    assert len(letters) - 1 == limits.UNREAD_BYTES_PER_SENDER // MAX_LETTER_BYTES

    mailbox.put(b"ann", b"hello")
    for made_up in range(1000):
        mailbox.put(b"%d" % made_up, big)
    letters = unread(mailbox)
    assert (b"ann", b"hello") in letters
    assert sum(len(data) for _, data in letters) <= limits.UNREAD_BYTES
