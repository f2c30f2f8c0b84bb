"""The ledger as lines for people and as rows for a spreadsheet."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

from games.text.wording import listed
from mentalpoker.table.disputes import OutsideLog, awaited
from mentalpoker.table.earlier_nights import unsigned
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.ledger import Payment, counted, payments, tonight, totals
from mentalpoker.table.rules import Dispute, DisputeKind, Night, Result, short_id
from mentalpoker.table.state import TableState
from mentalpoker.text.terminal import columns

Row = tuple[str, ...]
NOT_CLOSED = 'The table has not closed. Only results marked "signed" are final.'
_NOTHING_MORE = OutsideLog()


def ledger_lines(
    state: TableState,
    value: Decimal | None = None,
    known: OutsideLog = _NOTHING_MORE,
    in_play: bool = False,
) -> list[str]:
    """`value` is what a chip counts for. A hand that is `in_play` is not yet in dispute."""
    nights = _nights(state, known, in_play)
    rows = [("Player", "Bought", "Stack", "Net", *(["Value"] if value else []), "")]
    for seat in state.lasting.seats:
        stack = state.stack(seat)
        net = stack - seat.bought
        worth = [f"{net * value:+f}"] if value else []
        figures = str(seat.bought), str(stack), f"{net:+}", *worth
        rows.append((seat.name, *figures, _note(state, seat)))
    lines = columns(rows, right=range(1, len(rows[0]) - 1))
    if state.rules.nights:
        by_night = _night_rows(nights)
        lines += ["", *columns(by_night, right=range(1, len(by_night[0])))]
    is_open = state.version.lists_disputes and any(night.disputes for night in nights)
    none = f"Nobody owes anything{' so far, but see below' * is_open}."
    lines += ["", *(_payment_lines(nights, value) or [none])]
    remarks = [*earlier_remarks(state.rules.nights), *_remarks(state, nights[-1], in_play)]
    return lines + [""] * bool(remarks) + remarks


def ledger_rows(
    state: TableState, value: Decimal | None = None, known: OutsideLog = _NOTHING_MORE
) -> list[Sequence[object]]:
    """One table, under a header. No name can be a formula, since the table admits none such."""
    nights = _nights(state, known, in_play=False)
    rows: list[Sequence[object]] = [("kind", "player", "bought", "stack", "net", "value", "to")]

    def add(kind: str, name: str, net: int, *chips: int, to: str = "") -> None:
        rows.append(
            (kind, name, *(chips or ("", "")), net, f"{net * value:f}" if value else "", to)
        )

    for seat in state.lasting.seats:
        add("tonight", seat.name, state.stack(seat) - seat.bought, seat.bought, state.stack(seat))
    if state.rules.nights:
        header, *people = _night_rows(nights)
        for name, *nets in people:
            for kind, net in zip([*header[1:-1], "total"], nets, strict=True):
                add(kind, name, int(net))
    for payment in _settlement(nights):
        add("payment", payment.payer, payment.chips, to=payment.payee)
    for night in nights:
        when = "" if night is nights[-1] else f" of {_date(night.founded_at)}"
        for dispute in night.disputes:
            for kind, results in _dispute_rows(dispute, when, state.version.lists_disputes):
                for result in results:
                    add(kind, result.name, result.net)
        for result in unsigned(night) if state.version.lists_disputes else ():
            add(f"unsigned line{when}", result.name, result.net)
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


def _nights(state: TableState, known: OutsideLog, in_play: bool) -> list[Night]:
    if state.version.lists_disputes and not (known.missing or in_play):
        known = replace(known, missing=awaited(state))
    return [*state.rules.nights, tonight(state, known)]


def _note(state: TableState, seat: Seat) -> str:
    if seat.owner is not None:
        signature = f"{state.seat(seat.owner).name}'s bot"
    else:
        signature = "signed" if seat.signed and not _is_overstated(state, seat) else "not signed"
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


def _night_rows(nights: Sequence[Night]) -> list[Row]:
    """Each person's net for every night so far, then the running total."""
    rows = [("Player", *(_date(night.founded_at) for night in nights), "Total")]
    by_key = [{each.key: each.net for each in totals([counted(night)])} for night in nights]
    for total in totals(map(counted, nights)):
        nets = [night.get(total.key, 0) for night in by_key]
        rows.append((total.name, *(f"{net:+}" for net in nets), f"{total.net:+}"))
    return rows


def _settlement(nights: Sequence[Night]) -> list[Payment]:
    return _payments(tuple((total.name, total.net) for total in totals(map(counted, nights))))


@lru_cache(maxsize=4)
def _payments(nets: tuple[tuple[str, int], ...]) -> list[Payment]:
    return payments(dict(nets))


def _payment_lines(nights: Sequence[Night], value: Decimal | None) -> list[str]:
    def amount(chips: int) -> str:
        return f"{chips} ({chips * value:f})" if value else str(chips)

    owed = {total.name: -total.net for total in totals(map(counted, nights))}
    lines = []
    for payer, payee, chips in _settlement(nights):
        owed[payer] -= chips
        lines.append(f"{payer} pays {payee} {amount(chips)}.")
    if lines and len(nights) > 1:
        lines.append("Those payments settle the running total.")
    lines += [
        f"{name} owes {amount(chips)} to whoever wins the unsettled hand."
        for name, chips in owed.items()
        if chips > 0
    ]
    return lines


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
    if not state.lasting.closed:
        yield NOT_CLOSED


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


def _dispute_rows(
    dispute: Dispute, when: str, lists_all: bool
) -> Iterator[tuple[str, Sequence[Result]]]:
    what = "tournament" if dispute.kind is DisputeKind.TOURNAMENT else "hand"
    for reading in dispute.readings:
        yield f"unsettled {what}{when} if {listed(reading.left)} left", reading.gains
    yield f"counted from hand {dispute.hand}{when}", dispute.counted
    if lists_all and dispute.kind is not DisputeKind.POT_WON:
        yield f"in dispute{when}", [Result(b"", "", dispute.chips)]


def _figures(results: Sequence[Result]) -> str:
    return ", ".join(f"{result.name} {result.net:+}" for result in results)


def _date(at: int) -> str:
    return time.strftime("%Y-%m-%d", time.localtime(at))


def _moment(at: int) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(at))
