"""Levels and change rules: "Stakes" in docs/checkpoints.md and docs/game-format.md."""

from operator import add, floordiv, mul, sub

from tests.support.reference.game import STAKES

MOST = 2**53


def filled(stated):
    big = stated.get("bigblind", 0)
    least = stated.get("minbet", big or 1)
    most = stated.get("maxbet", 0)
    return [
        stated.get("ante", 0),
        min(stated.get("smallblind", (big + 1) // 2), big),
        big,
        min(stated.get("bringin", (least + 1) // 2), least),
        least,
        stated.get("bigbet", min(2 * least, MOST)),
        most and max(most, least),
    ]


def unit_of(stakes):
    named = dict(zip(STAKES, stakes, strict=True))
    return named["bigblind"] or max(named["minbet"], named["ante"])


def own_unit(game):
    return unit_of(filled({name: stake.start for name, stake in game.stakes.items()}))


def scaled(game, value, unit):
    own = own_unit(game)
    return value and min(max((2 * value * unit + own) // (2 * own), 1), MOST)


def stakes_at(game, values, unit):
    stated = zip(game.stakes, values, strict=True)
    return filled({name: scaled(game, value, unit) for name, value in stated})


def first_levels(game, unit):
    unit, values = unit or own_unit(game), [stake.start for stake in game.stakes.values()]
    return [stakes_at(game, values, unit), unit, values, [0] * len(values), [0] * len(values)]


def evaluate(expression, **names):
    stack, operators = [], {"+": add, "-": sub, "*": mul, "/": floordiv}
    for term in expression:
        if term not in operators:
            stack.append(names[term] if term in names else int(term))
        elif term == "/" and stack[-1] == 0:
            return names["value"]
        else:
            stack[-2:] = [operators[term](*stack[-2:])]
    return min(max(stack[0], 1), MOST)


def change(game, levels, deals, minutes):
    _, unit, values, at_deal, at_minute = levels
    for at, stake in enumerate(game.stakes.values()):
        if 0 < stake.deals <= deals - at_deal[at] or 0 < stake.minutes <= minutes - at_minute[at]:
            values[at] = evaluate(stake.expression, value=values[at], deals=deals, minutes=minutes)
            at_deal[at], at_minute[at] = deals, minutes
    levels[0] = stakes_at(game, values, unit)
