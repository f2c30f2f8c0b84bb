"""What `--game` can name: one game, a rotation, or the dealer's choice."""

import os
import re
from pathlib import Path

from msgspec.structs import replace

from games.format.errors import refusal
from games.format.library import bundled_game, bundled_names, find_game
from mentalpoker.table.errors import Refused
from mentalpoker.table.rules import MAX_MIX, Mix, Order, check_mix
from mentalpoker.text.refusals import refusal_text

_HORSE = ("limit-holdem", "omaha-hi-lo", "razz", "seven-card-stud", "stud-hi-lo")
ROTATIONS = {"horse": _HORSE, "eightgame": ("2-7-triple-draw", *_HORSE, "holdem", "omaha")}
MIX_NAMES = ("horse", "eight-game", "dealers-choice")
MIXED_UNIT = 10


def every_choice(mix: Mix) -> Mix:
    """For a tournament, whose dealers may choose only what its players have signed for."""
    if mix.order is not Order.DEALERS_CHOICE:
        return mix
    games = [*mix.games, *(bundled_game(name).source for name in bundled_names())]
    return replace(mix, games=tuple(dict.fromkeys(games)))


def find_mix(spec: str, own_folder: Path, unit: int = 0) -> Mix:
    """Raises GameError. Several games are scaled to one unit, even if none is asked for."""
    key = re.sub(r"[\W_]", "", spec.lower())
    if key == "dealerschoice":
        fallback = find_game("holdem", own_folder).source
        return Mix((fallback,), Order.DEALERS_CHOICE, unit=unit or MIXED_UNIT)
    listed = [spec] if os.path.isfile(spec) else [part.strip() for part in spec.split(",")]
    names = ROTATIONS.get(key, listed)
    if len(names) > MAX_MIX:
        raise refusal(f"A rotation holds at most {MAX_MIX} games.", "Leave some out.")
    games = tuple(find_game(name, own_folder, MIX_NAMES).source for name in names)
    mix = Mix(games, unit=unit or (MIXED_UNIT if len(games) > 1 else 0))
    try:
        check_mix(mix)
    except Refused as error:
        raise refusal(refusal_text(error.refusal), "Choose another.") from None
    return mix
