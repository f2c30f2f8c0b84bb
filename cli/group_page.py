"""Gathers the page for the group from a player's stored tables."""

import sys
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path

import click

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
    hands = _biggest(_held(home, [night.table_id for night in ledger.nights]))
    title = f"Poker on {report.day_text(stored.rules.founded_at)}"
    return page_html(title, parts, hands, ledger.money, folded)


def season_page(
    home: Home, name: str, season: report.Season, night: StoredTable | None, folded: bool
) -> str:
    """The season and then one night, which by default is its latest."""
    tables = _held(home, [each.table_id for each in season.nights])
    latest = short_id(season.nights[-1].table_id) if season.nights else None
    night = night or next((table for table in tables if table.id == latest), None)
    parts: list[report.Part] = [*report.season_parts(season)]
    if night:
        title = "The latest night" if night.id == latest else "The night"
        value = season.money.chip_value if season.money else None
        parts.append(_night(home, night, title, value)[0])
    elif season.nights:
        parts.append(
            report.absent_night_results("The latest night", season.nights[-1], season.money)
        )
    parts += [report.Nights(season.nights)] if len(season.nights) > 1 else []
    return page_html(name, parts, _biggest(tables), season.money, folded)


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


def _held(home: Home, table_ids: Sequence[bytes]) -> list[StoredTable]:
    tables, problems = home.survey()
    wanted = dict.fromkeys(map(short_id, table_ids))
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
