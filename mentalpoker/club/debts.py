"""Who owes whom. A debt stays between its two people, or a partner could be made to take it on."""

from collections import defaultdict, deque
from collections.abc import Mapping
from itertools import pairwise


class Debts:
    def __init__(self) -> None:
        self._owed: dict[tuple[bytes, bytes], int] = defaultdict(int)

    def add(self, payer: bytes, payee: bytes, chips: int) -> None:
        self._owed[payer, payee] += chips
        self._owed[payee, payer] -= chips

    def open(self) -> dict[tuple[bytes, bytes], int]:
        """By payer and payee, less whatever only goes round in a circle.

        Circles are found in an order that the amounts do not affect, so paying one of these debts
        leaves the others as they were.
        """
        owes: dict[bytes, dict[bytes, int]] = defaultdict(dict)
        pairs = sorted(pair for pair, chips in self._owed.items() if chips > 0)
        for payer, payee in pairs:
            owes[payer][payee] = self._owed[payer, payee]
        for payer, payee in pairs:
            while payee in owes[payer] and (way_back := _path(owes, payee, payer)):
                circle = list(pairwise([payer, *way_back]))
                chips = min(owes[one][other] for one, other in circle)
                for one, other in circle:
                    owes[one][other] -= chips
                    if not owes[one][other]:
                        del owes[one][other]
        return {(one, other): owes[one][other] for one, other in pairs if other in owes[one]}


def _path(owes: Mapping[bytes, Mapping[bytes, int]], start: bytes, end: bytes) -> list[bytes]:
    """The shortest chain of debts, with both its ends. Empty if there is none."""
    paths, queue = {start: [start]}, deque([start])
    while queue:
        one = queue.popleft()
        for other in owes.get(one, ()):
            if other == end:
                return [*paths[one], end]
            if other not in paths:
                paths[other] = [*paths[one], other]
                queue.append(other)
    return []
