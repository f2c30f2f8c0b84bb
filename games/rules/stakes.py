"""The blinds, antes and bet sizes of a hand, and how they rise from hand to hand."""

from collections.abc import Sequence

from msgspec import Struct

from games.rules.expression import MAX_CHIPS, evaluate
from games.rules.model import Amount, BetStep, Game, Limit, Stake


class Stakes(Struct, frozen=True, array_like=True):
    """The first seven fields are in the order of `Stake`. A stake that the game lacks is 0."""

    ante: int = 0
    small_blind: int = 0
    big_blind: int = 0
    bring_in: int = 0
    min_bet: int = 1
    big_bet: int = 2
    max_bet: int = 0
    # For recorded hands: what each seat posts at an ante or blinds step, in place of the above.
    seat_antes: tuple[int, ...] = ()
    seat_blinds: tuple[int, ...] = ()
    # Whether seat antes count towards side pots like bets, or all lie in the main pot.
    trim_antes: bool = True

    @property
    def unit(self) -> int:
        """The big blind or, without blinds, the minimum bet or the ante, whichever is larger."""
        return self.big_blind or max(self.min_bet, self.ante)


class StakeLevels(Struct, frozen=True, array_like=True):
    """How far a game's stakes have risen. The tuples are in the order of `game.stakes`."""

    stakes: Stakes
    unit: int  # the table's unit for the first hand
    values: tuple[int, ...]  # in the game's own chips, before scaling to the table's unit
    changed_at_deal: tuple[int, ...]
    changed_at_minute: tuple[int, ...]


_FIELDS = dict(zip(Stake, Stakes.__struct_fields__, strict=False))


def chips(game: Game, stakes: Stakes, amount: Amount) -> int:
    """What an amount in the game's file comes to at these stakes."""
    if isinstance(amount, int):
        return _scaled(amount, stakes.unit, _own_unit(game))
    return int(getattr(stakes, _FIELDS[amount]))


def first_levels(game: Game, unit: int | None = None) -> StakeLevels:
    """The first hand's levels, with every stake scaled so that the game's unit is `unit`."""
    unit = unit or _own_unit(game)
    values = tuple(rule.start for rule in game.stakes)
    never = (0,) * len(values)
    return StakeLevels(_at_unit(game, values, unit), unit, values, never, never)


def next_levels(game: Game, levels: StakeLevels, deals: int, minutes: int) -> StakeLevels:
    """The levels after `deals` hands and `minutes` of play, both counted since the game began."""
    values = list(levels.values)
    at_deal, at_minute = list(levels.changed_at_deal), list(levels.changed_at_minute)
    for index, rule in enumerate(game.stakes):
        due = 0 < rule.deals <= deals - at_deal[index]
        if rule.expression and (due or 0 < rule.minutes <= minutes - at_minute[index]):
            values[index] = evaluate(rule.expression, values[index], deals, minutes)
            at_deal[index], at_minute[index] = deals, minutes
    stakes = _at_unit(game, values, levels.unit)
    return StakeLevels(stakes, levels.unit, tuple(values), tuple(at_deal), tuple(at_minute))


def _own_unit(game: Game) -> int:
    return _completed({rule.stake: rule.start for rule in game.stakes}).unit


def _scaled(value: int, unit: int, own_unit: int) -> int:
    return value and max(1, min((2 * value * unit + own_unit) // (2 * own_unit), MAX_CHIPS))


def _at_unit(game: Game, values: Sequence[int], unit: int) -> Stakes:
    own_unit = _own_unit(game)
    pairs = zip(game.stakes, values, strict=True)
    return _completed({rule.stake: _scaled(value, unit, own_unit) for rule, value in pairs})


def _completed(stated: dict[Stake, int]) -> Stakes:
    """Fills in the stakes that a file leaves out from the others, so that they rise together."""
    big_blind = stated.get(Stake.BIG_BLIND, 0)
    min_bet = stated.get(Stake.MIN_BET, big_blind or 1)
    max_bet = stated.get(Stake.MAX_BET, 0)
    return Stakes(
        ante=stated.get(Stake.ANTE, 0),
        small_blind=min(stated.get(Stake.SMALL_BLIND, (big_blind + 1) // 2), big_blind),
        big_blind=big_blind,
        bring_in=min(stated.get(Stake.BRING_IN, (min_bet + 1) // 2), min_bet),
        min_bet=min_bet,
        big_bet=stated.get(Stake.BIG_BET, min(2 * min_bet, MAX_CHIPS)),
        max_bet=max_bet and max(max_bet, min_bet),
    )


def bet_bounds(game: Game, stakes: Stakes, step: BetStep) -> tuple[int, int]:
    """The smallest and largest bet or raise in a round. The largest is 0 if there is no limit."""
    least = chips(game, stakes, step.least) or 1
    if step.limit is Limit.FIXED:
        return least, least
    return least, 0 if step.most is None else max(least, chips(game, stakes, step.most))
