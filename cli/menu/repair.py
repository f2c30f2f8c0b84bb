"""Opening a club, or offering to mend its file if that is damaged."""

import os
from contextlib import suppress

from cli.menu import stored
from cli.menu.pages import Menu
from cli.questions import GoBack
from mentalpoker.club.club import Club
from mentalpoker.storage.club_file import ClubFile, DamagedClub

_REPAIRS = (
    (False, "Repair it", "keeps what is sound; the rest returns at a table"),
    (True, "Use a member's copy", "brings it all back now, from a file they sent"),
)


def open_club(menu: Menu, file: ClubFile) -> Club:
    """Goes back after a repair, so that its report is read before a table covers it."""
    with suppress(DamagedClub):
        return stored.clubs(menu.home).open(file)
    damage = f"Your copy of {file.name} is damaged. The other members have copies too."
    place = f"It is called {file.path.name}, in the `clubs` folder of their mentalpoker home."
    while menu.pick("What now?", _REPAIRS, note=damage):
        with suppress(GoBack):
            other = os.path.expanduser(menu.ask("Where is their copy?", _no_file, note=place))
            if menu.run("club", file.short_id, f"--from={other}"):
                break
    else:
        menu.run("club", file.short_id, "--repair")
    raise GoBack


def _no_file(path: str) -> str | None:
    return None if os.path.isfile(os.path.expanduser(path)) else "There is no such file."
