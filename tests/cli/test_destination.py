"""What `join` makes of the text that it is given."""

import io

import pytest

from cli.destination import destination, piped_destination
from mentalpoker.client.game_choice import find_mix
from mentalpoker.club.club import Club
from mentalpoker.club.house import house_rules
from mentalpoker.club.records import House
from mentalpoker.storage.clubs import Clubs
from mentalpoker.storage.home import Home
from mentalpoker.table.rules import TABLE_VERSION, Rules
from netmesh.errors import NetError
from netmesh.links.address import Address
from netmesh.links.invite import SECRET_BYTES, Invite

CODE = "417-apple-river-stone"
INVITE = Invite(bytes(SECRET_BYTES), bytes(32), bytes(32), (Address("127.0.0.1", 7457),), ())


@pytest.fixture
def clubs(tmp_path):
    clubs = Clubs(Home(tmp_path))
    house = House(house_rules(Rules(TABLE_VERSION, find_mix("holdem", tmp_path))), False, ())
    for name in ("Friday night", "tablemanners2"):
        club = Club.found(clubs.home.identity(), name, "ann", house)
        clubs.file_for(club.tag).sync(club)
    return clubs


@pytest.mark.parametrize(
    "typed",
    [CODE, "417 apple river stone", " 417 Apple, River, Stone ", f"mentalpoker join {CODE}"],
)
def test_a_short_code_however_it_is_typed(clubs, typed):
    assert destination(typed, clubs) == CODE


def test_an_invite_a_club_and_an_address(clubs):
    assert destination(f"Come along! {INVITE.code}", clubs) == INVITE
    assert destination("friday NIGHT", clubs).name == "Friday night"
    assert destination("tablemanners2", clubs).name == "tablemanners2"
    assert destination("127.0.0.1:7457", clubs) == Address("127.0.0.1", 7457)


def test_piped_lines_are_read_only_as_far_as_needed(clubs):
    lines = io.StringIO(f"{INVITE.code[:9]}\n{INVITE.code[9:]}\n{CODE}\nsit\n")
    assert piped_destination(lines, clubs) == INVITE
    assert piped_destination(lines, clubs) == CODE
    assert lines.read() == "sit\n"


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("", "Give the table's short code"),
        ("fridya", r"Your clubs are: .*Friday night"),
        ("417", "three words after its number"),
        ("apple river stone", "starts with its number"),
        ("417-aple-river-stone", "did you mean 'apple'"),
        ("417-apple-river", "3 words, and that has 2"),
        ("192.168.1.20", "write HOST:PORT"),
        (INVITE.code[:40], "cut short"),
        (INVITE.code[:-9], "cut short"),
        ("\x1b[2Jx", r'"\\u001b\[2Jx" is not'),
    ],
)
def test_a_slip_is_named(clubs, typed, cause):
    with pytest.raises(NetError, match=cause):
        destination(typed, clubs)
