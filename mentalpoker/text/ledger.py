"""The ledger as lines for people and as rows for a spreadsheet."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from msgspec.structs import astuple

from games.text.wording import listed
from mentalpoker.table.disputes import OutsideLog, awaited
from mentalpoker.table.earlier_nights import unsigned
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.ledger import Payment, counted, payments, tonight, totals
from mentalpoker.table.rules import Dispute, DisputeKind, Night, Result, short_id
from mentalpoker.table.state import TableState
from mentalpoker.text.ledger_money import LedgerCents
from mentalpoker.text.money import WORTHLESS, money_of
from mentalpoker.text.terminal import columns

Row = tuple[str, ...]
NOT_CLOSED = 'The table has not closed. Only results marked "signed" are final.'
_NOTHING_MORE = OutsideLog()


class Ledger:
    """A table's nights and payments. `value` overrides the rules' price of a chip."""

    def __init__(
        self,
        state: TableState,
        value: Decimal | None = None,
        known: OutsideLog = _NOTHING_MORE,
        in_play: bool = False,
    ) -> None:
        if state.version.lists_disputes and not (known.missing or in_play):
            known = replace(known, missing=awaited(state))
        self._state, self._in_play = state, in_play
        self.nights = [*state.rules.nights, tonight(state, known)]
        self.totals = totals(map(counted, self.nights))
        self.payments = _payments(tuple((total.name, total.net) for total in self.totals))
        self.money = money_of(state.rules, value)
        self.cents = LedgerCents(self.money or WORTHLESS, state, self.nights, self.payments)

    def nets(self) -> list[dict[bytes, int]]:
        """For each night, by key."""
        return [{each.key: each.net for each in totals([counted(night)])} for night in self.nights]

    def nothing_owed(self) -> str:
        is_open = self._state.version.lists_disputes and any(n.disputes for n in self.nights)
        return f"Nobody owes anything{' so far, but see below' * is_open}."

    def payment_lines(self) -> list[str]:
        lines = [
            f"{each.payer} pays {each.payee} {self._amount(each.chips, self.cents.payment(each))}."
            for each in self.payments
        ]
        if lines and len(self.nights) > 1:
            lines.append("Those payments settle the running total.")
        return [*lines, *self.unpaid_lines()]

    def unpaid_lines(self) -> Iterator[str]:
        for key, name, net in map(astuple, self.totals):
            own = [payment for payment in self.payments if payment.payer == name]
            chips = -net - sum(payment.chips for payment in own)
            cents = -self.cents.total(key) - sum(map(self.cents.payment, own))
            if chips > 0:
                amount = self._amount(chips, cents)
                yield f"{name} owes {amount} to whoever wins the unsettled hand."

    def disputed_lines(self) -> list[str]:
        own = _remarks(self._state, self.nights[-1], self._in_play)
        return [*earlier_remarks(self.nights[:-1]), *own]

    def _amount(self, chips: int, cents: int) -> str:
        return f"{chips} ({self.money.text(cents)})" if self.money else str(chips)


def ledger_lines(
    state: TableState,
    value: Decimal | None = None,
    known: OutsideLog = _NOTHING_MORE,
    in_play: bool = False,
) -> list[str]:
    """A hand that is `in_play` is not yet in dispute."""
    ledger = Ledger(state, value, known, in_play)
    money = ledger.money
    rows = [("Player", "Bought", "Stack", "Net", *(["Value"] if money else []), "")]
    for seat in state.lasting.seats:
        stack = state.stack(seat)
        worth = [money.text(ledger.cents.seat(seat.id), signed=True)] if money else []
        figures = str(seat.bought), str(stack), f"{stack - seat.bought:+}", *worth
        rows.append((seat.name, *figures, _note(state, seat)))
    lines = columns(rows, right=range(1, len(rows[0]) - 1))
    if state.rules.nights:
        by_night = _night_rows(ledger)
        lines += ["", *columns(by_night, right=range(1, len(by_night[0])))]
    lines += ["", *(ledger.payment_lines() or [ledger.nothing_owed()])]
    remarks = [*ledger.disputed_lines(), *[NOT_CLOSED] * (not state.lasting.closed)]
    return lines + [""] * bool(remarks) + remarks


def ledger_rows(
    state: TableState, value: Decimal | None = None, known: OutsideLog = _NOTHING_MORE
) -> list[Sequence[object]]:
    """One table, under a header. No name can be a formula, since the table admits none such."""
    ledger = Ledger(state, value, known)
    nights, money, cents = ledger.nights, ledger.money, ledger.cents
    rows: list[Sequence[object]] = [("kind", "player", "bought", "stack", "net", "value", "to")]

    def add(kind: str, name: str, net: int, worth: int, *chips: int, to: str = "") -> None:
        rows.append(
            (kind, name, *(chips or ("", "")), net, money.figure(worth) if money else "", to)
        )

    def add_together(kind: str, results: Sequence[Result]) -> None:
        nets = [result.net for result in results]
        for result, worth in zip(results, money.shares(nets) if money else nets, strict=True):
            add(kind, result.name, result.net, worth)

    for seat in state.lasting.seats:
        stack = state.stack(seat)
        add("tonight", seat.name, stack - seat.bought, cents.seat(seat.id), seat.bought, stack)
    by_night = ledger.nets()
    for key, name, net in map(astuple, ledger.totals if state.rules.nights else ()):
        for place, night in enumerate(nights):
            add(_date(night.founded_at), name, by_night[place].get(key, 0), cents.night(place, key))
        add("total", name, net, cents.total(key))
    for payment in ledger.payments:
        add("payment", payment.payer, payment.chips, cents.payment(payment), to=payment.payee)
    for place, night in enumerate(nights):
        when = "" if night is nights[-1] else f" of {_date(night.founded_at)}"
        for number, dispute in enumerate(night.disputes):
            what = "tournament" if dispute.kind is DisputeKind.TOURNAMENT else "hand"
            for reading in dispute.readings:
                add_together(
                    f"unsettled {what}{when} if {listed(reading.left)} left", reading.gains
                )
            for index, share in enumerate(dispute.counted):
                worth = cents.share(place, number, index)
                add(f"counted from hand {dispute.hand}{when}", share.name, share.net, worth)
            if state.version.lists_disputes and dispute.kind is not DisputeKind.POT_WON:
                add_together(f"in dispute{when}", [Result(b"", "", dispute.chips)])
        for result in unsigned(night) if state.version.lists_disputes else ():
            add(f"unsigned line{when}", result.name, result.net, cents.line(place, result.key))
    return rows


def ledger_csv(state: TableState, value: Decimal | None, known: OutsideLog = _NOTHING_MORE) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(ledger_rows(state, value, known))
    return text.getvalue()


def night_name(night: Night) -> str:
    return f"{_date(night.founded_at)} (table {short_id(night.table_id)})"


def earlier_remarks(nights: Sequence[Night]) -> Iterator[str]:
    """What in these nights is only the host's word."""
    for night in nights:
        if lines := [result for result in unsigned(night) if result.net]:
            yield f"Not signed for the night of {night_name(night)}: {_figures(lines)}."
        for dispute in night.disputes:
            story = " ".join(_dispute_lines(dispute))
            yield f"From the night of {night_name(night)}, by the host's word: {story}"


def is_signed(state: TableState, person: Seat) -> bool:
    return person.signed and not _is_overstated(state, person)


def _note(state: TableState, seat: Seat) -> str:
    if seat.owner is not None:
        signature = f"{state.seat(seat.owner).name}'s bot"
    else:
        signature = "signed" if is_signed(state, seat) else "not signed"
    notes = [
        f"place {seat.finish}" * bool(seat.finish),
        *(f"signed {net:+} on leaving, came back" for net in seat.earlier_lines),
        signature,
    ]
    return ", ".join(filter(None, notes))


def _is_overstated(state: TableState, person: Seat) -> bool:
    """Version 1 takes leaving for a signature, before the hand's losses are booked."""
    is_unsettled = any(map(state.is_dealt_in, state.seats_of(person.key)))
    return person.signed and is_unsettled and not state.version.signs_lines


def _night_rows(ledger: Ledger) -> list[Row]:
    """Each person's net for every night so far, then the running total."""
    rows = [("Player", *(_date(night.founded_at) for night in ledger.nights), "Total")]
    by_night = ledger.nets()
    for total in ledger.totals:
        nets = [night.get(total.key, 0) for night in by_night]
        rows.append((total.name, *(f"{net:+}" for net in nets), f"{total.net:+}"))
    return rows


@lru_cache(maxsize=4)
def _payments(nets: tuple[tuple[str, int], ...]) -> list[Payment]:
    return payments(dict(nets))


def _remarks(state: TableState, night: Night, in_play: bool) -> Iterator[str]:
    for dispute in night.disputes:
        if in_play and dispute.kind is DisputeKind.HAND:
            yield f"Hand {dispute.hand} is in play, so it is not counted yet."
        else:
            yield from _dispute_lines(dispute)
    if play := state.running:
        for seat in play.deal.seats:
            lost = play.put_in(seat)
            if lost > 0 and _is_overstated(state, state.seats_of(state.seat(seat).key)[0]):
                yield f"{play.name(seat)} has left it, and so loses {lost} more."


def _dispute_lines(dispute: Dispute) -> Iterator[str]:
    hand, chips, who = dispute.hand, dispute.chips, listed(dispute.awaited)
    figures = _figures(dispute.counted)
    match dispute.kind:
        case DisputeKind.HAND:
            yield f"Hand {hand} is unsettled, and its pot of {chips} is in dispute."
            if who:
                yield f"The table was waiting for {who}."
        case DisputeKind.FORFEIT:
            yield f"Hand {hand} is unsettled, but {who} signed two histories and forfeits it."
            yield f"The payments count it as {figures}."
        case DisputeKind.POT if 0 < dispute.until < time.time():
            yield f"The pot of hand {hand}, {chips}, was set aside for {who}."
            yield f"No claim reached this copy by {_moment(dispute.until)}, so it is {figures}."
        case DisputeKind.POT:
            until = f"until {_moment(dispute.until)}" if dispute.until else "for a week"
            yield f"The pot of hand {hand}, {chips}, is set aside: {who} can claim it {until}."
            yield f"Meanwhile the payments count it as {figures}."
        case DisputeKind.POT_WON:
            yield f"Hand {hand} was set aside and then run out, which adds {figures}."
        case DisputeKind.TOURNAMENT:
            yield f"The tournament cannot go on without {who}, with {chips} chips in dispute."
    what = "gave it up" if dispute.kind is DisputeKind.TOURNAMENT else "left it"
    for reading in dispute.readings:
        yield f"If {listed(reading.left)} {what}: {_figures(reading.gains)}."


def _figures(results: Sequence[Result]) -> str:
    return ", ".join(f"{result.name} {result.net:+}" for result in results)


def _date(at: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))


def _moment(at: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
