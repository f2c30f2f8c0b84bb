"""Who owes whom. A debt stays between its two people, or a partner could be made to take it on."""

from collections import defaultdict, deque
from collections.abc import Container, Mapping
from itertools import pairwise


class Debts:
    def __init__(self) -> None:
        self._owed: dict[tuple[bytes, bytes], int] = defaultdict(int)

    def add(self, payer: bytes, payee: bytes, chips: int) -> None:
        self._owed[payer, payee] += chips
        self._owed[payee, payer] -= chips

    def open(self, members: Container[bytes]) -> dict[tuple[bytes, bytes], int]:
        """By payer and payee, less whatever only goes round in a circle of members.

        Circles are found in an order that the amounts do not affect, so paying one of these debts
        leaves the others as they were.
        """
        owes: dict[bytes, dict[bytes, int]] = defaultdict(dict)
        pairs = sorted(pair for pair, chips in self._owed.items() if chips > 0)
        inside = [pair for pair in pairs if pair[0] in members and pair[1] in members]
        for payer, payee in inside:
            owes[payer][payee] = self._owed[payer, payee]
        for payer, payee in inside:
            while payee in owes[payer] and (way_back := _path(owes, payee, payer)):
                circle = list(pairwise([payer, *way_back]))
                chips = min(owes[one][other] for one, other in circle)
                for one, other in circle:
                    owes[one][other] -= chips
                    if not owes[one][other]:
                        del owes[one][other]
        left = {pair: self._owed[pair] for pair in pairs}
        left |= {(payer, payee): owes[payer].get(payee, 0) for payer, payee in inside}
        return {pair: chips for pair, chips in left.items() if chips}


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
