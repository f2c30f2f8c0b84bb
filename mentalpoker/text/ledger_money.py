"""A ledger's figures in cents, rounded together so that its lines come to its payments."""

from collections import Counter
from collections.abc import Hashable, Sequence

from mentalpoker.table.ledger import Payment, counted, totals
from mentalpoker.table.rules import Night
from mentalpoker.table.state import TableState
from mentalpoker.text.money import Flow, Money


class LedgerCents:
    """`nights` ends with this table's own. A night is named by its place among them."""

    def __init__(
        self, money: Money, state: TableState, nights: Sequence[Night], payments: Sequence[Payment]
    ) -> None:
        everyone = totals(map(counted, nights))
        names = {total.key: total.name for total in everyone}
        lines: dict[Hashable, tuple[int, bytes, int]] = {}
        shares: dict[Hashable, tuple[int, bytes, int]] = {}
        for place, night in enumerate(nights):
            for result in night.results if night is not nights[-1] else ():
                lines[place, result.key] = place, result.key, result.net
            for number, dispute in enumerate(night.disputes):
                for index, share in enumerate(dispute.counted):
                    shares[place, number, index] = place, share.key, share.net
        for seat in state.lasting.seats:
            lines[seat.id] = len(nights) - 1, seat.key, state.stack(seat) - seat.bought
        lines |= shares
        # Chips go from a loser's name to a winner's, on to the winner's key, and back through the
        # nights. This order rounds a plain night's payments as `Money.settle` does.
        flows: dict[Hashable, Flow] = {payment: payment for payment in sorted(payments)}
        flows |= {total.key: (total.name, total.key, total.net) for total in everyone}
        for label, (place, key, net) in sorted(lines.items(), key=lambda line: names[line[1][1]]):
            flows[label] = key, place, net
        self._cents = dict(zip(flows, money.flows(list(flows.values())), strict=True))
        self._by_night, self._lines = Counter[tuple[int, bytes]](), Counter[tuple[int, bytes]]()
        for label, (place, key, _) in lines.items():
            self._by_night[place, key] += self._cents[label]
            self._lines[place, key] += 0 if label in shares else self._cents[label]

    def seat(self, seat_id: int) -> int:
        return self._cents[seat_id]

    def line(self, place: int, key: bytes) -> int:
        """A person's result, with their bots."""
        return self._lines[place, key]

    def night(self, place: int, key: bytes) -> int:
        """That, and the disputed chips that count for them."""
        return self._by_night[place, key]

    def share(self, place: int, dispute: int, index: int) -> int:
        """Of what a dispute counts for now."""
        return self._cents[place, dispute, index]

    def total(self, key: bytes) -> int:
        return self._cents[key]

    def payment(self, payment: Payment) -> int:
        return self._cents[payment]
