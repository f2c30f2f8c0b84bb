"""The debug log tells what happened, and holds nothing that a player could not publish."""

import logging
import re
from dataclasses import replace

import pytest

from netmesh.debug_log import LINES_OF_ONE_KIND, debug_logger, short
from netmesh.errors import JoinError, SpokenCodeError
from netmesh.links.address import Address
from netmesh.links.credentials import Credentials
from netmesh.links.frames import Data
from netmesh.node import fetch_invite
from tests.netmesh.links.test_spoken import wrong
from tests.netmesh.replica.test_cheats import is_ejected, seat
from tests.netmesh.test_node import agree, seated
from tests.support.links.meshes import open_table, until
from tests.support.links.nodes import Club, all_sign
from tests.support.links.relay_server import RelayServer
from tests.support.log import cheats
from tests.support.log.builder import ANN, BOB, CAT, DAN, EVE, Builder
from tests.support.log.toy import commits, sequencer_of, table


@pytest.fixture
def lines(caplog):
    caplog.set_level(logging.DEBUG, "netmesh")
    return lambda: "\n".join(caplog.messages)


def assert_publishable(text, private):
    assert not re.search(r"\d+\.\d+\.\d+\.\d+|::|localhost", text), "a host is named"
    assert not re.search(r"[0-9a-z]{20}|\\x[0-9a-f]{2}", text), "raw bytes or a long code"
    for value in private:
        for form in (value.hex()[:16], value.decode("latin-1")):
            assert form not in text


async def test_a_night_on_real_links_is_told_without_secrets_or_hosts(tmp_path, lines):
    with RelayServer() as relay:
        async with open_table() as network:
            start, hidden = network.nursery.start, {"advertise": network.nowhere}
            options = {"listen": Address("localhost", 0), "relays": (relay.address,)}
            ann = await start(Club(tmp_path, **options).run)
            invite, words = ann.node.invite(), ann.node.spoken_code()
            bob, cat = [await start(Club(tmp_path, invite, **hidden).run) for _ in range(2)]
            await until(lambda: all_sign(ann, bob, cat))
            await until(lambda: bob.node.routes()[cat.key].kind == "relay")
            with pytest.raises(SpokenCodeError):
                await fetch_invite(invite.addresses[0], wrong(words))
            await fetch_invite(invite.addresses[0], words)
            with pytest.raises(JoinError):
                await start(Club(tmp_path, replace(invite, secret=bytes(16), relays=())).run)
            bob.node.tell(b"a private note")
            bob.node.submit(b"a private message", b"a private turn")
            bob.node._mesh.router.send_each([ann.key], Data(b"private junk"))
            await until(lambda: all(club.said for club in (ann, bob, cat)))
            await cat.stop()
            await until(lambda: all_sign(ann, bob))
            await agree(ann, bob)
    text = lines()
    for expected in (
        f"listening as {short(ann.key)} on loopback, port {invite.addresses[0].port}",
        f"dialing {short(ann.key)} at loopback",
        f"no link: loopback, port {network.nowhere.port} refused the connection",
        "was turned away (OTHER_TABLE)",
        f"link up: {short(bob.key)}, direct",
        f"link up: {short(cat.key)}, through the relay at loopback, port {relay.address.port}",
        f"frames for {short(cat.key)} are forwarded by {short(ann.key)}",
        f"link down: {short(cat.key)} closed the connection",
        "wrong short code; 4 guesses left",
        f"fetching from entry 0 of {short(ann.key)}",
        "caught up from entry 0",
        "calling for an election after round",
        "moving to round",
        f"members {short(ann.key, bob.key, cat.key)}; signers {short(ann.key, bob.key)}\n",
        f"refused a malformed frame from {short(bob.key)}",
    ):
        assert expected in text
    keys = [club.key for club in (ann, bob, cat)]
    credentials = Credentials(ann.identity, invite.table_id, invite.secret)
    tokens = [credentials.relay_token(), credentials.relay_token(bob.key, cat.key)]
    texts = [invite.code.encode(), words.encode(), wrong(words).encode(), b"private"]
    assert_publishable(text, [invite.secret, ann.identity.seed, *keys, *tokens, *texts])


async def test_ordinary_messages_add_no_lines(tmp_path, lines):
    async with open_table() as network:
        clubs = await seated(network, tmp_path, 2)
        await agree(*clubs)
        before = lines().count("\n")
        for _ in range(20):
            await agree(*clubs)
        # A line or two may still come from links that are settling.
        assert lines().count("\n") - before < 10


def test_a_conviction_is_told(lines):
    world = table(3)
    liar = sequencer_of(world)
    cheats.Forker(liar).is_tempted = lambda: True
    assert commits(world, world.honest[0], b"private", within=4, peers=world.honest)
    assert world.run(2, until=lambda: is_ejected(world, liar))
    assert f"convicted {short(liar.key)} of DoubleSigning" in lines()
    assert_publishable(lines(), [b"private", *(peer.key for peer in world.peers)])


def test_a_halt_is_told(lines):
    left = Builder(BOB, CAT, DAN, EVE)
    right = left.fork()
    left.elect(ANN, [ANN, BOB, DAN])
    right.elect(ANN, [ANN, CAT, EVE])
    world = seat({BOB: left, DAN: left, CAT: right, EVE: right})
    assert world.run(10, until=lambda: all(peer.status().halted for peer in world.peers))
    assert "found a rival history from entry 9" in lines()
    assert re.search(f"halted at a fork; gone: .+; convicted: {short(ANN.key)}", lines())
    assert_publishable(lines(), [each.key for each in (ANN, BOB, CAT, DAN, EVE)])


def test_a_flood_of_one_kind_of_line_is_cut_short_and_hides_no_other(lines):
    logger = debug_logger("netmesh.flooded")
    for number in range(5000):
        logger.debug("junk %d", number)
    logger.debug("news")
    assert LINES_OF_ONE_KIND.burst <= lines().count("junk") < 2 * LINES_OF_ONE_KIND.burst
    assert lines().endswith("news")


def test_lines_go_on_after_the_wall_clock_is_set_back(lines):
    logger = debug_logger("netmesh.reset")
    for created in (1_000_000.0, 996_400.0):
        fields = {"msg": "at %d", "args": (created,), "levelno": logging.DEBUG, "created": created}
        logger.handle(logging.makeLogRecord(fields))
    assert lines() == "at 1000000\nat 996400"


@pytest.mark.parametrize(
    ("host", "shown"),
    [
        ("127.0.0.1", "loopback"),
        ("localhost", "loopback"),
        ("::", "every interface"),
        ("192.168.1.20", "a LAN host"),
        ("fd00::1", "a LAN host"),
        ("93.184.216.34", "a public host"),
        ("home.example.org", "a named host"),
    ],
)
def test_an_address_is_shown_by_its_kind_and_port(host, shown):
    assert Address(host, 7457).redacted == f"{shown}, port 7457"
