"""Going to someone else's table, or to the club's."""

from cli.destination import QUESTION, destination
from cli.menu import stored
from cli.menu.pages import Menu, problem_text
from cli.menu.repair import open_club
from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.home import HomeError
from netmesh.errors import NetError

_WHERE_TO_LOOK = (
    "Ask anyone at the table for its short code, which looks like 417-apple-river-stone. "
    "Esc goes back."
)


def tonight(menu: Menu, file: ClubFile) -> None:
    open_club(menu, file)
    menu.play("tonight", file.short_id)


def join(menu: Menu) -> None:
    def problem(text: str) -> str | None:
        try:
            destination(text, stored.clubs(menu.home))
        except (NetError, HomeError) as error:
            return problem_text(error)
        return None

    text = ""
    while True:
        # One wrong word can be mended, but an invite has to be pasted afresh.
        typed = text * (len(text) < 60)
        text = menu.ask(QUESTION, problem, note=_WHERE_TO_LOOK, typed=typed)
        menu.play("join", "--", text)
