"""Changing a table's rules by vote. A hand is played to its end by the rules it was dealt under."""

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


def check(state: TableState, change: ChangeRules) -> None:
    wanted, before = changes(change), next_rules(state)
    if before.tournament and not wanted.keys() <= _OPEN_IN_A_TOURNAMENT:
        raise Refused("fixed-terms")
    after, unit = amended(before, change), changes(state.amending).get("unit")
    if after == before and change.unit in (None, unit or state.lasting.mix.unit):
        raise Refused("no-change/rules")
    # A seat that a program plays signs for any rules, and must still have the time to answer.
    is_clock_cut = 0 < after.clock < min(LEAST_SECONDS, before.clock or LEAST_SECONDS)
    if is_clock_cut or after.grace < min(LEAST_SECONDS, before.grace):
        raise Refused("too-short", LEAST_SECONDS)
    check_buy_ins(after)


def adopt(state: TableState, change: ChangeRules) -> None:
    state.amending = _joined(state.amending, change)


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


def _joined(earlier: ChangeRules | None, later: ChangeRules) -> ChangeRules:
    return ChangeRules(**changes(earlier) | changes(later))
