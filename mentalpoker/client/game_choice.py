"""What `--game` can name: one game, a rotation, or the dealer's choice."""

import os
from pathlib import Path

from msgspec.structs import replace

from games.format.errors import refusal
from games.format.library import bundled_game, bundled_names, catalogue, find_game, names_a_file
from games.format.names import Listing, match
from mentalpoker.table.errors import Refused
from mentalpoker.table.rules import MAX_MIX, Mix, Order, check_mix
from mentalpoker.text.refusals import refusal_text

_HORSE = ("limit-holdem", "omaha-hi-lo", "razz", "seven-card-stud", "stud-hi-lo")
ROTATIONS = {"horse": _HORSE, "eight-game": ("2-7-triple-draw", *_HORSE, "holdem", "omaha")}
MIXES = (
    Listing(0, "horse", "HORSE"),
    Listing(0, "eight-game", "Eight-game", ("8 game mix",)),
    Listing(0, "dealers-choice", "Dealer's choice", ("dealer choice",)),
)
MIX_NAMES = tuple(each.name for each in MIXES)
MIXED_UNIT = 10


def every_choice(mix: Mix) -> Mix:
    """For a tournament, whose dealers may choose only what its players have signed for."""
    if mix.order is not Order.DEALERS_CHOICE:
        return mix
    games = [*mix.games, *(bundled_game(name).source for name in bundled_names())]
    return replace(mix, games=tuple(dict.fromkeys(games)))


def find_mix(spec: str, own_folder: Path, unit: int = 0) -> Mix:
    """Raises GameError. Several games are scaled to one unit, even if none is asked for."""
    key = _mix_name(spec, own_folder)
    if key == "dealers-choice":
        fallback = find_game("holdem", own_folder).source
        return Mix((fallback,), Order.DEALERS_CHOICE, unit=unit or MIXED_UNIT)
    listed = [spec] if os.path.isfile(spec) else [part.strip() for part in spec.split(",")]
    names = ROTATIONS.get(key, listed)
    if len(names) > MAX_MIX:
        raise refusal(f"A rotation holds at most {MAX_MIX} games.", "Leave some out.")
    games = tuple(find_game(name, own_folder, MIXES).source for name in names)
    mix = Mix(games, unit=unit or (MIXED_UNIT if len(games) > 1 else 0))
    try:
        check_mix(mix)
    except Refused as error:
        raise refusal(refusal_text(error.refusal), "Choose another.") from None
    return mix


def _mix_name(spec: str, own_folder: Path) -> str:
    """Empty unless it names a mix. Most do not, which is known without reading any game."""
    if names_a_file(spec) or not match(spec, MIXES).found:
        return ""
    found = match(spec, [*MIXES, *catalogue(own_folder)]).found
    return found.name if found and found in MIXES else ""
