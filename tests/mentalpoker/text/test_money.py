import random
from collections import Counter
from decimal import Decimal

import pytest

from mentalpoker.storage.home import Home, open_copy, reading
from mentalpoker.table.ledger import Payment, payments
from mentalpoker.text.ledger import Ledger, ledger_lines, ledger_rows
from mentalpoker.text.money import Money
from tests.support.compat.pins import PINS
from tests.support.table.sim_table import table_of

ODD_VALUES = [Decimal(text) for text in ("0.0125", "0.005", "0.0003", "0.333333333")]


def test_a_debt_of_95_chips_at_a_cent_and_a_quarter():
    debt = Payment("ann", "bob", 95)
    assert Money(Decimal("0.0125")).settle([debt]) == ({debt: 119}, {"ann": -119, "bob": 119})


@pytest.mark.parametrize("value", ODD_VALUES)
def test_payments_and_balances_agree_and_none_is_a_cent_out(value):
    rng, money = random.Random(1), Money(value)
    for players in [*range(2, 9), 30] * 10:
        nets = {f"p{n}": rng.randint(-999, 999) for n in range(players - 1)}
        nets["last"] = -sum(nets.values())
        owed = payments(nets)
        paid, balances = money.settle(owed)
        assert all(abs(paid[each] - 100 * value * each.chips) < 1 for each in owed)
        assert all(abs(balances[name] - 100 * value * net) < 1 for name, net in nets.items())
        assert money.settle(reversed(owed)) == (paid, balances)
        shares = money.shares(list(nets.values()))
        assert sum(shares) == 0
        assert all(abs(c - 100 * value * n) < 1 for c, n in zip(shares, nets.values(), strict=True))


@pytest.mark.parametrize(
    ("value", "currency", "chips", "text"),
    [
        ("0.5", "", 3, "+1.50"),
        ("0.0125", "$", -95, "-$1.19"),
        ("0.05", "EUR", 20, "+1.00 EUR"),
        ("100", "¥", 3, "+¥300"),
        ("0.001", "", -4, "+0.00"),
        ("999999999.999999999", "", 10**21 + 10**7, "+1000000000000009998999999999999.99"),
    ],
)
def test_how_an_amount_is_written(value, currency, chips, text):
    money = Money(Decimal(value), currency)
    assert money.text(money.cents(chips), signed=True) == text


@pytest.mark.parametrize("pin", PINS[::2], ids=repr)
def test_a_stored_ledgers_lines_come_to_its_payments(pin, tmp_path):
    home = pin.unpack(tmp_path) / next(iter(pin.recorded()["printed"]))
    with reading(Home(home).find(pin.recorded()["table"]).path) as store:
        state, known = (copy := open_copy(store)).table.state, copy.known
    owners = {seat.name: state.name_of(seat.key) for seat in state.lasting.seats}
    for value in ODD_VALUES:
        won, paid = Counter(), Counter()
        for kind, name, _, _, chips, worth, to in ledger_rows(state, value, known)[1:]:
            amount = Decimal(worth)
            assert amount.as_tuple().exponent == -2 and abs(amount - chips * value) < 0.02
            if kind == "payment":
                paid.update({name: -amount, to: amount})
            elif kind == ("total" if state.rules.nights else "tonight"):
                won[owners[name]] += amount
        assert won == paid and won.total() == 0
        ledger = Ledger(state, value, known)
        if len(owners) == len(state.people) and not state.rules.nights:
            alone = Money(value).settle(ledger.payments).payments
            assert {each: ledger.cents.payment(each) for each in ledger.payments} == alone


def test_the_rules_price_a_chip_unless_a_value_is_given():
    evening, (ann, _) = table_of(2, hands=1, chip_value="0.0125", currency="$")
    evening.until(lambda: ann.heard("closed"))
    shown = "\n".join(ann.view().ledger_text)
    assert "+$0.13" in shown and "-$0.13" in shown and "10 ($0.13)." in shown
    assert {row[5] for row in ledger_rows(ann.state)[1:]} == {"0.13", "-0.13"}
    assert ledger_lines(ann.state, Decimal(2))[-1].endswith("10 ($20).")
