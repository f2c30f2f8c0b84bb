"""The night's results so far, in the small form that a club's players sign with each Ready."""

import hashlib

from mentalpoker.table.codec import Packed
from mentalpoker.table.lasting_state import LastingState
from mentalpoker.table.rules import Count, Digest, Name, Result, Results, Rules, Time
from mentalpoker.table.state import TableState
from netmesh.wire import encode

_LABEL = b"mentalpoker tally"


class Tally(Packed):
    club: Digest
    table_id: Digest
    founded_at: Time
    hands: Count  # settled so far
    # In order of seat. Whoever is even has none, so that sitting down does not change a tally.
    lines: Results
    held: int  # chips in pots that were set aside, which are in nobody's line
    chip_value: Name
    currency: Name
    # A Ready has neither. A club's own record of how a night ended may.
    revision: int = 0  # grows with whatever has changed the lines since that hand
    closed: bool = False


def tally(state: TableState) -> Tally:
    """As of the last settled hand, at a table whose rules name a club."""
    settled = state.lasting.hands - (state.running is not None)
    return tally_after(settled, state.table_id, state.rules, state.lasting)


def tally_after(hands: int, table_id: bytes, rules: Rules, lasting: LastingState) -> Tally:
    if rules.club is None:
        raise ValueError("the table belongs to no club")
    nets = dict.fromkeys((seat.key for seat in lasting.seats), 0)
    for seat in lasting.seats:
        nets[seat.key] += seat.stack - seat.bought
    people = [seat for seat in lasting.seats if seat.owner is None and nets[seat.key]]
    lines = tuple(Result(seat.key, seat.name, nets[seat.key]) for seat in people)
    held = sum(pot.chips for pot in lasting.pots_aside)
    worth = rules.chip_value, rules.currency
    return Tally(rules.club.id, table_id, rules.founded_at, hands, lines, held, *worth)


def digest(tally: Tally) -> bytes:
    return hashlib.sha256(_LABEL + encode(tally)).digest()
