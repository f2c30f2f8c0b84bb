"""The nights that this home has a record of, and what can be done with one."""

from functools import partial

from cli.menu import stored
from cli.menu.pages import BACK, Item, Menu, Page
from cli.menu.repair import open_club
from cli.menu.saving import save
from games.text.wording import counted
from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.home import StoredTable
from mentalpoker.text.rules import mix_name

_LATEST_TABLES = 30
_ALL = "all"


def past_nights(menu: Menu, count: int | None = _LATEST_TABLES) -> None:
    tables = [table for table in stored.latest_tables(menu.home, count) if table.lasting.hands]
    tables.sort(key=lambda table: -table.rules.founded_at)
    items = [Item(_title(table), _remark(table), partial(_night, menu, table)) for table in tables]
    if count and stored.table_count(menu.home) > count:
        items.append(Item("Earlier nights", "", partial(past_nights, menu, None)))
    for file, name in stored.club_names(stored.clubs(menu.home).files()):
        remark = "results, of nights you missed too"
        items.append(Item(f"All of {name}", remark, partial(_results, menu, file)))
    note = "" if tables else "You have played no hand with friends lately."
    menu.browse(partial(Page, "Which night?", [*items, BACK], note))


def _title(table: StoredTable) -> str:
    return f"{stored.day(table)} {table.rules.club.name if table.rules.club else ''}".strip()


def _remark(table: StoredTable) -> str:
    return f"{counted(table.lasting.hands, 'hand')}: {stored.players(table)}"


def _results(menu: Menu, file: ClubFile) -> None:
    open_club(menu, file)
    menu.show("club", file.short_id, "--nights")


def _night(menu: Menu, table: StoredTable) -> None:
    name = f"{table.rules.club.name if table.rules.club else 'poker'} {stored.day(table)[-10:]}"
    ledger = partial(menu.show, "ledger", table.id)
    verify = partial(menu.show, "verify", "--brief", table.id)
    page = partial(save, menu, name, ".html", "--format=html", table.id)
    transcript = partial(save, menu, name, ".mpt", "--format=transcript", table.id)
    items = [
        Item("Ledger and chart", "who won and lost, hand by hand", ledger),
        Item("Verify", "check every shuffle, bet and payout again", verify),
        Item("Replay", "read the hands, one at a time", partial(_replay, menu, table)),
        Item("Save a web page", "results, chart and biggest hands, for the group", page),
        Item("Save the transcript", "the signed record, which anyone can verify", transcript),
        BACK,
    ]
    menu.browse(partial(Page, f"{_title(table)}: {mix_name(table.lasting.mix)}", items))


def _replay(menu: Menu, table: StoredTable) -> None:
    def problem(text: str) -> str | None:
        is_hand = text.isdecimal() and len(text) < 10 and 1 <= int(text) <= last
        return None if is_hand or text in ("", _ALL) else f"Type 1 to {last}, or {_ALL}."

    hand, last = 0, table.lasting.hands
    while True:
        question = f"Which hand, from 1 to {last}, or {_ALL}? Esc goes back."
        if not (answer := menu.ask(question, problem, str(hand + 1) if hand < last else "")):
            return
        hand = last if answer == _ALL else int(answer)
        menu.run("replay", table.id, *[f"--hand={hand}"] * (answer != _ALL))
