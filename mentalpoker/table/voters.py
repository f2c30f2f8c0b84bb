"""Who has a say in a motion, and how many of them it takes."""

from typing import NamedTuple

from mentalpoker.table.lobby import Seat
from mentalpoker.table.requests import Admission, BombPot, ChangeGame, Dismiss, Motion, Remove
from mentalpoker.table.state import State


class Electorate(NamedTuple):
    seats: frozenset[int]
    needed: int  # votes for

    def is_lost(self, against: list[int]) -> bool:
        return len(self.seats.difference(against)) < self.needed


def electorate(state: State, motion: Motion) -> Electorate:
    if state.is_signed_tournament and isinstance(motion, ChangeGame | BombPot):
        # The absent post whatever a hand costs, so each must have agreed to it.
        seats = [seat for seat in state.people if _is_in_tournament(state, seat)]
        return Electorate(frozenset(seat.id for seat in seats), max(1, len(seats)))
    started = state.lobby.started
    people = [seat for seat in state.people if not seat.is_gone and (started or not seat.away)]
    seats = [seat for seat in people if _has_say(state, seat, motion)] or people
    needed = len(seats) // 2 + 1
    if isinstance(motion, Admission):
        # An unattended seat says yes to anyone, so it has no vote. It still counts in the number
        # needed, or two people of five could vote in the keys that make them a majority.
        seats = [seat for seat in seats if not seat.unattended] or seats
        needed = min(needed, max(1, len(seats)))
    return Electorate(frozenset(seat.id for seat in seats), needed)


def _has_say(state: State, seat: Seat, motion: Motion) -> bool:
    if not state.version.has_wide_votes:
        return seat.stack > 0
    if state.set_aside_for(seat.key) or any(each.stack for each in state.seats_of(seat.key)):
        return True
    # Every member is a share of the majority that keeps the clock, with chips or without.
    is_about_people = isinstance(motion, Admission | Remove | Dismiss)
    can_rebuy = state.rules.rebuys and state.rules.tournament is None
    return not seat.away and (is_about_people or can_rebuy)


def _is_in_tournament(state: State, seat: Seat) -> bool:
    return any(each.stack and each.place is not None for each in state.seats_of(seat.key))
