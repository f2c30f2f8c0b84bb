from games.rules.model import Game
from games.rules.stakes import StakeLevels, first_levels
from mentalpoker.table.messages import Terms
from mentalpoker.table.rules import game_of
from mentalpoker.table.state import Plan, TableState

BOMB_POT_UNITS = 2


MAX_LEVEL = 40


def terms_for(state: TableState, plan: Plan) -> Terms:
    game, every = game_of(plan.game), state.rules.bomb_pot_every
    stakes = levels_for(state, game).stakes
    is_bomb_pot = state.lasting.bomb_pot or (every and plan.hand % every == 0)
    bomb_pot = BOMB_POT_UNITS * stakes.unit if is_bomb_pot else 0
    return Terms(plan.hand, game.digest, state.lasting.mix.unit, stakes, bomb_pot)


def levels_for(state: TableState, game: Game) -> StakeLevels:
    lasting, tournament = state.lasting, state.rules.tournament
    if tournament and (tournament.level_hands or tournament.level_minutes):
        return first_levels(game, first_levels(game, lasting.mix.unit).unit << lasting.level)
    for progress in lasting.progress:
        if progress.game == game.digest:
            return progress.levels
    return first_levels(game, lasting.mix.unit)


def raise_level(state: TableState, played: int) -> None:
    lasting, tournament = state.lasting, state.rules.tournament
    if tournament is None:
        return
    lasting.level_hands += 1
    lasting.level_seconds += played
    by_hands = 0 < tournament.level_hands <= lasting.level_hands
    if by_hands or 0 < 60 * tournament.level_minutes <= lasting.level_seconds:
        lasting.level = min(lasting.level + 1, MAX_LEVEL)
        lasting.level_hands = lasting.level_seconds = 0
