"""A table's rules in plain words, as everyone sees them before sitting down."""

from collections.abc import Iterator
from functools import lru_cache

from games.format.library import is_bundled
from games.rules.model import Game
from games.rules.stakes import first_levels
from games.text.stakes import stakes_text
from games.text.wording import counted
from mentalpoker.table.messages import Terms
from mentalpoker.table.rules import Mix, Order, Rules, game_of, titles
from mentalpoker.table.state import TableState
from mentalpoker.text.ledger import earlier_remarks
from mentalpoker.text.money import money_of
from mentalpoker.text.votes import changes_text, earlier_vote_text, games_text


def rules_text(state: TableState) -> tuple[str, ...]:
    binds = state.is_signed_tournament
    earlier = (f"Voted earlier: {earlier_vote_text(vote)}" for vote in state.lasting.passed)
    return (*_rules_text(state.rules, state.lasting.mix, binds), *earlier)


def rule_lines(rules: Rules) -> tuple[str, ...]:
    """For a table that has yet to be created."""
    return _rules_text(rules, rules.mix, False)


def mix_name(mix: Mix) -> str:
    return games_text(titles(mix))


def terms_text(game: Game, terms: Terms, tournament_of: Mix | None) -> str:
    """What a player is asked to accept before the next hand."""
    bomb_pot = f", as a bomb pot of {terms.bomb_pot} each" if terms.bomb_pot else ""
    title = game.name if is_bundled(game.digest) else f'a player\'s own game, "{game.name}"'
    if tournament_of:
        title = f"a tournament of {mix_name(tournament_of)} (see rules), starting with {title}"
    rules = f"new rules, with {changes_text(terms.rules)}, for " if terms.rules else ""
    return f"{rules}{title}, {stakes_text(game, terms.stakes)}{bomb_pot}"


@lru_cache(maxsize=4)
def _rules_text(rules: Rules, mix: Mix, binds: bool) -> tuple[str, ...]:
    lines = [
        _club(rules),
        _chips(rules),
        _money(rules),
        _games(mix),
        *(_entry(mix) if binds else ()),
    ]
    lines += [_clock(rules), _secrecy(rules)]
    extras = [
        "The player after the big blind may straddle." * rules.straddle,
        "All-in players who agree run the board twice." * rules.run_twice,
        f"Every {counted(rules.bomb_pot_every, 'hand')}, a bomb pot." * bool(rules.bomb_pot_every),
        "The odds panel and hints are off." * (not rules.odds),
        f"The table closes after {counted(rules.hands, 'hand')}." * bool(rules.hands),
        f"It continues the ledger of {counted(len(rules.nights), 'night')}." * bool(rules.nights),
        *earlier_remarks(rules.nights),
        "The host has no powers: seats, chips, games and rules change by majority vote.",
    ]
    return tuple(filter(None, lines + extras))


def _club(rules: Rules) -> str:
    return f'The night goes into the books of the club "{rules.club.name}".' if rules.club else ""


def _money(rules: Rules) -> str:
    if not (money := money_of(rules)):
        return ""
    stack = money.text(money.cents(rules.chips))
    return f"A chip is worth {money.price()}, so {counted(rules.chips, 'chip')} cost {stack}."


def _chips(rules: Rules) -> str:
    tournament = rules.tournament
    if tournament is None and (rules.least_buy_in or rules.most_buy_in):
        least, most = rules.buy_in_range
        rebuys = "you can buy back within that range" if rules.rebuys else "there are no rebuys"
        chips = f"{rules.chips} chips each, or a buy-in of {least} to {most}"
        return f"A cash game: {chips}, and {rebuys}."
    if tournament is None:
        rebuys = "you can buy back up to that amount" if rules.rebuys else "there are no rebuys"
        return f"A cash game: {rules.chips} chips each, and {rebuys}."
    limits = [(tournament.level_hands, "hand"), (tournament.level_minutes, "minute")]
    every = " or ".join(counted(count, noun) for count, noun in limits if count)
    rise = f"The stakes double every {every}" if every else "The stakes rise as the game says"
    return f"A tournament: {rules.chips} chips each. {rise}, and absent players still pay blinds."


def _games(mix: Mix) -> str:
    stakes = f"Every game is scaled to stakes of {mix.unit}." if mix.unit else ""
    if mix.order is Order.DEALERS_CHOICE:
        turn = counted(mix.hands_each or 1, "hand")
        return f"Dealer's choice, for {turn} at a time. {stakes}".strip()
    if len(mix.games) > 1:
        turn = counted(mix.hands_each, "hand") if mix.hands_each else "one orbit"
        return f"In rotation, {turn} each: {mix_name(mix)}. {stakes}".strip()
    return stakes


def _entry(mix: Mix) -> Iterator[str]:
    """Sitting down signs for every game, and a title says nothing of what a file costs."""
    games = [game_of(source) for source in mix.games]
    yield f"By sitting down you agree to {counted(len(games), 'game')}; changes need every vote."
    for game in games:
        if not is_bundled(game.digest):
            stakes = stakes_text(game, first_levels(game, mix.unit).stakes)
            rises = ", which rise by its own rules" * any(rule.expression for rule in game.stakes)
            yield f'"{game.name}" is a player\'s own game, with {stakes}{rises}.'


def _clock(rules: Rules) -> str:
    clock = f"{rules.clock} s a turn" if rules.clock else "No clock"
    bank = f", with a time bank of {rules.time_bank} s" if rules.clock and rules.time_bank else ""
    return f"{clock}{bank}. A player who drops gets {rules.grace} s more, then loses the hand."


def _secrecy(rules: Rules) -> str:
    if rules.sealed:
        return "Sealed table: folded cards stay secret for good."
    return "Open table: after each hand, everyone here can look at folded cards."
