"""PHH's eleven variants as games for the engine, and which variant a given game matches."""

import hashlib
from dataclasses import replace
from functools import cache, lru_cache
from typing import NamedTuple

from games.format.library import bundled_game
from games.rules.model import (
    AnteStep,
    BetStep,
    BlindsStep,
    DealStep,
    DiscardStep,
    Game,
    Limit,
    Step,
    WaitStep,
)
from games.rules.stakes import Stakes, bet_bounds
from games.slots import Kind, Visibility

# The record decides when discards are dealt again, so the engine's stub must never run out.
_SPARE_DECKS = 4


class Variant(NamedTuple):
    code: str
    bundled: str
    max_players: int
    # Bets and raises in a round, the blinds aside. PHH records no cap, so these are PokerKit's.
    cap: int = 0
    fixed: bool = False
    stud: bool = False

    @property
    def model(self) -> Game:
        return bundled_game(self.bundled)


VARIANTS = {
    variant.code: variant
    for variant in (
        Variant("FT", "limit-holdem", 23, cap=4, fixed=True),
        Variant("NT", "holdem", 23),
        Variant("NS", "short-deck", 15),
        Variant("PO", "omaha", 11),
        Variant("FO/8", "omaha-hi-lo", 11, fixed=True),
        Variant("F7S", "seven-card-stud", 8, cap=4, fixed=True, stud=True),
        Variant("F7S/8", "stud-hi-lo", 8, cap=4, fixed=True, stud=True),
        Variant("FR", "razz", 8, cap=4, fixed=True, stud=True),
        Variant("N2L1D", "2-7-single-draw", 10),
        Variant("F2L3D", "2-7-triple-draw", 10, cap=4, fixed=True),
        Variant("FB", "badugi", 13, cap=4, fixed=True),
    )
}


@cache
def replay_game(code: str, common_card: bool = False) -> Game:
    """The variant with forced bets by seat. `common_card` is stud's shared seventh card."""
    variant = VARIANTS[code]
    model = variant.model
    steps: list[Step] = [AnteStep(live=False), *([] if variant.stud else [BlindsStep()])]
    blind = not variant.stud
    for step in _after_forced_bets(model):
        if isinstance(step, BetStep):
            step = replace(step, cap=variant.cap and variant.cap + blind)
            blind = False
        elif isinstance(step, DealStep) and step.if_short and common_card:
            step = replace(step, kind=Kind.COMMUNITY, visibility=Visibility.ALL, if_short=None)
        steps.append(step)
    return replace(
        model,
        digest=hashlib.sha256(f"PHH {code} {common_card}".encode()).digest(),
        max_players=variant.max_players,
        deck=model.deck * _SPARE_DECKS,
        steps=tuple(steps),
    )


@lru_cache(maxsize=64)
def variant_of(game: Game, stakes: Stakes) -> tuple[Variant, int, int] | None:
    """The variant that this game plays like, with its small and its big bet."""
    rounds = game.steps_of(BetStep)
    if not rounds or game.wilds or game.triggers:
        return None
    small, big = (bet_bounds(game, stakes, step)[0] for step in (rounds[0], rounds[-1]))
    for variant in VARIANTS.values():
        model, sizes = variant.model, Stakes(min_bet=small, big_bet=big)
        same_cards = game.deck == model.deck and _unnamed_shares(game) == _unnamed_shares(model)
        if same_cards and _comparable_steps(game, stakes) == _comparable_steps(model, sizes):
            return variant, small, big
    return None


def _unnamed_shares(game: Game) -> set[object]:
    return {replace(share, name="") for share in game.shares}


def _after_forced_bets(game: Game) -> list[Step]:
    """The steps without the antes and blinds that come before the first betting round."""
    opening = {id(step) for step in game.forced_bets}
    return [step for step in game.steps if id(step) not in opening]


def _comparable_steps(game: Game, stakes: Stakes) -> list[object]:
    """The steps without what PHH does not record: burns, waits, names, caps and reshuffles."""
    comparable: list[object] = []
    for step in _after_forced_bets(game):
        step = replace(step, street="")
        if isinstance(step, DealStep):
            if step.kind is not Kind.NONE or step.visibility is not Visibility.NONE:
                comparable += [replace(step, count=1, if_short=None)] * step.count
        elif isinstance(step, BetStep):
            opener = step.opener.is_by_upcards and step.opener
            sizes = step.limit is Limit.POT, bet_bounds(game, stakes, step)
            comparable.append((step.seats_left, step.bring_in, opener, sizes))
        elif isinstance(step, DiscardStep):
            face_down = step.redeal_visibility in (None, Visibility.PLAYER)
            comparable.append((step.seats_left, step.redeal_kind, face_down))
        elif not isinstance(step, WaitStep):
            comparable.append(step)
    return comparable
