"""What the page for the group says about a night or a season, as plain data."""

import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from games.text.wording import counted, listed
from mentalpoker.table.ledger import Payment
from mentalpoker.table.rules import short_id
from mentalpoker.table.state import TableState
from mentalpoker.table.winnings import Series, accounts, running_totals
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


class SeasonLine(NamedTuple):
    name: str
    nights: int
    net: int
    balance: int  # what they are still owed
    is_member: bool


class Season(NamedTuple):
    standings: Sequence[SeasonLine]
    debts: Sequence[Payment]
    nights: Sequence[SeasonNight]  # the earliest first
    money: Money | None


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


def absent_night_results(title: str, night: SeasonNight, money: Money | None) -> Results:
    """For a night whose table this home does not hold."""
    worth = _column(money, list(night.nets.values()))
    standings = [Standing(*line, w) for line, w in zip(night.nets.items(), worth, strict=True)]
    caption = [
        day_text(night.founded_at),
        counted(night.hands, "hand") * bool(night.hands),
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


def season_parts(season: Season) -> tuple[Results, Debts]:
    money, standings = season.money, []
    worth = _column(money, [line.net for line in season.standings])
    settled = (money or WORTHLESS).settle(season.debts)
    for line, value in zip(season.standings, worth, strict=True):
        amount = money.text(abs(settled.balances[line.name])) if money else f"{abs(line.balance):,}"
        notes = [
            "not a member" * (not line.is_member),
            counted(line.nights, "night"),
            f"{'is owed' if line.balance > 0 else 'owes'} {amount}" * bool(line.balance),
        ]
        standings.append(Standing(line.name, line.net, value, _joined(notes)))
    owed = [(debt, money.text(settled.payments[debt]) if money else "") for debt in season.debts]
    debts = Debts("Who pays whom", owed, [] if owed else ["Nobody owes anything."])
    return _over_nights("The season", standings, season.nights), debts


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


def _column(money: Money | None, nets: Sequence[int]) -> list[str]:
    return [_worth(money, cents) for cents in (money.shares(nets) if money else nets)]


def _worth(money: Money | None, cents: int) -> str:
    return money.text(cents, signed=bool(cents)) if money else ""


def _joined(notes: Sequence[str]) -> str:
    return " · ".join(filter(None, notes))
