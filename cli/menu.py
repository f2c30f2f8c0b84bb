"""What bare `mentalpoker` asks, and the command that the answers come to."""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path

import click
from prompt_toolkit import prompt
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.key_binding import KeyBindings
from prompt_toolkit.shortcuts import choice
from prompt_toolkit.styles import Style
from prompt_toolkit.validation import ValidationError, Validator

from cli.console.table_commands import MIXES, game_names
from mentalpoker.text import name_problem

_STYLE = Style.from_dict({"question": "bold", "selected-option": "bold ansigreen"})

_ACTIONS = (
    ("practice", "Practice", "against bots, on this computer"),
    ("host", "Host", "start a table and get an invite for your friends"),
    ("join", "Join", "a friend's table, with the invite that they sent"),
    ("resume", "Resume", "go back to your last table"),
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
    ("--internet", "Over the internet", "asks your router and public relays for a way in"),
)
_FORMATS = (
    ("", "Cash game", "come and go, rebuy, and settle up from the ledger"),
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
        action = _pick("What would you like to do?", _ACTIONS)
        if action == "quit":
            return None
        name = [] if action == "resume" else _name(home)
        return [action, *name, *_details(action, home), "--home", str(home)]
    except (KeyboardInterrupt, EOFError):
        return None


def ask_internet() -> bool:
    question = "Are your friends on the same network, or over the internet?"
    return _pick(question, _NETWORKS) == "--internet"


def _name(home: Path) -> list[str]:
    """Asked once: the table's commands remember it."""
    from mentalpoker.home import Home

    if Home(home).name():
        return []
    name = _ask("What should the table call you?", name_problem)
    click.echo()
    return ["--name", name]


def _details(action: str, home: Path) -> list[str]:
    if action == "practice":
        game, seats = _game(home)
        most = seats - 1
        bots = _ask("How many bots?", _between(1, most), default=str(min(3, most)))
        return ["--game", game, "--bots", bots]
    if action == "host":
        network = "--internet" if ask_internet() else "--same-network"
        game, _ = _game(home)
        kind = _pick("What kind of night?", _FORMATS)
        return ["--game", game, *filter(None, (network, kind))]
    return []


def _game(home: Path) -> tuple[str, int]:
    """The game's name, and how many it seats."""
    from games.loader import GameError
    from mentalpoker.mixes import find_mix
    from mentalpoker.table.rules import most_seats

    def problem(spec: str) -> str | None:
        try:
            find_mix(spec, home / "games")
        except GameError as error:
            return " ".join(str(error).split())
        return None

    spec = _pick("Which game?", _GAMES)
    if not spec:
        names = [*game_names(home), *MIXES]
        click.echo(click.wrap_text(", ".join(names), initial_indent=" ", subsequent_indent=" "))
        spec = _ask("Its name, or a file (Tab completes):", problem, words=names)
    return spec, most_seats(find_mix(spec, home / "games"))


def _between(least: int, most: int) -> Callable[[str], str | None]:
    def problem(text: str) -> str | None:
        fits = text in map(str, range(least, most + 1))
        return None if fits else f"Type a number from {least} to {most}."

    return problem


def _pick(question: str, options: Sequence[tuple[str, str, str]]) -> str:
    keys = KeyBindings()
    keys.add("escape")(lambda event: event.app.exit(exception=KeyboardInterrupt()))
    width = max(len(label) for _, label, _ in options)
    picked = choice(
        [("class:question", question)],
        options=[(value, f"{label.ljust(width)}  {aside}") for value, label, aside in options],
        style=_STYLE,
        key_bindings=keys,
    )
    click.echo()
    return picked


class _Check(Validator):
    def __init__(self, problem: Callable[[str], str | None], default: str) -> None:
        self.problem, self.default = problem, default

    def validate(self, document: Document) -> None:
        if problem := self.problem(document.text.strip() or self.default):
            raise ValidationError(len(document.text), problem)


def _ask(
    question: str,
    problem: Callable[[str], str | None],
    default: str = "",
    words: Sequence[str] = (),
) -> str:
    answer = prompt(
        [("class:question", f" {question} "), ("", f"[{default}] " if default else "")],
        style=_STYLE,
        validator=_Check(problem, default),
        validate_while_typing=False,
        completer=WordCompleter(list(words), sentence=True) if words else None,
    )
    return answer.strip() or default
