"""Opening a club, and mending its file first if that is damaged."""

import os

from cli.menu import stored
from cli.menu.pages import Menu
from cli.questions import GoBack
from mentalpoker.club.club import Club
from mentalpoker.storage.club_file import ClubFile
from mentalpoker.storage.home import HomeError

_REPAIRS = (
    (False, "Repair it", "keeps what is sound; the rest returns at the next table"),
    (True, "Use a member's copy", "brings it all back now, from a file that they sent"),
)


def open_club(menu: Menu, file: ClubFile) -> Club:
    while file.path.exists():
        try:
            return stored.clubs(menu.home).open(file)
        except HomeError as error:
            if "--repair" not in str(error):
                raise
        note = f"Your copy of {file.name} is damaged. Every member has a copy, so nothing is lost."
        if not menu.pick("What now?", _REPAIRS, note=note):
            menu.run("club", file.short_id, "--repair")
            continue
        note = f"It is called {file.path.name}, in the `clubs` folder of their mentalpoker home."
        try:
            other = menu.ask("Where is their copy?", _no_file, note=note)
        except GoBack:
            continue
        menu.run("club", file.short_id, f"--from={os.path.expanduser(other)}")
    raise GoBack  # Too little was left, and the command has said what to do.


def _no_file(path: str) -> str | None:
    return None if os.path.isfile(os.path.expanduser(path)) else "There is no such file."
