"""Postfix expressions such as `value 2 *`, with which a game file raises its stakes."""

import operator
import re
from collections.abc import Callable

MAX_CHIPS = 2**53
MAX_TOKENS = 64
VARIABLES = ("value", "deals", "minutes")

Expression = tuple[int | str, ...]

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}
_TOKEN = re.compile(r"(?<!\S)-[0-9]+(?!\S)|[-+*/]|[^-+*/\s]+")
_NUMBER = re.compile(r"-?[0-9]{1,16}")


def evaluate(expression: Expression, value: int, deals: int, minutes: int) -> int:
    """The next value, held between 1 and 2^53. A division by zero leaves it as it was."""
    variables = dict(zip(VARIABLES, (value, deals, minutes), strict=True))
    stack: list[int] = []
    for token in expression:
        if isinstance(token, int):
            stack.append(token)
        elif token in variables:
            stack.append(variables[token])
        else:
            right, left = stack.pop(), stack.pop()
            if token == "/" and right == 0:
                return value
            stack.append(_OPERATORS[token](left, right))
    return max(1, min(stack[0], MAX_CHIPS))


class ExpressionError(ValueError):
    """The message continues a sentence about the expression, as in "divides by zero"."""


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
                f'has "{token[:20]}" in place of a whole number, value, deals or minutes'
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
