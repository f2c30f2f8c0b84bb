"""Finds the command that a line starts with, and completes a line for Tab."""

import re
from contextlib import suppress
from difflib import get_close_matches
from functools import partial
from pathlib import Path

from cli.console.input import actions, club, games, intents, table
from cli.console.input.intents import (
    Intent,
    Local,
    Mistake,
    NotACommand,
    Page,
    PickGame,
    Syntax,
    fixed,
)
from games.actions import Raise
from games.format.library import names_a_file
from mentalpoker.client.commands import Chat, Decide
from mentalpoker.client.view import TableView
from mentalpoker.text.terminal import one_line

_SETTINGS = {
    "auto-check|autocheck": "Check whenever that is free",
    "auto-muck|automuck": "At the showdown, show a winner, muck a loser",
    "bell": "Ring on your turn",
    "odds": "Show your odds",
    "mouse": "Click buttons; when off, you can select text",
}
_PAGES = {
    "help|?|h": "every command",
    "rules": "the rules of the table and the game",
    "ledger": "buy-ins, stacks and who pays whom",
    "stats": "each player's statistics",
    "chart|graph": "each player's chips through the night",
    "players|who": "seats, fingerprints and connections",
    "invite": "the code and the invite for friends",
    "log": "everything said and done",
    "games": "the games that you can propose",
}


def _say(view: TableView, rest: str) -> Intent:
    if not one_line(rest):
        raise Mistake("Type your message, then press Enter.")
    if view.outside:
        raise Mistake("You can chat once the table has let you in.")
    return Intent("send to the chat", Chat(one_line(rest)))


def _hand(view: TableView, rest: str, peek: bool = False) -> Intent:
    last = view.last_finished
    if view.outside:
        raise Mistake("You can see hands once the table has let you in.")
    if not last:
        raise Mistake("No hand has been finished yet.")
    wanted = intents.number(rest) if rest else last
    if not 1 <= wanted <= last:
        raise Mistake(f"The finished hands are 1 to {last}.")
    if peek and view.was_always_sealed:
        raise Mistake("This table is sealed: folded cards stay secret for good.")
    label = f"look at {'the folded cards of ' if peek else ''}hand {wanted}"
    return Intent(label, Page("hand", wanted, peek))


def _hint(view: TableView, rest: str) -> Intent:
    if not view.allows_odds:
        raise Mistake("This table's rules switch odds and hints off. To call a vote: set odds on")
    if view.turn is None:
        raise Mistake("Ask for a hint on your turn.")
    return Intent("ask for advice", Local.HINT)


def _switch(name: str, view: TableView, rest: str) -> Intent:
    switch = intents.Switch(name, intents.on_or_off(rest))
    return Intent(f"switch {name} {rest.lower() or 'on or off'}", switch)


GROUPS = {
    "Playing": (*actions.MOVES, *actions.AROUND_MOVES),
    "Talking and looking": (
        Syntax("say|t|chat", "Talk to the table. Chat is never an action", _say, "WORDS"),
        *(fixed(names, f"see {what}", Page(names.split("|")[0])) for names, what in _PAGES.items()),
        Syntax(
            "club",
            "See the club, or: paid, admit, remove, rekey, yes, no",
            club.parse,
            "[REQUEST]",
            club.options,
        ),
        Syntax("hand|last|history", "Step through earlier hands", _hand, "[N]"),
        Syntax("peek", "See a hand's folded cards", partial(_hand, peek=True), "[N]"),
        Syntax("hint", "What the smart bot would do, and why", _hint),
        fixed("copy", "copy the invite", Local.COPY),
        fixed("keep|save", "save this game among your own", Local.KEEP),
    ),
    "Your seat": table.SEAT,
    "The table": table.TABLE,
    "Settings": tuple(
        Syntax(names, text, partial(_switch, names.split("|")[0]), *intents.ON_OFF)
        for names, text in _SETTINGS.items()
    ),
}
SETTINGS = [command.names[0] for command in GROUPS["Settings"]]
_COMMANDS = [command for group in GROUPS.values() for command in group]
_BY_NAME = {name: command for command in _COMMANDS for name in command.names}


def split(line: str) -> tuple[Syntax | None, str]:
    """The command that a line starts with, and the rest of the line."""
    words = line.strip().removeprefix("/").split()
    if words and words[0][0].isdecimal():
        return actions.NUMBER, " ".join(words)
    if words and (joined := re.fullmatch(r"([rbd])([0-9].*)", words[0].lower())):
        words[:1] = joined.groups()
    for length in (3, 2, 1):
        if command := _BY_NAME.get(" ".join(words[:length]).lower()):
            return command, " ".join(words[length:])
    return None, ""


def is_move(line: str) -> bool:
    return split(line)[0] in (*actions.MOVES, actions.NUMBER)


def interpret(view: TableView, home: Path, line: str) -> Intent:
    if names_a_game(view, home, line):
        if not view.must_choose:
            what = "choose that game now" if view.choosing else "call a vote on that game"
            raise NotACommand(f"To {what}, type: game {line.strip()}")
        return games.pick(view, home, PickGame(line.strip(), is_bare=True))
    intent = _command(view, line)
    return games.pick(view, home, intent.effect) if isinstance(intent.effect, PickGame) else intent


def names_a_game(view: TableView, home: Path, line: str) -> bool:
    """Whether the line is a game's name, which may start like a command: "pot limit omaha"."""
    command, rest = split(line)
    is_no_limit = command is _BY_NAME["no"] and rest.lower().startswith("limit")
    is_whole_command = command is not None and (command.usage or not rest) and not is_no_limit
    if command is actions.NUMBER and rest.isdecimal():
        return view.must_choose
    if is_whole_command and not (is_move(line) and (view.must_choose or command is actions.NUMBER)):
        return False
    meant = games.look_up(view, home, line)
    if meant.is_whole or not view.must_choose:
        return meant.is_whole
    if is_whole_command and command is not actions.NUMBER:
        return False  # A late "c" or "fold" must not deal a game that starts so.
    is_near = bool(meant.found or meant.candidates or names_a_file(line.strip()))
    return is_near or (command is None and not _misspelt(line))


def _misspelt(line: str) -> list[str]:
    """The command that a single word nearly is."""
    usual = [each.names[0] for each in _COMMANDS if len(line.split()) == 1]
    return get_close_matches(line.strip().lower()[:20], usual, n=1, cutoff=0.75)


def _command(view: TableView, line: str) -> Intent:
    command, rest = split(line)
    for name in _misspelt(line) if command is None else ():
        raise Mistake(f"Did you mean {name}? To chat, start with t and a space.")
    if command is None or (rest and not command.usage):
        raise NotACommand("Not a command: ? lists them. To chat, start with t and a space.")
    return command.parse(view, rest)


def raise_in(view: TableView, line: str) -> int:
    """The total that this line would bet or raise to, or else 0."""
    with suppress(Mistake):
        match _command(view, line).effect:
            case Decide(action=Raise(to)):
                return to
    return 0


def picks_in(view: TableView, line: str) -> tuple[int, ...]:
    with suppress(Mistake):
        return actions.picked(view, split(line)[1]) if is_move(line) else ()
    return ()


def completions(view: TableView, home: Path, line: str) -> list[tuple[str, str]]:
    """Whole lines that start with this one, each with its help."""
    start = line.lstrip().removeprefix("/").lower()
    found = [(name, "") for name in games.names(view, home)] if view.must_choose else []
    for command in _COMMANDS:
        found += [(name, command.help) for name in command.names if name.startswith(start)][:1]
        for name in command.names:
            if start.startswith(f"{name} "):
                options = command.options
                words = options(view, home) if callable(options) else options
                pairs = ((each, "") if isinstance(each, str) else each for each in words)
                found += [(f"{name} {word}", help) for word, help in pairs]
    return [(whole, help) for whole, help in found if whole.lower().startswith(start)]
