"""Incoming connections and slow lines, with real `host` and `join` processes on loopback."""

import random
from contextlib import ExitStack, closing

import pytest
import trio

from netmesh.links.invite import Invite
from netmesh.links.pipe import Pipe
from netmesh.links.spoken_code import GUESSES
from tests.long import latency
from tests.netmesh.links.test_spoken import wrong
from tests.support.links.meshes import open_table
from tests.support.processes import Room, run


@pytest.fixture
def room(tmp_path):
    with Room(tmp_path) as room:
        yield room


def test_the_spoken_code_seats_a_friend_until_its_guesses_run_out(room, tmp_path):
    ann = room.host("ann", "--players", 2, "--chips", 10**6)
    invite = ann.wait_for("invite")
    address, words = invite["addresses"][0], invite["words"]
    bob = room.start("bob", "join", address)
    bob.type(words.title())
    bob.wait_for("hand_settled")
    bob.kill()

    def attempt(words):
        done = run("join", address, "--bot", "call", "--home", tmp_path / "eve", input=words)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    for _ in range(GUESSES):
        assert "not the words of the table's short code" in attempt(wrong(words))
    assert "guesses ran out" in attempt(words)


def test_a_banned_player_cannot_return_under_the_same_key(room):
    ann = room.host("ann", bot=None)
    bob = room.join("bob", bot=None)
    bob.type("sit")
    bob.wait_for("seat", name="bob")
    eve = room.join("eve")
    for voter in (ann, bob):
        voter.wait_for("seat", name="eve")
        voter.type("ban eve")
    ann.wait_for("poll", outcome="passed")
    eve.popen.wait(30)

    for again in (lambda: room.join("eve"), lambda: room.resume("eve")):
        eve = again()
        eve.popen.wait(30)
        said = eve.popen.stderr.read() + " ".join(event["text"] for event in eve.events)
        assert any(word in said for word in ("removed", "barred", "banned"))


async def test_hands_go_on_under_idle_connections_and_a_flood_of_junk(room):
    ann, bob = room.table(2, "--chips", 10**6)
    bob.wait_for("hand_settled")
    invite, rng = Invite.parse(room.invite), random.Random(1)
    async with open_table() as table:
        eve = await table.add(invite)
        with ExitStack() as idle:
            for _ in range(100):
                idle.enter_context(closing(await Pipe.connect(invite.addresses[0])))
            last = max(ann.stacks()) + 3
            while last not in ann.stacks():
                for _ in range(200):
                    eve.send(None, rng.randbytes(rng.choice([1, 100, 20_000])))
                await trio.sleep(0.05)
        assert eve.mesh.topology.links
    assert not ann.all("forfeit")


async def test_a_few_hands_at_100_ms_need_no_election():
    elections, _ = await latency.run(3, 3)
    assert elections == 0
