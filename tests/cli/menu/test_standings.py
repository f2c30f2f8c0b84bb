"""A club's pages, against what its file holds afterwards."""

import shutil

import pytest

from mentalpoker.club import records as r
from mentalpoker.storage.clubs import Clubs
from netmesh.identity import Identity
from tests.cli.menu.conftest import ESC
from tests.support.seasons import Season


@pytest.fixture
def season(ann):
    season = Season(ann.home, "Friday", ["Ann", "Ben", "Cat"])
    season.people["Dan"] = Identity.from_seed(bytes(32))
    season.night({"Ann": 100, "Ben": -70, "Cat": -30, "Dan": 0}, chip_value="0.05", currency="$")
    season.night({"Ann": 10, "Ben": 0, "Cat": 0, "Dan": -10}, chip_value="0.05", currency="$")
    season.save()
    return season


def the_club(ann):
    return Clubs(ann.home).open(Clubs(ann.home).find(None))


def debts(ann):
    books = the_club(ann).books
    return {books.names[debt.payer]: debt.chips for debt in books.debts}


def test_a_member_is_offered_tonights_table_first(ann, season):
    label, remark = next(iter(ann.does().items()))
    assert label == "Tonight's table" and remark.startswith("Friday:")


def test_payments(ann, season, capsys):
    ann.does("Standings", "", "", "")
    assert debts(ann) == {"Ben": 70, "Cat": 30, "Dan": 10}, "Enter alone signs nothing"
    assert "Ben owes Ann 70 ($3.50)." in capsys.readouterr().out
    ann.does("Standings", "I have been", "Cat", "All", "I have been", "Ben", "Part", "71", "20")
    assert debts(ann) == {"Ben": 50, "Dan": 10}
    assert ann.troubles == ["Type a number from 1 to 70."]


@pytest.mark.parametrize(
    ("steps", "motion"),
    [
        (("Admit", "Dan"), lambda key: r.Admit((r.Person(key("Dan"), "Dan"),))),
        (("Remove", "Cat"), lambda key: r.Remove(key("Cat"))),
        (("Replace", "Ben", "Dan"), lambda key: r.Rekey(key("Ben"), key("Dan"))),
    ],
)
def test_proposals(ann, season, steps, motion):
    ann.does("Standings", "Members", *steps, "")
    assert the_club(ann).open_votes() == []
    ann.does("Standings", "Members", *steps, "Yes")
    [vote] = the_club(ann).open_votes()
    assert vote.motion == motion(lambda name: season.people[name].key)


def test_a_vote_is_offered_until_it_is_answered(ann, season):
    club, cat = season.club, season.people["Cat"].key
    change = r.Change(club.id, tuple(sorted(club.roster.latest)), r.Remove(cat), ())
    club.add(r.sign(season.people["Ben"], change))
    season.save()
    assert "Vote" in ann.does("Standings", "Vote", "")
    assert "Vote" not in ann.does("Standings", "Vote", "Yes")
    assert cat not in the_club(ann).roster.keys


def test_the_page_replaces_no_file_unasked(ann, season, tmp_path):
    (page := tmp_path / "ours.html").write_text("mine")
    ann.does("Standings", "Save", "ours", "", "nowhere/ours", ESC)
    assert page.read_text() == "mine" and "nowhere" in ann.troubles[0]
    ann.does("Standings", "Save", "ours", "Yes")
    assert "Friday" in page.read_text("utf-8")


@pytest.mark.parametrize("item", ["Tonight", "Standings"])
def test_a_damaged_file_is_mended_from_the_menu(ann, season, tmp_path, item):
    path = Clubs(ann.home).find(None).path
    copy, lines = shutil.copy(path, tmp_path / "theirs"), path.read_bytes().splitlines()
    path.write_bytes(b"\n".join([*lines[:-2], b"?", lines[-1]]))
    assert "Quit" in ann.does(item, "Use a member", "absent", str(copy))
    assert debts(ann) == {"Ben": 70, "Cat": 30, "Dan": 10}
    path.write_bytes(b"\0" * 100)
    assert "Tonight's table" not in ann.does(item, "Repair")
    assert ann.tables == []


def test_a_lost_identity_is_reported_on_the_first_page(ann, season):
    (ann.home.folder / "identity").unlink()
    assert "Quit" in ann.does()
    assert "no identity file" in ann.troubles[0]
