"""The club, from a seat at its table."""

import re
from dataclasses import replace

import pytest

from cli.console.input import parser
from cli.console.piped_input import Script
from mentalpoker.client.commands import ClubCommand
from mentalpoker.client.view import Phase
from mentalpoker.club.events import ClubNotice
from mentalpoker.table.rules import ClubTag
from tests.support.console.rig import Rig


@pytest.fixture
def rig(tmp_path):
    club = ClubTag(bytes(32), "Friday Night")
    rig = Rig(tmp_path, start=False, club=club, chip_value="0.05", currency="$")
    rig.channel.club_text = ("Friday Night", "bob owes ann 95.")
    return rig


def test_requests_go_to_the_club_and_a_payment_is_asked_about_first(rig, tmp_path):
    assert rig.enter("club soda", "club admit", "club paid bob 50") == []
    assert "It cannot be undone" in rig.words()
    sent = [("paid", "bob", "50"), ("admit", "Bob", "Lee"), ("yes",)]
    assert rig.enter("y", "club Admit Bob Lee", "club y") == list(map(ClubCommand, sent))
    offered = [line for line, _ in parser.completions(rig.model.view, tmp_path, "club pa")]
    assert offered == ["club paid cleo", "club paid bob"]


def test_the_pages_and_the_lobby(rig):
    rig.model.view = replace(rig.model.view, invite="tableabc")
    assert 'need no invite: mentalpoker join "Friday Night"' in rig.rows()[1]
    rig.enter("club")
    assert "bob owes ann 95." in rig.screen() and "club paid NAME [CHIPS]" in rig.screen()
    rig.enter("ledger")
    assert re.search(r"Net +Value", rig.screen()) and "tonight alone" in rig.screen()


def test_a_script_waits_for_the_clubs_answer(rig):
    rig.look_as(rig.me, scripted=True)
    script = Script(rig.model)
    assert script.offer("club paid bob") and not script.offer(None)
    rig.channel.publish(rig.model.view, [ClubNotice("bob has paid you 95.")])
    rig.model.refresh()
    assert script.offer(None)


def test_a_table_with_no_club_says_so(tmp_path):
    rig = Rig(tmp_path, start=False)
    assert rig.enter("club") == [] and "has no club" in rig.model.reply.text


def test_once_the_table_has_closed_the_command_is_named(rig):
    rig.model.view = replace(rig.model.view, phase=Phase.CLOSED)
    assert rig.enter("club paid bob") == [] and "club --paid-by" in rig.model.reply.text
