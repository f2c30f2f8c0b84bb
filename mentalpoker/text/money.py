"""Chips as money: whole cents that still add up."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from mentalpoker.table.ledger import Payment
from mentalpoker.table.rules import Rules

Flow = tuple[Hashable, Hashable, int]  # from an account, to an account, and how much
_ELSEWHERE = object()


class Settlement(NamedTuple):
    """In cents."""

    payments: dict[Payment, int]
    balances: Counter[str]  # what those payments bring each name


class Money(NamedTuple):
    chip_value: Decimal
    currency: str = ""

    def cents(self, chips: int) -> int:
        """For an amount that stands alone."""
        return self.shares([chips])[0]

    def shares(self, nets: Sequence[int]) -> list[int]:
        """Cents for results that go together. If the chips sum to zero, so do the cents."""
        return self.flows([("all", place, net) for place, net in enumerate(nets)])

    def settle(self, payments: Iterable[Payment]) -> Settlement:
        ordered, balances = sorted(payments), Counter[str]()
        cents = dict(zip(ordered, self.flows(ordered), strict=True))
        for payment, amount in cents.items():
            balances[payment.payer] -= amount
            balances[payment.payee] += amount
        return Settlement(cents, balances)

    def flows(self, flows: Sequence[Flow]) -> list[int]:
        """Cents for each. It, and each account's balance, is less than a cent from exact."""
        parts, cent = self.chip_value.as_integer_ratio()
        balances = Counter[Hashable]()
        for source, target, chips in flows:
            balances[source] -= chips
            balances[target] += chips
        closing = [
            (account, _ELSEWHERE, balances[account]) for account in sorted(balances, key=str)
        ]
        exact = [(a, b, 100 * parts * chips) for a, b, chips in (*flows, *closing)]
        return _rounded(exact, cent)[: len(flows)]

    def figure(self, cents: int) -> str:
        """With no currency, for a spreadsheet. A chip value such as "100" gives no decimals."""
        whole, part = divmod(abs(cents), 100)
        decimals = f".{part:02}" if part or "." in f"{self.chip_value:f}" else ""
        return f"{'-' * (cents < 0)}{whole}{decimals}"

    def text(self, cents: int, signed: bool = False) -> str:
        """Such as "-$1.19" or "+1.19 EUR"."""
        sign = "-" if cents < 0 else "+" * signed
        return sign + self._in_currency(self.figure(abs(cents)))

    def price(self) -> str:
        """Of one chip, which need not be whole cents."""
        return self._in_currency(f"{self.chip_value:f}")

    def _in_currency(self, figure: str) -> str:
        is_word = self.currency[-1:].isalpha()
        return f"{figure} {self.currency}" if is_word else self.currency + figure


WORTHLESS = Money(Decimal(0))


def money_of(rules: Rules, value: Decimal | None = None) -> Money | None:
    """None where chips have no price. `value` overrides the rules' price."""
    value = value or Decimal(rules.chip_value or 0)
    return Money(value, rules.currency) if value else None


def _rounded(flows: Sequence[Flow], unit: int) -> list[int]:
    """Rounds flows that balance at every account to whole units that still do.

    No account can have just one flow with a remainder, so such flows form loops. Sending a little
    round a loop changes no balance, and the right amount makes one more of its flows whole.
    """
    amounts = [amount for _, _, amount in flows]
    uneven = defaultdict[Hashable, dict[int, None]](dict)  # by account, in order
    for index, (source, target, amount) in enumerate(flows):
        if amount % unit:
            uneven[source][index] = uneven[target][index] = None
    for first in range(len(flows)):
        while amounts[first] % unit:
            path: list[tuple[int, int]] = []  # each flow, and 1 if it points the way we go
            account, index, reached = flows[first][0], -1, dict[Hashable, int]()
            while account not in reached:
                reached[account] = len(path)
                index = next(other for other in uneven[account] if other != index)
                source, target, _ = flows[index]
                path.append((index, 1 if account == source else -1))
                account = target if account == source else source
            loop = path[reached[account] :]
            forward = min(-way * amounts[index] % unit for index, way in loop)
            back = min(way * amounts[index] % unit for index, way in loop)
            for index, way in loop:
                amounts[index] += way * (forward if forward <= back else -back)
                if not amounts[index] % unit:
                    del uneven[flows[index][0]][index], uneven[flows[index][1]][index]
    return [amount // unit for amount in amounts]
