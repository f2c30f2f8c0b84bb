"""A table's rules from the command line."""

import time
from typing import Any

from msgspec.structs import replace

from cli.errors import BadInput
from games.text.wording import counted
from mentalpoker.client.game_choice import every_choice, find_mix
from mentalpoker.storage.home import Home, open_copy, reading
from mentalpoker.table.rules import (
    MAX_CHIPS,
    TABLE_VERSION,
    Mix,
    Rules,
    Tournament,
    fewest_players,
    game_of,
    most_seats,
)
from mentalpoker.text.rules import mix_name

_DEFAULT_LEVELS = Tournament(level_hands=20, level_minutes=15)
_UNITS_PER_STACK = 100


def build_rules(home: Home, options: dict[str, Any], earlier: Rules | None = None) -> Rules:
    """Takes the rule options out of `options`. What they leave open follows `earlier`."""
    given = {
        name: value
        for name in [*Rules.__struct_fields__, "game", "stakes", "hands_each"]
        if (value := options.pop(name, None)) is not None
    }
    levels = Tournament(options.pop("level_hands") or 0, options.pop("level_minutes") or 0)
    game, unit = given.pop("game", None), given.pop("stakes", 0)
    mix = earlier.mix if earlier and game is None else find_mix(game or "holdem", home.games)
    mix = replace(mix, unit=unit or mix.unit, hands_each=given.pop("hands_each", mix.hands_each))
    if unit and earlier is None:
        given.setdefault("chips", min(_UNITS_PER_STACK * unit, MAX_CHIPS))
    base = earlier or Rules(TABLE_VERSION, mix)
    given["tournament"] = _tournament(given.get("tournament"), levels, base.tournament, mix)
    mix = every_choice(mix) if given["tournament"] else mix
    rules = replace(base, mix=mix, founded_at=int(time.time()), **given)
    check_players(mix, rules.players)
    return rules


def check_players(mix: Mix, players: int) -> None:
    least, most = fewest_players(mix), most_seats(mix)
    if players and not least <= players <= most:
        span = counted(most, "player") if least == most else f"{least} to {most} players"
        raise BadInput(f"{mix_name(mix)} is for {span}, not {players}.")


def _tournament(
    wanted: bool | None, levels: Tournament, earlier: Tournament | None, mix: Mix
) -> Tournament | None:
    if levels != Tournament():
        if wanted is False:
            raise BadInput("Levels belong to a tournament, and --cash says that this is none.")
        return levels
    if not wanted:
        return earlier if wanted is None else None
    rises = any(rule.expression for source in mix.games for rule in game_of(source).stakes)
    return levels if rises else _DEFAULT_LEVELS


def continued_rules(home: Home, name: str) -> Rules:
    """That table's rules and game as they ended, with its ledger among the earlier nights."""
    stored = home.find(name)
    with reading(stored.path) as store:
        copy = open_copy(store).sound()
    return replace(
        stored.rules,
        version=TABLE_VERSION,
        mix=copy.table.state.lasting.mix,
        players=0,
        hands=0,
        practice=False,
        nights=(*stored.rules.nights, copy.night),
    )
