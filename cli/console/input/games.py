"""Choosing a game as the dealer, or proposing one, by whatever people call it."""

from pathlib import Path

from cli.console.input.intents import Intent, Mistake, NotACommand, PickGame
from games.format.library import bundled_listings, catalogue, names_a_file
from games.format.loader import GameError
from games.format.names import Listing, Match, match
from games.text.gist import gist
from games.text.wording import listed, printable
from mentalpoker.client.game_choice import MIXES
from mentalpoker.client.view import SeatStatus, TableView, fits

_MOST_OFFERED = 5


def known(home: Path) -> list[Listing]:
    try:
        return catalogue(home / "games")
    except GameError:  # The bundled games are still there to offer.
        return list(bundled_listings())


def playable(view: TableView, home: Path) -> list[Listing]:
    """The games that seat us all and, for a vote, the mixes."""
    games = [each for each in known(home) if each.game and fits(each.game, _players(view))]
    return games if view.choosing else [*games, *MIXES]


def names(view: TableView, home: Path) -> list[str]:
    return [each.name for each in playable(view, home)]


def title_of(listing: Listing) -> str:
    """One's own file may have the title of any other."""
    return f"{listing.title} (yours)" if listing.path else listing.title


def look_up(view: TableView, home: Path, typed: str) -> Match:
    """A part of a name means a game that can be played. A whole one may be any."""
    meant = match(typed, [*known(home), *MIXES])
    return meant if meant.is_whole else match(typed, playable(view, home))


def pick(view: TableView, home: Path, choice: PickGame) -> Intent:
    """Says which game the words mean. Files and lists of games are read only on Enter."""
    typed, verb = choice.spec, "deal" if view.choosing else "call a vote to play"
    meant = look_up(view, home, typed)
    if names_a_file(typed) or ("," in typed and not view.choosing):
        return Intent(f"{verb} {typed}", choice)
    if (found := meant.found) is None:
        raise _unknown(typed, meant)
    if found in MIXES and view.choosing:
        raise Mistake(f"The dealer picks one game, and {found.title} is a mix.")
    if view.choosing and found.game and not fits(found.game, players := _players(view)):
        raise Mistake(f"{found.title} is for {found.game.player_span} players, not {players}.")
    about = f": {gist(found.game)}" if found.game else ""
    spec = str(found.path or found.name)
    return Intent(f"{verb} {title_of(found)}{about}", choice._replace(spec=spec))


def _unknown(typed: str, meant: Match) -> Mistake:
    if not meant.candidates:
        return NotACommand(f'No game is called "{printable(typed)}": games lists them.')
    offers = [f"{title_of(each)} ({each.number or each.name})" for each in meant.candidates]
    offers[_MOST_OFFERED:] = [f"{len(offers) - _MOST_OFFERED} more"] * (len(offers) > _MOST_OFFERED)
    return Mistake(f"Did you mean {listed(offers, 'or')}?")


def _players(view: TableView) -> int:
    return max(2, sum(seat.status is SeatStatus.PLAYING for seat in view.seats))
