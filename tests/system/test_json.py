"""A script can follow a table from the fields of `--json`, without reading any `text`."""

import json
import re
from collections import Counter

import pytest

from games.events import Acted, Awarded, Posted, Uncalled
from mentalpoker.transcript.verifier import read_hands
from tests.support.paths import DOCS
from tests.support.processes import run


@pytest.fixture(autouse=True)
def every_field_is_in_the_manual(room):
    yield
    manual = (DOCS / "commands.md").read_text("utf-8")
    for event in (event for player in room.processes for event in player.events):
        kind = event["event"]
        rows = re.findall(rf"(?m)^\| (?:`\w+`, )*`(?:{kind}|{event.get('kind')})`.*", manual)
        fields = event.keys() - {"event", "text", "at"}
        assert rows and all(f"`{field}`" in "".join(rows) for field in fields), event


def verified_hands(player, *options):
    lines = run("verify", "--json", *options, "--home", player.home).stdout.splitlines()
    return {each["hand"]: each for each in map(json.loads, lines) if each["event"] == "hand"}


def recorded_events(player, folder):
    """Each hand's names and engine events, from the transcript."""
    path = folder / "table.mpt"
    written = run("export", "-o", path, "--home", player.home).stderr
    assert written.startswith("Wrote the transcript of table ") and written.endswith(f"{path}.\n")
    return {r.deal.number: (r.deal.names, r.view(None).events) for r in read_hands(path)}


def pot_of(events):
    paid = sum(e.amount for e in events if isinstance(e, Posted))
    paid += sum(e.paid for e in events if isinstance(e, Acted))
    return paid - sum(e.amount for e in events if isinstance(e, Uncalled))


def assert_winnings_and_boards(players, folder):
    """Returns the awards of all the hands."""
    hands, verified = recorded_events(players[0], folder), verified_hands(players[0])
    for number, (names, events) in hands.items():
        awards = Counter((names[e.seat], e.amount) for e in events if isinstance(e, Awarded))
        for player in players:
            won = player.all("won", hand=number)
            assert Counter((each["name"], each["amount"]) for each in won) == awards
            assert sum(each["amount"] for each in won) == pot_of(events)
            board = [card for each in player.all("board", hand=number) for card in each["cards"]]
            assert board == verified[number]["board"]
        assert verified[number]["outcome"] == "verified"
    return [e for _, events in hands.values() for e in events if isinstance(e, Awarded)]


def test_split_pots_are_won_share_by_share(room, tmp_path):
    players = room.table(2, "--game", "double-board-bomb-pot", "--hands", 2)
    for player in players:
        player.finish()
    assert len({award.share for award in assert_winnings_and_boards(players, tmp_path)}) == 2
    assert {each["text"] for each in players[0].all("won") + players[0].all("board")} == {""}


def test_side_pots_boards_and_folded_cards(room, tmp_path):
    ann, bob, cat, dan = players = room.people(4, "--hands", 2)
    # The first hand leaves bob with 995, cat with 1005 and the others with 1000.
    for player in dan, ann, bob:
        player.type("fold")
    dan.type("all-in")
    cat.type("all-in")
    bob.type("all-in")
    ann.type("fold")
    for player in players:
        player.finish()
    assert {award.pot for award in assert_winnings_and_boards(players, tmp_path)} == {0, 1}
    assert [len(each["cards"]) for each in ann.all("board")] == [3, 1, 1]
    held = {player.name: player.wait_for("cards", hand=2)["cards"] for player in (bob, cat, dan)}
    for options in (), ("--folded",):
        first, second = verified_hands(ann, *options).values()
        assert (first["board"], first["cards"], second["cards"]) == ([], {}, held)
        folded = ann.wait_for("cards", hand=2)["cards"]
        assert not any(f'"{card}"' in json.dumps(second) for card in folded)


def test_a_tournaments_finishes_have_prizes(room):
    players = room.table(2, "--tournament", "--chips", 10, "--level-hands", 1)
    for player in players:
        player.finish()
    assert {(e["place"], e["prize"]) for e in players[0].all("finish")} == {(1, 20), (2, 0)}


def test_refusals_polls_seats_and_warnings_say_what_they_are_about(room):
    ann, bob = room.people(2, "--no-rebuys")
    ann.type("rebuy")
    assert ann.wait_for("refused")["code"] == "no-rebuys"
    ann.type("adjourn")
    assert bob.wait_for("poll", outcome="open")["topic"] == "adjourn"
    bob.type("n")
    assert ann.wait_for("poll", outcome="failed")["topic"] == "adjourn"
    bob.type("sit out")
    assert ann.wait_for("seat", status="sitting out")["change"] == "sat-out"
    bob.kill()
    ann.type("call")
    assert room.join("cat", bot=None).wait_for("warning")["problem"] == "no-majority"
