"""What to host: a club's next night, a new club, a one-off table, or the last one again."""

from contextlib import suppress
from functools import partial

from cli.menu import stored
from cli.menu.house_rules import RuleSheet
from cli.menu.pages import BACK, Item, Menu, Page
from cli.menu.repair import open_club
from cli.options import tidy_name
from cli.questions import GoBack
from mentalpoker.club.house import for_any_night, rules_of
from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.home import StoredTable
from mentalpoker.table.amendments import rules_in_force
from mentalpoker.table.errors import Refusal
from mentalpoker.table.names import name_refusal
from mentalpoker.table.rules import MAX_CLUB_NAME, Rules
from mentalpoker.text.refusals import refusal_text

_LATEST_TABLES = 20
_HOW_LONG = (
    (False, "Tonight only", "the house rules stay as they are"),
    (True, "From now on", "the members vote on making them the house rules"),
)
_ABOUT_CLUBS = (
    "Everyone who plays tonight becomes a member. After that you all get to the table by pressing "
    "Enter, anyone can host, and the standings and debts carry over."
)


def host(menu: Menu) -> None:
    menu.browse(partial(_page, menu))


def _page(menu: Menu) -> Page:
    items = [
        Item(name, "its next night; you can change the rules", partial(_club_night, menu, file))
        for file, name in stored.club_names(stored.clubs(menu.home).files())
    ]
    tables = stored.latest_tables(menu.home, _LATEST_TABLES)
    last = next((table for table in tables if table.lasting.hands and not table.rules.club), None)
    last = last if last and last.lasting.closed else None
    items += [
        Item("Found a club", "for a group that will meet again", partial(_found, menu, last)),
        Item("One-off table", "for tonight only", partial(_one_off, menu, None)),
    ]
    if last:
        remark = f"the ledger of {stored.day(last)}: {stored.players(last)}"
        items.append(Item("Continue", remark, partial(_one_off, menu, last)))
    return Page("What would you like to host?", [*items, BACK])


def _one_off(menu: Menu, last: StoredTable | None) -> None:
    sheet = RuleSheet(menu, _rules_of(last))
    sheet.offer("The rules of the table", lambda: _open(menu, sheet, *_continuing(last)))


def _found(menu: Menu, last: StoredTable | None) -> None:
    def problem(typed: str) -> str | None:
        if name_refusal(name := tidy_name(typed), MAX_CLUB_NAME):
            return refusal_text(Refusal("bad-rules/club-name", (MAX_CLUB_NAME,)))
        return "You have a club of that name already." if clubs.named(name) else None

    def found(earlier: StoredTable | None) -> None:
        sheet = sheets.setdefault(earlier and earlier.id, RuleSheet(menu, _rules_of(earlier)))
        arguments = f"--club={name}", *_continuing(earlier)
        sheet.offer(f"The house rules of {name}", lambda: _open(menu, sheet, *arguments))

    clubs, name, sheets = stored.clubs(menu.home), "", dict[str | None, RuleSheet]()
    while True:
        name = tidy_name(menu.ask("What is the club called?", problem, "", _ABOUT_CLUBS, name))
        with suppress(GoBack):
            if last is None:
                found(None)
            else:
                remark = f"of {stored.day(last)}: {stored.players(last)}"
                starts = [
                    Item("From nothing", "nobody owes anything", partial(found, None)),
                    Item("From the ledger", remark, partial(found, last)),
                ]
                menu.browse(partial(Page, "Where do its books start?", starts))


def _club_night(menu: Menu, file: ClubFile) -> None:
    club = open_club(menu, file)
    house = club.roster.house
    sheet = RuleSheet(menu, rules_of(house), house)

    def open_table() -> None:
        is_vote = sheet.is_changed and not club.is_unshared
        keep = is_vote and menu.pick("For how long do your changes hold?", _HOW_LONG)
        _open(menu, sheet, f"--club={file.short_id}", *["--keep"] * keep)

    sheet.offer(f"Tonight's rules at {club.name}", open_table)


def _open(menu: Menu, sheet: RuleSheet, *arguments: str) -> None:
    menu.play("host", *arguments, *sheet.arguments)


def _rules_of(table: StoredTable | None) -> Rules | None:
    return for_any_night(rules_in_force(table.rules, table.lasting)) if table else None


def _continuing(table: StoredTable | None) -> list[str]:
    return [f"--continue={table.id}"] if table else []
