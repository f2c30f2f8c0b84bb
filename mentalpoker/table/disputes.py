"""Chips whose owner the log leaves open: who is waited for, and what each answer would come to."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from games.rules.pots import divide
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import dispatch, set_aside_pots, tournament
from mentalpoker.table.errors import Refused
from mentalpoker.table.hand import TableHand
from mentalpoker.table.lasting_state import SetAsidePot
from mentalpoker.table.messages import IN_HAND, Claim
from mentalpoker.table.rules import Dispute, DisputeKind, Reading, Result
from mentalpoker.table.state import TableState
from netmesh.chain.events import Said

CLAIM_SECONDS = 7 * 86_400


@dataclass(frozen=True)
class OutsideLog:
    """What a copy of a table knows that its log could not take in."""

    missing: Sequence[int] = ()  # the seats for want of which it cannot go on
    convicted: Collection[bytes] = ()  # keys that are proved to have lied about the log
    claims: Sequence[Said] = ()  # signed, and never committed
    deadlines: Mapping[int, int] = field(default_factory=dict)  # for a claim, by hand


def disputes(state: TableState, known: OutsideLog) -> list[Dispute]:
    found = [_pot(state, pot, known) for pot in claimed_pots(state, known.claims)]
    if state.running:
        found.append(_hand(state, state.running, known))
    elif tournament.is_stopped(state):
        found.append(_tournament(state))
    return found


def awaited(state: TableState) -> list[int]:
    """The seats whose messages the hand in play lacks."""
    return sorted({seat for seat, task in state.duties if task in IN_HAND})


def claimed_pots(state: TableState, claims: Sequence[Said]) -> Iterator[SetAsidePot]:
    """A claim is its own proof, so one that came when nothing could commit still counts."""
    for pot in state.lasting.pots_aside:
        for said in claims:
            pot = with_late_claim(state, pot, said) or pot
        yield pot


def read_claim(state: TableState, said: Said) -> Claim | None:
    with suppress(Refused):
        claim = dispatch.read(state, said.body)
        if isinstance(claim, Claim) and state.seat(claim.seat).key == said.author:
            return claim
    return None


def with_late_claim(state: TableState, pot: SetAsidePot, said: Said) -> SetAsidePot | None:
    """None unless the message is a true claim that this hand still waits for."""
    claim = read_claim(state, said)
    if claim and claim.hand == pot.tag and claim.seat in pot.awaited:
        with suppress(ProofError):
            return set_aside_pots.with_claim(state, pot, claim)
    return None


def if_forfeited(play: TableHand, losers: Collection[int]) -> dict[int, int] | None:
    """Each seat's gain in an unfinished hand if these forfeit.

    The rest tie, each for the side pots that their own bets reach. So nobody wins a bet that they
    have not called, and no bet that they have yet to answer makes their share smaller.
    """
    hand, seats = play.record().replay(), play.deal.seats
    if all(seats[index] in losers for index in hand.live):
        return None
    for index in list(hand.live):
        if seats[index] in losers:
            hand.kill(index)
    gains = [after - before for after, before in zip(hand.stacks, play.deal.stacks, strict=True)]
    shares = tied_shares([-gain for gain in gains], hand.live) if sum(gains) else {}
    return {seat: gains[index] + shares.get(index, 0) for index, seat in enumerate(seats)}


def tied_shares(bets: Sequence[int], live: Sequence[int]) -> dict[int, int]:
    shares, levels = dict.fromkeys(live, 0), sorted({bets[index] for index in live})
    for level in levels:
        reached = sum(bets if level == levels[-1] else (min(bet, level) for bet in bets))
        takers = [index for index in live if bets[index] >= level]
        pot = reached - sum(shares.values())
        for index, share in zip(takers, divide(pot, len(takers)), strict=True):
            shares[index] += share
    return shares


def _hand(state: TableState, play: TableHand, known: OutsideLog) -> Dispute:
    number, seats, missing = play.deal.number, play.deal.seats, known.missing
    # Whoever has gone has the loss in their line already.
    booked = {seat: state.stack(state.seat(seat)) - state.seat(seat).stack for seat in seats}

    def changes(losers: Collection[int]) -> tuple[Result, ...]:
        gains = if_forfeited(play, losers) or {}
        return _results(state, {seat: gain - booked[seat] for seat, gain in gains.items()})

    chips, held = play.pot, -sum(booked.values())
    liars = [seat for seat in play.cards.live if state.seat(seat).key in known.convicted]
    if liars and (counted := changes(liars)):
        return Dispute(DisputeKind.FORFEIT, number, chips, held, state.names(liars), counted)
    # Nobody can prove which side of a broken link walked away, so both are worked out.
    sides = (missing, [seat for seat in seats if seat not in missing]) if missing else ()
    readings = tuple(
        Reading(state.names(side), gains) for side in sides if side and (gains := changes(side))
    )
    waits_for = state.names(awaited(state))
    return Dispute(DisputeKind.HAND, number, chips, held, waits_for, (), readings)


def _pot(state: TableState, pot: SetAsidePot, known: OutsideLog) -> Dispute:
    number, chips = pot.deal.number, pot.chips
    if pot.shares:
        return Dispute(DisputeKind.POT_WON, number, chips, chips, (), _results(state, pot.won))
    absent = pot.awaited
    # An opponent who keeps their keys back after the absentee has opened counts as the absent one.
    loser = pot.absentee if pot.absentee in absent else absent[0]
    counted = _results(state, {seat: chips for seat in pot.seats if seat != loser})
    until = known.deadlines.get(number, 0)
    return Dispute(DisputeKind.POT, number, chips, chips, state.names(absent), counted, (), until)


def _tournament(state: TableState) -> Dispute:
    seats = tournament.contesting(state)
    absent = [seat for seat in seats if not seat.is_present]
    present = [seat.id for seat in seats if seat not in absent]
    gains = {seat.id: -seat.stack for seat in absent}
    chips, names = -sum(gains.values()), state.names(gains)
    gains |= zip(present, divide(chips, len(present)), strict=True) if present else ()
    readings = (Reading(names, _results(state, gains)),) if present else ()
    return Dispute(DisputeKind.TOURNAMENT, state.lasting.hands, chips, 0, names, (), readings)


def _results(state: TableState, chips: Mapping[int, int]) -> tuple[Result, ...]:
    return tuple(Result(state.seat(s).key, state.seat(s).name, net) for s, net in chips.items())
