"""What is still to come from each step of a game: choices, upcards, board cards and draws."""

from dataclasses import dataclass
from functools import lru_cache

from games.rules.model import BetStep, DealStep, DiscardStep, ExposeStep, Game, WaitStep
from games.slots import Kind


@dataclass(frozen=True, slots=True)
class StepsAhead:
    last_choice: int  # the last step, betting aside, at which a player decides anything; or -1
    last_upcards: int  # the last step that deals upcards; or -1
    # By step: the cards needed to finish the board, or 0 if anything but a board is still to come.
    runouts: tuple[int, ...]


@lru_cache(maxsize=64)
def steps_ahead(game: Game) -> StepsAhead:
    offers = any(trigger.asks for trigger in game.triggers)
    last_choice = last_upcards = -1
    for index, step in enumerate(game.steps):
        if isinstance(step, DealStep) and step.deals_upcards:
            last_upcards = index
        if isinstance(step, DiscardStep | ExposeStep) or (offers and last_upcards == index):
            last_choice = index
    runouts = [0] * (len(game.steps) + 1)
    cards, has_board = 0, False
    for index, step in reversed(list(enumerate(game.steps))):
        if isinstance(step, DealStep):
            if step.to_players or step.wild or step.seats_left is not None:
                break
            cards += step.count
            has_board = has_board or step.kind is Kind.COMMUNITY
        elif not isinstance(step, BetStep | WaitStep):
            break
        if has_board and index and isinstance(game.steps[index - 1], BetStep):
            runouts[index] = cards
    return StepsAhead(last_choice, last_upcards, tuple(runouts))


def is_draw(step: object) -> bool:
    """Whether players discard and get new cards in this step."""
    return isinstance(step, DiscardStep) and step.redeal_kind is Kind.PLAYER


def draws_from(game: Game, step: int) -> int:
    return sum(map(is_draw, game.steps[step:]))
