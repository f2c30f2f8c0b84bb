"""Who the table is waiting for, why, and for how long."""

import math

from games.text.wording import listed
from games.turns import BetTurn
from mentalpoker.client.view import Wait
from mentalpoker.player.admission import is_asking
from mentalpoker.player.peer import Peer
from mentalpoker.table import next_hand, set_aside_pots
from mentalpoker.table.duties import REASONS
from mentalpoker.table.messages import IN_HAND, Task
from mentalpoker.table.state import Duty
from netmesh.chain.election_rule import is_majority
from netmesh.identity import fingerprint

_BETWEEN_HANDS = (Task.CHOOSE, Task.READY, Task.DECK_PASS, Task.SIGN)


def missing_seats(peer: Peer) -> list[int]:
    """Those for want of whom the table cannot go on."""
    state, status = peer.state, peer.status
    if peer.doorstep:
        return list(peer.doorstep.missing)
    if not status.can_commit:
        gone = state.members - status.heard
        return [seat.id for seat in state.lasting.seats if seat.key in gone and not seat.is_gone]
    # With two members, one statement is no majority.
    return sorted({duty.seat for duty in peer.stated if len(state.members) <= 2})


def is_stuck(peer: Peer) -> bool:
    """Whether it will take someone's return, and not just an election, for the table to go on."""
    status = peer.status
    has_majority = is_majority(status.heard - status.convicted, status.members)
    is_held_up = len(status.members) <= 2 and any(d.task in IN_HAND for d in peer.stated)
    return bool(status.halted) or not has_majority or is_held_up


def halt_text(peer: Peer) -> str:
    names = {seat.key: seat.name for seat in peer.state.people}
    liars = listed([names.get(key) or fingerprint(key) for key in sorted(peer.status.convicted)])
    start = peer.status.halted
    return f"Two histories were committed from entry {start} on, because {liars} signed a lie."


def stalled_text(peer: Peer) -> str:
    if peer.status.halted:
        return halt_text(peer)
    names = listed([peer.state.seat(seat).name for seat in missing_seats(peer)])
    if not names or peer.state.lasting.closed:
        return ""
    return f"Play needs more than half of the members, and waits for {names}. Nothing is lost."


def current_wait(peer: Peer, stalled_since: float) -> Wait | None:
    state = peer.state
    if peer.doorstep and not peer.doorstep.missing:
        reason = "to vote on your request"
        return Wait(("the table",), reason, stalled_since, None) if is_asking(peer) else None
    if not peer.status.can_commit and not state.lasting.closed:
        names = tuple(state.seat(seat).name for seat in missing_seats(peer))
        if names:
            return Wait(names, "to reconnect", stalled_since, None)
        return Wait(("the table",), "to elect a sequencer", stalled_since, None)
    for task in IN_HAND if state.running else _BETWEEN_HANDS:
        if duties := [duty for duty in state.duties.values() if duty.task is task]:
            return _wait_for(peer, duties)
    if state.lasting.started and not state.lasting.closed and not next_hand.roster(state):
        return Wait(("more players",), "to sit in", stalled_since, None)
    return None


def _wait_for(peer: Peer, duties: list[Duty]) -> Wait:
    state, clocks = peer.state, peer.clocks
    silent = [duty for duty in duties if clocks.is_silent(state.seat(duty.seat).key)]
    duty, *_ = duties = silent or duties
    left = clocks.left_to_answer(state, duty)
    names = [state.seat(each.seat).name for each in duties]
    reason = "to reconnect" if silent else REASONS[duty.task]
    turn = state.play and state.play.hand.turn
    if duty.task is Task.DECIDE and turn and not silent and left > 0:
        consequence = "a check or a fold" if isinstance(turn, BetTurn) else "the clock decides"
    else:
        left = clocks.left_to_overdue(state, duty)
        forfeit = f"{names[0]} forfeits" if len(names) == 1 else "they forfeit"
        consequence = f"{forfeit} the hand" if duty.task in IN_HAND else "the deal goes ahead"
        if duty.task in IN_HAND and state.play and state.play.is_all_in(duty.seat):
            reason = f"{reason} (an all-in gets longer)" if silent else reason
            if silent and set_aside_pots.cards_to_keep(state, state.play) is not None:
                consequence = "the pot is set aside"
    has_deadline = clocks.running and 0 < left < math.inf
    return Wait(
        tuple(names),
        reason,
        peer.first_seen.get(duty, peer.now),
        peer.now + left if has_deadline else None,
        consequence if has_deadline else "",
    )
