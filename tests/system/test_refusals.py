"""Each way of failing to reach a seat gets one sentence and exit status 2."""

import socket
from dataclasses import replace

import pytest

from netmesh.links.invite import Invite
from tests.support.processes import run


def sentence(result):
    assert result.returncode == 2 and len(result.stderr.strip().splitlines()) == 1, result.stderr
    return result.stderr


def join(room, code):
    return run("join", code, "--bot", "call", "--home", room.folder / "late")


def test_bad_invites_and_a_full_table(room):
    ann = room.host("ann", "--game", "kuhn", "--players", 2, "--clock", 0, bot=None)
    room.join("bob").wait_for("hand_started")
    code, invite = room.invite, Invite.parse(room.invite)
    mistyped = code[:30] + ("a" if code[30] != "a" else "b") + code[31:]
    assert "invite" in sentence(join(room, mistyped))
    assert "invite" in sentence(join(room, "hello"))
    assert "invite" in sentence(join(room, replace(invite, secret=bytes(16)).code))
    assert "table is full" in sentence(join(room, code))
    assert "no tables" in run("tables", "--home", room.folder / "late").stdout
    assert "Another running copy" in sentence(run("resume", "--bot", "call", "--home", ann.home))


def test_a_host_who_is_not_there(room):
    ann = room.host("ann")
    ann.kill()
    assert ann.wait_for("invite")["addresses"][0] in sentence(join(room, room.invite))


def test_a_port_in_use(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        assert "in use" in sentence(run("host", "--listen", address, "--home", tmp_path))
    assert not list(tmp_path.glob("tables/*"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--game", "holdme"], "Did you mean holdem?"),
        (["--game", "dealrs-chois"], "Did you mean dealers-choice?"),
        (["--game", "kuhn", "--players", 3], "is for 2 players"),
        (["--name", "=cmd"], "starts with a letter"),
        (["--bot", "clever"], "no strategy"),
        (["--continue", "abc"], "No stored table"),
    ],
)
def test_bad_options(tmp_path, options, cause):
    assert cause in sentence(run("host", "--listen", "127.0.0.1:0", "--home", tmp_path, *options))


@pytest.mark.parametrize("chips", ["0", "1,00", "many", "1,000,000,000,001"])
def test_a_bad_number_names_its_option(tmp_path, chips):
    result = run("practice", "--chips", chips, "--home", tmp_path)
    assert result.returncode == 2 and "Invalid value for '--chips'" in result.stderr


def test_a_bad_game_file(tmp_path):
    (path := tmp_path / "bad.xml").write_text("<PokerGame>\n<Sequences></PokerGame>")
    assert "Line 2" in sentence(run("practice", "--game", path, "--home", tmp_path))


def test_a_damaged_identity_is_never_replaced(tmp_path):
    (tmp_path / "identity").write_text("oops")
    assert "damaged" in sentence(run("practice", "--home", tmp_path))
    assert (tmp_path / "identity").read_text() == "oops"


def test_joining_by_address_and_spoken_words(room):
    ann = room.host("ann", "--players", 2, "--hands", 1, bot=None)
    ann.type("new code\nfold")
    invite = ann.wait_for("invite") | ann.wait_for("spoken_code")
    options = ["join", invite["addresses"][0], "--bot", "call", "--home", room.folder / "bob"]
    assert "code" in sentence(run(*options, input=ann.wait_for("invite")["words"] + "\n"))
    assert "Hand 1 verified" in run(*options, input=f"{invite['words']}\n").stdout
