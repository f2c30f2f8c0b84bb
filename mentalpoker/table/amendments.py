"""Changing a table's rules by vote. A hand is played to its end by the rules it was dealt under."""

from collections.abc import Iterable
from typing import Any

from msgspec.structs import asdict, replace

from mentalpoker.table.errors import Refused
from mentalpoker.table.events import RulesChanged
from mentalpoker.table.lasting_state import LastingState
from mentalpoker.table.messages import ChangeRules
from mentalpoker.table.rules import Rules, check_buy_ins
from mentalpoker.table.state import TableState

LEAST_SECONDS = 10  # to which a vote can cut the clock or the grace period
_OPEN_IN_A_TOURNAMENT = {"clock", "grace", "time_bank", "odds"}


def changes(change: ChangeRules | None) -> dict[str, Any]:
    """The new values, by the name of the rule."""
    values = asdict(change) if change else {}
    return {name: value for name, value in values.items() if value is not None}


def amended(rules: Rules, change: ChangeRules | None) -> Rules:
    """All but the stakes, which belong to the table's mix."""
    return replace(rules, **{name: new for name, new in changes(change).items() if name != "unit"})


def rules_in_force(rules: Rules, lasting: LastingState) -> Rules:
    """A table's first rules, with the games, stakes and all else that its votes have changed."""
    return replace(amended(rules, lasting.amended), mix=lasting.mix)


def next_rules(state: TableState) -> Rules:
    """As they will be once the hand in play is over."""
    return amended(state.rules, state.amending)


def next_unit(state: TableState) -> int:
    return (state.amending and state.amending.unit) or state.lasting.mix.unit


def restored(first: Rules, change: ChangeRules | None) -> Rules:
    """With the changes that someone says were voted. Raises ValueError if no votes could be."""
    try:
        if change and change.unit:
            raise Refused("fixed-terms")
        if change:
            _check_values(first, change)
    except Refused:
        raise ValueError("its rules are not ones that votes could have made") from None
    return amended(first, change)


def check(state: TableState, change: ChangeRules) -> None:
    before = next_rules(state)
    _check_values(before, change)
    if amended(before, change) == before and change.unit in (None, next_unit(state)):
        raise Refused("no-change/rules")
    # Its backers buy up to this stack, so it must not depend on what another vote does first.
    if _raised_stack(state, change) not in (0, change.chips or 0, change.least_buy_in or 0):
        raise Refused("bad-rules/unnamed-stack")


def adopt(state: TableState, change: ChangeRules, backers: Iterable[int]) -> None:
    """Nobody votes in a least stack for others only, and nobody else is made to buy it."""
    least = _raised_stack(state, change)
    for backer in backers:
        for seat in state.seats_of(state.seat(backer).key):
            if seat.stack < least:
                seat.stack = seat.bought = least
    state.amending = _joined(state.amending, change)


def drop_stakes(state: TableState) -> None:
    """A change of game brings its own, which replace any that are still waiting."""
    if state.amending:
        rest = replace(state.amending, unit=None)
        state.amending = rest if changes(rest) else None


def bring_into_force(state: TableState) -> None:
    change, lasting, before = state.amending, state.lasting, state.rules
    if change is None or state.running:
        return
    state.amending, state.rules = None, amended(before, change)
    lasting.amended = replace(_joined(lasting.amended, change), unit=None)
    if change.unit:
        lasting.mix, lasting.progress = replace(lasting.mix, unit=change.unit), []
    _, most = state.rules.buy_in_range
    for seat in lasting.seats:
        seat.time_bank = max(0, seat.time_bank + state.rules.time_bank - before.time_bank)
        if not lasting.started:  # or a host could take a deep stack, and then forbid them
            seat.stack = seat.bought = min(seat.stack, most)
    state.tell(RulesChanged(change, lasting.hands + 1))


def _check_values(before: Rules, change: ChangeRules) -> None:
    if before.tournament and not changes(change).keys() <= _OPEN_IN_A_TOURNAMENT:
        raise Refused("fixed-terms")
    after = amended(before, change)
    # A seat that a program plays signs for any rules, and must still have the time to answer.
    is_clock_cut = 0 < after.clock < min(LEAST_SECONDS, before.clock or LEAST_SECONDS)
    if is_clock_cut or after.grace < min(LEAST_SECONDS, before.grace):
        raise Refused("too-short", LEAST_SECONDS)
    check_buy_ins(after)


def _raised_stack(state: TableState, change: ChangeRules) -> int:
    """The least that one could then sit down with, if this raises it before the start, or 0."""
    before = next_rules(state)
    least = amended(before, change).least_first_stack
    return least if least > before.least_first_stack and not state.lasting.started else 0


def _joined(earlier: ChangeRules | None, later: ChangeRules) -> ChangeRules:
    return ChangeRules(**changes(earlier) | changes(later))
