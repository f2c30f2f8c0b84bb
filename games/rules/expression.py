"""The postfix arithmetic of a game's change rules."""

import operator
from collections.abc import Callable

MAX_CHIPS = 2**53
VARIABLES = ("value", "deals", "minutes")

Expression = tuple[int | str, ...]

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
}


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
