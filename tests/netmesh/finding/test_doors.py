import secrets
import time
from contextlib import closing

import pytest
import trio

from netmesh.errors import NetError
from netmesh.finding import doors
from netmesh.finding.doors import Door
from netmesh.identity import Identity
from netmesh.links import handshake
from netmesh.links.handshake import Opcode, WrongPlace, expect, opening
from netmesh.links.pipe import Pipe
from netmesh.node import MAX_LETTER_BYTES, NetOptions, seek
from tests.support.links.meshes import LOOPBACK, open_table, until
from tests.support.links.nodes import Club, all_sign

EVE = Identity.from_seed(b"e" * 32)


@pytest.fixture
def secret():
    return secrets.token_bytes(32)


async def keeper(table, folder, way, door_secrets, answer=lambda key: b"hello " + key, **options):
    club = await table.nursery.start(Club(folder, relays=way.relays, **options).run)
    club.node.keep_doors(door_secrets, answer)
    return club


async def test_a_seeker_finds_a_table_that_opens_later_and_joins_it(tmp_path, way, secret):
    bob = Club(tmp_path)
    async with open_table() as table, seek(bob.identity, [secret], way) as seeker:
        await trio.sleep(0.3)
        ann = await keeper(table, tmp_path, way, [secret])
        found = await anext(seeker)
        assert (found.key, found.payload) == (ann.key, b"hello " + bob.key)
        assert found.invite == ann.node.invite()
        bob.invite = found.invite
        await table.nursery.start(bob.run)
        await until(lambda: all_sign(ann, bob))


async def test_the_last_of_64_secrets_opens_a_door_with_the_largest_payload(tmp_path, way):
    ours, theirs = ([secrets.token_bytes(32) for _ in range(63)] for _ in range(2))
    shared, payload = secrets.token_bytes(32), secrets.token_bytes(MAX_LETTER_BYTES)
    async with open_table() as table, seek(EVE, [*ours, shared], way) as seeker:
        ann = await keeper(table, tmp_path, way, [*theirs, shared], lambda _: payload)
        assert (await anext(seeker)).payload == payload
        with pytest.raises(NetError, match="too many secrets"):
            ann.node.keep_doors([secrets.token_bytes(32) for _ in range(129)], bytes)


async def test_keepers_who_refuse_or_stall_keep_no_seeker_from_another(
    tmp_path, way, secret, monkeypatch
):
    monkeypatch.setattr(handshake, "HANDSHAKE_SECONDS", 600)
    serve, stalled = doors.DoorKeeper.serve, []

    async def serve_or_stall(self, pipe):
        if self._answer is stall:
            stalled.append(pipe)
            await trio.sleep_forever()
        return await serve(self, pipe)

    def stall(_):
        raise AssertionError

    async def look(identity):
        async with seek(identity, [secret], way) as seeker:
            seekers.append(seeker)
            assert (await anext(seeker)).payload == b"hello " + identity.key

    monkeypatch.setattr(doors.DoorKeeper, "serve", serve_or_stall)
    seekers = []
    async with open_table() as table, trio.open_nursery() as nursery:
        refuser = await keeper(table, tmp_path, way, [secret], lambda _: None)
        await keeper(table, tmp_path, way, [secret], stall)
        for _ in range(3):
            nursery.start_soon(look, Identity.generate())
        await until(lambda: stalled and any(each.refused_by == {refuser.key} for each in seekers))
        await keeper(table, tmp_path, way, [secret])


async def test_a_refusal_is_asked_again_and_our_own_node_is_never_found(tmp_path, way, secret):
    async with open_table() as table:
        bob = await keeper(table, tmp_path, way, [secret])
        ann = await keeper(table, tmp_path, way, [secret], lambda _: None)
        async with seek(bob.identity, [secret], way) as seeker:
            await until(lambda: seeker.refused_by == {ann.key})
            ann.node.keep_doors([secret], lambda _: b"after all")
            assert (await anext(seeker)).key == ann.key
            assert not seeker.refused_by
            with trio.move_on_after(1):
                pytest.fail(f"found {await anext(seeker)}")


async def test_a_door_opens_to_no_old_secret_and_no_overheard_knock(tmp_path, secret):
    async def knock_at(club, knock=None):
        with closing(await Pipe.connect(club.node.addresses[0])) as pipe:
            await pipe.send(opening(Opcode.DOOR))
            await expect(pipe, Opcode.DOOR)
            challenge = await pipe.receive_exactly(16)
            await pipe.send(knock := knock or Door(EVE, secret).credentials.knock(challenge))
            await expect(pipe, Opcode.DOOR)
            return knock

    async with open_table() as table:
        ann = await keeper(table, tmp_path, NetOptions(), [secret])
        overheard = await knock_at(ann)
        with pytest.raises(WrongPlace):
            await knock_at(ann, overheard)
        ann.node.keep_doors([b"a new secret"], bytes)
        with pytest.raises(WrongPlace):
            await knock_at(ann)


@pytest.mark.parametrize("hours", [-11, 11])
async def test_relay_tokens_change_daily_and_allow_for_a_wrong_clock(
    tmp_path, relay_only, secret, monkeypatch, hours
):
    door, token = Door(EVE, secret), Door.relay_token
    assert door.relay_token() != door.relay_token(doors.DAY_SECONDS)
    # For the keeper it is just past or just before midnight, and for the seeker another day.
    clock = time.time() // doors.DAY_SECONDS * doors.DAY_SECONDS - hours * 60

    def token_by_own_clock(self, ahead=0.0):
        error = hours * 3600 if self.credentials._identity is EVE else 0
        return token(self, clock - time.time() + error + ahead)

    monkeypatch.setattr(Door, "relay_token", token_by_own_clock)
    async with open_table() as table, seek(EVE, [secret], relay_only) as seeker:
        ann = await keeper(table, tmp_path, relay_only, [secret])
        assert (await anext(seeker)).key == ann.key


async def test_a_relay_that_is_down_is_named_and_an_error_in_the_block_is_not_wrapped(secret):
    async with open_table() as table:
        with pytest.raises(KeyError):
            async with seek(EVE, [secret], NetOptions(LOOPBACK, (table.nowhere,))) as seeker:
                await until(seeker.trouble)
                assert seeker.trouble() == f"relay {table.nowhere} refused the connection"
                raise KeyError
