"""Changes of the rules: "Changing the rules" in docs/refusals.md."""

from msgspec.structs import replace

from tests.support.reference.messages import CHANGES, refuse


def values(motion):
    pairs = zip(CHANGES, motion[1:], strict=True) if motion else ()
    return {name: value for name, value in pairs if value is not None}


def changed(rules, unit, changes):
    rest = {name: value for name, value in changes.items() if name != "unit"}
    return replace(rules, **rest), changes.get("unit", unit)


def check(table, motion):
    old, unit = changed(table.rules, table.lobby.mix[3], table.pending)
    new, new_unit = changed(old, unit, values(motion))
    fixed = set(values(motion)) - {"clock", "grace", "time_bank", "odds"}
    refuse("fixed-terms", old.tournament and fixed)
    refuse("too-short", 0 < new.clock < 10 and not 0 < old.clock <= new.clock)
    refuse("too-short", new.grace < 10 and new.grace < old.grace)
    refuse("bad-rules", not new.least_buy_in <= new.chips <= new.most)
    refuse("no-change", (new, new_unit) == (old, unit))
    named = [values(motion).get(name) for name in ("chips", "least_buy_in")]
    refuse("bad-rules", (least := raised(table, motion)) and least not in named)


def smallest_stack(rules):
    return max(1, rules.least_buy_in) if rules.least_buy_in or rules.most_buy_in else rules.chips


def raised(table, motion):
    old, _ = changed(table.rules, 0, table.pending)
    least = smallest_stack(changed(old, 0, values(motion))[0])
    return least if least > smallest_stack(old) and not table.lobby.started else 0


def adopt(table, motion, yes):
    lobby, least = table.lobby, raised(table, motion)
    keys = {lobby.seats[person].key for person in yes}
    for seat in lobby.seats:
        if seat.key in keys and seat.stack < least:
            seat.stack = seat.bought = least
    table.pending |= values(motion)


def enact(table):
    lobby, old, pending = table.lobby, table.rules, table.pending
    if table.running or not pending:
        return
    table.rules, unit = changed(old, lobby.mix[3], pending)
    if "unit" in pending:
        lobby.mix, lobby.progress = [*lobby.mix[:3], unit], []
    every = values(lobby.amended) | pending | {"unit": None}
    lobby.amended, table.pending = ["ChangeRules", *map(every.get, CHANGES)], {}
    for seat in lobby.seats:
        seat.time_bank = max(0, seat.time_bank + table.rules.time_bank - old.time_bank)
        if not lobby.started:
            seat.stack = seat.bought = min(seat.stack, table.rules.most)
