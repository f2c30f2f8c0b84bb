"""The first page. It opens no club's file and only the latest tables, so that it draws at once."""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module

import click

from cli.menu import stored
from cli.menu.pages import Item, Leave, Menu, Page, problem_text
from cli.questions import GoBack
from mentalpoker.storage.club_file import ClubFile

_KEYS = "Arrows or a number choose, Enter confirms, Esc quits."
_LATEST_TABLES = 10
_TONIGHT = "join it, or open it if you are first"
_SAME_NIGHT_SECONDS = 6 * 3600


def run_menu(menu: Menu) -> None:
    click.secho("\n mentalpoker", bold=True, nl=False)
    click.echo(": poker among friends, with no server and no trusted host.\n")
    with suppress(Leave, GoBack, KeyboardInterrupt, EOFError):
        menu.browse(partial(_page, menu))


def _page(menu: Menu) -> Page:
    def later(module: str, function: str, *arguments: object) -> Callable[[], object]:
        return lambda: getattr(import_module(f"cli.menu.{module}"), function)(menu, *arguments)

    clubs, tables, key = list[ClubFile](), [], None
    try:
        clubs, key = stored.clubs(menu.home).files(), stored.key(menu.home)
        tables = stored.latest_tables(menu.home, _LATEST_TABLES)
    except Exception as raised:
        menu.trouble = menu.trouble or problem_text(raised)
    tonight = [
        Item("Tonight's table", f"{name}: {_TONIGHT}", later("joining", "tonight", file))
        for file, name in stored.club_names(clubs)
    ]
    items = [
        Item("Practice", "against bots, on this computer", later("practice", "practise")),
        Item("Host", "open a table or found a club, and set the rules", later("hosting", "host")),
        Item("Join", "a friend's table, by its short code or invite", later("joining", "join")),
    ]
    if tables and stored.has_seat(table := tables[0], key):
        remark = f"your seat of {stored.day(table)}: {stored.players(table)}"
        is_tonight = time.time() - table.used_at < _SAME_NIGHT_SECONDS
        resume = Item("Resume", remark, partial(menu.play, "resume", table.id))
        if is_tonight or table.lasting.hands:
            items.insert(0 if is_tonight else len(items), resume)
    if clubs:
        remark = "who is up and who owes whom; payments, votes, members"
        items.append(Item("Standings", remark, later("standings", "standings")))
    if (
        clubs
        or any(t.lasting.hands for t in tables)
        or stored.table_count(menu.home) > _LATEST_TABLES
    ):
        remark = "ledger and chart; verify, replay or share a night"
        items.append(Item("Past nights", remark, later("past_nights", "past_nights")))
    items += [
        Item("New game", "invent a game, by answering questions", partial(menu.run, "new")),
        Item("Quit", "", _quit),
    ]
    return Page("What would you like to do?", tonight + items, keys=_KEYS)


def _quit() -> None:
    raise Leave
