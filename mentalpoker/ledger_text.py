"""The ledger as lines for people and as rows for a spreadsheet."""

import csv
import io
import time
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from games.wording import listed
from mentalpoker.table.ledger import Payment, if_forfeited, payments, results, totals
from mentalpoker.table.state import State
from mentalpoker.text import columns

Row = tuple[str, ...]


def ledger_lines(
    state: State, value: Decimal | None = None, missing: Sequence[int] = ()
) -> list[str]:
    """`value` is what a chip counts for. `missing` are the seats that an unfinished hand lacks."""
    rows = [("Player", "Bought", "Stack", "Net", *(["Value"] if value else []), "")]
    for seat in state.lobby.seats:
        net = seat.stack - seat.bought
        notes = [
            f"{state.seat(seat.owner).name}'s bot" if seat.owner is not None else "",
            f"place {seat.finish}" * bool(seat.finish),
            "signed" * seat.signed,
        ]
        worth = [f"{net * value:+f}"] if value else []
        note = ", ".join(filter(None, notes))
        rows.append((seat.name, str(seat.bought), str(seat.stack), f"{net:+}", *worth, note))
    lines = columns(rows, right=range(1, len(rows[0]) - 1))
    if state.rules.nights:
        nights = night_rows(state)
        lines += ["", *columns(nights, right=range(1, len(nights[0])))]
    lines.append("")
    for payment in settlement(state):
        worth_text = f" ({payment.chips * value:f})" if value else ""
        lines.append(f"{payment.payer} pays {payment.payee} {payment.chips}{worth_text}.")
    if not lines[-1]:
        lines.append("Nobody owes anything.")
    elif state.rules.nights:
        lines.append("Those payments settle the running total.")
    return lines + _unsettled(state, missing)


def night_rows(state: State) -> list[Row]:
    """Each person's net for every night so far, then the running total."""
    nights = [*(night.results for night in state.rules.nights), results(state.lobby)]
    dates = [*(night.founded_at for night in state.rules.nights), state.rules.founded_at]
    rows = [("Player", *(time.strftime("%Y-%m-%d", time.localtime(at)) for at in dates), "Total")]
    by_key = [{result.key: result.net for result in night} for night in nights]
    for total in totals(nights):
        nets = [night.get(total.key, 0) for night in by_key]
        rows.append((total.name, *(f"{net:+}" for net in nets), f"{total.net:+}"))
    return rows


def settlement(state: State) -> list[Payment]:
    nights = [*(night.results for night in state.rules.nights), results(state.lobby)]
    return _payments(tuple((total.name, total.net) for total in totals(nights)))


def ledger_rows(
    state: State, value: Decimal | None = None, missing: Sequence[int] = ()
) -> list[Sequence[object]]:
    """One table, under a header. No name can be a formula, since the table admits none such."""
    rows: list[Sequence[object]] = [("kind", "player", "bought", "stack", "net", "value", "to")]

    def add(
        kind: str, name: str, net: int, chips: Sequence[object] = ("", ""), to: str = ""
    ) -> None:
        rows.append((kind, name, *chips, net, f"{net * value:f}" if value else "", to))

    for seat in state.lobby.seats:
        add("tonight", seat.name, seat.stack - seat.bought, (seat.bought, seat.stack))
    if state.rules.nights:
        header, *people = night_rows(state)
        for name, *nets in people:
            for kind, net in zip([*header[1:-1], "total"], nets, strict=True):
                add(kind, name, int(net))
    for payment in settlement(state):
        add("payment", payment.payer, payment.chips, to=payment.payee)
    for leavers, gains in _readings(state, missing):
        for name, gain in gains.items():
            add(f"unsettled hand if {leavers} left", name, gain)
    return rows


def ledger_csv(state: State, value: Decimal | None, missing: Sequence[int]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(ledger_rows(state, value, missing))
    return text.getvalue()


@lru_cache(maxsize=4)
def _payments(nets: tuple[tuple[str, int], ...]) -> list[Payment]:
    return payments(dict(nets))


def _unsettled(state: State, missing: Sequence[int]) -> list[str]:
    if state.running is None:
        return []
    lines = ["", f"Hand {state.running.deal.number} is unsettled, and is left out above."]
    for leavers, gains in _readings(state, missing):
        changes = ", ".join(f"{name} {gain:+}" for name, gain in gains.items())
        lines.append(f"If {leavers} left it: {changes}.")
    return lines


def _readings(state: State, missing: Sequence[int]) -> Iterator[tuple[str, dict[str, int]]]:
    """Nobody can prove which side of a broken link walked away, so both are worked out."""
    if (play := state.running) and missing:
        for leavers in (missing, [seat for seat in play.deal.seats if seat not in missing]):
            if leavers and (gains := if_forfeited(play, leavers)):
                names = listed([state.seat(seat).name for seat in leavers])
                yield names, {play.name(seat): gain for seat, gain in gains.items()}
