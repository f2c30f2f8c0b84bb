"""Antes, blinds, straddles and bomb pots."""

from games.engine.state import HandState
from games.events import Post
from games.rules.model import AnteStep, BlindsStep, Game
from games.rules.stakes import chips


def blind_seats(players: int) -> tuple[int, int]:
    """The small and the big blind. Heads-up, the dealer posts the small one."""
    return (1, 0) if players == 2 else (0, 1)


def paying_seats(game: Game, players: int) -> list[int]:
    """The seats that pay a blind or a one-seat ante before the first round, big blind first."""
    small, big = blind_seats(players)
    seats: list[int] = []
    for step in game.forced_bets:
        if isinstance(step, BlindsStep):
            seats = [big, small, *seats]
        elif (seat := _lone_payer(step, players)) is not None:
            seats.append(seat)
    return seats


def post_bomb_pot(state: HandState) -> None:
    _post_antes(state, Post.BOMB_POT, dict.fromkeys(range(state.players), state.options.bomb_pot))


def post_forced(state: HandState, step: AnteStep | BlindsStep) -> None:
    if state.opening and state.options.bomb_pot:
        return
    # Absent seats pay whatever is forced before the first betting round.
    payers = list(range(state.players)) if state.opening else state.live
    if isinstance(step, AnteStep):
        _post_ante(state, step, payers)
    else:
        _post_blinds(state, step, payers)


def _lone_payer(step: AnteStep, players: int) -> int | None:
    return blind_seats(players)[1] if step.big_blind_pays else step.seat(players)


def _post_ante(state: HandState, step: AnteStep, payers: list[int]) -> None:
    stakes = state.stakes
    only, ante = _lone_payer(step, state.players), chips(state.game, stakes, step.amount)
    if stakes.seat_antes:
        amounts = {seat: stakes.seat_antes[seat] for seat in payers}
        matched = stakes.trim_antes
    else:
        amounts = {seat: ante for seat in payers if only in (None, seat)}
        matched = only is None
    if step.live:
        for seat, amount in amounts.items():
            _post_live(state, seat, Post.ANTE, amount)
        state.last_blind = None
    elif matched:
        _post_antes(state, Post.ANTE, amounts)
    else:
        for seat, amount in amounts.items():
            state.post(seat, Post.ANTE, amount, state.dead)
    if only is not None:
        _make_up(state, only, ante)


def _post_antes(state: HandState, post: Post, amounts: dict[int, int]) -> None:
    """Antes that everyone pays. A seat that pays only part can win only that much from each."""
    pile = [0] * state.players
    for seat, amount in amounts.items():
        state.post(seat, post, amount, pile)
    state.gather(pile)


def _post_blinds(state: HandState, step: BlindsStep, payers: list[int]) -> None:
    stakes = state.stakes
    small, big = blind_seats(state.players)
    state.blind_bets = 1
    if stakes.seat_blinds:
        names = {small: Post.SMALL_BLIND, big: Post.BIG_BLIND}
        for seat in (small, big, *range(2, state.players)):
            if stakes.seat_blinds[seat] and seat in payers:
                _post_live(state, seat, names.get(seat, Post.STRADDLE), stakes.seat_blinds[seat])
        if state.players == 2 and state.owed[big] >= state.owed[small]:
            state.last_blind = big
        return
    if small in payers:
        _post_live(state, small, Post.SMALL_BLIND, stakes.small_blind)
    if big in payers:
        _post_live(state, big, Post.BIG_BLIND, stakes.big_blind)
    state.last_blind = big
    straddler, straddle = big + 1, 2 * stakes.big_blind
    wanted = (step.straddle or state.options.straddle) and state.players > 2
    if wanted and straddler in state.live and state.stacks[straddler] >= straddle:
        _post_live(state, straddler, Post.STRADDLE, straddle)
        state.last_blind, state.straddle, state.blind_bets = straddler, straddle, 2
    for seat in state.options.coming_in if state.opening else ():
        if seat not in (big, state.last_blind):
            posted = stakes.small_blind if seat == small else 0
            _post_live(state, seat, Post.COMING_IN, stakes.big_blind - posted)
    _make_up(state, small, stakes.small_blind)


def _make_up(state: HandState, payer: int, amount: int) -> None:
    """Charges the seats that missed this forced bet, unless one is paying it now anyway."""
    for seat in state.options.making_up if state.opening else ():
        if seat != payer:
            state.post(seat, Post.MISSED, amount, state.dead)


def _post_live(state: HandState, seat: int, post: Post, amount: int) -> None:
    state.owed[seat] += amount
    state.post(seat, post, amount, state.bets)
