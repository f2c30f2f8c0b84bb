"""Finding games: the bundled ones, a player's own, and files."""

import hashlib
import os
import re
from collections.abc import Sequence
from functools import cache
from itertools import count
from pathlib import Path

from games.format.errors import GameError, refusal
from games.format.loader import load_game
from games.format.spelling import nearest
from games.format.xml_reader import MAX_BYTES
from games.rules.model import Game
from games.text.wording import printable

SCHEMA = Path(__file__).with_name("game.xsd")
_BUNDLED = Path(__file__).parents[1] / "bundled"
_SUFFIXES = (".xml", ".txt")
# Windows allows no file by these names.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def bundled_name(typed: str) -> str | None:
    """The bundled game's exact name, whatever the case, spaces and punctuation typed."""
    return next((name for name in bundled_names() if _key(name) == _key(typed)), None)


@cache
def bundled_game(name: str) -> Game:
    if name not in bundled_names():
        raise _unknown(name, bundled_names())
    return read_game(_BUNDLED / f"{name}.xml")


def is_bundled(digest: bytes) -> bool:
    return digest in _bundled_digests()


@cache
def _bundled_digests() -> frozenset[bytes]:
    return frozenset(hashlib.sha256(path.read_bytes()).digest() for path in _BUNDLED.glob("*.xml"))


def own_games(own_folder: Path) -> dict[str, Path]:
    """The game files in a player's folder, by name. They may have errors."""
    try:
        paths = sorted(own_folder.iterdir()) if own_folder.is_dir() else []
    except OSError as error:
        raise _unreadable(own_folder, error) from None
    return {path.stem: path for path in paths if path.suffix.lower() in _SUFFIXES}


def read_game(path: Path) -> Game:
    try:
        with path.open("rb") as file:
            return load_game(file.read(MAX_BYTES + 1))
    except OSError as error:
        raise _unreadable(path, error) from None


def find_game(name_or_path: str, own_folder: Path, other_names: Sequence[str] = ()) -> Game:
    """A bundled game, one in the player's folder, or a file, looked for in that order.

    Names match whatever their case, spaces and punctuation. Anything with a folder or a file
    extension in it is tried as a file first. `other_names` are only for suggesting.
    """
    path = Path(name_or_path)
    has_suffix = path.suffix.lower() in _SUFFIXES
    is_file = os.path.exists(path)  # Path.exists raises for a name that is too long
    if path.name != name_or_path or (has_suffix and is_file):
        return read_game(path)
    key = _key(path.stem if has_suffix else name_or_path)
    own = own_games(own_folder)
    if not has_suffix and (bundled := bundled_name(name_or_path)):
        return bundled_game(bundled)
    for name, own_path in own.items():
        if _key(name) == key:
            return read_game(own_path)
    if is_file or has_suffix:
        return read_game(path)
    for game in map(bundled_game, bundled_names()):
        if _key(game.name) == key:
            return game
    raise _unknown(name_or_path, [*bundled_names(), *own, *other_names])


def save_game(game: Game, own_folder: Path) -> Path:
    """Keeps the game's file under a name that `find_game` will find. It overwrites nothing."""
    stem = "-".join(re.findall(r"[^\W_]+", game.name.lower().replace("'", "")))[:40] or "game"
    own = {_key(name): path for name, path in own_games(own_folder).items()}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    try:
        for name in names:
            if _key(name) in own:
                if own[_key(name)].read_bytes() == game.source:
                    return own[_key(name)]
            elif not bundled_name(name) and not _RESERVED.fullmatch(name):
                break
        own_folder.mkdir(parents=True, exist_ok=True)
        path = own_folder / f"{name}.xml"
        with path.open("xb") as file:
            file.write(game.source)
    except OSError as error:
        cause = f"The game cannot be saved in {own_folder}: {error.strerror}."
        raise refusal(cause, "Check that the folder can be written to.") from None
    return path


def _key(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _unknown(name: str, names: list[str]) -> GameError:
    key = _key(name)
    related = [each for each in names if len(key) > 3 and (key in _key(each) or _key(each) in key)]
    meant = nearest(name, names) or ", ".join(related[:4])
    hint = f"Did you mean {printable(meant, 120)}?" if meant else "`mentalpoker games` lists them."
    return refusal(f'There is no game called "{printable(name)}".', hint)


def _unreadable(path: Path, error: OSError) -> GameError:
    cause = f"{printable(str(path), 200)} cannot be read: {error.strerror}."
    return refusal(cause, "Check the path.")
