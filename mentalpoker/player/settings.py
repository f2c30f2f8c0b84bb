"""A player's own settings at one table: those that are stored, and those of this run."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from games.format.library import is_bundled
from mentalpoker.table.messages import Terms
from mentalpoker.table.rules import Mix, Order, Rules, game_of

MANUAL = "manual"  # a further seat that the player himself plays
_ANY_BUNDLED_GAME = b""


@dataclass(frozen=True)
class RunSettings:
    name: str
    strategy: str | None = None  # plays the seat, with nobody to ask
    sits_at_once: bool = False
    wants_seat: bool = False  # rather go than watch, if the table has none to give
    practises: bool = False
    agreeable: bool = False  # a practice opponent: votes for everything and rebuys
    think_seconds: float = 0  # a bot's pause, so that people can follow
    result_seconds: float = 0  # a look at the last result before signing for the next hand
    honours_waits: bool = False
    wall_clock: Callable[[], float] = time.time


class StoredSettings(Struct, array_like=True):
    sealing_key: bytes  # secret
    accepted: list[tuple[bytes, int]] = []  # games by digest, each with the table's unit
    accepts_bomb_pot: bool = False  # the next one that a vote brings
    straddle: bool = False
    run_twice: bool = False
    bots: list[tuple[str, str]] = []  # name and strategy

    def accept_game(self, digest: bytes, unit: int) -> None:
        if (digest, unit) not in self.accepted:
            self.accepted.append((digest, unit))

    def accept_mix(self, mix: Mix, has_seen_all: bool = False) -> None:
        """A title proves nothing, so someone else's own game is accepted only once it is shown."""
        for game in map(game_of, mix.games):
            if has_seen_all or is_bundled(game.digest):
                self.accept_game(game.digest, mix.unit)
        if mix.order is Order.DEALERS_CHOICE:
            self.accept_game(_ANY_BUNDLED_GAME, mix.unit)

    def accepts_mix(self, mix: Mix) -> bool:
        return all((game_of(source).digest, mix.unit) in self.accepted for source in mix.games)

    def accepts(self, terms: Terms, rules: Rules) -> bool:
        """A game's own change rules and a tournament's levels come with accepting it."""
        scheduled = rules.bomb_pot_every and terms.hand % rules.bomb_pot_every == 0
        if terms.bomb_pot and not (scheduled or self.accepts_bomb_pot):
            return False
        return (terms.game, terms.unit) in self.accepted or (
            (_ANY_BUNDLED_GAME, terms.unit) in self.accepted and is_bundled(terms.game)
        )
