"""Separate processes on loopback."""

import json

import pytest

from tests.support.processes import run
from tests.support.shared import SHARED, needs_shared

PUBLIC_GAMES = [
    "blind-man",
    "five-card-draw",
    "five-card-stud",
    "no-limit-holdem",
    "seven-card-stud",
]


def assert_agreement(players, chips=1000):
    for player in players:
        player.finish()
    stacks = players[0].stacks()
    assert stacks and all(player.stacks() == stacks for player in players)
    assert all(sum(each.values()) == chips * len(players) for each in stacks.values())
    assert all(len(player.all("hand_verified")) == len(stacks) for player in players)


@needs_shared
@pytest.mark.parametrize("game", PUBLIC_GAMES)
def test_three_players_at_each_public_game(room, game):
    path = SHARED / "games" / f"{game}.xml"
    players = room.table(3, "--game", path, "--hands", 2, bot="random")
    assert_agreement(players)


@pytest.mark.parametrize("count", [2, 10])
def test_the_smallest_and_the_largest_table(room, count):
    players = room.table(count, "--hands", 1)
    assert_agreement(players)
    cards = [card for player in players for card in player.wait_for("cards")["cards"]]
    assert len(set(cards)) == 2 * count
    assert players[0].all("action", action="call", amount=5)


def test_a_bot_of_ones_own_that_raises_takes_the_default_with_a_message(room, tmp_path):
    path = tmp_path / "broken.py"
    path.write_text(
        "from games.bots.base import Bot\n"
        "class Broken(Bot):\n"
        "    def decide(self, view): raise KeyError('oops')\n"
    )
    ann = room.host("ann", "--players", 2, "--hands", 1, bot=f"{path}:Broken")
    assert_agreement([ann, room.join("bob", bot="smart")])
    assert "oops" in ann.wait_for("warning")["text"]


def test_practice_deals_and_verifies(tmp_path):
    options = "--hands", 1, "--json", "--home", tmp_path
    result = run("practice", "--bot", "call", "--chips", "1,000", *options)
    events = [json.loads(line) for line in result.stdout.splitlines()]
    (settled,) = [event for event in events if event["event"] == "hand_settled"]
    assert len(settled["stacks"]) == 4 and sum(settled["stacks"].values()) == 4000
    assert "The transcript is valid." in run("verify", "--home", tmp_path).stdout
    assert "practice" in run("resume", "--home", tmp_path).stderr


def test_all_seats_is_one_person_playing_everyone(tmp_path):
    options = ["--all-seats", "--bots", 2, "--hands", 1, "--home", tmp_path]
    result = run("practice", *options, input="fold\nfold\n")
    assert result.returncode == 0 and result.stdout.count(" folds.") == 2
