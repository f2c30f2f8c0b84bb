"""Clubs with real programs on this machine. `nat/test_club.py` has three whole weeks."""

import json

import trio

from mentalpoker.client.club_night import find_table
from mentalpoker.client.open import LOOPBACK
from mentalpoker.club import records as r
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home
from netmesh.node import NetOptions
from tests.support.club import Friend, club_of, meet
from tests.support.processes import run

HERE = "--listen", "127.0.0.1:0"


def rows(room, name, *arguments):
    done = run(*arguments, "--json", "--home", room.folder / name)
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def nets(rows, kind):
    return {row["player"]: row["net"] for row in rows if row["kind"] == kind}


def test_a_running_ledger_becomes_a_club_and_a_lost_copy_comes_back(room):
    for player in room.table(2, "--hands", 1, bot="allin"):
        player.finish()
    first = Home(room.folder / "ann").find(None).id
    night = "--players", 2, "--hands", 1
    ann = room.host("ann", "--continue", first, "--club", "friday", *night)
    for player in (ann, room.join("bob")):
        player.finish()
    total = nets(rows(room, "ann", "ledger"), "total")
    assert nets(rows(room, "bob", "club"), "member") == total

    Clubs(Home(room.folder / "bob")).find(None).path.unlink()
    ann = room.host("ann", "--continue", Home(room.folder / "ann").find(None).id, *night)
    for player in (ann, room.join("bob")):
        player.finish()
    tonight, books = nets(rows(room, "ann", "ledger"), "tonight"), rows(room, "bob", "club")
    assert nets(books, "member") == {name: total[name] + tonight[name] for name in total}
    assert books == rows(room, "ann", "club") and books[0]["nights"] == 3


def test_after_a_removal_a_member_who_was_away_finds_the_table_and_the_removed_does_not(room):
    homes = {name: Home(room.folder / name) for name in ("ann", "bob", "cat", "dan", "mal")}
    ann, bob, cat, dan, mal = club_of([Friend(n, home.identity()) for n, home in homes.items()])
    for each in (ann, bob, cat):
        each.club.propose(r.Remove(mal.key))
    meet([ann, bob, cat])
    for each in (ann, dan):
        Clubs(homes[each.name]).file_for(each.club.tag).sync(each.club)
    room.host("ann", "--club", "friday", bot=None)
    late = room.start("dan", "join", "friday", *HERE, bot=None)
    late.wait_to_say("voted to remove mal")
    here = NetOptions(LOOPBACK.listen)
    assert trio.run(find_table, bob.club, here, 30)
    assert trio.run(find_table, mal.club, here, 2) is None


def test_a_member_who_comes_after_the_first_deal_needs_no_vote(room):
    homes = {name: Home(room.folder / name) for name in ("ann", "bob", "cat")}
    for each in club_of([Friend(name, home.identity()) for name, home in homes.items()]):
        Clubs(homes[each.name]).file_for(each.club.tag).sync(each.club)
    ann = room.host("ann", "--club", "friday", "--players", 2, "--stakes", 20, bot=None)
    bob = room.start("bob", "tonight", *HERE, bot=None)
    assert "stakes of 20" in bob.wait_to_say("not by the house rules")["text"]
    assert not ann.all("seat", name="bob")
    bob.type("sit")
    ann.wait_for("cards", hand=1)
    room.start("cat", "join", "friday", *HERE)
    ann.wait_for("seat", name="cat")
