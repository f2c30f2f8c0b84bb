"""The games that can be chosen or proposed, each with a line on how it plays."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from cli.console.draw.canvas import Line, clipped, padded, text_width, width_of, wrapped
from cli.console.input import games
from games.format.names import Listing
from games.text.gist import brief_gist, gist
from games.text.wording import listed
from mentalpoker.client.game_choice import MIX_NAMES
from mentalpoker.client.view import TableView

_TITLE_WIDTH = 21  # of the longest bundled one
_LEAST_COLUMN = 38


def game_list(view: TableView, home: Path, width: int, height: int, typed: str = "") -> list[Line]:
    """In two columns, more briefly, if that saves scrolling. What is being typed narrows it."""
    meant = games.look_up(view, home, typed.removeprefix("game "))
    fitting = [each for each in (meant.found, *meant.candidates) if each and each.game]
    listings = fitting or [each for each in games.playable(view, home) if each.game]
    what, command = "deal one" if view.choosing else "call a vote", "game " * (not view.must_choose)
    how = f"To {what}, type {command and 'game and '}its name or number, as in: {command}omaha"
    mixes = f"Mixes: {listed(MIX_NAMES, 'or')}; or a list, such as holdem,omaha"
    head: list[Line] = [[("title", how)]]
    foot: list[Line] = [] if view.choosing else [[("", mixes)]]
    foot.append([("dim", "A file's path works too, and keep saves the table's game as your own.")])
    rows = [row for each in listings for row in _in_full(each, width)]
    if len(head + rows + foot) > height and width >= 2 * _LEAST_COLUMN:
        rows = _two_columns(listings, width // 2)
    return head + rows + foot


def _name(listing: Listing, title: str) -> Line:
    return [("key", f"{listing.number:2} "), ("strong", title)]


def _in_full(listing: Listing, width: int) -> list[Line]:
    name = _name(listing, padded(games.title_of(listing), _TITLE_WIDTH))
    about = f"  {gist(listing.game)}" if listing.game else ""
    return wrapped([*name, ("", about)], width, " " * min(_TITLE_WIDTH + 5, width // 3))


def _two_columns(listings: Sequence[Listing], width: int) -> list[Line]:
    def cell(listing: Listing) -> Line:
        title = clipped(games.title_of(listing), _TITLE_WIDTH + 3, keep_end=8)
        room = width - text_width(title) - 5
        about = clipped(brief_gist(listing.game, room), room) if listing.game else ""
        line = [*_name(listing, title), ("dim", f" {about.rjust(room)}")]
        return [*line, ("", " " * (width - width_of(line)))]

    cells, half = list(map(cell, listings)), (len(listings) + 1) // 2
    pairs = zip_longest(cells[:half], cells[half:], fillvalue=Line())
    return [[*left, ("", " "), *right[:-1]] for left, right in pairs]
