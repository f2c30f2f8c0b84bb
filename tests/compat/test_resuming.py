"""Every table that release 0.1.0 left unfinished plays on."""

import json

import pytest

from tests.support.compat.commands import run
from tests.support.compat.inside import redirect, resumed, stacks_after
from tests.support.compat.pins import PINS, Pin
from tests.support.compat.resuming import about, play_on
from tests.support.processes import Room

UNFINISHED = [pin for pin in PINS if "resumes" in pin.recorded()]


def verdicts(table, home):
    result = run(f"verify {table}", home)
    assert result["status"] == 0
    events = map(json.loads, result["lines"])
    return {event["hand"]: event["verdict"] for event in events if event["event"] == "hand"}


@pytest.mark.parametrize("pin", UNFINISHED, ids=repr)
def test_its_members_play_on_with_the_cards_that_they_held(pin, tmp_path):
    recorded = pin.recorded()
    table, last, resumes = recorded["table"], len(recorded["hands"]), recorded["resumes"]
    heard = play_on(pin.unpack(tmp_path), table, resumes["members"], last, resumes["is_paused"])
    for name, notices in heard.items():
        assert not about(notices, "forfeit", last + 1)
        assert not any(each["name"] in resumes["held"] for each in about(notices, "forfeit", last))
        assert not any(each.kind == "ejected" for each in notices)
        if name in resumes["held"]:
            assert about(notices, "cards", last)[0]["cards"] == resumes["held"][name]
        if "stacks" in resumes:
            assert about(notices, "hand_settled", last)[0]["stacks"] == resumes["stacks"]
    found = verdicts(table, tmp_path / resumes["members"][0])
    assert {found[hand] for hand in range(1, last + 2)} == {"verified"}


def test_a_watcher_killed_far_behind_their_own_log_catches_up_with_it(tmp_path):
    pin = Pin("long-night")
    recorded = pin.recorded()
    with resumed([pin.unpack(tmp_path) / "eve"], recorded["table"]) as (_, (eve,)):
        stacks = list(map(stacks_after, eve.store.records()))
    assert stacks == [hand["stacks"] for hand in recorded["hands"][:22]]


def test_real_processes_take_up_a_hand_in_which_they_were_killed(tmp_path):
    pin = Pin("continued")
    table, resumes = pin.recorded()["table"], pin.recorded()["resumes"]
    pin.unpack(tmp_path)
    with Room(tmp_path) as room:
        players, addresses = [], {}
        for name in resumes["members"]:
            redirect(tmp_path / name, table, addresses)
            players.append(player := room.resume(name, table, "--listen", "127.0.0.1:0"))
            addresses[player.home] = player.wait_for("invite")["addresses"][0]
        for player in players:
            assert player.wait_for("cards", hand=1)["cards"] == resumes["held"][player.name]
            assert player.wait_for("hand_settled", hand=1)["stacks"] == resumes["stacks"]
            player.wait_for("hand_settled", hand=3)  # by when hand 2 is safe from the kill
            assert not player.all("forfeit") + player.all("ejected") + player.all("warning")
    found = verdicts(table, tmp_path / "cat")
    assert found[1] == found[2] == "verified"
