"""Errors and warnings about a game file."""

from collections.abc import Iterable
from typing import NamedTuple

from games.errors import InputError

MAX_PROBLEMS = 100


class Problem(NamedTuple):
    line: int  # 0 when it concerns the whole file
    cause: str
    suggestion: str

    def __str__(self) -> str:
        return f"{f'Line {self.line}: ' if self.line else ''}{self.cause} {self.suggestion}"


class GameError(InputError):
    """A game that cannot be used. Its text has one line for each problem."""

    def __init__(self, problems: Iterable[Problem]) -> None:
        self.problems = tuple(sorted(problems, key=lambda problem: problem.line))
        super().__init__("\n".join(map(str, self.problems)))


def refusal(cause: str, suggestion: str, line: int = 0) -> GameError:
    return GameError([Problem(line, cause, suggestion)])


class ProblemList:
    """Collects errors and warnings, so that one reading of the file reports them all."""

    def __init__(self) -> None:
        self._errors: list[Problem] = []
        self.warnings: list[Problem] = []

    def error(self, line: int, cause: str, suggestion: str) -> None:
        self._errors.append(Problem(line, cause, suggestion))
        if len(self._errors) >= MAX_PROBLEMS:
            self.raise_errors()

    def warn(self, line: int, cause: str, suggestion: str) -> None:
        self.warnings.append(Problem(line, cause, suggestion))
        if len(self.warnings) > MAX_PROBLEMS:
            cause = f"The file has more than {MAX_PROBLEMS} parts that do nothing."
            self.error(line, cause, f"Remove them. The first: {self.warnings[0]}")
            self.raise_errors()

    def raise_errors(self) -> None:
        if self._errors:
            raise GameError(self._errors)
