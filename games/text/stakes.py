"""A game's stakes in a few words."""

from games.rules.model import AnteStep, BetStep, BlindsStep, Game, Limit
from games.rules.stakes import Stakes, bet_bounds, chips


def stakes_text(game: Game, stakes: Stakes) -> str:
    """Such as "blinds 5/10, no limit" or "ante 1, bring-in 3, limit 10/20"."""
    parts = []
    for step in game.steps:
        if isinstance(step, BlindsStep):
            parts.append(f"blinds {stakes.small_blind}/{stakes.big_blind}")
        elif isinstance(step, AnteStep) and (ante := chips(game, stakes, step.amount)):
            parts.append(f"{'big-blind ante' if step.big_blind_pays else 'ante'} {ante}")
    rounds = game.steps_of(BetStep)
    if any(step.bring_in for step in rounds):
        parts.append(f"bring-in {stakes.bring_in}")
    fixed: dict[str, None] = {}
    for step in rounds:
        least, most = bet_bounds(game, stakes, step)
        if least == most:
            fixed[str(least)] = None
        elif step.limit is Limit.POT:
            parts.append("pot limit")
        else:
            parts.append(f"bets {least}-{most}" if most else "no limit")
    if fixed:
        parts.append(f"limit {'/'.join(list(fixed)[:4])}")
    return ", ".join(list(dict.fromkeys(parts))[:6]) or "no betting"
