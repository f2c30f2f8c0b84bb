"""Postfix expressions such as `value 2 *`, with which a game file raises its stakes."""

import operator
import re

MAX_CHIPS = 2**53
MAX_TOKENS = 64

Expression = tuple[int | str, ...]

_OPERATORS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.floordiv}
_TOKEN = re.compile(r"(?<!\S)-[0-9]+(?!\S)|[-+*/]|[^-+*/\s]+")
_NUMBER = re.compile(r"-?[0-9]{1,16}")


class ExpressionError(ValueError):
    """The message continues a sentence about the expression, as in "divides by zero"."""


def parse_expression(text: str) -> Expression:
    words = _TOKEN.findall(text.lower())
    if len(words) > MAX_TOKENS:
        raise ExpressionError(f"has more than {MAX_TOKENS} terms")
    tokens = tuple(int(word) if _NUMBER.fullmatch(word) else word for word in words)
    _work_out(tokens, value=None, deals=None, minutes=None)
    return tokens


def evaluate(expression: Expression, value: int, deals: int, minutes: int) -> int:
    """The next value, held between 1 and 2^53. A division by zero leaves it as it was."""
    try:
        result = _work_out(expression, value=value, deals=deals, minutes=minutes)
    except ExpressionError:
        return value
    return max(1, min(result or 0, MAX_CHIPS))


def _work_out(tokens: Expression, **variables: int | None) -> int | None:
    """None stands for what is known only in play."""
    stack: list[int | None] = []
    for token in tokens:
        if isinstance(token, int):
            stack.append(token)
        elif token in variables:
            stack.append(variables[token])
        elif token not in _OPERATORS:
            wanted = "a whole number, value, deals or minutes"
            raise ExpressionError(f'has "{token[:20]}" in place of {wanted}')
        elif len(stack) < 2:
            raise ExpressionError(f'has a "{token}" without two values before it')
        else:
            right, left = stack.pop(), stack.pop()
            if token == "/" and right == 0:
                raise ExpressionError("divides by zero")
            stack.append(None if left is None or right is None else _OPERATORS[token](left, right))
    if len(stack) != 1:
        raise ExpressionError(f"leaves {len(stack)} values where it should leave one")
    return stack[0]
