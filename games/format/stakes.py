"""The stakes of a game file, and their change rules."""

import re

from games.format.elements import ElementReader
from games.rules.expression import _OPERATORS, MAX_CHIPS, VARIABLES, Expression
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
    nodes = {stake: node for stake in Stake if (node := root.child(stake.value))}
    rules = {stake: _read_stake(stake, node) for stake, node in nodes.items()}
    for lower, upper in _ORDERED:
        if lower in rules and upper in rules and rules[lower].start > rules[upper].start > 0:
            cause = f"<{lower}> is {rules[lower].start}, above <{upper}> at {rules[upper].start}."
            nodes[lower].error(cause, f"Lower the one or raise the {upper}.")
    if Stake.BRING_IN in rules and not rules.keys() & {Stake.MIN_BET, Stake.BIG_BLIND}:
        nodes[Stake.BRING_IN].error("<BringIn> has no full bet to be part of.", "Add <MinBet>.")
    return tuple(rules.values())


def _read_stake(stake: Stake, node: ElementReader) -> StakeRule:
    value, bare = node.child_text("StartingValue"), node.text()
    if bare.text and value:
        node.error(f"<{stake}> has both text and a <StartingValue>.", "Keep one.")
    elif not bare.text and not value:
        node.error(f"<{stake}> has no value.", "Add <StartingValue>10</StartingValue>.")
    least = 0 if stake in (Stake.ANTE, Stake.SMALL_BLIND) else 1
    start = (bare if bare.text else value).number(least, MAX_CHIPS) or 0
    changes = node.child("ChangeRules")
    node.finish()
    return _read_changes(stake, start, changes) if changes else StakeRule(stake, start)


def _read_changes(stake: Stake, start: int, node: ElementReader) -> StakeRule:
    deals, minutes = node.child_text("Deals"), node.child_text("Minutes")
    text = node.child_text("Expression")
    node.finish()
    if not deals and not minutes:
        node.error("<ChangeRules> does not say when to change.", "Add <Deals> or <Minutes>.")
    expression = None
    if text.text is None:
        node.error("<ChangeRules> has no <Expression>.", "To double, use: value 2 *")
    else:
        try:
            expression = parse_expression(text.text)
        except ExpressionError as error:
            text.refuse(str(error), "Write it in postfix, the operator last, as in: value 2 *")
    every = (deals.number(1, MAX_INT32) or 0, minutes.number(1, MAX_INT32) or 0)
    return StakeRule(stake, start, *every, expression)


MAX_TOKENS = 64


_TOKEN = re.compile(r"(?<!\S)-[0-9]+(?!\S)|[-+*/]|[^-+*/\s]+")


_NUMBER = re.compile(r"-?[0-9]{1,16}")


class ExpressionError(ValueError):
    """Says what is wrong, as a phrase that has the expression as its subject."""


def parse_expression(text: str) -> Expression:
    words = _TOKEN.findall(text.lower())
    if len(words) > MAX_TOKENS:
        raise ExpressionError(f"has more than {MAX_TOKENS} terms")
    tokens = tuple(int(word) if _NUMBER.fullmatch(word) else word for word in words)
    stack: list[int | None] = []  # None for what is known only in play
    for token in tokens:
        if isinstance(token, int):
            stack.append(token)
        elif token in VARIABLES:
            stack.append(None)
        elif token not in _OPERATORS:
            raise ExpressionError(
                f'has "{printable(token, 20)}" in place of a whole number, value, deals or minutes'
            )
        elif len(stack) < 2:
            raise ExpressionError(f'has a "{token}" without two values before it')
        else:
            right, left = stack.pop(), stack.pop()
            if token == "/" and right == 0:
                raise ExpressionError("divides by zero")
            stack.append(None if left is None or right is None else _OPERATORS[token](left, right))
    if len(stack) != 1:
        raise ExpressionError(f"leaves {len(stack)} values where it should leave one")
    return tokens
