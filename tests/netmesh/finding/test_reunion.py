"""Peers of one table find each other when the addresses that they know are dead."""

import socket
from contextlib import ExitStack
from dataclasses import replace

import pytest

from netmesh.errors import JoinError
from tests.netmesh.test_node import agree, seated
from tests.support.links.meshes import open_table, until
from tests.support.links.nodes import Club, all_sign


async def test_resume_after_every_address_has_changed(tmp_path):
    async with open_table() as table:
        clubs = await seated(table, tmp_path, 3)
        with ExitStack() as taken:
            for club in clubs:
                (old,) = club.node.addresses
                await club.stop()
                holder = taken.enter_context(socket.socket())
                holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, True)
                holder.bind((old.host, old.port))
                holder.listen()
            for club in clubs:
                await table.nursery.start(club.run)
            await agree(*clubs)


async def test_an_invite_outlives_its_inviter(tmp_path):
    async with open_table() as table:
        ann, bob, cat = await seated(table, tmp_path, 3)
        await agree(ann, bob, cat)
        invite = ann.node.invite()
        await ann.stop()
        dan = await table.nursery.start(Club(tmp_path, invite).run)
        await until(lambda: dan.node.in_reach() == {bob.key, cat.key} and dan.said == bob.said)


async def test_a_barred_key_that_finds_the_table_is_told_so(tmp_path):
    async with open_table() as table:
        ann, bob = await seated(table, tmp_path, 2)
        eve = Club(tmp_path, replace(ann.node.invite(), addresses=(table.nowhere,)))
        ann.node.submit(b"ban" + eve.key, b"")
        await until(lambda: all(club.node._mesh.topology.barred for club in (ann, bob)))
        with pytest.raises(JoinError, match="you were removed"):
            await table.nursery.start(eve.run)
        assert all_sign(ann, bob)


async def test_a_stranger_at_an_old_address_is_reported_only_once_looking_has_failed(tmp_path):
    async with open_table() as table:
        ann, bob = await seated(table, tmp_path, 2)
        for club in (ann, bob):
            await club.stop()
        await table.nursery.start(Club(tmp_path, listen=ann.node.addresses[0]).run)
        await table.nursery.start(bob.run)
        await until(lambda: bob.node.rejection)
        assert "another table" in bob.node.rejection
        assert not bob.node._mesh.dialer.hopes_for_notice
