"""The page of a table's rules. An edit is an option of `host`, and is checked as one."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

import click
from msgspec.structs import replace

from cli.menu.games import choose_game
from cli.menu.pages import Item, Menu, Page, problem_text
from cli.options import NONE, RuleOptions
from cli.questions import NETWORKS
from games.rules.stakes import first_levels
from games.text.stakes import stakes_text
from games.text.wording import counted, listed
from mentalpoker.club.records import House
from mentalpoker.table.rules import Rules, game_of, titles
from mentalpoker.text.money import money_of
from mentalpoker.text.rules import mix_name

_Choices = Sequence[tuple[str, str, str]]  # an option, its label and a remark
_Edits = Mapping[str, str]  # by rule, the option that sets it

_KINDS = (
    ("--cash", "Cash game", "come and go, rebuy, and settle up"),
    ("--tournament", "Tournament", "rising blinds, until one has it all"),
)
_SECRECY = (
    ("--open", "Open", "anyone can look at folded cards after the hand"),
    ("--sealed", "Sealed", "folded cards stay secret for good"),
)
_ODDS = (
    ("--odds", "Allowed", "players can see odds and get hints"),
    ("--no-odds", "Off", "no odds panel and no hints, for anyone"),
)
_STRADDLES = (
    ("--no-straddle", "Off", ""),
    ("--straddle", "Allowed", "the player after the big blind may double it"),
)
_QUESTIONS = {
    "stakes": ("The big blind:", "In chips. Antes and other stakes scale with it."),
    "chips": ("The starting stack:", "In chips. A hundred big blinds is usual."),
    "buy-in": (
        "The least and the most:",
        f"Such as 500-2000, in chips. With {NONE}, everyone sits down with the starting stack.",
    ),
    "chip-value": (
        "One chip is worth:",
        f"Such as $0.02 or 0.05 EUR, or {NONE}. The program counts, and moves no money.",
    ),
    "currency": ("The currency:", f"Such as $ or EUR, or {NONE}."),
    "clock": ("Seconds for a turn:", "0 is no clock."),
}
# An earlier edit of the second rule is dropped if the first one no longer allows it.
_GIVES_WAY = {"buy-in": "chips", "kind": "buy-in"}
_KEYS = "Choose a rule to change it, or 1 to open the table. Esc goes back."


class RuleSheet:
    def __init__(self, menu: Menu, earlier: Rules | None, house: House | None = None) -> None:
        self._menu, self._earlier, self._house = menu, earlier, house
        self._edits: _Edits = {}
        self._rules = self._first_rules = self._build({})
        is_remote = house and (house.internet or house.relays)
        self._network = self._first_network = NETWORKS[bool(is_remote)][0]

    @property
    def is_changed(self) -> bool:
        return (self._rules, self._network) != (self._first_rules, self._first_network)

    @property
    def arguments(self) -> list[str]:
        """A club that meets as usual keeps its own relays."""
        is_usual = self._house and self._network == self._first_network
        return [*self._edits.values(), *[self._network] * (not is_usual)]

    def offer(self, title: str, open_table: Callable[[], None]) -> None:
        def page() -> Page:
            moved = self._house and self._network != self._first_network
            note = "Members on other networks will need tonight's short code." * bool(moved)
            items = [Item("Open the table", "", open_table), *self._rows()]
            return Page(title, items, note, _KEYS)

        self._menu.browse(page)

    def _rows(self) -> Iterator[Item]:
        rules, money = self._rules, money_of(self._rules)
        least, most = rules.buy_in_range
        has_range = rules.least_buy_in or rules.most_buy_in
        yield Item("Players are", self._network_text(), self._edit_network)
        yield Item("Game", mix_name(rules.mix), self._edit_game)
        yield self._choice("Kind of night", "kind", _KINDS, bool(rules.tournament))
        yield self._typed("Stakes", "stakes", _stakes_text(rules))
        cost = f", which cost {money.text(money.cents(rules.chips))}" if money else ""
        yield self._typed("Starting stack", "chips", counted(rules.chips, "chip") + cost)
        if not rules.tournament:
            span = f"{least} to {most} chips" if has_range else NONE
            yield self._typed("Buy-in range", "buy-in", span)
        yield self._typed("Chip value", "chip-value", money.price() if money else NONE)
        yield self._typed("Currency", "currency", rules.currency or NONE)
        clock = f"{counted(rules.clock, 'second')} a turn" if rules.clock else NONE
        yield self._typed("Clock", "clock", clock)
        yield self._choice("Folded cards", "sealed", _SECRECY, rules.sealed)
        yield self._choice("Odds and hints", "odds", _ODDS, not rules.odds)
        yield self._choice("Straddles", "straddle", _STRADDLES, rules.straddle)

    def _choice(self, label: str, rule: str, choices: _Choices, index: int) -> Item:
        present, word, remark = choices[index]

        def edit() -> None:
            if (chosen := self._menu.pick(label, choices, present)) != present:
                self._apply({rule: chosen})

        return Item(label, f"{word.lower()}: {remark}" if remark else word.lower(), edit)

    def _typed(self, label: str, rule: str, value: str) -> Item:
        question, advice = _QUESTIONS[rule]

        def problem(text: str) -> str | None:
            try:
                if text:
                    self._apply(_edits_for(rule, text))
            except click.BadParameter as error:
                return error.message[:1].upper() + error.message[1:]
            except Exception as raised:
                return problem_text(raised)
            return None

        note = f"{label} now: {value}. {advice} Esc keeps it as it is."
        return Item(label, value, partial(self._menu.ask, question, problem, note=note))

    def _edit_game(self) -> None:
        present = self._edits.get("game", "").removeprefix("--game=")
        self._apply({"game": f"--game={choose_game(self._menu, present)}"})

    def _edit_network(self) -> None:
        self._network = self._menu.pick("Where are the players?", NETWORKS, self._network)

    def _network_text(self) -> str:
        if self._network == NETWORKS[0][0]:
            return "on the same network, as in one home or office"
        relays = self._house.relays if self._house else ()
        return f"anywhere, through {listed(relays)}" if relays else "anywhere on the internet"

    def _apply(self, new: _Edits) -> None:
        """Raises what `host` would, and then changes nothing."""
        edits = {**self._edits, **new}
        try:
            rules = self._build(edits)
        except Exception:
            if not (weaker := {_GIVES_WAY.get(rule) for rule in new} & edits.keys()):
                raise
            edits = {rule: option for rule, option in edits.items() if rule not in weaker}
            rules = self._build(edits)
        self._edits, self._rules = edits, rules

    def _build(self, edits: _Edits) -> Rules:
        rules = RuleOptions.parse(list(edits.values())).build(self._menu.home, self._earlier)
        return replace(rules, founded_at=0)


def _edits_for(rule: str, text: str) -> _Edits:
    """A price may come with its currency, and blinds may come as a pair."""
    price = re.fullmatch(r"([^\d\s.,-]*) *([\d.,]+) *([^\d\s.,]*)", text)
    if rule == "chip-value" and price and bool(price[1]) != bool(price[3]):
        return {rule: f"--{rule}={price[2]}", "currency": f"--currency={price[1] or price[3]}"}
    pair = re.fullmatch(r"([0-9]{1,12}) */ *([0-9]{1,12})", text)
    if rule == "stakes" and pair and 2 * int(pair[1]) == int(pair[2]):
        text = pair[2]
    return {rule: f"--{rule}={text}"}


def _stakes_text(rules: Rules) -> str:
    if len(titles(rules.mix)) != 1:
        return f"a big blind of {rules.mix.unit}, or the like in each game"
    game = game_of(rules.mix.games[0])
    return stakes_text(game, first_levels(game, rules.mix.unit).stakes)
