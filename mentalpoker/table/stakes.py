"""What the next hand is played for."""

from games.rules.model import Game
from games.rules.stakes import StakeLevels, first_levels, next_levels
from mentalpoker.table.lasting_state import Progress
from mentalpoker.table.messages import Terms
from mentalpoker.table.rules import game_of
from mentalpoker.table.state import Plan, TableState
from mentalpoker.table.tally import digest, tally

BOMB_POT_UNITS = 2


def terms_for(state: TableState, plan: Plan) -> Terms:
    game, every = game_of(plan.game), state.rules.bomb_pot_every
    stakes = levels_for(state, game).stakes
    is_bomb_pot = state.lasting.bomb_pot or (every and plan.hand % every == 0)
    bomb_pot = BOMB_POT_UNITS * stakes.unit if is_bomb_pot else 0
    results = digest(tally(state)) if state.rules.club else b""
    unit, amended = state.lasting.mix.unit, state.lasting.amended
    return Terms(plan.hand, game.digest, unit, stakes, bomb_pot, results, amended)


def levels_for(state: TableState, game: Game) -> StakeLevels:
    lasting, tournament = state.lasting, state.rules.tournament
    if tournament and (tournament.level_hands or tournament.level_minutes):
        return first_levels(game, first_levels(game, lasting.mix.unit).unit << lasting.level)
    for progress in lasting.progress:
        if progress.game == game.digest:
            return progress.levels
    return first_levels(game, lasting.mix.unit)


def advance_levels(state: TableState, game: Game, played: int) -> None:
    """Applies the game's own change rules to a new hand, `played` seconds after the last."""
    lasting = state.lasting
    if lasting.progress:
        lasting.progress[-1].seconds += played
    others = [each for each in lasting.progress if each.game != game.digest]
    current = next((each for each in lasting.progress if each.game == game.digest), None)
    current = current or Progress(game.digest, first_levels(game, lasting.mix.unit))
    current.deals += 1
    current.levels = next_levels(game, current.levels, current.deals, current.seconds // 60)
    lasting.progress = [*others[-state.version.most_games :], current]
