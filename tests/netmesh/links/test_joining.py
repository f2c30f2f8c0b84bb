"""Each way that listening or joining fails gets one sentence that names the cause."""

import logging
import socket
from dataclasses import replace
from functools import partial

import pytest
import trio

from netmesh.errors import JoinError, ListenError, NetError
from netmesh.identity import Identity
from netmesh.links import dialer, handshake
from netmesh.links.address import Address
from netmesh.links.credentials import Credentials
from netmesh.links.relay import PUBLIC_RELAYS
from netmesh.links.settings import NetOptions, choose_settings
from tests.netmesh.links.test_invite import INVITE
from tests.support.links.meshes import SECRET, TABLE_ID, open_table, until


async def refusal(table, invite, **options):
    with pytest.raises(JoinError) as caught:
        await table.add(invite, **options)
    assert "\n" not in str(caught.value)
    return str(caught.value)


@pytest.mark.parametrize(
    ("change", "sentence"),
    [
        ({"secret": bytes(16)}, "this invite is wrong or old"),
        ({"table_id": bytes(32)}, "this invite is wrong or old"),
        ({"inviter": bytes(32)}, "another player than the one expected"),
    ],
)
async def test_a_wrong_invite(change, sentence):
    async with open_table() as table:
        ann = await table.add()
        assert sentence in await refusal(table, replace(ann.mesh.invite(), **change))
        assert ann.mesh.topology.links == {}


async def test_an_overheard_knock_does_not_get_past_tls(monkeypatch):
    async with open_table() as table:
        ann = await table.add()
        overheard = Credentials(ann.identity, TABLE_ID, SECRET).knock()
        monkeypatch.setattr(Credentials, "knock", lambda _: overheard)
        sentence = await refusal(table, replace(ann.mesh.invite(), secret=bytes(16)))
        assert "could not prove that it belongs to this table" in sentence
        assert ann.mesh.topology.links == {}


async def test_an_unreachable_host_lists_what_was_tried_and_what_to_do(monkeypatch):
    monkeypatch.setattr(handshake, "HANDSHAKE_SECONDS", 0.3)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        mute = Address(*listener.getsockname())
        async with open_table() as table:
            invite = replace(INVITE, addresses=(table.nowhere, mute), relays=())
            sentence = await refusal(table, invite)
    assert f"{table.nowhere} refused the connection" in sentence
    assert f"{mute} took the connection but did not answer" in sentence
    assert "--internet" in sentence


async def test_a_relay_that_is_down(monkeypatch):
    monkeypatch.setattr(dialer, "JOIN_SECONDS", 1)
    async with open_table() as table:
        sentence = await refusal(table, replace(INVITE, addresses=(), relays=(table.nowhere,)))
    assert f"relay {table.nowhere} refused the connection" in sentence


@pytest.mark.parametrize(
    ("answer", "sentence"),
    [
        (b"nmsh\x63\x03", "speaks protocol version 99"),
        (b"HTTP/1.1 400 Bad Request\r\n", "is some other program"),
    ],
)
async def test_another_version_or_program(answer, sentence):
    async def reply(stream):
        await stream.receive_some()
        await stream.send_all(answer)

    async with open_table() as table:
        listeners = await table.nursery.start(partial(trio.serve_tcp, reply, 0, host="127.0.0.1"))
        address = Address(*listeners[0].socket.getsockname())
        assert sentence in await refusal(table, replace(INVITE, addresses=(address,), relays=()))


async def test_a_caller_of_another_version_is_told_ours(caplog):
    caplog.set_level(logging.DEBUG, "netmesh")
    async with open_table() as table:
        ann = await table.add()
        async with await trio.open_tcp_stream("127.0.0.1", ann.mesh.settings().port) as stream:
            await stream.send_all(b"nmsh\x63\x01 and whatever version 99 says next")
            assert await stream.receive_some() == b"nmsh\x02\x03"
        await until(lambda: "a caller from loopback" in caplog.text)
        assert ann.mesh.rejection() is None  # a stranger is not worth a warning


@pytest.mark.parametrize(("version", "who"), [(1, "the other side needs"), (3, "you need")])
async def test_a_player_of_another_version_is_reported_even_while_others_are_linked(version, who):
    async with open_table() as table:
        ann = await table.add()
        await table.add(ann)
        knock = ann.mesh._handshaker.credentials.knock()
        async with await trio.open_tcp_stream("127.0.0.1", ann.mesh.settings().port) as stream:
            await stream.send_all(b"nmsh" + bytes([version, 1]) + knock)
            assert await stream.receive_some() == b"nmsh\x02\x03"
        await until(lambda: f"so {who} to upgrade" in str(ann.mesh.rejection()))


def test_relay_tokens_are_those_of_version_1():
    credentials = Credentials(Identity.generate(), bytes(32), bytes(16))
    assert credentials.relay_token().hex()[:16] == "f89e536ca08f7228"
    assert credentials.relay_token(b"a" * 32, b"b" * 32).hex()[:16] == "b5087ad2abb33c5a"


async def test_joining_under_the_hosts_own_key():
    async with open_table() as table:
        ann = await table.add()
        assert "another --home" in await refusal(table, ann, identity=ann.identity)


async def test_a_port_in_use_and_an_address_that_is_not_ours():
    async with open_table() as table:
        taken = (await table.add()).mesh.invite().addresses[0]
        with pytest.raises(ListenError, match=f"Port {taken.port} is already in use"):
            await table.add(listen=taken, identity=Identity.generate())
        with pytest.raises(ListenError, match="not an address of this machine"):
            await table.add(listen=Address("192.0.2.77", 0))


def test_no_third_party_is_named_without_the_users_choice():
    def relays(stored=None, invite=None, **options):
        return choose_settings(stored, NetOptions(**options), TABLE_ID, SECRET, invite).relays

    own = (Address("relay.example.org", 1),)
    assert relays() == ()
    assert relays(invite=replace(INVITE, relays=())) == ()
    assert relays(invite=INVITE) == INVITE.relays
    assert relays(internet=True) == PUBLIC_RELAYS
    assert relays(internet=True, relays=own) == own
    assert relays(choose_settings(None, NetOptions(relays=own), TABLE_ID, SECRET, None)) == own
    online = choose_settings(None, NetOptions(internet=True), TABLE_ID, SECRET, None)
    assert relays(online, INVITE, same_network=True) == ()
    with pytest.raises(NetError, match="give a real host and port"):
        relays(relays=(Address("relay.example.org", 0),))


def test_only_a_table_on_loopback_keeps_a_joiner_off_the_other_interfaces():
    def listen(*addresses):
        invite = replace(INVITE, addresses=addresses, relays=())
        return choose_settings(None, NetOptions(), TABLE_ID, SECRET, invite).listen

    assert listen(Address("127.0.0.1", 9)).is_loopback
    assert listen(Address("192.0.2.7", 9)).is_wildcard
