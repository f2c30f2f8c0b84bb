"""A player's own settings at one table: those of this run, and those that are stored."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from msgspec import Struct

from mentalpoker.sra.sealing import sealing_public
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.errors import Refused
from mentalpoker.table.lasting_state import Seat
from mentalpoker.table.messages import ChangeRules
from mentalpoker.table.rules import Rules

MANUAL = "manual"  # the strategy of a further seat that the person plays by hand


@dataclass(frozen=True)
class RunSettings:
    name: str
    strategy: str | None = None  # a bot plays the person's own seat, with nobody to ask
    sits_at_once: bool = False
    wants_seat: bool = False  # exit if the table has no seat to give, and do not offer to watch
    practises: bool = False
    agreeable: bool = False  # a practice opponent, who votes for everything and rebuys
    think_seconds: float = 0  # a bot's pause, so that people can follow
    result_seconds: float = 0  # a look at the last result before signing for the next hand
    honours_waits: bool = False
    buy_in: int = 0  # on sitting down, where the rules give a range; 0: the starting stack
    wall_clock: Callable[[], float] = time.time


class StoredSettings(Struct, array_like=True):
    sealing_key: bytes  # secret
    accepted: list[tuple[bytes, int]] = []  # games by digest, each with the table's unit
    accepts_bomb_pot: bool = False  # the next one that a vote brings
    straddle: bool = False
    run_twice: bool = False
    bots: list[tuple[str, str]] = []  # name and strategy
    known_rules: ChangeRules | None = None  # as accepted, with the harmless changes since
    voted_down: list[int | ChangeRules] = []  # polls, by number; older stores have motions here


class Settings:
    def __init__(self, run: RunSettings, store: TableStore, rng: Random) -> None:
        self.run = run
        self.stored = store.load("profile", StoredSettings) or StoredSettings(rng.randbytes(32))
        self.public_key = sealing_public(self.stored.sealing_key)
        self._store = store
        self.save()

    def save(self) -> None:
        self._store.save("profile", self.stored)

    def prefer(self, rules: Rules, straddle: bool, run_twice: bool) -> None:
        # A wish can outlast the rule that allowed it, and must not get in the way of the other.
        if straddle and not (rules.straddle or self.stored.straddle):
            raise Refused("no-straddle")
        if run_twice and not (rules.run_twice or self.stored.run_twice):
            raise Refused("no-run-twice")
        self.stored.straddle, self.stored.run_twice = straddle, run_twice

    def strategy(self, seat: Seat) -> str | None:
        """Of one of our seats. None if the person plays it."""
        if seat.owner is None:
            return self.run.strategy
        strategy = dict(self.stored.bots).get(seat.name, "smart")
        return None if strategy == MANUAL else strategy
