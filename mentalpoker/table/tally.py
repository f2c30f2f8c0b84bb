"""The night's results so far, in the small form that a club's players sign with each Ready."""

import hashlib
from collections.abc import Iterable

from mentalpoker.table.codec import Packed
from mentalpoker.table.lasting_state import LastingState, Seat, Tallied
from mentalpoker.table.rules import Count, Digest, Name, Result, Results, Rules, Time
from mentalpoker.table.state import TableState
from netmesh.wire import encode

_LABEL = b"mentalpoker tally"
LINK_BYTES = 12
NO_PAST = bytes(32)


class Tally(Packed):
    club: Digest
    table_id: Digest
    founded_at: Time
    hands: Count  # settled so far
    lines: Results  # of everyone who has been dealt in, in order of seat
    held: int  # chips in pots that were set aside, which are in nobody's line
    chip_value: Name
    currency: Name
    past: Digest  # of all earlier tallies, so that no false one can pose as one of them


def tally(state: TableState) -> Tally:
    """As of the last settled hand, at a table whose rules name a club."""
    return tally_in(state.table_id, state.rules, state.lasting)


def tally_in(table_id: bytes, rules: Rules, lasting: LastingState) -> Tally:
    if rules.club is None:
        raise ValueError("the table belongs to no club")
    kept = lasting.tallied or Tallied(0, (), 0, NO_PAST)
    night, worth = (rules.club.id, table_id, rules.founded_at), (rules.chip_value, rules.currency)
    return Tally(*night, kept.hands, kept.lines, kept.held, *worth, kept.past)


def write(state: TableState, dealt: Iterable[Seat]) -> None:
    """As a hand is settled. Nothing else changes a tally, so nobody signs two for one hand."""
    before, seats = tally(state), state.lasting.seats
    nets = dict.fromkeys((seat.key for seat in seats), 0)
    for seat in seats:
        nets[seat.key] += seat.stack - seat.bought
    keys = {line.key for line in before.lines} | {seat.key for seat in dealt}
    lines = tuple(Result(s.key, s.name, nets[s.key]) for s in state.people if s.key in keys)
    held, past = (
        sum(pot.chips for pot in state.lasting.pots_aside),
        extended(before.past, link(before)),
    )
    state.lasting.tallied = Tallied(before.hands + 1, lines, held, past)


def digest(tally: Tally) -> bytes:
    return hashlib.sha256(_LABEL + encode(tally)).digest()


def link(tally: Tally) -> bytes:
    return digest(tally)[:LINK_BYTES]


def extended(past: bytes, link: bytes) -> bytes:
    return hashlib.sha256(past + link).digest()
