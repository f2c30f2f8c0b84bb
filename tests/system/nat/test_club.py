"""A club's first three weeks, with real players on a LAN and behind NATs."""

import json
import signal
from collections import Counter
from contextlib import nullcontext

import pytest

from mentalpoker.club import doors
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home
from tests.support.club import Friend, club_of
from tests.support.processes import run
from tests.system.nat.test_routes import eventually

CLUB = "Friday Irregulars"
ANN, BOB, CAT, DOT = MEMBERS = ["annabelle", "bartholomew", "catherine", "dorothea"]
STRANGER = "evangeline"
CHIPS = 1000


class Weeks:
    def __init__(self, room, machines):
        self.room, self.machines = room, dict(zip([*MEMBERS, STRANGER], machines, strict=True))
        self.verified, self.attended = Counter(), Counter()

    def start(self, name, *arguments, bot="call"):
        return self.room.start(name, *arguments, bot=bot, prefix=self.machines[name].prefix)

    def ask(self, name, *arguments):
        done = run(*arguments, "--json", "--home", self.room.folder / name)
        assert done.returncode == 0, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    def books(self, name):
        return self.ask(name, "club", CLUB)

    def verify(self, name, is_closed):
        """Adds the night that this player last attended to the expected standings."""
        *hands, last = self.ask(name, "verify")
        assert (last["event"], last["closed"]) == ("verified", is_closed)
        rows = [row for row in self.ask(name, "ledger") if row["kind"] == "tonight"]
        stacks = {}
        for hand in hands:
            stacks |= hand["stacks"] if hand.get("hand", 4) < 4 else {}
        assert {row["player"]: row["stack"] for row in rows} == stacks
        self.verified.update({player: stack - CHIPS for player, stack in stacks.items()})
        self.attended.update(stacks.keys())


def first_night(weeks, *options):
    ann = weeks.start(ANN, "host", "--club", CLUB, "--players", 4, "--hands", 2, *options)
    code = ann.wait_for("invite")["short"]
    players = [ann, *(weeks.start(name, "join", code, *options) for name in MEMBERS[1:])]
    for player in players:
        player.finish()
    weeks.verify(ANN, is_closed=True)
    return code


def call(person):
    """Answers a turn, if there is a new one before the fourth hand."""
    turns = [turn for turn in person.all("turn") if turn["hand"] < 4]
    if len(turns) > getattr(person, "answered", 0):
        person.answered = len(turns)
        person.type("call")


def night_that_is_never_adjourned(weeks, *options):
    """Dorothea misses it, Catherine leaves early, and the power fails on the stranger's turn."""
    early = [weeks.start(name, "join", CLUB) for name in (ANN, CAT)]
    bob = weeks.start(BOB, "host", "--club", CLUB, "--players", 4, "--clock", 0)
    code = bob.wait_for("invite")["short"]
    stranger = weeks.start(STRANGER, "join", code, *options, bot=None)
    stranger.type("sit")
    ann, cat = early
    for hand in (1, 2, 3):
        if hand == 2:
            cat.popen.send_signal(signal.SIGINT)
        eventually(lambda hand=hand: call(stranger) or stranger.all("hand_settled", hand=hand))
    cat.popen.wait(30)
    stranger.wait_for("turn", after=stranger.wait_for("cards", hand=4)["at"])
    for player in (ann, bob):
        player.wait_for("cards", hand=4)
    for player in (ann, bob, stranger):
        player.kill()
    weeks.verify(BOB, is_closed=False)
    return code


def third_night(weeks):
    dot = weeks.start(DOT, "host", "--club", CLUB, "--players", 4, "--hands", 2)
    for player in [dot, *(weeks.start(name, "join", CLUB) for name in MEMBERS[:3])]:
        player.finish()
    weeks.verify(DOT, is_closed=True)


@pytest.mark.parametrize("setting", ["lan", "relay"])
def test_three_nights_leave_everyone_the_same_books(lab, room, tmp_path, setting):
    lan = lab.lan() if setting == "lan" else None
    capture = lab.capture(tmp_path / "packets", lan)
    weeks = Weeks(room, [lan.machine() if lan else lab.home() for _ in range(5)])
    with nullcontext() if lan else lab.relay() as relay:
        options = ("--relay", relay.address) if relay else ()
        codes = [first_night(weeks, *options)]

        debt = next(row for row in weeks.books(ANN) if row["kind"] == "debt")
        weeks.ask(debt["to"], "club", CLUB, "--paid-by", debt["player"])
        for number, machine in enumerate(weeks.machines.values(), 101):
            machine.change_address(f"{machine.address.rpartition('.')[0]}.{number}")

        codes.append(night_that_is_never_adjourned(weeks, *options))
        third_night(weeks)

    books = weeks.books(ANN)
    assert all(weeks.books(name) == books for name in MEMBERS[1:])
    lines = {row["player"]: row for row in books if row["kind"] in ("member", "guest")}
    assert {name: row["net"] for name, row in lines.items()} == dict(weeks.verified)
    assert {name: row["nights"] for name, row in lines.items()} == dict(weeks.attended)
    assert [name for name, row in lines.items() if row["kind"] != "member"] == [STRANGER]
    paid = {debt["player"]: debt["chips"], debt["to"]: -debt["chips"]}
    assert all(row["balance"] == row["net"] + paid.get(name, 0) for name, row in lines.items())
    assert not [row for row in books if row["kind"] == "dispute"]

    clubs = Clubs(Home(room.folder / ANN))
    club = clubs.open(clubs.find(CLUB))
    words = [word for code in codes for word in code.split("-")[1:] if len(word) > 5]
    private = *MEMBERS, STRANGER, *CLUB.split(), *words, club.id, *club.roster.keys
    assert capture.shows(*private, *doors.sought(club)) == []
    assert capture.shows(b"please relay" if relay else b"_netmesh")


def test_members_who_all_come_at_once_end_up_at_one_table(lab, room):
    lan, names = lab.lan(), [*MEMBERS, STRANGER]
    weeks, homes = (
        Weeks(room, [lan.machine() for _ in names]),
        [Home(room.folder / n) for n in names],
    )
    people = club_of(
        [Friend(name, home.identity()) for name, home in zip(names, homes, strict=True)]
    )
    for each, home in zip(people, homes, strict=True):
        Clubs(home).file_for(each.club.tag).sync(each.club)
    players = [weeks.start(name, "tonight", bot=None) for name in names]
    eventually(
        lambda: all([len(t.lasting.seats) for t in h.tables()] == [5] for h in homes), pause=0.5
    )
    assert len({home.find(None).id for home in homes}) == 1
    assert all(player.popen.poll() is None for player in players)
