"""Choosing what to play."""

from contextlib import suppress
from pathlib import Path

from cli.console.input.games import known, title_of
from cli.menu.pages import Menu
from cli.questions import GoBack
from games.format.loader import GameError
from games.text.gist import brief_gist
from mentalpoker.client.game_choice import MIX_NAMES, find_mix

_MORE, _TYPED = "more", "typed"
_USUAL = (
    ("holdem", "Texas hold'em", "no limit"),
    ("omaha", "Omaha", "pot limit"),
    ("dealers-choice", "Dealer's choice", "each dealer picks the next game"),
    ("horse", "HORSE", "five games in turn"),
    ("eight-game", "Eight-game", "eight games in turn"),
    (_MORE, "Another game", "stud, draw, wild cards, or one of your own"),
    (_TYPED, "Type its name", "or a file, or several names with commas, to play in turn"),
)
_GIST_COLUMNS = 38


def choose_game(menu: Menu, present: str = "") -> str:
    """As `--game` takes it."""
    while (present := menu.pick("Which game?", _USUAL, present)) in (_MORE, _TYPED):
        with suppress(GoBack):
            return _listed(menu) if present == _MORE else _typed(menu)
    return present


def _listed(menu: Menu) -> str:
    options = [
        (str(each.path or each.name), title_of(each), brief_gist(each.game, _GIST_COLUMNS))
        for each in known(menu.home)
        if each.game
    ]
    return menu.pick("Which other game?", options)


def _typed(menu: Menu) -> str:
    names = [*(each.name for each in known(menu.home)), *MIX_NAMES]
    question = "Its name (Tab completes):"
    return menu.ask(question, lambda spec: _problem(spec, menu.home), words=names)


def _problem(spec: str, home: Path) -> str | None:
    try:
        find_mix(spec, home / "games")
    except GameError as error:
        return str(error)
    return None
