"""The log over real links."""

from contextlib import closing
from dataclasses import replace

import pytest

from netmesh.errors import JoinError, NetError
from netmesh.node import fetch_invite, stored_access
from netmesh.store.interface import StoreError
from netmesh.store.sqlite import SqliteStore
from tests.support.links.meshes import open_table, until
from tests.support.links.nodes import Club, all_sign


async def seated(table, folder, count, **options):
    start = table.nursery.start
    clubs = [await start(Club(folder, readers=options.get("readers")).run)]
    for _ in range(count - 1):
        clubs.append(await start(Club(folder, clubs[0].node.invite(), **options).run))
    await until(lambda: all_sign(*clubs))
    return clubs


async def agree(*clubs):
    before = len(clubs[0].said)
    for club in clubs:
        club.node.submit(b"from " + club.key, b"")
    await until(lambda: all(len(club.said) == before + len(clubs) for club in clubs))
    assert all(club.said == clubs[0].said for club in clubs)


async def test_the_log_runs_through_the_one_reachable_peer(tmp_path):
    async with open_table() as table:
        hub, bob, cat, dan = await seated(table, tmp_path, 4, advertise=table.nowhere)
        await agree(hub, bob, cat, dan)
        assert bob.node.routes()[cat.key].via == (hub.key,)
        bob.node.tell(b"good evening")
        for club in (hub, cat, dan):
            assert await club.node.notes.receive() == (bob.key, b"good evening")
        with pytest.raises(NetError, match="too long"):
            bob.node.tell(bytes(5000))


async def test_everyone_stops_and_resumes_with_nothing_but_the_store(tmp_path):
    async with open_table() as table:
        clubs = await seated(table, tmp_path, 3)
        await agree(*clubs)
        addresses = [club.node.addresses for club in clubs]
        for club in clubs:
            await club.stop()
        for club in clubs:
            club.options = replace(club.options, listen=None)
            await table.nursery.start(club.run)
        assert [club.node.addresses for club in clubs] == addresses
        await agree(*clubs)


async def test_a_late_joiner_fetches_large_entries_by_spoken_code(tmp_path):
    async with open_table() as table:
        ann, bob = await seated(table, tmp_path, 2)
        bob.node.submit(bytes(5_000_000), b"")
        await until(lambda: ann.said)
        invite = await fetch_invite(str(bob.node.addresses[0]), bob.node.spoken_code())
        cat = await table.nursery.start(Club(tmp_path, invite).run)
        await until(lambda: all_sign(ann, bob, cat))
        await agree(ann, bob, cat)


async def test_a_barred_member_is_cut_off(tmp_path):
    async with open_table() as table:
        ann, bob, eve = await seated(table, tmp_path, 3)
        ann.node.submit(b"ban" + eve.key, b"")
        await until(lambda: all_sign(ann, bob) and not eve.node.routes())
        await agree(ann, bob)
        await until(lambda: "you were removed" in str(eve.node.rejection))
        assert eve.said == []


@pytest.mark.parametrize("is_forwarded", [False, True])
async def test_an_outsider_gets_briefings_but_no_entries_or_notes(tmp_path, is_forwarded):
    async with open_table() as table:
        options = {"readers": {}, "advertise": table.nowhere if is_forwarded else None}
        ann, bob = await seated(table, tmp_path, 2, **options)
        eve = await table.nursery.start(Club(tmp_path, ann.node.invite(), False, **options).run)
        await until(
            lambda: bob.node.status().outsiders == {eve.key} and bob.key in eve.node.routes()
        )
        for club in (eve, bob):
            club.node.tell(b"psst")
        await agree(ann, bob)
        bob.node.brief(eve.key, bytes(2_500_000))
        await until(lambda: [len(each.data) for each in eve.node.status().briefings] == [2_500_000])
        assert ann.node.notes.receive_nowait() == (bob.key, b"psst")
        assert not any(club.node.notes.statistics().current_buffer_used for club in (ann, eve))
        assert eve.node.replica.index == 0 and not eve.node.waiting()
        eve.node.submit(b"sit", b"")
        await until(lambda: all_sign(ann, bob, eve) and eve.said == ann.said)


async def test_drain_leaves_the_others_with_our_last_commit(tmp_path):
    async with open_table() as table:
        hub, bob, cat = await seated(table, tmp_path, 3, advertise=table.nowhere)
        hub.node.submit(b"good night", b"")
        await until(lambda: hub.said)
        await hub.node.drain()
        assert bob.node.replica.index == cat.node.replica.index == hub.node.replica.index


async def test_a_failed_join_leaves_nothing_to_resume(tmp_path):
    async with open_table() as table:
        (ann,) = await seated(table, tmp_path, 1)
        bob = Club(tmp_path, replace(ann.node.invite(), addresses=(table.nowhere,)))
        await ann.stop()
        with pytest.raises(JoinError):
            await table.nursery.start(bob.run)
    with closing(SqliteStore(bob.path)) as store:
        assert stored_access(store) is None


async def test_a_full_disk_comes_out_as_one_plain_error(tmp_path, monkeypatch):
    def full(_):
        raise StoreError("The disk is full.")

    with pytest.raises(ExceptionGroup) as caught:
        async with open_table() as table:
            (ann,) = await seated(table, tmp_path, 1)
            monkeypatch.setattr(SqliteStore, "sync", full)
            ann.node.submit(b"anything", b"")
            await until(lambda: False)
    assert [type(error) for error in caught.value.exceptions] == [StoreError]
