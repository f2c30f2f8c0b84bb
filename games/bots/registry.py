"""Strategies by the names that `--bot` takes."""

import importlib.util
import sys
from pathlib import Path
from random import Random

from games.bots.base import Bot, BotError
from games.bots.difficulty import DIFFICULTIES, HARD
from games.bots.guard import describe_failure
from games.bots.simple import AllInBot, CallBot, RandomBot
from games.bots.smart import SmartBot
from games.text.wording import listed

_SIMPLE: dict[str, type[Bot]] = {"call": CallBot, "random": RandomBot, "allin": AllInBot}


def make_bot(spec: str, rng: Random) -> Bot:
    """A new bot from `call`, `random`, `allin`, `strength`, `smart[:level]` or `path.py:Class`."""
    bot = _own_bot(spec.strip()) if is_own_bot(spec) else _built_in(spec.strip().lower())
    bot.rng = rng
    return bot


def is_own_bot(spec: str) -> bool:
    """Whether the strategy is a user's own Python file."""
    return ".py" in spec.lower()


def _built_in(spec: str) -> Bot:
    if spec in _SIMPLE:
        return _SIMPLE[spec]()
    name, _, level = spec.partition(":")
    if name == "smart":
        if level and level not in DIFFICULTIES:
            raise BotError(f"smart has no level {level!r}: use {listed(list(DIFFICULTIES), 'or')}.")
        return SmartBot(DIFFICULTIES.get(level, HARD))
    if spec == "strength":
        # The one strategy that cannot start without NumPy.
        from games.bots.strength_bot import StrengthBot

        return StrengthBot()
    raise BotError(
        f"There is no strategy called {spec!r}: use smart, smart:easy, smart:medium, strength, "
        "call, random, allin, or path.py:Class for your own."
    )


def _own_bot(spec: str) -> Bot:
    file, _, name = spec.rpartition(":")
    if not file.lower().endswith(".py") or not name:
        raise BotError(f"Name the class after the file, as in {spec.rstrip(':')}:MyBot.")
    path = Path(file).expanduser()
    found = importlib.util.spec_from_file_location(f"own_bot_{path.stem}", path)
    if not path.is_file() or found is None or found.loader is None:
        raise BotError(f"There is no file {path}.")
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # so that the bot can import the files beside it
    module = sys.modules[found.name] = importlib.util.module_from_spec(found)
    try:
        found.loader.exec_module(module)
        made = getattr(module, name)() if hasattr(module, name) else None
    except (Exception, SystemExit) as error:
        raise BotError(f"{spec} could not start: {describe_failure(error)}.") from error
    if made is None:
        raise BotError(f"{path} has no class called {name}.")
    if not isinstance(made, Bot):
        raise BotError(f"{name} in {path} must be a subclass of games.bots.base.Bot.")
    return made
