"""Options that several commands share. Those of a table reach a command as typed records."""

import re
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from decimal import Decimal
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.errors import BadInput

if TYPE_CHECKING:
    from mentalpoker.table.rules import Rules

_Function = Callable[..., None]
_BLINDS_PER_STACK = 100
_USUAL_LEVELS = 20, 15  # hands, minutes
NONE = "none"  # clears a rule that a table would inherit


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))


def tidy_name(typed: str) -> str:
    return " ".join(typed.replace("\u2019", "'").split())


def _default_home() -> Path:
    import platformdirs

    return platformdirs.user_data_path("mentalpoker", appauthor=False)


def _chip_value(text: str) -> Decimal:
    if not re.fullmatch(r"\d{1,9}(\.\d{0,9})?|\.\d{1,9}", text) or not Decimal(text):
        raise ValueError("write a number above zero with a decimal point, such as 0.05.")
    return Decimal(text)


def _number(least: int, most: int, metavar: str = "N") -> dict[str, Any]:
    """Unlike click's IntRange, it takes commas, and keeps its range out of `--help`."""

    def convert(text: str) -> int:
        if re.fullmatch(r"\d{1,3}(,\d{3})+", text):
            text = text.replace(",", "")
        return int(click.IntRange(least, most)(click.INT(text)))

    return {"type": convert, "metavar": metavar}


home_option = click.option(
    "--home",
    type=click.Path(file_okay=False, path_type=Path),
    default=_default_home,
    envvar="MENTALPOKER_HOME",
    metavar="DIR",
    help="Where your identity, tables and games are kept.  [default: your data folder]",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
debug_option = click.option("--debug", is_flag=True, help="Keep a log to attach to a bug report.")
value_option = click.option(
    "--value", type=_chip_value, metavar="AMOUNT", help="What one chip is worth."
)
_CHIPS, _COUNT, SECONDS = _number(1, 10**12), _number(1, 10**9), _number(0, 86_400, "SECONDS")


def _buy_in_range(text: str) -> tuple[int, int]:
    if not _or_none(text):
        return 0, 0
    if not (ends := re.fullmatch(r"([\d,]+) *(?:-|\u2013|to) *([\d,]+)", text.strip())):
        raise ValueError(f"write the least and the most, such as 500-2000, or {NONE}.")
    least, most = map(_CHIPS["type"], ends.groups())
    if least > most:
        raise ValueError(f"the least comes first, as in {most}-{least}.")
    return least, most


def _or_none(text: str) -> str:
    return "" if text.strip().lower() == NONE else text.strip()


def _price(text: str) -> str:
    return re.sub(r"^\.", "0.", _or_none(text))


def _option(flags: str, help: str, **more: Any) -> Any:
    """A record's field that is read from the command line. It is None if the option is left out."""
    return field(metadata={flags: {"help": help, "default": None, **more}})


def _option_group(name: str, record: type) -> Callable[[_Function], _Function]:
    """Adds the record's options to a command, which receives them in the one argument `name`."""

    # The group's name keeps its options apart from the command's own arguments.
    keys = [f"{name}_{each.name}" if each.metadata else each.name for each in fields(record)]

    def decorate(command: _Function) -> _Function:
        @wraps(command)
        def gather(**given: object) -> None:
            own = record(*map(given.pop, keys))
            command(**given, **{name: own})

        for key, each in reversed(list(zip(keys, fields(record), strict=True))):
            for flags, more in each.metadata.items():
                click.option(flags, key, **more)(gather)
        return gather

    return decorate


@dataclass
class SeatOptions:
    home: Path
    as_json: bool
    name: str | None = _option("--name", "Your name at the table. It is remembered.")
    bot: str | None = _option(
        "--bot", "Let a bot play for you: call, random, smart or path.py:Class.", metavar="STRATEGY"
    )
    sit_with: int | None = _option(
        "--sit-with", "Chips to sit down with, if the table has a buy-in range.", **_CHIPS
    )
    plain: bool = _option("--plain", "Print plain lines, for screen readers.", is_flag=True)
    ascii_only: bool = _option("--ascii", "Draw with ASCII characters only.", is_flag=True)

    @property
    def is_attended(self) -> bool:
        """Whether a person is there to answer a question."""
        return has_terminal() and not (self.bot or self.as_json)


def seat_options(command: _Function) -> _Function:
    @json_option
    @debug_option
    @home_option
    @_option_group("seat", SeatOptions)
    @wraps(command)
    def run(seat: SeatOptions, debug: bool, **rest: object) -> None:
        if debug:
            from cli.debug_log import debug_log

            context = click.get_current_context()
            context.with_resource(debug_log(seat.home, context.command.name))
        command(seat=seat, **rest)

    return run


@dataclass
class NetworkOptions:
    listen: str | None = _option(
        "--listen", "Listen only on this address. Port 0 picks a free one.", metavar="ADDR:PORT"
    )
    internet: bool | None = _option(
        "--internet/--same-network", "Reach other homes, by router or relay.  [default: no]"
    )
    relays: tuple[str, ...] = _option(
        "--relay",
        "A relay to use instead of the public ones. May be repeated.",
        metavar="HOST:PORT",
        multiple=True,
        envvar="MENTALPOKER_RELAY",
    )
    advertise: str | None = _option(
        "--advertise", "Your public address, if you forwarded a port.", metavar="HOST:PORT"
    )


@dataclass
class RuleOptions:
    game: str | None = _option(
        "--game",
        "A name, a file, several with commas, horse, eight-game or dealers-choice.  "
        "[default: holdem]",
        metavar="GAME",
    )
    chips: int | None = _option("--chips", "Starting stack.  [default: 1000]", **_CHIPS)
    stakes: int | None = _option("--stakes", "The big blind. Other stakes scale too.", **_CHIPS)
    buy_in: tuple[int, int] | None = _option(
        "--buy-in", "The range of stacks on sale, or none.", type=_buy_in_range, metavar="MIN-MAX"
    )
    chip_value: str | None = _option(
        "--chip-value", "What one chip is worth, or none.", type=_price, metavar="AMOUNT"
    )
    currency: str | None = _option(
        "--currency", "Such as $ or EUR, or none.", type=_or_none, metavar="SIGN"
    )
    hands: int | None = _option("--hands", "Close the table after N hands.", **_COUNT)
    hands_each: int | None = _option("--hands-each", "Switch games every N hands.", **_COUNT)
    clock: int | None = _option("--clock", "Time for a turn; 0 is no limit.", **SECONDS)
    time_bank: int | None = _option("--time-bank", "Time in reserve.  [default: 120]", **SECONDS)
    sealed: bool | None = _option("--sealed/--open", "Keep folded cards secret for good.")
    rebuys: bool | None = _option("--rebuys/--no-rebuys", "Allow buying more chips (the default).")
    tournament: bool | None = _option("--tournament/--cash", "Play until only one player is left.")
    level_hands: int | None = _option("--level-hands", "Double stakes every N hands.", **_COUNT)
    level_minutes: int | None = _option("--level-minutes", "The same, in minutes.", **_COUNT)
    straddle: bool | None = _option("--straddle/--no-straddle", "Allow a straddle.")
    run_twice: bool | None = _option("--run-it-twice/--run-it-once", "Allow two boards if all-in.")
    bomb_pot_every: int | None = _option(
        "--bomb-pots", "A bomb pot every N hands; 0 is never.", **_number(0, 10**9)
    )
    odds: bool | None = _option("--odds/--no-odds", "Allow the odds panel and hints.")

    @staticmethod
    def parse(arguments: list[str]) -> "RuleOptions":
        """As `host` would read them. Raises click's errors."""
        read: list[RuleOptions] = []
        command = click.command("rules")(rule_options(lambda rules: read.append(rules)))
        command(arguments, "rules", standalone_mode=False)
        return read[0]

    def build(self, home: Path, earlier: "Rules | None" = None, **more: object) -> "Rules":
        """`more` sets further rules. Whatever is not set follows `earlier`, or the defaults."""
        from msgspec.structs import replace

        from mentalpoker.client.game_choice import every_choice, find_mix
        from mentalpoker.table import rules as table
        from mentalpoker.text.rules import mix_name

        keeps_game = earlier and self.game is None and earlier.mix
        mix = keeps_game or find_mix(self.game or "holdem", home / "games")
        mix = replace(mix, unit=self.stakes or (earlier and earlier.mix.unit) or mix.unit)
        mix = replace(mix, hands_each=self.hands_each or mix.hands_each)
        options = (vars(self) | more | {"founded_at": int(time.time())}).items()
        given = {k: v for k, v in options if v is not None and k in table.Rules.__struct_fields__}
        if self.stakes and earlier is None:
            given.setdefault("chips", min(_BLINDS_PER_STACK * self.stakes, table.MAX_CHIPS))
        if self.level_hands or self.level_minutes:
            if self.tournament is False:
                raise BadInput("Only a tournament has levels, so they cannot go with --cash.")
            given["tournament"] = table.Tournament(self.level_hands or 0, self.level_minutes or 0)
        elif self.tournament and not (earlier and earlier.tournament and keeps_game):
            rises = any(rule.expression for g in mix.games for rule in table.game_of(g).stakes)
            given["tournament"] = table.Tournament() if rises else table.Tournament(*_USUAL_LEVELS)
        elif self.tournament is False:
            given["tournament"] = None
        rules = replace(earlier or table.Rules(table.TABLE_VERSION, mix), **given)
        rules = replace(rules, mix=every_choice(mix) if rules.tournament else mix)
        rules = self._with_buy_in(rules)
        table.check_rules(rules)
        least, most = table.fewest_players(rules.mix), table.most_seats(rules.mix)
        if rules.players and not least <= rules.players <= most:
            span = most if least == most else f"{least} to {most}"
            raise BadInput(f"{mix_name(mix)} is for {span} players, not {rules.players}.")
        return rules

    def _with_buy_in(self, rules: "Rules") -> "Rules":
        """What was only inherited, or a default, gives way to what was asked for."""
        from msgspec.structs import replace

        if self.buy_in is None and not rules.tournament:
            return rules
        least, most = self.buy_in or (0, 0)
        chips = min(max(rules.chips, least), most) if most and not self.chips else rules.chips
        return replace(rules, least_buy_in=least, most_buy_in=most, chips=chips)


network_options = _option_group("network", NetworkOptions)
rule_options = _option_group("rules", RuleOptions)
