"""PHH amounts may be fractions or unknown, while the engine counts whole chips."""

from collections.abc import Iterable
from decimal import Context, Decimal

from msgspec import Struct

Number = int | Decimal

UNKNOWN = Decimal("inf")
MAX_AMOUNT = 10**18
MAX_PLACES = 20
_BOTTOMLESS = 10**60  # an unknown stack, in chips
_EXACT = Context(prec=80)


def is_amount(value: object) -> bool:
    if isinstance(value, Decimal):
        return value.is_finite() and 0 <= value <= MAX_AMOUNT and _places(value) <= MAX_PLACES
    return type(value) is int and 0 <= value <= MAX_AMOUNT


def _places(amount: Decimal) -> int:
    return 0 if amount == amount.to_integral_value() else -int(amount.as_tuple().exponent)


class ChipScale(Struct, frozen=True):
    """One chip is the last decimal place that a hand's record uses."""

    places: int = 0

    @classmethod
    def fitting(cls, amounts: Iterable[Number]) -> "ChipScale":
        return cls(max([_places(each) for each in amounts if isinstance(each, Decimal)], default=0))

    def chips(self, amount: Number) -> int:
        if isinstance(amount, Decimal):
            return int(amount.scaleb(self.places, _EXACT)) if amount.is_finite() else _BOTTOMLESS
        return amount * int(10**self.places) if self.places else amount

    def amount(self, chips: int) -> Number:
        if chips > _BOTTOMLESS // 2:
            return UNKNOWN
        whole, fraction = divmod(chips, int(10**self.places))
        return Decimal(chips).scaleb(-self.places, _EXACT) if fraction else whole
