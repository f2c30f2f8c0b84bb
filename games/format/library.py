"""Finding games: the bundled ones, a player's own, and files."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import count
from pathlib import Path

from games.format.errors import GameError, refusal
from games.format.loader import load_game
from games.format.names import Listing, Match, match, name_key
from games.format.xml_reader import MAX_BYTES
from games.rules.model import Game
from games.text.wording import listed, printable

SCHEMA = Path(__file__).with_name("game.xsd")
_BUNDLED = Path(__file__).parents[1] / "bundled"
_SUFFIXES = (".xml", ".txt")
# Windows allows no file by these names.
_RESERVED = re.compile(r"con|prn|aux|nul|(com|lpt)\d")
_SLASHED = re.compile(
    r"\b(hi(gh)?/low?|h/l|(stud|omaha)/8)$", re.IGNORECASE
)  # a name, and not a path
_MOST_NAMED = 6
# The bundled games in the order of their numbers, each with what else people call it.
_NICKNAMES = {
    "holdem": "texas holdem, texas, no limit texas holdem, nl holdem, nlh, nlhe",
    "limit-holdem": "fixed limit holdem, lhe, flhe",
    "pot-limit-holdem": "pl holdem, plh, plhe",
    "short-deck": "six plus, six plus holdem, 6+ holdem",
    "pineapple": "",
    "crazy-pineapple": "",
    "omaha": "plo, plo4, omaha high",
    "omaha-hi-lo": "o8, omaha 8, omaha 8 or better, omaha h/l, omaha high low split",
    "five-card-omaha": "plo5, 5 card plo",
    "big-o": "5 card omaha hi lo",
    "courchevel": "",
    "double-board-bomb-pot": "double board omaha",
    "criss-cross": "iron cross",
    "seven-card-stud": "stud, stud high, 7cs",
    "stud-hi-lo": "stud 8, stud 8 or better, 7 card stud hi lo, stud h/l",
    "razz": "",
    "five-card-stud": "5cs",
    "baseball": "",
    "follow-the-queen": "ftq",
    "high-chicago": "chicago",
    "five-card-draw": "draw, 5cd",
    "deuces-wild": "twos wild",
    "joker-draw": "jokers wild",
    "2-7-single-draw": "single draw, kansas city lowball",
    "2-7-triple-draw": "triple draw, 2-7 td, triple draw lowball",
    "badugi": "",
    "ai-poker": "",
    "blind-mans-bluff": "indian poker",
    "two-card-madness": "",
    "kuhn": "",
}


def bundled_names() -> list[str]:
    return sorted(path.stem for path in _BUNDLED.glob("*.xml"))


def bundled_name(typed: str) -> str | None:
    """The exact name of the bundled game that is meant."""
    found = match(typed, bundled_listings()).found
    return found.name if found else None


@cache
def bundled_game(name: str) -> Game:
    if name not in bundled_names():
        raise unknown_game(name, match(name, bundled_listings()))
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


def catalogue(own_folder: Path) -> list[Listing]:
    """The bundled games, whose numbers are the same for everyone, and then the player's own."""
    listings = list(bundled_listings())
    for name, path in own_games(own_folder).items():
        game = None
        with suppress(OSError):
            if path.is_file():
                game = _own_game(path, (stat := path.stat()).st_mtime_ns, stat.st_size)
        name = printable(name, 255)
        listings.append(
            Listing(len(listings) + 1, name, game.name if game else name, (), game, path)
        )
    return listings


@cache
def bundled_listings() -> tuple[Listing, ...]:
    listings = []
    for number, name in enumerate(dict.fromkeys([*_NICKNAMES, *bundled_names()]), 1):
        game, nicknames = bundled_game(name), filter(None, _NICKNAMES.get(name, "").split(", "))
        listings.append(Listing(number, name, game.name, tuple(nicknames), game))
    return tuple(listings)


@lru_cache(maxsize=1024)
def _own_game(path: Path, *version: int) -> Game | None:
    """Read again only once it has changed, since a prompt lists the games at every key."""
    try:
        return read_game(path)
    except GameError:
        return None


def names_a_file(typed: str) -> bool:
    path = Path(typed)
    has_folder = path.name != typed and not _SLASHED.search(typed)
    return has_folder or path.suffix.lower() in _SUFFIXES


def find_game(name_or_path: str, own_folder: Path, others: Sequence[Listing] = ()) -> Game:
    """A bundled game, one in the player's folder, or a file, looked for in that order.

    `names.py` says which names match. Anything with a folder or a file extension in it is tried as
    a file first. `others` are only for suggesting.
    """
    if name_or_path in bundled_names():
        return bundled_game(name_or_path)
    path = Path(name_or_path)
    is_file = os.path.isfile(path)  # Path.is_file raises for a name that is too long
    if names_a_file(name_or_path):
        if path.name == name_or_path and not is_file:
            own = {name_key(name): each for name, each in own_games(own_folder).items()}
            path = own.get(name_key(path.stem), path)
        return read_game(path)
    listings = catalogue(own_folder)
    meant = match(name_or_path, listings)
    if is_file and not meant.is_whole:
        return read_game(path)
    if found := meant.found:
        return read_game(found.path) if found.path else bundled_game(found.name)
    raise unknown_game(name_or_path, match(name_or_path, [*listings, *others]))


def save_game(game: Game, own_folder: Path) -> Path:
    """Keeps the game's file under a name that `find_game` will find. It overwrites nothing."""
    stem = "-".join(re.findall(r"[^\W_]+", game.name.lower().replace("'", "")))[:40] or "game"
    own = {name_key(name): path for name, path in own_games(own_folder).items()}
    names = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
    try:
        for name in names:
            if name_key(name) in own:
                if own[name_key(name)].read_bytes() == game.source:
                    return own[name_key(name)]
            elif name_key(name) not in map(name_key, bundled_names()) and not _RESERVED.fullmatch(
                name
            ):
                break
        own_folder.mkdir(parents=True, exist_ok=True)
        path = own_folder / f"{name}.xml"
        with path.open("xb") as file:
            file.write(game.source)
    except OSError as error:
        cause = f"The game cannot be saved in {own_folder}: {error.strerror}."
        raise refusal(cause, "Check that the folder can be written to.") from None
    return path


def unknown_game(typed: str, meant: Match) -> GameError:
    names = [printable(each.name) for each in meant.candidates or filter(None, [meant.found])]
    names[_MOST_NAMED:] = [f"{len(names) - _MOST_NAMED} more"] * (len(names) > _MOST_NAMED)
    hint = f"Did you mean {listed(names, 'or')}?" if names else "`mentalpoker games` lists them."
    return refusal(f'There is no game called "{printable(typed)}".', hint)


def _unreadable(path: Path, error: OSError) -> GameError:
    cause = f"{printable(str(path), 200)} cannot be read: {error.strerror}."
    return refusal(cause, "Check the path.")
