"""From a typed line to its meaning, and from the start of one to its completions."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path

from cli.console import facts, settings
from cli.console.input import actions, table
from cli.console.input.intents import (
    Intent,
    Local,
    Mistake,
    NotACommand,
    Page,
    Switch,
    Syntax,
    always,
    number,
    on_or_off,
)
from mentalpoker.client.commands import Chat
from mentalpoker.client.view import TableView
from mentalpoker.text.terminal import one_line


def _say(view: TableView, rest: str) -> Intent:
    if not one_line(rest):
        raise Mistake("Type your message, then press Enter.")
    if view.outside:
        raise Mistake("The chat is for those whom the table has let in.")
    return Intent("send to the chat", Chat(one_line(rest)))


def _hand(view: TableView, rest: str, peek: bool = False) -> Intent:
    last = facts.last_finished(view)
    if view.outside:
        raise Mistake("Hands are shown only to those whom the table has let in.")
    if not last:
        raise Mistake("No hand has been finished yet.")
    wanted = number(rest) if rest else last
    if not 1 <= wanted <= last:
        raise Mistake(f"The finished hands are 1 to {last}.")
    if peek and view.rules and view.rules.sealed:
        raise Mistake("This table is sealed: folded cards stay secret for good.")
    label = f"look at {'the folded cards of ' if peek else ''}hand {wanted}"
    return Intent(label, Page("hand", wanted, peek))


def _hint(view: TableView, rest: str) -> Intent:
    if view.rules and not view.rules.odds:
        raise Mistake("This table's rules switch odds and hints off.")
    if view.turn is None:
        raise Mistake("Ask for a hint on your turn.")
    return Intent("ask for advice", Local("hint"))


def _switch(name: str) -> Callable[[TableView, str], Intent]:
    def read(view: TableView, rest: str) -> Intent:
        on = on_or_off(rest)
        return Intent(f"switch {name} {rest.lower() or 'on or off'}", Switch(name, on))

    return read


def _page(names: tuple[str, ...], what: str) -> Syntax:
    return Syntax(names, "", what[0].upper() + what[1:], always(f"see {what}", Page(names[0])))


_LOOKING = (
    Syntax(("say", "t", "chat"), "WORDS", "Talk to the table. Chat is never an action", _say),
    _page(("help", "?", "h"), "every command"),
    _page(("rules",), "the rules of the table and the game"),
    _page(("ledger",), "buy-ins, stacks and who pays whom"),
    _page(("stats",), "each player's statistics"),
    _page(("players", "who"), "seats, fingerprints and connections"),
    _page(("invite",), "the invite for friends"),
    _page(("log",), "everything said and done"),
    _page(("games",), "the games that you can propose"),
    Syntax(("hand", "last", "history"), "[N]", "Step through earlier hands", _hand),
    Syntax(
        ("peek",),
        "[N]",
        "A finished hand with its folded cards, at an open table",
        lambda view, rest: _hand(view, rest, peek=True),
    ),
    Syntax(("hint",), "", "What the smart bot would do, and why", _hint),
    Syntax(("copy",), "", "Copy the invite", always("copy the invite", Local("copy"))),
    Syntax(
        ("keep", "save"),
        "",
        "Keep this game among your own",
        always("keep this game's file", Local("keep")),
    ),
)
_SWITCHES = tuple(
    Syntax(
        tuple(dict.fromkeys((name, name.replace("-", "")))),
        "[on|off]",
        text,
        _switch(name),
        lambda view, home: ("on", "off"),
    )
    for name, text in settings.HELP.items()
)
GROUPS = {
    "Playing": (*actions.MOVES, *actions.AROUND_MOVES),
    "Talking and looking": _LOOKING,
    "Your seat": table.SEAT,
    "The table": table.TABLE,
    "Settings": _SWITCHES,
}
_COMMANDS = [command for group in GROUPS.values() for command in group]
_BY_NAME = {name: command for command in _COMMANDS for name in command.names}
_NUMBERS = Syntax(("",), "N", "", actions.bare_number)


def split(line: str) -> tuple[Syntax | None, str]:
    """The command that a line starts with, and the rest of the line."""
    words = line.strip().removeprefix("/").split()
    if words and words[0][0].isdecimal():
        return _NUMBERS, " ".join(words)
    if words and (joined := re.fullmatch(r"([rbd])([0-9].*)", words[0].lower())):
        words[:1] = joined.groups()
    for length in (3, 2, 1):
        if command := _BY_NAME.get(" ".join(words[:length]).lower()):
            return command, " ".join(words[length:])
    return None, ""


def is_move(line: str) -> bool:
    return split(line)[0] in (*actions.MOVES, _NUMBERS)


def interpret(view: TableView, line: str) -> Intent:
    command, rest = split(line)
    if facts.must_choose(view) and command in (None, _NUMBERS) and len(line.split()) == 1:
        command, rest = _BY_NAME["game"], line.strip()
    if command is None and len(line.split()) == 1:
        usual = [each.names[0] for each in _COMMANDS]
        for name in get_close_matches(line.strip().lower()[:20], usual, n=1, cutoff=0.75):
            raise Mistake(f"Did you mean {name}? To chat, start with t and a space.")
    if command is None or (rest and not command.usage):
        raise NotACommand("Not a command: ? lists them. To chat, start with t and a space.")
    return command.read(view, rest)


def completions(view: TableView, home: Path, line: str) -> list[tuple[str, str]]:
    """Whole lines that start with this one, each with its help."""
    start = line.lstrip().removeprefix("/").lower()
    games = table.playable(view, home) if facts.must_choose(view) else ()
    found = [(name, "") for name in games if name.lower().startswith(start)]
    for command in _COMMANDS:
        if names := [name for name in command.names if name.startswith(start)]:
            found.append((names[0], command.help))
        for name in command.names:
            if start.startswith(f"{name} "):
                lines = (f"{name} {option}" for option in command.options(view, home))
                found += [(each, "") for each in lines if each.lower().startswith(start)]
    return found
