"""The rules that a table's first entry fixes, and that everyone sees before sitting down."""

import re
from enum import IntEnum
from functools import lru_cache
from typing import Annotated
from unicodedata import ucd_3_2_0

from msgspec import Meta

from games.format.loader import GameError, load_game
from games.rules.model import Game
from mentalpoker.table.codec import Packed
from mentalpoker.table.errors import Refused
from mentalpoker.table.names import is_invisible, name_refusal

TABLE_VERSION = 2  # of the tables that this program founds
MAX_SEATS = 10
MAX_CHIPS = 10**12
MAX_MIX = 100
MAX_PEOPLE = 500  # over all the nights of one ledger
MAX_MIX_BYTES = 2_000_000
MAX_CLUB_NAME = 40
MAX_CURRENCY = 8

Chips = Annotated[int, Meta(ge=1, le=MAX_CHIPS)]
ChipsOrZero = Annotated[int, Meta(ge=0, le=MAX_CHIPS)]
Count = Annotated[int, Meta(ge=0, le=10**9)]
Seconds = Annotated[int, Meta(ge=0, le=86_400)]
Name = Annotated[str, Meta(max_length=64)]
Digest = Annotated[bytes, Meta(min_length=32, max_length=32)]
Time = Annotated[int, Meta(ge=0, le=2**35)]  # seconds since 1970


class Order(IntEnum):
    ROTATION = 0
    DEALERS_CHOICE = 1


class Mix(Packed):
    """What is played: one game, several in rotation, or the dealer's choice."""

    games: Annotated[tuple[bytes, ...], Meta(min_length=1, max_length=MAX_MIX)]  # XML files
    order: Order = Order.ROTATION
    hands_each: Count = 0  # 0: an orbit in a rotation, one hand for the dealer's choice
    unit: ChipsOrZero = 0  # 0: each game's own stakes


class Tournament(Packed):
    """The stakes double at whichever comes first. With neither, the game's change rules apply."""

    level_hands: Count = 0
    level_minutes: Count = 0


class Result(Packed):
    key: bytes
    name: Name
    net: int


Results = Annotated[tuple[Result, ...], Meta(max_length=200)]
Names = Annotated[tuple[Name, ...], Meta(max_length=100)]


class DisputeKind(IntEnum):
    """What a dispute is about."""

    HAND = 0  # one that the table never finished
    FORFEIT = 1  # the same, and a player in it is proved to have lied about the log
    POT = 2  # set aside for an all-in player who dropped
    POT_WON = 3  # the same, since run out, but won by someone whose line was already closed
    TOURNAMENT = 4  # stopped for want of players


class Reading(Packed):
    """What a dispute comes to if these are the ones who walked away."""

    left: Names
    gains: Results


class Dispute(Packed):
    """Chips whose owner no signed line gives."""

    kind: DisputeKind
    hand: Count
    chips: Annotated[int, Meta(ge=0)]  # at stake
    held: Annotated[int, Meta(ge=0)]  # those of them that are in nobody's line
    awaited: Names = ()  # whose messages it lacks
    counted: Results = ()  # where the payments put them for now
    readings: Annotated[tuple[Reading, ...], Meta(max_length=2)] = ()
    until: Time = 0  # for a pot: the last moment for a claim, if it is known


class Night(Packed):
    """The ledger of an earlier table that this one continues."""

    table_id: bytes
    head: bytes
    founded_at: Time
    results: Results
    # Each is a whole signed message of that table, in which a player gives their own result.
    signatures: Annotated[tuple[bytes, ...], Meta(max_length=200)] = ()
    disputes: Annotated[tuple[Dispute, ...], Meta(max_length=200)] = ()


class ClubTag(Packed):
    """The club whose books a night goes into."""

    id: Digest
    name: Name


class Rules(Packed):
    version: int
    mix: Mix
    founded_at: Time = 0  # for display only
    chips: Chips = 1000
    players: Annotated[int, Meta(ge=0, le=MAX_SEATS)] = 0  # deal when this many sit; 0: on a vote
    hands: Count = 0  # close after this many; 0: never
    clock: Seconds = 30  # 0: no clock
    grace: Seconds = 60
    time_bank: Seconds = 120
    sealed: bool = False
    rebuys: bool = True
    tournament: Tournament | None = None
    straddle: bool = False
    run_twice: bool = False
    bomb_pot_every: Count = 0
    odds: bool = True
    practice: bool = False
    nights: Annotated[tuple[Night, ...], Meta(max_length=1000)] = ()
    least_buy_in: ChipsOrZero = 0  # the smallest stack that buying chips may leave
    most_buy_in: ChipsOrZero = 0  # the largest; 0: the starting stack
    chip_value: Name = ""  # a decimal, such as "0.05"
    currency: Name = ""
    club: ClubTag | None = None

    @property
    def buy_in_range(self) -> tuple[int, int]:
        return self.least_buy_in or 1, self.most_buy_in or self.chips

    @property
    def least_first_stack(self) -> int:
        """Without a range, everyone sits down with the starting stack."""
        return self.buy_in_range[0] if self.least_buy_in or self.most_buy_in else self.chips


@lru_cache(maxsize=4 * MAX_MIX)
def game_of(source: bytes) -> Game:
    """A game that came through the log, checked like a local file."""
    try:
        return load_game(source)
    except GameError as error:
        raise Refused("bad-game", str(error)) from error


def check_mix(mix: Mix) -> None:
    if sum(map(len, mix.games)) > MAX_MIX_BYTES:
        raise Refused("too-many-files/in-one-mix")
    for source in mix.games:
        game_of(source)


def check_buy_ins(rules: Rules) -> None:
    least, most = rules.buy_in_range
    if rules.tournament and (rules.least_buy_in or rules.most_buy_in):
        raise Refused("bad-rules/tournament-range")
    if not least <= rules.chips <= most:
        raise Refused("bad-rules/range", rules.chips, f"{least} to {most}")


def check_money(chip_value: str, currency: str) -> None:
    """Both are shown beside amounts, so neither may pass for one, or for a formula."""
    is_decimal = re.fullmatch(r"[0-9]{1,9}(\.[0-9]{1,6})?", chip_value)
    if chip_value and not (is_decimal and chip_value.strip("0.")):
        raise Refused("bad-rules/chip-value")
    # Signs such as the rupee's are newer than the Unicode that all peers share, so go by block.
    kinds = ("Sc" if "\u20a0" <= c <= "\u20cf" else ucd_3_2_0.category(c) for c in currency)
    is_plain = all(kind in ("Lu", "Ll", "Lo", "Sc") for kind in kinds)
    if len(currency) > MAX_CURRENCY or not is_plain or any(map(is_invisible, currency)):
        raise Refused("bad-rules/currency", MAX_CURRENCY)


def check_rules(rules: Rules) -> None:
    """Raises Refused for what the bounds on single fields let through, the games aside."""
    check_buy_ins(rules)
    check_money(rules.chip_value, rules.currency)
    if rules.club and name_refusal(rules.club.name, MAX_CLUB_NAME):
        raise Refused("bad-rules/club-name", MAX_CLUB_NAME)


def fewest_players(mix: Mix) -> int:
    return max(2, min(game_of(source).min_players for source in mix.games))


def fits(game: Game, players: int) -> bool:
    return max(2, game.min_players) <= players <= game.max_players


def most_seats(mix: Mix) -> int:
    if mix.order is Order.DEALERS_CHOICE:
        return MAX_SEATS
    return max(game_of(source).max_players for source in mix.games)


def titles(mix: Mix) -> tuple[str, ...]:
    """None for the dealer's choice."""
    is_chosen = mix.order is Order.DEALERS_CHOICE
    return () if is_chosen else tuple(game_of(source).name for source in mix.games)


def short_id(table_id: bytes) -> str:
    """What people and file names call a table."""
    return table_id[:6].hex()
