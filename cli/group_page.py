"""Gathers the page for the group from a player's stored tables."""

import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

import click

from mentalpoker.club.club import Club
from mentalpoker.storage.home import Home, HomeError, StoredTable, open_copy, reading
from mentalpoker.table.biggest_hands import BigHand, biggest_hands
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.rules import short_id
from mentalpoker.table.winnings import Winnings
from mentalpoker.text import report
from mentalpoker.text.earlier_nights import doubt_text
from mentalpoker.text.ledger import Ledger
from mentalpoker.text.page import page_html
from mentalpoker.transcript.cross_check import doubts

_HANDS = 6


def table_page(home: Home, stored: StoredTable, value: Decimal | None, folded: bool) -> str:
    """The night, and those that it continues."""
    results, ledger = _night(home, stored, "The night", value)
    parts: list[report.Part] = [results, report.ledger_debts(ledger)]
    parts += report.continued_parts(ledger) if stored.rules.nights else ()
    hands = _biggest(_held(home, [short_id(night.table_id) for night in ledger.nights]))
    title = f"Poker on {report.day_text(stored.rules.founded_at)}"
    return page_html(title, parts, hands, ledger.money, folded)


def club_page(
    home: Home, club: Club, night: StoredTable | None, value: Decimal | None, folded: bool
) -> str:
    """The season and then one night, which by default is its latest."""
    books = report.at_value(club.books, value) if value else club.books
    ids = [short_id(each.table_id) for each in books.nights]
    tables = _held(home, [*ids, *([night.id] if night else ())])
    night = night or next((table for table in tables if table.id in ids[-1:]), None)
    results, debts, nights = report.season_parts(books)
    parts: list[report.Part] = [results, debts]
    if night:
        title = "The latest night" if night.id in ids[-1:] else "The night"
        title = title if night.id in ids else "Not yet in the books"
        parts.append(_night(home, night, title, value)[0])
    elif ids:
        parts.append(report.booked_night_results("The latest night", books))
    parts += [nights] * (len(ids) > 1)
    return page_html(club.name, parts, _biggest(tables), report.season_money(books), folded)


def _night(
    home: Home, stored: StoredTable, title: str, value: Decimal | None
) -> tuple[report.Results, Ledger]:
    with reading(stored.path) as store:
        copy = open_copy(store).sound()
        state = copy.table.state
        series = Winnings(store.record).series(state, copy.known)
    for doubt in doubts(home, state.table_id, state.rules):
        _warn(doubt_text(doubt))
    ledger = Ledger(state, value, copy.known)
    results = report.night_results(title, state, ledger, series)
    if copy.fault:
        _warn(stop := f"This night stops at entry {state.index}, because {copy.fault}.")
        results = results._replace(remarks=[*results.remarks, stop])
    return results, ledger


def _held(home: Home, ids: Sequence[str]) -> list[StoredTable]:
    tables, problems = home.survey()
    wanted = dict.fromkeys(ids)
    for problem in problems:
        if any(each in problem for each in wanted):
            _warn(f"{problem} Its hands are left out.")
    by_id = {table.id: table for table in tables}
    return [by_id[each] for each in wanted if each in by_id]


def _biggest(tables: Sequence[StoredTable]) -> list[BigHand]:
    hidden = len(tables) < 20 or not sys.stderr.isatty()
    with click.progressbar(tables, label="Reading hands", hidden=hidden, file=sys.stderr) as bar:
        return biggest_hands((record for table in bar for record in _records(table.path)), _HANDS)


def _records(path: Path) -> Iterator[HandRecord]:
    try:
        with reading(path) as store:
            yield from store.records()
    except HomeError as error:
        _warn(f"{error} Its later hands are left out.")


def _warn(text: str) -> None:
    click.echo(f"Warning: {text}", err=True)
