"""Turns a table into the records that put its night in the club's books."""

from collections.abc import Iterable

from msgspec.structs import replace

from mentalpoker.club.club import Club
from mentalpoker.club.record_set import Held
from mentalpoker.club.records import Results, Signature, Signed, Stance
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.ledger import counted, tonight, totals
from mentalpoker.table.rules import DisputeKind, Night, Result
from mentalpoker.table.state import TableState
from mentalpoker.table.tally import Tally, tally
from netmesh.chain.entries import Message
from netmesh.wire import decode

# A pot that has been run out, or a liar's forfeit, is a later word than a pot that is waited for.
_LATER = DisputeKind.POT_WON, DisputeKind.FORFEIT


def final_results(state: TableState, known: OutsideLog) -> Results:
    """What the ledger's payments go by. It is the last Ready's tally unless more has happened."""
    signed, night = tally(state), tonight(state, known)
    lines = _lines(night)
    bets_left = sum(seat.stack - state.stack(seat) for seat in state.lasting.seats)
    rulings = sum(1 + (each.kind in _LATER) for each in night.disputes if each.counted)
    held, closed = -sum(line.net for line in lines), state.lasting.closed
    return Results(
        replace(signed, lines=lines, held=held, revision=bets_left + rulings, closed=closed)
    )


def carried_over(state: TableState, night: Night) -> Results:
    """An earlier night that the club's first table continues."""
    lines, first = _lines(night), tally(state)
    held = -sum(line.net for line in lines)
    return Results(
        Tally(
            first.club, night.table_id, night.founded_at, 1, lines, held,
            first.chip_value, first.currency, closed=True,
        )
    )  # fmt: skip


def book(
    club: Club,
    results: Results,
    players: Iterable[bytes],
    hands: Iterable[tuple[Tally, Iterable[bytes]]],
) -> None:
    """Signs how the night stands. Any player who has not is held to the last hand they played.

    `hands` gives each hand's tally and the Readies that signed it, the latest first.
    """
    unsigned = set(players) - club.sign(results, Stance.PLAYED).signers(Stance.PLAYED, Stance.READY)
    for before, readies in hands if unsigned else ():
        proofs = {decode(ready, Message).author: ready for ready in readies}
        if unsigned & proofs.keys():
            signatures = (Signature(key, Stance.READY, proof) for key, proof in proofs.items())
            club.add(Signed(club.sign(Results(before), Stance.CARRIED).body, tuple(signatures)))
            unsigned -= proofs.keys()
            if not unsigned:
                return


def may_have_lost(
    state: TableState, key: bytes, line: int, results: Iterable[Held[Results]]
) -> bool:
    """Whether the table can have given this line to someone whose copy of it stops here.

    Most of its members must say so, since they could have timed that player out, and it must cost
    no more than the bets already made.
    """
    play, backers = state.running, set[bytes]()
    seats = [seat for seat in state.seats_of(key) if state.stack(seat) == seat.stack]
    at_stake = sum(play.put_in(seat.id) for seat in seats) if play else 0
    for held in results:
        said = held.record.tally
        is_later = said.table_id == state.table_id and said.hands >= state.lasting.hands
        if is_later and sum(each.net for each in said.lines if each.key == key) == line:
            backers |= held.signers(Stance.PLAYED, Stance.READY) & state.members
    return line >= state.net(key) - at_stake and 2 * len(backers) > len(state.members)


def line_in(night: Night, key: bytes) -> int:
    return sum(line.net for line in _lines(night) if line.key == key)


def _lines(night: Night) -> tuple[Result, ...]:
    nets = {result.key: result.net for result in totals([counted(night)])}
    return tuple(replace(line, net=nets[line.key]) for line in night.results if nets[line.key])
