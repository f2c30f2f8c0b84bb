"""Antes, blinds, straddles and bomb pots."""

from games.engine.state import State
from games.events import Post
from games.model import AnteStep, BlindsStep
from games.stakes import chips


def blind_seats(players: int) -> tuple[int, int]:
    """The small and the big blind. Heads-up, the dealer posts the small one."""
    return (1, 0) if players == 2 else (0, 1)


def post_bomb_pot(state: State) -> None:
    _post_antes(state, Post.BOMB_POT, dict.fromkeys(range(state.players), state.options.bomb_pot))


def post_forced(state: State, step: AnteStep | BlindsStep) -> None:
    if state.opening and state.options.bomb_pot:
        return
    # Absent seats pay whatever is forced before the first betting round.
    payers = list(range(state.players)) if state.opening else state.live
    if isinstance(step, AnteStep):
        _post_ante(state, step, payers)
    else:
        _post_blinds(state, step, payers)


def _post_ante(state: State, step: AnteStep, payers: list[int]) -> None:
    stakes = state.stakes
    only = blind_seats(state.players)[1] if step.big_blind_pays else step.seat(state.players)
    if stakes.seat_antes:
        amounts = {seat: stakes.seat_antes[seat] for seat in payers}
        matched = stakes.trim_antes
    else:
        amount = chips(state.game, stakes, step.amount)
        amounts = {seat: amount for seat in payers if only in (None, seat)}
        matched = only is None
    if step.live:
        for seat, amount in amounts.items():
            _post_live(state, seat, Post.ANTE, amount)
        state.last_blind = None
    elif matched:
        _post_antes(state, Post.ANTE, amounts)
    else:
        for seat, amount in amounts.items():
            state.chips.post(seat, Post.ANTE, amount, state.chips.dead)


def _post_antes(state: State, post: Post, amounts: dict[int, int]) -> None:
    """Antes that all pay: a seat that is short of its ante wins only that much from each."""
    pile = [0] * state.players
    for seat, amount in amounts.items():
        state.chips.post(seat, post, amount, pile)
    state.chips.gather(pile)


def _post_blinds(state: State, step: BlindsStep, payers: list[int]) -> None:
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
    if wanted and straddler in state.live and state.chips.stacks[straddler] >= straddle:
        _post_live(state, straddler, Post.STRADDLE, straddle)
        state.last_blind, state.straddle, state.blind_bets = straddler, straddle, 2


def _post_live(state: State, seat: int, post: Post, amount: int) -> None:
    state.owed[seat] += amount
    state.chips.post(seat, post, amount, state.chips.bets)
