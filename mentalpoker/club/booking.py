"""Turns a table into the records that put its night in the club's books."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from mentalpoker.club.club import Club
from mentalpoker.club.nights import night_name
from mentalpoker.club.records import Results, Signature, Signed, Stance
from mentalpoker.club.tally_tree import grow
from mentalpoker.table.disputes import OutsideLog
from mentalpoker.table.earlier_nights import signers
from mentalpoker.table.ledger import counted, tonight, totals
from mentalpoker.table.rules import Night, Result
from mentalpoker.table.state import TableState
from mentalpoker.table.tally import LINK_BYTES, NO_PAST, Tally, digest, extended, link, tally
from netmesh.chain.entries import Message
from netmesh.wire import decode

Hand = tuple[Tally, Sequence[bytes]]  # the tally before it, and the Readies that signed that


class Account(NamedTuple):
    """One copy's word on a night."""

    results: Sequence[Results]  # the last tally, and then an ending if the ledger says more
    players: Sequence[bytes]
    hands: Sequence[Hand]


def account(
    state: TableState, known: OutsideLog, hands: Sequence[Hand], key: bytes = b""
) -> Account:
    """`hands` has every hand that was dealt, in order. `key` is ours, if we played."""
    last, night = tally(state), tonight(state, known)
    trail = b"".join(link(before) for before, _ in hands[: last.hands])
    results = [Results(last, trail, state.lasting.closed)]
    dealt, person = {line.key for line in last.lines}, state.person(key)
    # Whoever leaves a tournament goes on posting, and will not be there to sign for it.
    forfeit = _stacks_left(state, key) if person and person.is_gone else 0
    lines = (replace(x, net=x.net - forfeit * (x.key == key)) for x in _lines(night))
    if (shown := tuple(x for x in lines if x.net or x.key in dealt)) != last.lines:
        news = state.index + len(known.claims) + len(known.convicted)
        results.append(ending(results[0], shown, revision=news))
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
        return cls(
            tally(state), state.net(key) - max(at_stake, _stacks_left(state, key)), state.members
        )


def accept_own_line(club: Club, seen: LastSeen) -> None:
    """Signs for our result in hands that went on without us, if the table can have given it.

    Most of the table must stand behind that very tally, since they could have timed us out.
    """
    night, roster = night_name(seen.tally), club.roster
    records = [held for held in club.records.of(Results) if night_name(held.record.tally) == night]
    after = [
        node
        for node in grow(records, roster)
        if node.parent and any(each.results.tally == seen.tally for each in node.parent.lineage())
    ]
    later = [node for node in after if not node.is_ending]
    given_up = (n.nets.get(club.me, 0) for n in after if n.is_ending and club.me in n.signers)
    if min(given_up, default=seen.least + 1) <= seen.least < _line(seen.tally, club.key):
        return  # We signed for the most that we could lose, and a later line would take that back.
    voters = {roster.person_of.get(key, key) for key in seen.members}
    groups = voters, voters & roster.names.keys()  # Guests' keys are free.
    signed = [node for node in later if club.me in node.signers]
    for node in reversed(later):
        is_upheld = all(2 * len(node.backers & group) > len(group) for group in groups)
        line = node.nets.get(club.me, 0)
        if is_upheld and line >= seen.least and set(signed) <= set(node.lineage()):
            if not (signed and signed[-1].nets.get(club.me) == line):
                club.sign(node.results, Stance.OWN_LINE)
            return


def _line(results: Tally, key: bytes) -> int:
    return sum(line.net for line in results.lines if line.key == key)


def _stacks_left(state: TableState, key: bytes) -> int:
    """What this person still has in a tournament that is under way."""
    is_under_way = state.rules.tournament and not state.lasting.closed
    return sum(map(state.stack, state.seats_of(key))) if is_under_way else 0


def bears_out(ours: Night, later: Night, key: bytes) -> bool:
    """For a night that we left early: our line is right, and everyone we met signed their own."""
    lines = [{x.key: x.net for x in _lines(night)} for night in (ours, later)]
    return lines[0].get(key) == lines[1].get(key) and lines[0].keys() - {key} <= signers(later)


def _lines(night: Night) -> tuple[Result, ...]:
    """What the ledger's payments go by."""
    nets = {result.key: result.net for result in totals([counted(night)])}
    return tuple(replace(line, net=nets[line.key]) for line in night.results)
