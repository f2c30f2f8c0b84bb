"""Finds the name that someone probably meant to type.

An unknown name within two slips of a known one makes a game file invalid, and every player must
agree on which files are valid. So the measure is part of the format: difflib's would change it.
"""

from collections.abc import Iterable

MAX_SLIPS = 2


def nearest(word: str, names: Iterable[str]) -> str | None:
    """The closest name within two typing slips, in any letter case."""
    close = [name for name in names if abs(len(name) - len(word)) <= MAX_SLIPS]
    slips, name = min(((_slips(word.lower(), n.lower()), n) for n in close), default=(0, None))
    return name if slips <= MAX_SLIPS else None


def _slips(typed: str, meant: str) -> int:
    """Letters added, dropped, changed, or swapped with a neighbour."""
    rows = [list(range(len(meant) + 1))]
    for i, letter in enumerate(typed, 1):
        row = [i]
        for j, wanted in enumerate(meant, 1):
            cost = min(row[-1] + 1, rows[-1][j] + 1, rows[-1][j - 1] + (letter != wanted))
            if i > 1 and j > 1 and letter == meant[j - 2] and typed[i - 2] == wanted:
                cost = min(cost, rows[-2][j - 2] + 1)
            row.append(cost)
        rows.append(row)
    return rows[-1][-1]
