"""What the page for the group says about a night or a season, as plain data."""

import time
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import NamedTuple

from games.text.wording import counted, listed
from mentalpoker.club.books import Books
from mentalpoker.club.nights import ClubNight, Unit
from mentalpoker.table.ledger import Payment
from mentalpoker.table.rules import short_id
from mentalpoker.table.state import TableState
from mentalpoker.table.winnings import Series, accounts, running_totals
from mentalpoker.text.club import money_in, money_owed, money_won
from mentalpoker.text.ledger import Ledger, is_signed
from mentalpoker.text.money import WORTHLESS, Money
from mentalpoker.text.rules import mix_name


class Standing(NamedTuple):
    name: str
    net: int
    worth: str = ""  # in money
    note: str = ""


class Results(NamedTuple):
    """Standings, and the chart of how they came about."""

    title: str
    caption: str
    standings: Sequence[Standing]
    series: Sequence[Series] = ()
    ends: tuple[str, str] = ("", "")  # what the chart's first and last steps are called
    remarks: Sequence[str] = ()


class Debts(NamedTuple):
    title: str
    payments: Sequence[tuple[Payment, str]]  # each with its worth in money
    remarks: Sequence[str] = ()


class SeasonNight(NamedTuple):
    table_id: bytes
    founded_at: int
    nets: Mapping[str, int]  # of those who played, by their names in the standings
    hands: int = 0  # 0 if not known
    disputed: int = 0  # chips


class Nights(NamedTuple):
    nights: Sequence[SeasonNight]  # the earliest first


Part = Results | Debts | Nights


def night_results(
    title: str, state: TableState, ledger: Ledger, series: Sequence[Series]
) -> Results:
    account, standings = accounts(state), []
    is_pooled, tonight = len(series) == len(state.people), len(state.rules.nights)
    for each in series:
        own, *bots = seats = [s for s in state.lasting.seats if account[s.name] == each.name]
        cents = ledger.cents.night(tonight, own.key) if is_pooled else ledger.cents.seat(own.id)
        notes = [
            f"place {own.finish}" * bool(own.finish),
            f"with {listed([bot.name for bot in bots])}" * bool(bots),
            f"bought {sum(seat.bought for seat in seats):,}",
            "not signed" * (own.owner is None and not is_signed(state, own)),
        ]
        standings.append(
            Standing(each.name, each.last, _worth(ledger.money, cents), _joined(notes))
        )
    hands = max((each.end for each in series), default=0)
    caption = [
        day_text(state.rules.founded_at),
        mix_name(state.lasting.mix),
        counted(hands, "hand"),
        f"table {short_id(state.table_id)}",
    ]
    ends = "Start", f"Hand {hands:,}"
    return Results(title, _joined(caption), standings, series, ends, _unsettled(state, ledger))


def booked_night_results(title: str, books: Books) -> Results:
    """The club's latest night, for a home that does not hold its table."""
    night, money = _named(books.nights[-1], books), money_in(books.nights[-1].unit)
    nets = list(night.nets.values())
    lines = zip(night.nets.items(), (money or WORTHLESS).shares(nets), strict=True)
    standings = [Standing(name, net, _worth(money, cents)) for (name, net), cents in lines]
    caption = [
        day_text(night.founded_at),
        counted(night.hands, "hand"),
        f"table {short_id(night.table_id)}",
    ]
    return Results(title, _joined(caption), standings, remarks=_disputed([night]))


def ledger_debts(ledger: Ledger) -> Debts:
    money, several = ledger.money, len(ledger.nights) > 1
    owed = [(p, money.text(ledger.cents.payment(p)) if money else "") for p in ledger.payments]
    remarks = [f"These payments settle all {len(ledger.nights)} nights."] * bool(owed and several)
    remarks += ledger.unpaid_lines()
    is_square = not (owed or remarks)
    return Debts("Who pays whom", owed, [_nobody_owes(ledger)] if is_square else remarks)


def continued_parts(ledger: Ledger) -> list[Part]:
    """The running total of a table and the nights that it continues."""
    names = {total.key: total.name for total in ledger.totals}
    nights = [
        SeasonNight(night.table_id, night.founded_at, {names[k]: net for k, net in nets.items()})
        for night, nets in zip(ledger.nights, ledger.nets(), strict=True)
    ]
    standings = [
        Standing(
            total.name,
            total.net,
            _worth(ledger.money, ledger.cents.total(total.key)),
            counted(sum(total.name in night.nets for night in nights), "night"),
        )
        for total in ledger.totals
    ]
    return [_over_nights("Running total", standings, nights), Nights(nights)]


def season_parts(books: Books) -> tuple[Results, Debts, Nights]:
    won, owed, standings = money_won(books), money_owed(books), []
    for line in books.standings:
        notes = [
            "not a member" * (not line.is_member),
            counted(line.nights, "night"),
            _balance(owed.get(line.person) or f"{line.balance:+,}") * bool(line.balance),
        ]
        standings.append(Standing(line.name, line.net, won.get(line.person, ""), _joined(notes)))
    payments = []
    for payer, payee, chips, unit in books.debts:
        worth = money.text(money.cents(chips)) if (money := money_in(unit)) else ""
        payments.append((Payment(books.names[payer], books.names[payee], chips), worth))
    debts = Debts("Who pays whom", payments, [] if payments else ["Nobody owes anything."])
    nights = [_named(night, books) for night in books.nights]
    return _over_nights("The season", standings, nights), debts, Nights(nights)


def season_money(books: Books) -> Money | None:
    """What a chip is worth, if that has never changed."""
    units = {night.unit for night in books.nights}
    return money_in(units.pop()) if len(units) == 1 else None


def at_value(books: Books, value: Decimal) -> Books:
    """As if every night had been played for that much a chip, in its own currency."""

    def priced(unit: Unit) -> Unit:
        return unit._replace(chip_value=f"{value:f}")

    return books._replace(
        nights=[night._replace(unit=priced(night.unit)) for night in books.nights],
        debts=[debt._replace(unit=priced(debt.unit)) for debt in books.debts],
    )


def day_text(at: int) -> str:
    day = time.localtime(at)
    return f"{day.tm_mday} {time.strftime('%B %Y', day)}"


def _over_nights(
    title: str, standings: Sequence[Standing], nights: Sequence[SeasonNight]
) -> Results:
    if not nights:
        return Results(title, "No night has been played yet.", standings)
    first, last = day_text(nights[0].founded_at), day_text(nights[-1].founded_at)
    caption = _joined(
        [counted(len(nights), "night"), first if first == last else f"{first} to {last}"]
    )
    series = running_totals([night.nets for night in nights])
    ends = "Start", f"Night {len(nights):,}"
    return Results(title, caption, standings, series, ends, _disputed(nights))


def _unsettled(state: TableState, ledger: Ledger) -> list[str]:
    """The page marks the lines that are not signed, where the ledger marks those that are."""
    still_open = 'The table has not closed, so results marked "not signed" may change.'
    return [*ledger.disputed_lines(), *[still_open] * (not state.lasting.closed)]


def _nobody_owes(ledger: Ledger) -> str:
    return f"Nobody owes anything{' so far' * any(night.disputes for night in ledger.nights)}."


def _disputed(nights: Sequence[SeasonNight]) -> list[str]:
    return [
        f"In dispute from {day_text(night.founded_at)}: {counted(night.disputed, 'chip')}."
        for night in nights
        if night.disputed
    ]


def _balance(amounts: str) -> str:
    """From signed amounts, one for each currency."""
    return amounts.replace("+", "owed ").replace("-", "owes ")


def _named(night: ClubNight, books: Books) -> SeasonNight:
    nets = {books.names[person]: net for person, net in night.nets.items()}
    return SeasonNight(night.table_id, night.founded_at, nets, night.hands, night.disputed)


def _worth(money: Money | None, cents: int) -> str:
    return money.text(cents, signed=bool(cents)) if money else ""


def _joined(notes: Sequence[str]) -> str:
    return " · ".join(filter(None, notes))
