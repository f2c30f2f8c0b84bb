"""The best discards for a seat that can see its cards."""

from numpy.random import Generator

from games.odds.known_hand import KnownHand
from games.odds.potential import CERTAIN
from games.odds.runout import sampled_runout
from games.rules.model import DiscardStep
from games.rules.steps_ahead import draws_from

_TRIALS = 64  # they differ only where some of the seat's cards, or the board's, are unknown


def ranked_discards(
    known: KnownHand, seat: int, index: int, rng: Generator
) -> list[tuple[tuple[int, ...], float]]:
    """The ways to discard at step `index`, best first: the slots, and a potential from 0 to 1."""
    game = known.game
    step = game.steps[index]
    if not isinstance(step, DiscardStep):
        return []
    runout = sampled_runout(known, _TRIALS, rng)
    slots = [held.slot for held in runout.hands[seat] if step.matches(held.kind, held.visibility)]
    if not slots:
        return []
    ways, values = runout.options(seat, step, draws_from(game, index))
    options = [
        (tuple(slot for slot, kept in zip(slots, way, strict=True) if not kept), float(value))
        for way, value in zip(ways, values.mean(axis=1) / CERTAIN, strict=True)
    ]
    return sorted(options, key=lambda option: -option[1])
