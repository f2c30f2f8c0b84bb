import pytest
import trio

from netmesh.errors import JoinError, NetError, SpokenCodeError
from netmesh.links import spoken_code
from netmesh.links.address import Address
from netmesh.links.spoken_code import WORDS, read_code
from tests.support.links.meshes import open_table
from tests.support.links.proxy import Proxy


def wrong(code):
    return "acorn acorn acorn" if code != "acorn acorn acorn" else "apple apple apple"


def test_the_words_give_eight_bits_each():
    assert len(set(WORDS)) == 256


def test_a_code_is_read_as_people_type_it():
    assert read_code(' "Acorn-APPLE,  zebra."\n') == "acorn apple zebra"
    with pytest.raises(SpokenCodeError, match="did you mean 'giraffe'"):
        read_code("acorn girafe zebra")
    with pytest.raises(SpokenCodeError, match="has 3 words, and that has 2"):
        read_code("acorn zebra")


async def test_the_right_words_fetch_the_invite_and_a_listener_learns_neither():
    async with open_table() as table:
        ann = await table.add()
        invite, code = ann.mesh.invite(), ann.mesh.code_server.code()
        tap = await table.nursery.start(Proxy(invite.addresses[0], record=True).run)
        with pytest.raises(SpokenCodeError, match="4 more tries"):
            await spoken_code.fetch(tap.address, wrong(code))
        assert await spoken_code.fetch(tap.address, code.upper()) == invite
        for private in (invite.secret, invite.code[:20].encode(), code.encode()):
            assert private not in tap.recording


async def test_guesses_run_out_even_in_parallel_until_the_user_asks_for_a_new_code():
    async with open_table() as table:
        ann = await table.add()
        address, code = ann.mesh.invite().addresses[0], ann.mesh.code_server.code()

        async def guess():
            with pytest.raises(NetError):
                await spoken_code.fetch(address, wrong(code))

        async with trio.open_nursery() as nursery:
            for _ in range(spoken_code.GUESSES + 3):
                nursery.start_soon(guess)
        assert ann.mesh.code_server.code() is None
        with pytest.raises(JoinError, match="guesses ran out"):
            await spoken_code.fetch(address, code)
        assert await spoken_code.fetch(address, ann.mesh.code_server.renew()) == ann.mesh.invite()


async def test_a_guess_begun_before_the_last_was_spent_is_not_judged(monkeypatch):
    monkeypatch.setattr(spoken_code, "GUESSES", 1)
    async with open_table() as table:
        ann = await table.add()
        address, code = ann.mesh.invite().addresses[0], ann.mesh.code_server.code()
        exchange = spoken_code._Exchange(code, calling=True)
        finish = exchange.finish

        def finish_late(theirs):
            with pytest.raises(SpokenCodeError):
                trio.from_thread.run(spoken_code.fetch, address, wrong(code))
            return finish(theirs)

        exchange.finish = finish_late
        pipe = await spoken_code.Pipe.connect(address)
        with pytest.raises(SpokenCodeError, match="guesses have run out"):
            await spoken_code._ask(pipe, exchange)
        pipe.close()


async def test_no_code_works_until_one_is_asked_for_and_a_dead_address_is_named():
    async with open_table() as table:
        address = Address("127.0.0.1", (await table.add()).mesh.settings().port)
        with pytest.raises(JoinError, match="has no spoken code"):
            await spoken_code.fetch(address, "acorn acorn acorn")
        with pytest.raises(JoinError, match="refused the connection: check the address"):
            await spoken_code.fetch(table.nowhere, "acorn acorn acorn")
