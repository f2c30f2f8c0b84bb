"""Formats 1 and 2 of the stored table hold sentences where format 3 holds data."""

import pytest
from msgspec.structs import astuple, replace

from mentalpoker.storage.table_store import FORMAT, TableStore
from mentalpoker.table.errors import TableError
from mentalpoker.table.hand_record import Outcome
from mentalpoker.text.events import verdict_text
from mentalpoker.text.histories import hand_text
from mentalpoker.text.rules import rules_text
from tests.support.table.scenes import in_play
from tests.support.table.sim_table import table_of

STORED = {
    "": Outcome.UNFINISHED,
    "verified": Outcome.VERIFIED,
    "settled by its proofs; keys outstanding from al and bo, cy and dee": Outcome.KEYS_OUTSTANDING,
    "FAILED its check: a card was not played as it lay in the deck": Outcome.FAILED,
    "set aside, until both players have opened their keys": Outcome.SET_ASIDE,
    "run out later, as it lay, from both players' keys": Outcome.RUN_OUT,
    "played before you arrived; `verify` checks it": Outcome.UNCHECKED,
}


@pytest.fixture
def ann():
    evening, (ann, _) = table_of(2, hands=1)
    evening.until(lambda: ann.heard("closed"))
    return ann


def test_an_old_record_reads_as_it_was_written(ann):
    record = ann.store.record(1)
    for sentence, outcome in STORED.items():
        ann.store.save("hand/1", astuple(replace(record, verdict=sentence, notes=("A note.",))))
        read = ann.store.record(1)
        assert read.verdict.outcome is outcome and verdict_text(read.verdict) == sentence
        assert read.moves == record.moves and "Note: A note." in hand_text(read)


def test_an_old_vote_is_still_shown(ann):
    ann.store.save("lobby", replace(ann.state.lasting, passed=["Ban cy? Passed by ann."]))
    ann.state.lasting = ann.store.lasting()
    assert rules_text(ann.state)[-1] == "Voted earlier: Ban cy? Passed by ann."


def test_a_newcomer_is_told_of_an_old_vote():
    evening, guests = in_play(2)
    for guest in guests:
        guest.state.lasting.passed = ["Ban cy? Passed by ann."]
    eve = evening.arrive(None, "eve", sits_at_once=False)
    evening.until(lambda: eve.heard("poll"), 10)
    assert eve.heard("poll")[0].text == "Before you came: Ban cy? Passed by ann."


def test_a_later_format_is_refused_by_name(ann):
    assert ann.store.load("version", int) == FORMAT
    ann.store.save("version", FORMAT + 1)
    with pytest.raises(TableError, match=f"later release, in format {FORMAT + 1}"):
        TableStore(ann.peer.store)
