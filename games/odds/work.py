"""Roughly how many table look-ups one trial takes, which decides how many are affordable."""

from games.engine.slots import Kind
from games.odds.ranker import ranker_of
from games.odds.situation import Situation
from games.rules.model import DealStep, DiscardStep, Effect

_FEW_CARDS = 7


def work_of(situation: Situation) -> int:
    game, players = situation.game, len(situation.live)
    ahead = [step for step in game.steps[situation.step :] if isinstance(step, DealStep)]
    held = max(sum(placed.owner == seat for placed in situation.cards) for seat in situation.live)
    held += sum(step.count for step in ahead if step.kind is Kind.PLAYER)
    extras = sum(trigger.effect is Effect.EXTRA_CARD for trigger in game.triggers)
    held += extras * sum(step.count for step in ahead if step.deals_upcards)
    board = [placed.card.boards for placed in situation.cards if placed.owner is None]
    board += [s.boards for s in ahead if s.kind is Kind.COMMUNITY for _ in range(s.count)]
    for step in game.steps[situation.step :]:
        if isinstance(step, DiscardStep) and step.redeal_kind is Kind.COMMUNITY:
            board += [()] * held * players
    ranking = sum(
        ranker_of(share.rule).cost(held, sum(not names or name in names for names in board))
        for share in game.shares
        for name in share.boards
    )
    # Past draws count too: reading an opponent plays them again.
    draws = sum(isinstance(step, DiscardStep) for step in game.steps)
    return players * (held + ranking * (1 + (draws << min(held, _FEW_CARDS)))) + len(board)
