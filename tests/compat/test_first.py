"""Files stored by release 0.1.0. Every later release must open them to the same results.

Never regenerate them: add new ones beside them when a format gains a version.
"""

import json
import shutil
from pathlib import Path

import pytest

from games.cards import card_text
from mentalpoker.storage.home import Home, reading
from mentalpoker.table.hand import tag_of
from mentalpoker.table.hand_record import Outcome
from mentalpoker.transcript.verifier import read_hands
from netmesh.identity import fingerprint
from tests.support.compat.inside import redirect, stacks_after
from tests.support.processes import Room, run

FIXTURES = Path(__file__).parent / "first"
EXPECTED = json.loads((FIXTURES / "expected.json").read_text())


@pytest.fixture
def home(tmp_path):
    return shutil.copytree(FIXTURES / "home", tmp_path / "ann")


def summary(record):
    return {
        "cards": " ".join(card_text(card) for _, card in sorted(record.revealed)),
        "stacks": stacks_after(record),
    }


def test_the_transcripts_verify(tmp_path):
    result = run("verify", FIXTURES / "table.mpt", "--brief", "--json", "--home", tmp_path)
    verdict = json.loads(result.stdout.splitlines()[-1])
    assert (verdict["event"], verdict["head"]) == ("verified", EXPECTED["head"])
    *finished, unfinished = read_hands(FIXTURES / "table.mpt")
    assert list(map(summary, finished)) == EXPECTED["hands"]
    assert unfinished.verdict.outcome is Outcome.UNFINISHED
    assert [summary(record) for record in read_hands(FIXTURES / "hand.mpt")] == EXPECTED["hands"][
        1:2
    ]


def test_the_stored_table_and_identity_open_whole(home):
    assert fingerprint(Home(home).identity().key) == EXPECTED["fingerprint"]
    with reading(Home(home).find(None).path) as store:
        assert store.log.digest(0).hex() == EXPECTED["table"]
        assert [summary(record) for record in store.records()] == EXPECTED["hands"]
        assert [tag_of(store.start(hand).checkpoint).hex() for hand in (1, 2, 3)] == EXPECTED[
            "tags"
        ]
    assert run("export", "--home", home, "-o", home / "out").returncode == 0
    assert (home / "out").read_bytes() == (FIXTURES / "table.mpt").read_bytes()


def test_the_stored_table_resumes_with_the_cards_that_were_held(home):
    redirect(home, None, {})
    with Room(home.parent) as room:
        ann = room.resume("ann", "--listen", "127.0.0.1:0")
        assert ann.wait_for("cards", hand=4)["cards"] == EXPECTED["held"]
