"""`set`: proposing a change of the table's rules, such as `set clock 20, straddles on`."""

import re
from collections.abc import Callable
from difflib import get_close_matches
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import structs

from cli.console.input.intents import (
    Intent,
    Mistake,
    NotACommand,
    Page,
    PickGame,
    chip_count,
    number,
)
from mentalpoker.client.commands import ChangeGame, ChangeRules, Propose
from mentalpoker.client.view import Phase, Rules, TableView
from mentalpoker.text.votes import changes_text

_LONGEST_SECONDS, _MOST_HANDS = 86_400, 1000
_ON, _OFF = ("on", "yes", "allowed"), ("off", "no", "none", "never")
Changes = dict[str, Any]  # by the fields of `ChangeRules`


class Rule(NamedTuple):
    names: tuple[str, ...]
    examples: tuple[str, ...]
    help: str
    read: Callable[[str], Changes]
    show: Callable[[TableView, Rules], object]  # its present value, as it would be typed


def _seconds(field: str, text: str) -> Changes:
    if text in _OFF:
        return {field: 0}
    found = re.fullmatch(
        r"([0-9]{1,6}(?:\.[0-9]{1,2})?) ?(s|secs?|seconds?|(m|mins?|minutes?))?", text
    )
    if found is None:
        raise Mistake("Give a time in seconds or minutes, such as 45 or 2m, or off.")
    seconds = Fraction(found[1]) * (60 if found[3] else 1)
    if seconds > _LONGEST_SECONDS or seconds.denominator > 1:
        raise Mistake("A time is a whole number of seconds, and a day at the most.")
    return {field: int(seconds)}


def _switch(field: str, text: str) -> Changes:
    if text not in (*_ON, *_OFF):
        raise Mistake("Say on or off.")
    return {field: text in _ON}


def _table(text: str) -> Changes:
    if text not in ("open", "sealed"):
        raise Mistake("A table is open or sealed.")
    return {"sealed": text == "sealed"}


def _stakes(text: str) -> Changes:
    small, _, big = text.rpartition("/")
    unit = chip_count(big.strip())
    if small and chip_count(small.strip()) not in (unit // 2, (unit + 1) // 2):
        raise Mistake(f"Name only the big blind, and the rest are scaled to it: stakes {unit}")
    return {"unit": unit}


def _buy_in(text: str) -> Changes:
    if text in _OFF:
        return {"least_buy_in": 0, "most_buy_in": 0}
    ends = re.split(r" ?(?:-|\u2013|\bto\b) ?| ", text)
    if len(ends) > 2 or not all(ends):
        raise Mistake("Give the smallest and the largest, as in: set buy-in 500-2000")
    least, most = chip_count(ends[0]), chip_count(ends[-1])
    if least > most:
        raise Mistake(f"Give the smallest first, as in: set buy-in {most}-{least}")
    return {"least_buy_in": least, "most_buy_in": most}


def _bomb_pots(text: str) -> Changes:
    if text in _OFF:
        return {"bomb_pot_every": 0}
    found = re.fullmatch(r"(?:every )?([0-9]{1,4})(?: hands?)?", text)
    if found is None or number(found[1]) > _MOST_HANDS:
        raise Mistake(f"Say every how many hands, up to {_MOST_HANDS}, or off.")
    return {"bomb_pot_every": number(found[1])}


def _timed(names: str, field: str, example: str, help: str) -> Rule:
    def show(view: TableView, rules: Rules) -> object:
        return getattr(rules, field) or "off"

    return Rule(tuple(names.split("|")), (example, "off"), help, partial(_seconds, field), show)


def _switched(names: str, field: str, help: str) -> Rule:
    def show(view: TableView, rules: Rules) -> object:
        return "on" if getattr(rules, field) else "off"

    return Rule(tuple(names.split("|")), ("on", "off"), help, partial(_switch, field), show)


def _present_buy_in(view: TableView, rules: Rules) -> str:
    has_range = rules.least_buy_in or rules.most_buy_in
    return "{}-{}".format(*rules.buy_in_range) if has_range else "off"


RULES = (
    Rule(
        ("stakes", "blinds", "big blind"),
        ("20",),
        "The big blind, or the game's basic bet",
        _stakes,
        lambda view, rules: view.unit,
    ),
    Rule(
        ("stack", "starting stack", "chips"),
        ("2000",),
        "The chips that a newcomer gets",
        lambda text: {"chips": chip_count(text)},
        lambda view, rules: rules.chips,
    ),
    Rule(
        ("buy-in", "buy in", "buyin", "buy-ins"),
        ("500-2000", "off"),
        "The least and most to buy, as in 500-2000",
        _buy_in,
        _present_buy_in,
    ),
    _switched("rebuys|rebuy", "rebuys", "Players may buy more chips"),
    _timed("clock|timer", "clock", "45", "Seconds for a turn"),
    _timed("time bank|timebank|time-bank|bank", "time_bank", "120", "Seconds more for each player"),
    _timed("grace|grace period", "grace", "60", "Seconds for a player who drops to come back"),
    _switched("straddles|straddle", "straddle", "Players may straddle"),
    _switched("run it twice|run twice|twice", "run_twice", "All-in players may run it twice"),
    Rule(
        ("bomb pots", "bomb pot", "bombs"),
        ("10", "off"),
        "A bomb pot once in so many hands",
        _bomb_pots,
        lambda view, rules: rules.bomb_pot_every or "off",
    ),
    _switched("odds|hints|odds and hints", "odds", "The odds panel and hints"),
    Rule(
        ("table",),
        ("open", "sealed"),
        "Folded cards can be read if open, and not if sealed",
        _table,
        lambda view, rules: "sealed" if rules.sealed else "open",
    ),
)
_BY_NAME = {name: rule.read for rule in RULES for name in rule.names}
_BY_NAME["sealed"] = lambda text: _switch("sealed", text or "on")
_ELSEWHERE = {
    "chip value|value|currency": "What a chip is worth is fixed when the table opens.",
    "bell|mouse|auto-check|auto-muck": "That is a setting of your own, so leave out the word set.",
}


def parse(view: TableView, rest: str) -> Intent:
    if not rest:
        return Intent("see the rules that a vote can change", Page("set"))
    if rest.lower().startswith("game "):
        return Intent("choose a game", PickGame(rest[5:].removeprefix("to ")))
    if view.rules is None or view.mix is None:
        raise Mistake("The table has not been reached yet.")
    changes: Changes = {}
    for part in re.split(r", ?(?=[a-z])| and (?!hints)", rest.lower()):
        changes |= _read(part.removeprefix("and ").removeprefix("the "))
    if changes.keys() == {"unit"} and (view.rules.tournament or view.has_fixed_rules):
        return stakes(view, str(changes["unit"]))
    if changes.get("most_buy_in") and "chips" not in changes:  # The stack must be in the range.
        chips = max(changes["least_buy_in"], min(view.rules.chips, changes["most_buy_in"]))
        changes |= {"chips": chips} if chips != view.rules.chips else {}
    if changes.get("most_buy_in") == 0 and view.phase is Phase.LOBBY:  # Its backers buy up to it.
        changes = {"chips": view.rules.chips} | changes
    change = ChangeRules(**changes)
    return Intent(f"call a vote for {changes_text(change)}", Propose(change))


def stakes(view: TableView, rest: str) -> Intent:
    """As a change of game, which every table can vote on."""
    if view.mix is None or not rest:
        raise Mistake("Name the new big blind, as in: stakes 20")
    mix = structs.replace(view.mix, **_stakes(rest))
    label = f"call a vote to play for a big blind of {mix.unit:,}"
    return Intent(label, Propose(ChangeGame(mix)))


def _read(text: str) -> Changes:
    def starts_with(name: str) -> bool:
        return f"{text} ".startswith(f"{name} ")

    if name := max(filter(starts_with, _BY_NAME), key=len, default=""):
        value = text.removeprefix(name).strip().removeprefix("to ").removeprefix("= ")
        if not value and (rule := next((each for each in RULES if name in each.names), None)):
            raise Mistake(f"Say what to, as in: set {name} {rule.examples[0]}")
        try:
            return _BY_NAME[name](value)
        except NotACommand as error:  # It is not chat, since it names a rule.
            raise Mistake(str(error)) from None
    for names, answer in _ELSEWHERE.items():
        if any(map(starts_with, names.split("|"))):
            raise Mistake(answer)
    word = text.partition(" ")[0][:20]
    for name in get_close_matches(word, _BY_NAME, n=1, cutoff=0.7):
        raise Mistake(f"Did you mean set {name}?")
    raise NotACommand(f'No rule is called "{word}": set alone lists them.')


def options(view: TableView, home: Path) -> list[tuple[str, str]]:
    return [(f"{rule.names[0]} {each}", rule.help) for rule in RULES for each in rule.examples]
