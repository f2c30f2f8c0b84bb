"""Trading a code's words for the invite, at a known address."""

from contextlib import closing

import pytest
import trio

from netmesh.errors import JoinError, NetError, SpokenCodeError
from netmesh.links import spoken_code
from netmesh.links.frames import GUESSES
from netmesh.links.pipe import Pipe
from netmesh.links.short_code import ShortCode
from tests.support.links.meshes import connected, open_table, until
from tests.support.links.proxy import Proxy


def wrong(code):
    """The same number with other words."""
    word = "apple" if "acorn" in code else "acorn"
    return f"{ShortCode.parse(code).number}-{word}-{word}-{word}"


def address(peer):
    return peer.mesh.invite().addresses[0]


async def test_the_right_words_fetch_the_invite_and_a_listener_learns_neither():
    async with open_table() as table:
        ann = await table.add()
        invite, code = ann.mesh.invite(), ann.mesh.code.text()
        words = ShortCode.parse(code).words
        tap = await table.nursery.start(Proxy(address(ann), record=True).run)
        with pytest.raises(SpokenCodeError, match="4 more tries"):
            await spoken_code.fetch(tap.address, wrong(code))
        assert await spoken_code.fetch(tap.address, code.upper()) == invite
        assert await spoken_code.fetch(tap.address, words) == invite
        for private in (invite.secret, invite.code[:20].encode(), *words.encode().split()):
            assert private not in tap.recording


async def test_guesses_run_out_even_in_parallel_until_the_user_asks_for_a_new_code(monkeypatch):
    monkeypatch.setattr(spoken_code, "_SPREAD_SECONDS", 0)
    async with open_table() as table:
        ann = await table.add()
        code = ann.mesh.code.text()
        late = await Pipe.connect(address(ann))
        await spoken_code.greet(late)

        async def guess():
            with pytest.raises(NetError):
                await spoken_code.fetch(address(ann), wrong(code))

        async with trio.open_nursery() as nursery:
            for _ in range(GUESSES + 1):
                nursery.start_soon(guess)
        assert ann.mesh.code.text() is None
        with closing(late), pytest.raises(SpokenCodeError, match="guesses have run out"):
            cipher = await spoken_code.prove(late, ShortCode.parse(code).words)
            await spoken_code.collect(late, cipher)
        with pytest.raises(JoinError, match="guesses ran out"):
            await spoken_code.fetch(address(ann), code)
        assert await spoken_code.fetch(address(ann), ann.mesh.code.renew()) == ann.mesh.invite()


async def test_the_table_has_one_code_and_one_count_through_leaving_resuming_and_renewing():
    async with open_table() as table:
        ann = await table.add()
        code = ann.mesh.code.renew()
        bob = await table.add(ann)
        assert bob.mesh.code.text() == code
        with pytest.raises(SpokenCodeError, match="4 more tries"):
            await spoken_code.fetch(address(ann), wrong(code))
        await until(lambda: bob.mesh.code.guesses_left == 4)
        await ann.stop()
        bob = await table.restart(bob)
        with pytest.raises(SpokenCodeError, match="3 more tries"):
            await spoken_code.fetch(address(bob), wrong(code))
        assert await spoken_code.fetch(address(bob), code) == bob.mesh.invite()

        cat, dan = await table.add(bob, hidden=True), await table.add(bob, hidden=True)
        await connected(bob, cat, dan)
        assert dan.mesh.code.guesses_left == 3
        renewed = cat.mesh.code.renew()
        await until(lambda: bob.mesh.code.text() == dan.mesh.code.text() == renewed != code)
        with pytest.raises(SpokenCodeError, match="4 more tries"):
            await spoken_code.fetch(address(bob), code)


async def test_guessing_at_every_peer_at_once_wins_at_most_one_guess_more_from_each():
    async with open_table() as table:
        ann = await table.add()
        peers = [ann, await table.add(ann), await table.add(ann)]
        await connected(*peers)
        judged, pipes = [], [await Pipe.connect(address(peer)) for peer in peers * 4]
        for peer in peers:
            miss = peer.mesh.code.miss
            peer.mesh.code.miss = lambda miss=miss: judged.append(miss())
        for pipe in pipes:
            await spoken_code.greet(pipe)
            await pipe.send(spoken_code._Exchange("any", calling=True).message)
        for pipe in pipes:
            await pipe.receive_exactly(6 + 33)
        for pipe in pipes:
            await pipe.send(bytes(32))
        for pipe in pipes:
            with closing(pipe):
                await pipe.receive_exactly(3)
        assert GUESSES <= len(judged) < GUESSES + len(peers)


async def test_a_dead_address_is_named():
    async with open_table() as table:
        with pytest.raises(JoinError, match="refused the connection: check the address"):
            await spoken_code.fetch(table.nowhere, "acorn acorn acorn")
