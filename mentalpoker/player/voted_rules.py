"""Which changes of the rules a person must accept before being dealt in under them."""

import math

from msgspec.structs import replace

from mentalpoker.table.amendments import changes
from mentalpoker.table.messages import ChangeRules
from mentalpoker.table.rules import Rules

_LONGEST_WAIT = 600  # seconds; with more, whoever is losing a hand could sit on it all night


def of(rules: Rules) -> ChangeRules:
    """The present value of each rule that a vote can change."""
    names = [name for name in ChangeRules.__struct_fields__ if name != "unit"]
    return ChangeRules(**{name: getattr(rules, name) for name in names})


def to_accept(rules: Rules, known: ChangeRules) -> ChangeRules | None:
    """The rules that could cost the person more than those they know."""
    old = changes(known)
    new = changes(of(rules)).items() - old.items()
    risky = {name: value for name, value in new if _is_risky(name, old[name], value)}
    return ChangeRules(**risky) if risky else None


def with_harmless(rules: Rules, known: ChangeRules) -> ChangeRules:
    """A change that needs no yes is known at once, so that undoing it needs one."""
    risky, old = changes(to_accept(rules, known)), changes(known)
    return replace(of(rules), **{name: old[name] for name in risky})


def with_backed(change: ChangeRules, known: ChangeRules) -> ChangeRules:
    return replace(known, **changes(change) | {"unit": None})


def _is_risky(name: str, old: int, new: int) -> bool:
    match name:
        case "sealed":
            return not new
        case "straddle" | "bomb_pot_every":
            return bool(new)
        case "clock":
            return not (old or math.inf) < (new or math.inf) <= _LONGEST_WAIT
        case "grace" | "time_bank":
            return not old < new <= _LONGEST_WAIT
    return False
