"""`club`, on homes whose copies are made up and swapped directly."""

import json

import pytest
from click.testing import CliRunner

from cli.main import main
from mentalpoker.club import booking
from mentalpoker.club.records import Stance
from mentalpoker.storage.clubs import Clubs, account_of
from mentalpoker.storage.home import Home
from mentalpoker.table.rules import Result
from mentalpoker.transcript import verifier
from netmesh.identity import fingerprint
from tests.support.club import Friend, Night, after, club_of, meet, night_of
from tests.support.sra.small import small_group
from tests.support.table.sim_table import SimTable, rules_for


class Member(Friend):
    def __init__(self, name, folder):
        self.clubs = Clubs(Home(folder / name))
        super().__init__(name, self.clubs.home.identity())

    def ask(self, *arguments, status=0):
        file = self.clubs.file_for(self.club.tag)
        file.sync(self.club)
        home = ["--home", str(self.clubs.home.folder)]
        done = CliRunner().invoke(main, ["club", *map(str, arguments), *home])
        assert done.exit_code == status, done.output
        file.sync(self.club)
        return done.output

    def rows(self, *arguments):
        return [json.loads(line) for line in self.ask("--json", *arguments).splitlines()]


@pytest.fixture
def people(tmp_path):
    ann, bob, cat, *_ = people = club_of(
        [Member(n, tmp_path) for n in ("ann", "bob", "cat", "dan", "eve")]
    )
    night_of(1, {ann: 240, bob: -200, cat: -40}, unit=("0.05", "$"))
    meet(people)
    return people


def with_guest(people, guest, number=2):
    ann, bob, *_ = people
    table = Night(ann.club.id, number).play({ann: -30, bob: 0, guest: 30}).book(ann, bob)
    ann.slip_in(table.latest, guest, stance=Stance.PLAYED)
    meet(people)
    return table


def test_standings_in_chips_and_money(people):
    ann = people[0]
    assert ann.ask("friday", "--paid-by", "Bob") == "Recorded: bob has paid you 200 ($10.00).\n"
    lines = [line.split() for line in ann.ask("friday").splitlines()]
    assert ["ann", "1", "+240", "+$12.00", "+40", "+$2.00", "you"] in lines
    assert lines[-1] == ["cat", "owes", "ann", "40", "($2.00)."]
    assert ann.rows()[0] == {
        "kind": "member",
        "player": "ann",
        "nights": 1,
        "net": 240,
        "balance": 40,
    }
    assert ann.rows("--nights")[0]["net"] == {"ann": 240, "bob": -200, "cat": -40}
    assert fingerprint(ann.key) in ann.ask("--rules")


def test_part_of_a_debt_and_more_than_all_of_it(people):
    ann = people[0]
    ann.ask("--paid-by", "bob", "--amount", 150)
    ann.ask("--paid-by", "cat", "--amount", 100)
    assert ann.debts() == {("bob", "ann"): 50, ("ann", "cat"): 60}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("saturday", 'no club called "saturday", only Friday'),
        ("--paid-by dan", "dan owes you nothing"),
        ("--paid-by ann", "from one person to another"),
        ("--paid-by zed", 'called "zed"'),
        ("--paid-to bob", "bob is a member"),
        ("--amount 5", "goes with --paid-by"),
        ("--admit bob", 'No guest called "bob"'),
        ("--remove zed", 'No member is called "zed"'),
        ("--yes 123456", 'No club vote "123456"'),
        ("--accept 123456", "waits for you"),
        ("--remove bob --admit gil", "one change"),
    ],
)
def test_a_request_that_cannot_succeed_names_the_cause_and_records_nothing(
    people, arguments, cause
):
    ann = people[0]
    size = ann.club.records.size
    assert cause in ann.ask(*arguments.split(), status=2)
    assert ann.club.records.size == size


def test_a_guest_is_paid_and_admitted_by_vote(people):
    ann, bob, cat, *_ = people
    gil = Friend("gil")
    with_guest(people, gil)
    for request in (["--paid-to", "gil"], ["--admit", "gil"]):
        assert "has 1 of the 3" in ann.ask(*request)
        meet(people)
        code = bob.ask().rpartition("--yes ")[2][:6]
        bob.ask("--yes", code)
        meet(people)
        assert "The club has voted to" in cat.ask("--yes", code)
        meet(people)
    assert {"kind": "member", "player": "gil", "nights": 1, "net": 30, "balance": 0} in bob.rows()


def test_a_name_picks_no_key_that_never_played_and_none_of_two(people):
    ann, *_, mal = people
    gil, other, fake = Friend("gil"), Friend("gil", Friend("other").identity), Friend("fake")
    table = with_guest(people, gil)
    mal.slip_in(
        booking.ending(table.latest, (Result(fake.key, "gil", 0),), 0), stance=Stance.CARRIED
    )
    meet(people)
    assert fingerprint(gil.key) in ann.ask("--rekey", "bob", "--as", "gil")
    with_guest(people, other, 3)
    assert "Several guests" in ann.ask("--admit", "gil", status=2)
    assert fingerprint(other.key) in ann.ask("--admit", fingerprint(other.key)[:9])


def test_accepting_costs_what_it_says_and_no_false_branch_is_offered(people):
    ann, bob, *_, mal = people
    table = Night(ann.club.id, 2)
    mal.slip_in(after(table.latest, {bob: -505, mal: 505}))
    table.play({ann: 500, bob: -500}).play({ann: 30, bob: -30}).book(ann)
    meet(people)
    (offer,) = (line for line in bob.ask().splitlines() if "--accept" in line)
    assert "lose 30 more" in offer
    assert "losing 30 more" in bob.ask("--accept", offer.rpartition(" ")[2][:6])
    assert bob.nets()["bob"] == -730 and "--accept" not in bob.ask()


def test_members_settle_a_night_by_its_transcript(people, tmp_path, monkeypatch):
    ann, *others, mal = people
    monkeypatch.setattr(verifier, "standard_group", small_group)
    evening = SimTable(1, rules_for(club=ann.club.tag, players=2, hands=1))
    for each in (ann, mal):
        evening.add = lambda each=each: SimTable.add(evening, each.identity)
        each.guest = evening.arrive("allin", each.name)
    evening.until(lambda: ann.guest.player.has_table and ann.guest.state.lasting.closed)
    evening.run(1)
    winner, loser = sorted((ann, mal), key=lambda each: -ann.guest.state.net(each.key))
    booking.book(winner.club, account_of(winner.guest.store, winner.guest.state, winner.key))
    meet(people)
    disputes = [row for row in others[0].rows() if row["kind"] == "dispute"]
    assert [(row["chips"], row["awaited"]) for row in disputes] == [(1000, [loser.name])]
    for each in others[:2]:
        assert f"{loser.name} -1000" in each.ask(
            "--settle", winner.guest.transcript(tmp_path / "t")
        )
    meet(people)
    assert loser.debts()[loser.name, winner.name] == 1000
    assert "dispute" not in [row["kind"] for row in loser.rows()]


def test_damage_is_reported_with_the_way_back(people):
    ann, bob, *_ = people
    sound, _ = ann.ask(), bob.ask()
    path, theirs = (each.clubs.find(None).path for each in (ann, bob))
    path.write_bytes(path.read_bytes()[:-400])

    def club(*arguments):
        return CliRunner().invoke(main, ["club", *arguments, "--home", str(ann.clubs.home.folder)])

    assert club().exit_code == 2 and "--repair" in club().output and "--from" in club().output
    assert "Kept all but 1 record" in club("--repair").output
    assert club("--repair", "--from", str(theirs)).stdout == sound
