"""Warnings about the earlier nights that a host has put in a table's ledger."""

from mentalpoker.text.ledger import night_name
from mentalpoker.transcript.cross_check import Doubt, DoubtKind

_DOUBTS = {
    DoubtKind.NO_RECORD: (
        "The night of {night} gives you {stated:+}, which you did not sign, "
        "and you hold no record of it."
    ),
    DoubtKind.LEFT_OUT: "This ledger leaves out the night of table {table}.",
    DoubtKind.NOT_CLOSED: (
        "In your copy, the night of {night} never closed, so more may have been played."
    ),
    DoubtKind.STOPS_EARLY: (
        "The ledger for the night of {night} stops before the end of your own copy.{mine}"
    ),
    DoubtKind.DIFFERS: "The ledger for the night of {night} differs from your own copy.{mine}",
    DoubtKind.GOES_FURTHER: "The night of {night} goes on past your own copy of it.{mine}",
}


def doubt_text(doubt: Doubt) -> str:
    stated, own = doubt.stated, doubt.own
    mine = f" It gives you {stated:+}, and your copy {own:+}." * (own != stated)
    night = night_name(doubt.night) if doubt.night else ""
    return _DOUBTS[doubt.kind].format(night=night, table=doubt.table, stated=stated, mine=mine)
