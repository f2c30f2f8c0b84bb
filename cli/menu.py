"""The menu that `mentalpoker` opens. Its answers become the arguments of a command."""

import sys
from collections.abc import Iterator
from pathlib import Path

import click

from cli.console.input.table import game_names
from cli.questions import GoBack, ask, ask_number, pick
from games.format.loader import GameError
from mentalpoker.client.game_choice import MIX_NAMES, find_mix
from mentalpoker.storage.home import Home
from mentalpoker.table.rules import most_seats
from mentalpoker.text.refusals import name_problem

_ACTIONS = (
    ("practice", "Practice", "against bots, on this computer"),
    ("host", "Host", "start a table and get an invite for your friends"),
    ("join", "Join", "a friend's table, with the invite that they sent"),
    ("resume", "Resume", "go back to your last table"),
    ("new", "New game", "invent a game of your own, by answering questions"),
    ("quit", "Quit", ""),
)
_GAMES = (
    ("holdem", "Texas hold'em", "no limit"),
    ("omaha", "Omaha", "pot limit"),
    ("dealers-choice", "Dealer's choice", "each dealer picks the next game"),
    ("horse", "HORSE", "five games in turn"),
    ("", "Another game", "stud, draw, wild cards, or a file of your own"),
)
_NETWORKS = (
    ("--same-network", "Same network", "one home or office; nothing else is contacted"),
    ("--internet", "Over the internet", "asks your router and public relays to connect you"),
)
_FORMATS = (
    ("--cash", "Cash game", "come and go, rebuy, and settle up from the ledger"),
    ("--tournament", "Tournament", "rising blinds, until one player has all the chips"),
)


def run_menu(home: Path) -> list[str] | None:
    """The arguments to run, or None if the user backs out. With no terminal, asks for the help."""
    if not (sys.stdin.isatty() and sys.stdout.isatty()):
        return ["--help"]
    click.secho("\n mentalpoker", bold=True, nl=False)
    click.echo(": poker among friends, with no server and no trusted host.")
    click.secho(" Choose with the arrow keys or a number, then press Enter.\n", dim=True)
    try:
        action = pick("What would you like to do?", _ACTIONS)
        return None if action == "quit" else [action, "--home", str(home), *_details(action, home)]
    except (GoBack, KeyboardInterrupt, EOFError):
        return None


def ask_network() -> str:
    return pick("Are your friends on the same network, or over the internet?", _NETWORKS)


def _details(action: str, home: Path) -> Iterator[str]:
    if action not in ("resume", "new") and not Home(home).name():  # It is remembered.
        yield from ("--name", ask("What should the table call you?", name_problem))
        click.echo()
    if action == "practice":
        game, seats = _game(home)
        yield from ("--game", game, "--bots", str(ask_number("How many bots?", 1, seats - 1, 3)))
    elif action == "host":
        yield ask_network()
        if earlier := _earlier_night(home):
            yield from ("--continue", earlier)
        else:
            yield from ("--game", _game(home)[0], pick("What kind of night?", _FORMATS))


def _earlier_night(home: Path) -> str:
    """The table to continue, if the latest one has closed and the host wants to."""
    latest = next((table for table in Home(home).tables() if not table.rules.practice), None)
    if latest is None or not latest.lasting.closed:
        return ""
    names = ", ".join(seat.name for seat in latest.lasting.seats[:4])
    options = [("", "New table", ""), (latest.id, "Continue", f"same rules and ledger: {names}")]
    return pick("A new table, or the next night of your last one?", options)


def _game(home: Path) -> tuple[str, int]:
    """The game's name, and how many it seats."""

    def problem(spec: str) -> str | None:
        try:
            find_mix(spec, home / "games")
        except GameError as error:
            return " ".join(str(error).split())
        return None

    spec = pick("Which game?", _GAMES)
    if not spec:
        names = [*game_names(home), *MIX_NAMES]
        click.echo(click.wrap_text(", ".join(names), initial_indent=" ", subsequent_indent=" "))
        spec = ask("Its name, or a file (Tab completes):", problem, words=names)
    return spec, most_seats(find_mix(spec, home / "games"))
