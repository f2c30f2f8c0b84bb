"""Reads a game file's stakes, and the <ChangeRules> that raise them."""

from games.format.xml_reader import ElementReader
from games.rules.expression import MAX_CHIPS, ExpressionError, parse_expression
from games.rules.model import Stake, StakeRule
from games.text.wording import printable

MAX_INT32 = 2**31 - 1

# The first of each pair may not start above the second.
_ORDERED = (
    (Stake.SMALL_BLIND, Stake.BIG_BLIND),
    (Stake.MIN_BET, Stake.MAX_BET),
    (Stake.BRING_IN, Stake.MIN_BET),
)


def read_stakes(root: ElementReader) -> tuple[StakeRule, ...]:
    elements = {stake: element for stake in Stake if (element := root.child(stake.value))}
    rules = {stake: _read_stake(stake, element) for stake, element in elements.items()}
    for lower, upper in _ORDERED:
        if lower in rules and upper in rules and rules[lower].start > rules[upper].start > 0:
            cause = f"<{lower}> is {rules[lower].start}, above <{upper}> at {rules[upper].start}."
            elements[lower].error(cause, f"Lower <{lower}> or raise <{upper}>.")
    if Stake.BRING_IN in rules and not rules.keys() & {Stake.MIN_BET, Stake.BIG_BLIND}:
        elements[Stake.BRING_IN].error("<BringIn> needs the size of a full bet.", "Add <MinBet>.")
    return tuple(rules.values())


def _read_stake(stake: Stake, element: ElementReader) -> StakeRule:
    value, bare = element.child_text("StartingValue"), element.text()
    if bare.text and value:
        element.error(f"<{stake}> has both text and a <StartingValue>.", "Keep one.")
    elif not bare.text and not value:
        element.error(f"<{stake}> has no value.", "Add <StartingValue>10</StartingValue>.")
    least = 0 if stake in (Stake.ANTE, Stake.SMALL_BLIND) else 1
    start = (bare if bare.text else value).number(least, MAX_CHIPS) or 0
    changes = element.child("ChangeRules")
    element.finish()
    return _read_changes(stake, start, changes) if changes else StakeRule(stake, start)


def _read_changes(stake: Stake, start: int, element: ElementReader) -> StakeRule:
    deals, minutes = element.child_text("Deals"), element.child_text("Minutes")
    text = element.child_text("Expression")
    element.finish()
    if not deals and not minutes:
        element.error("<ChangeRules> does not say when to change.", "Add <Deals> or <Minutes>.")
    expression = None
    if text.text is None:
        element.error("<ChangeRules> has no <Expression>.", "To double, use: value 2 *")
    else:
        try:
            expression = parse_expression(text.text)
        except ExpressionError as error:
            advice = "Write it in postfix, the operator last, as in: value 2 *"
            text.refuse(printable(str(error), 120), advice)
    every = (deals.number(1, MAX_INT32) or 0, minutes.number(1, MAX_INT32) or 0)
    return StakeRule(stake, start, *every, expression)
