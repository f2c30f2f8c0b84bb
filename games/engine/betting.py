"""One round of betting, and who acts first in it."""

from games.actions import Action, Call, Check, Fold, Raise, Verb
from games.cards import Card
from games.engine.state import HandState, RunningStep
from games.events import Acted
from games.ranking.best_hand import card_height, showing_strength
from games.rules.model import BetStep, Limit, Opener
from games.rules.stakes import bet_bounds
from games.slots import Visibility
from games.turns import BetTurn


class BettingRound(RunningStep):
    def __init__(self, state: HandState, step: BetStep) -> None:
        self._state = state
        self._stacks, self._bets = state.stacks, state.bets
        self._gathered = sum(state.paid) + sum(state.dead)
        self._least, self._most = bet_bounds(state.game, state.stakes, step)
        self._pot_limit = step.limit is Limit.POT
        self._cap = step.cap
        self._level = max(state.owed)  # a full blind, even if its player could not pay it all
        self._bet_count = state.blind_bets
        # The size of a full raise: the least that the next raise must add.
        self._full = max(self._least, min(state.straddle, self._most or state.straddle))
        # In fixed limit, half a bet counts as a full one.
        self._weight = 2 if self._least == self._most else 1
        self._bring_in = state.stakes.bring_in if step.bring_in and not self._level else 0
        self._completing = 0 < self._bring_in < self._least
        self._acted_at: dict[int, int] = {}  # the level at each seat's turn since the last full bet
        state.aggressor = None
        alone = step.seat(state.players)
        if alone is None:
            self._queue = state.live_from(first_to_act(state, step.opener))
        else:
            seats = state.live_from(alone)
            self._queue = [s for s in seats if s == alone or self._bets[s] < self._level]
        state.next_opener = None

    def next(self) -> BetTurn | None:
        state, queue = self._state, self._queue
        while queue:
            seat = queue[0]
            if self._stacks[seat] and seat in state.live and (turn := self._turn(seat)):
                return turn
            del queue[0]
        state.gather(self._bets)
        state.owed = [0] * state.players
        state.last_blind, state.blind_bets, state.straddle = None, 0, 0
        return None

    def _turn(self, seat: int) -> BetTurn | None:
        stacks, bets, level = self._stacks, self._bets, self._level
        stack, bet = stacks[seat], bets[seat]
        contested = can_be_called = False
        for other in self._state.live:
            if other != seat and stacks[other]:
                contested = True
                if stacks[other] + bets[other] > level:
                    can_be_called = True
                    break
        if not contested:
            # Everyone else is all-in, so there is only the largest of their bets to answer.
            level = max(bets[other] for other in self._state.live)
            if level == bet:
                return None
        to_call = level - bet if level - bet < stack else stack
        pot = self._gathered + sum(bets)
        min_to = max_to = 0
        if can_be_called and stack > to_call + self._bring_in and self._may_raise(seat):
            base = 0 if self._completing else level + self._bring_in
            min_to, max_to = base + self._full, bet + stack
            if self._most:
                max_to = min(max_to, base + self._most)
            if self._pot_limit:
                max_to = min(max_to, max(min_to, level + pot + to_call))
            if min_to > max_to:
                min_to = max_to
        bring_in = self._bring_in and min(self._bring_in, stack)
        return BetTurn(
            seat, to_call, min_to, max_to, level, bet, stack, pot, self._verb(), bring_in
        )

    def _verb(self) -> Verb:
        return Verb.COMPLETE if self._completing else Verb.RAISE if self._level else Verb.BET

    def _may_raise(self, seat: int) -> bool:
        if 0 < self._cap <= self._bet_count:
            return False
        acted_at = self._acted_at.get(seat)
        # Short all-ins reopen the betting only once they add up to a full raise.
        return acted_at is None or (self._level - acted_at) * self._weight >= self._full

    def act(self, seat: int, action: Action) -> None:
        del self._queue[0]
        paid = 0
        if isinstance(action, Fold):
            verb = Verb.FOLD
            self._state.fold(seat)
        elif isinstance(action, Check):
            verb = Verb.CHECK
        elif isinstance(action, Call):
            verb, paid = Verb.CALL, action.amount
        elif isinstance(action, Raise):
            verb, paid = self._verb(), action.to - self._bets[seat]
            self._raise(seat, action.to)
        else:
            verb, paid = Verb.BRING_IN, min(self._bring_in, self._stacks[seat])
            self._set_level(seat, self._bring_in)
        self._stacks[seat] -= paid
        self._bets[seat] += paid
        self._acted_at[seat] = self._level
        self._state.events.append(Acted(seat, action, verb, paid, not self._stacks[seat]))

    def _raise(self, seat: int, to: int) -> None:
        rise = to if self._completing else to - self._level - self._bring_in
        if rise * self._weight >= self._full:
            self._full = max(self._full, rise)
            self._bet_count += 1
            self._acted_at.clear()
        self._completing = False
        self._state.aggressor = seat
        self._set_level(seat, to)

    def _set_level(self, seat: int, level: int) -> None:
        self._level, self._bring_in = level, 0
        self._queue = self._state.live_from(seat)[1:]


def first_to_act(state: HandState, opener: Opener) -> int:
    """The seat that opens the round. If it cannot act, the turn passes to its left."""
    if state.next_opener is not None:
        return state.next_opener
    if opener is Opener.AFTER_BLINDS:
        if state.last_blind is not None:
            return state.last_blind + 1
        # Left of the last of the largest posts, which is the dealer if all posted alike.
        return state.players - state.owed[::-1].index(max(state.owed))
    if opener is Opener.LEFT_OF_DEALER:
        return 0
    rule = state.game.shares[0].rule
    showing = {seat: cards for seat in state.live if (cards := _upcards(state, seat))}
    strengths = {seat: showing_strength(rule, showing[seat], state.wilds) for seat in showing}
    if opener is Opener.BEST_SHOWING:
        # Of equal hands, the one nearest the dealer's left.
        return max(showing, key=strengths.__getitem__, default=0)

    def showing_value(seat: int) -> tuple[int, int]:
        # Suits settle a bring-in: clubs are worst in a high game, and spades in a low one.
        height = max(card_height(rule, card) for card in showing[seat])
        return strengths[seat], -height if rule.order.is_low else height

    return min(showing, key=showing_value, default=0)


def _upcards(state: HandState, seat: int) -> list[Card]:
    playing = state.piles.playing(seat)
    return [s.face for s in playing if s.visibility is Visibility.ALL and s.face is not None]
