"""A table's rules in plain words, as everyone sees them before sitting down."""

from games.wording import counted
from mentalpoker.table.rules import Mix, Order, Rules, mix_name


def rules_text(rules: Rules, mix: Mix) -> tuple[str, ...]:
    lines = [_chips(rules), _games(mix), _clock(rules), _secrecy(rules)]
    extras = [
        "The player after the big blind may straddle." * rules.straddle,
        "All-in players who agree run the board twice." * rules.run_twice,
        f"Every {counted(rules.bomb_pot_every, 'hand')}, a bomb pot." * bool(rules.bomb_pot_every),
        "The odds panel and hints are off." * (not rules.odds),
        f"The table closes after {counted(rules.hands, 'hand')}." * bool(rules.hands),
        f"It continues the ledger of {counted(len(rules.nights), 'night')}." * bool(rules.nights),
        "The host has no powers: seats, chips and games change by majority vote.",
    ]
    return tuple(filter(None, lines + extras))


def _chips(rules: Rules) -> str:
    tournament = rules.tournament
    if tournament is None:
        rebuys = "rebuys and top-ups to that amount" if rules.rebuys else "no rebuys"
        return f"A cash game: {rules.chips} chips each, with {rebuys}."
    limits = [(tournament.level_hands, "hand"), (tournament.level_minutes, "minute")]
    every = " or ".join(counted(count, noun) for count, noun in limits if count)
    rise = f"The stakes double every {every}" if every else "The stakes rise as the game says"
    return f"A tournament: {rules.chips} chips each. {rise}, and absent players still post."


def _games(mix: Mix) -> str:
    stakes = f"Every game is scaled to stakes of {mix.unit}." if mix.unit else ""
    if mix.order is Order.DEALERS_CHOICE:
        turn = counted(mix.hands_each or 1, "hand")
        return f"Dealer's choice, for {turn} at a time. {stakes}".strip()
    if len(mix.games) > 1:
        turn = counted(mix.hands_each, "hand") if mix.hands_each else "one orbit"
        return f"In rotation, {turn} each: {mix_name(mix)}. {stakes}".strip()
    return stakes


def _clock(rules: Rules) -> str:
    clock = f"{rules.clock} s a turn" if rules.clock else "No clock"
    bank = f", with a time bank of {rules.time_bank} s" if rules.clock and rules.time_bank else ""
    return f"{clock}{bank}. A dropped player has {rules.grace} s more before he forfeits the hand."


def _secrecy(rules: Rules) -> str:
    if rules.sealed:
        return "Sealed: folded cards stay secret for good."
    return "Open: after each hand all keys are revealed, so anyone can read folded cards."
