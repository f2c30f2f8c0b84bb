"""Turns a table into the records that put its night in the club's books."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from msgspec.structs import replace

from mentalpoker.club.club import Club
from mentalpoker.club.nights import night_name
from mentalpoker.club.records import Results, Signature, Signed, Stance
from mentalpoker.club.tally_tree import grow
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.ledger import counted, tonight, totals
from mentalpoker.table.rules import DisputeKind, Night, Result
from mentalpoker.table.state import TableState
from mentalpoker.table.tally import LINK_BYTES, NO_PAST, Tally, digest, extended, link, tally
from netmesh.chain.entries import Message
from netmesh.wire import decode

# A pot that has been run out, or a liar's forfeit, is a later word than a pot that is waited for.
_LATER = DisputeKind.POT_WON, DisputeKind.FORFEIT

Hand = tuple[Tally, Sequence[bytes]]  # the tally before it, and the Readies that signed that


class Account(NamedTuple):
    """One copy's word on a night."""

    results: Sequence[Results]  # the last tally, and then an ending if the ledger says more
    players: Sequence[bytes]
    hands: Sequence[Hand]


def account(state: TableState, known: OutsideLog, hands: Sequence[Hand]) -> Account:
    """`hands` has every hand that was dealt, in order."""
    last, night = tally(state), tonight(state, known)
    trail = b"".join(link(before) for before, _ in hands[: last.hands])
    results = [Results(last, trail, state.lasting.closed)]
    dealt = {line.key for line in last.lines}
    if (lines := tuple(x for x in _lines(night) if x.net or x.key in dealt)) != last.lines:
        bets_left = sum(seat.stack - state.stack(seat) for seat in state.lasting.seats)
        rulings = sum(1 + (each.kind in _LATER) for each in night.disputes if each.counted)
        results.append(ending(results[0], lines, 1 + bets_left + rulings))
    if readies := [
        each.signed for each in state.readies.values() if each.ready.terms.tally == digest(last)
    ]:
        hands = [*hands, (last, readies)]  # for a hand that was never dealt
    return Account(results, [seat.key for seat in state.people], hands)


def ending(last: Results, lines: tuple[Result, ...], revision: int) -> Results:
    """For bets left in an unfinished hand, and for pots that were set aside."""
    before, held = last.tally, -sum(line.net for line in lines)
    past = extended(before.past, link(before))
    after = replace(before, hands=before.hands + 1, lines=lines, held=held, past=past)
    return Results(after, last.trail + link(before), last.closed, min(revision, 10**9))


def book(club: Club, night: Account) -> None:
    """Signs how the night stands. Any player who has not is held to the last hand they played."""
    last, *_ = (club.sign(results, Stance.PLAYED) for results in night.results)
    unsigned = set(night.players) - last.signers(Stance.PLAYED, Stance.READY)
    for before, readies in reversed(night.hands):
        if not unsigned:
            return
        proofs = {decode(ready, Message).author: ready for ready in readies}
        if unsigned & proofs.keys():
            results = Results(before, night.results[0].trail[: before.hands * LINK_BYTES])
            signatures = (Signature(key, Stance.READY, proof) for key, proof in proofs.items())
            club.add(Signed(club.sign(results, Stance.CARRIED).body, tuple(signatures)))
            unsigned -= proofs.keys()


def carried_over(state: TableState, night: Night) -> Results:
    """An earlier night that the club's first table continues."""
    lines = _lines(night)
    named = replace(tally(state), table_id=night.table_id, founded_at=night.founded_at)
    held = -sum(line.net for line in lines)
    return Results(replace(named, hands=0, lines=lines, held=held, past=NO_PAST), b"", closed=True)


class LastSeen(NamedTuple):
    """Where our own copy of a table stops."""

    tally: Tally
    least: int  # our result if we lost every bet that we had made by then
    members: frozenset[bytes]  # the table's

    @classmethod
    def at(cls, state: TableState, key: bytes) -> "LastSeen":
        play = state.running
        seats = [seat for seat in state.seats_of(key) if state.stack(seat) == seat.stack]
        at_stake = sum(play.put_in(seat.id) for seat in seats) if play else 0
        return cls(tally(state), state.net(key) - at_stake, state.members)


def accept_own_line(club: Club, seen: LastSeen) -> None:
    """Signs for our result in a hand that went on without us, once, if the table can have given it.

    Most of the table must stand behind that very tally, since they could have timed us out.
    """
    night = night_name(seen.tally)
    records = [held for held in club.records.of(Results) if night_name(held.record.tally) == night]
    nodes, voters = (
        grow(records, club.roster),
        {club.roster.person_of.get(k, k) for k in seen.members},
    )
    ours = next((n for n in nodes if n.results.tally == seen.tally and not n.is_ending), None)
    later = [node for node in ours.branch()[1:] if not node.is_ending] if ours else []
    if any(club.me in node.signers for node in later):
        return
    for node in later:
        backers = voters.intersection(chain(*(each.vouchers for each in node.branch())))
        if 2 * len(backers) > len(voters) and node.nets.get(club.me, 0) >= seen.least:
            club.sign(node.results, Stance.OWN_LINE)
            return


def line_in(night: Night, key: bytes) -> int:
    return sum(line.net for line in _lines(night) if line.key == key)


def _lines(night: Night) -> tuple[Result, ...]:
    """What the ledger's payments go by."""
    nets = {result.key: result.net for result in totals([counted(night)])}
    return tuple(replace(line, net=nets[line.key]) for line in night.results)
