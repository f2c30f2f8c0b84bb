"""A checkpoint that someone gives us holds only rules and results that a table could have."""

import pytest
from msgspec.structs import replace

from mentalpoker.table.checkpoint import Checkpoint
from mentalpoker.table.errors import TableError
from mentalpoker.table.messages import ChangeRules
from mentalpoker.table.rules import ClubTag, Tournament
from mentalpoker.table.table import Table
from tests.support.table.scenes import next_hand, people


def two_hands(**rules):
    evening, (ann, _) = people(2, **rules)
    next_hand(evening, ann)
    return ann


def restore(guest, hand, **lasting):
    start, codec = guest.store.start(hand), guest.state.version.codec
    real = codec.decode(start.checkpoint, Checkpoint)
    forged = codec.encode(replace(real, lasting=replace(real.lasting, **lasting)))
    Table.restore(guest.store.genesis(), guest.state.checker, start._replace(checkpoint=forged))


@pytest.mark.parametrize(
    ("rules", "changes"),
    [
        ({}, [{"unit": 5}, {"clock": 1}, {"grace": 0}, {"least_buy_in": 5000}]),
        ({"tournament": Tournament(20)}, [{"chips": 5}, {"sealed": True}]),
    ],
)
def test_rules_that_no_vote_could_make(rules, changes):
    ann = two_hands(**rules)
    restore(ann, 2)
    for change in changes:
        with pytest.raises(TableError, match="not ones that votes could have made"):
            restore(ann, 2, amended=ChangeRules(**change))


def test_a_tally_that_no_table_could_write():
    club, plain = two_hands(club=ClubTag(bytes(32), "Fridays")), two_hands()
    real = club.state.lasting.tallied
    first, second = real.lines
    restore(club, 1)
    restore(club, 2)
    for guest, hand, tallied in [
        (plain, 2, real),
        (club, 1, replace(real, hands=0)),
        (club, 2, None),
        (club, 2, replace(real, hands=2)),
        (club, 2, replace(real, held=1)),
        (club, 2, replace(real, lines=(second, first))),
        (club, 2, replace(real, lines=(first, replace(second, key=bytes(32))))),
    ]:
        with pytest.raises(TableError, match="its tally is not one"):
            restore(guest, hand, tallied=tallied)
