"""Finding a table by its short code."""

from dataclasses import replace

import pytest
import trio

from netmesh.errors import JoinError, SpokenCodeError
from netmesh.finding import code_search
from netmesh.links import relay as relays
from netmesh.links import spoken_code
from netmesh.links.frames import GUESSES
from netmesh.links.pipe import LinkError
from netmesh.links.short_code import ShortCode
from netmesh.node import NetOptions, fetch_by_code
from tests.netmesh.links.test_spoken import wrong
from tests.netmesh.test_node import seated
from tests.support.links.meshes import LOOPBACK, open_table, until
from tests.support.links.nodes import Club


def guesses_left(club):
    return club.node._mesh.code.guesses_left


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(code_search, "_SPARE_SECONDS", 1)
    monkeypatch.setattr(code_search, "JOIN_SECONDS", 1)


async def test_any_member_answers_and_wrong_words_cost_one_guess(tmp_path, way):
    async with open_table() as table:
        ann = await table.nursery.start(Club(tmp_path, relays=way.relays).run)
        code = ann.node.spoken_code()
        others = [await table.nursery.start(Club(tmp_path, ann.node.invite()).run) for _ in "bc"]
        await ann.stop()
        with pytest.raises(SpokenCodeError, match="4 more tries"):
            await fetch_by_code(wrong(code), way)
        assert await fetch_by_code(code, way) in [club.node.invite() for club in others]
        await until(lambda: [guesses_left(club) for club in others] == [4, 4])

        renewed = others[0].node.renew_spoken_code()
        await until(lambda: others[1].node.spoken_code() == renewed)
        await others[0].stop()
        await others[1].stop()
        await table.nursery.start(others[1].run)
        assert await fetch_by_code(renewed, way) == others[1].node.invite()


async def test_two_tables_with_one_number_do_not_block_each_other(tmp_path, way, monkeypatch):
    draw = ShortCode.from_entropy
    monkeypatch.setattr(ShortCode, "from_entropy", lambda *a: replace(draw(*a), number="417"))
    monkeypatch.setattr(code_search, "_SECOND_LOOK_SECONDS", {"relay": 30, "machine": 30})
    async with open_table() as table:
        ann = await table.nursery.start(Club(tmp_path, relays=way.relays).run)
        others = [ann, await table.nursery.start(Club(tmp_path, ann.node.invite()).run)]
        ours = await table.nursery.start(Club(tmp_path, relays=way.relays).run)
        code = ours.node.spoken_code()
        await ours.stop()

        async def open_once_the_other_table_has_said_no():
            await until(lambda: guesses_left(ann) < GUESSES)
            await trio.sleep(1)
            await table.nursery.start(ours.run)

        table.nursery.start_soon(open_once_the_other_table_has_said_no)
        assert await fetch_by_code(code, way) == ours.node.invite()
        assert [guesses_left(club) for club in (ours, *others)] == [5, 4, 4]


async def test_impostors_get_few_guesses_at_a_callers_words(tmp_path, monkeypatch, impatient):
    monkeypatch.setattr(code_search, "_SPARE_SECONDS", 3)
    monkeypatch.setattr(code_search, "MOST_PROOFS", 2)
    proofs = []

    async def hang_up(pipe, _):
        proofs.append(pipe.address)
        raise LinkError("closed the connection")

    monkeypatch.setattr(spoken_code, "collect", hang_up)
    async with open_table() as table:
        ann, *_ = await seated(table, tmp_path, 3)
        with pytest.raises(JoinError):
            await fetch_by_code(ann.node.spoken_code(), NetOptions(LOOPBACK))
    assert len(proofs) == len(set(proofs)) == 2


async def test_a_used_up_code_and_a_missing_table_are_told_apart(tmp_path, impatient):
    async with open_table() as table:
        ann = await table.nursery.start(Club(tmp_path).run)
        code = ann.node.spoken_code()
        for _ in range(GUESSES):
            ann.node._mesh.code.miss()
        with pytest.raises(JoinError, match="guesses ran out"):
            await fetch_by_code(code, NetOptions(LOOPBACK))
        await ann.stop()
        with pytest.raises(
            JoinError, match=rf"number {code[:3]} was found on this machine.*--relay"
        ):
            await fetch_by_code(code, NetOptions(LOOPBACK))
        with pytest.raises(JoinError, match=f"relay {table.nowhere} .which refused the connection"):
            await fetch_by_code(code, NetOptions(LOOPBACK, (table.nowhere,)))


async def test_only_a_long_number_leads_to_the_public_relays(tmp_path, relay_only, monkeypatch):
    for module in (relays, code_search):
        monkeypatch.setattr(module, "PUBLIC_RELAYS", relay_only.relays)
    nothing_said = NetOptions(LOOPBACK)
    async with open_table() as table:
        ann = await table.nursery.start(Club(tmp_path, relays=relay_only.relays).run)
        code = ann.node.spoken_code()
        assert await fetch_by_code(code, nothing_said) == ann.node.invite()

        monkeypatch.setattr(code_search, "_SPARE_SECONDS", 0)
        for text, options in (
            ("417-apple-river-stone", nothing_said),
            (code, replace(nothing_said, same_network=True)),
        ):
            with pytest.raises(JoinError, match="was found on this machine: "):
                await fetch_by_code(text, options)
