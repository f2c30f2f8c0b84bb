"""The deal step, and the rules that a face-up card can trigger."""

from games.actions import Accept, Action, Verb
from games.engine.pending import Pending
from games.engine.state import HandState, RunningStep
from games.events import Acted, Post
from games.rules.model import DealStep, Effect, IfShort, Trigger
from games.rules.stakes import chips
from games.slots import Kind, Slot, Visibility
from games.turns import OfferTurn


def start_deal(state: HandState, step: DealStep) -> RunningStep | None:
    if step.if_short is IfShort.RESHUFFLE or (state.game.triggers and step.deals_upcards):
        return _Deal(state, step)
    _deal(state, step)
    return None


def _cards_wanted(state: HandState, step: DealStep) -> int:
    seats = state.seats_for(step)
    return step.count * (len(seats) if step.to_players else bool(seats))


def _deal(state: HandState, step: DealStep) -> list[Slot]:
    """Deals the step's cards, and returns those that went to players."""
    piles, seats = state.piles, state.seats_for(step)
    dealt: list[Slot] = []
    if step.if_short is IfShort.COMMUNITY and piles.stub < _cards_wanted(state, step):
        piles.deal(None, Kind.COMMUNITY, Visibility.ALL, step.count)
    elif step.to_players:
        for seat in seats:
            dealt += piles.deal(seat, step.kind, step.visibility, step.count)
    elif seats:
        batch = piles.deal(None, step.kind, step.visibility, step.count, step.boards)
        if step.wild:
            state.wild_makers += [(slot, step.wild) for slot in batch]
    return dealt


class _Deal(RunningStep):
    """A deal that may have to wait: for a reshuffle before it, or for the upcards' faces."""

    def __init__(self, state: HandState, step: DealStep) -> None:
        self._state, self._step = state, step
        self.will_deal = True
        self._unread: list[Slot] = []
        self._set_off: list[tuple[int, Slot, Trigger]] = []

    def next(self) -> Pending | None:
        state, step, piles = self._state, self._step, self._state.piles
        if self.will_deal:
            if step.if_short is IfShort.RESHUFFLE and piles.stub < _cards_wanted(state, step):
                return piles.reshuffle()
            self.will_deal = False
            dealt = _deal(state, step)
            self._unread = dealt if state.game.triggers and step.deals_upcards else []
        if self._unread:
            if piles.batches:
                return piles.delivery()
            self._read_upcards()
        while self._set_off:
            seat, slot, trigger = self._set_off[0]
            if seat in state.live and not trigger.asks:
                self._carry_out(seat, trigger)
            elif seat in state.live and self._can_offer(seat, trigger):
                price, or_fold = self._price(seat, trigger), trigger.effect is Effect.PAY_OR_FOLD
                return piles.delivery() or OfferTurn(seat, price, or_fold, slot.id)
            del self._set_off[0]
        return None

    def act(self, seat: int, action: Action) -> None:
        trigger = self._set_off.pop(0)[2]
        refusal = Verb.FOLD if trigger.effect is Effect.PAY_OR_FOLD else Verb.DECLINE
        verb = Verb.ACCEPT if isinstance(action, Accept) else refusal
        self._state.events.append(Acted(seat, action, verb))
        if verb is Verb.ACCEPT:
            self._carry_out(seat, trigger)
        elif verb is Verb.FOLD:
            self._state.fold(seat)

    def _read_upcards(self) -> None:
        state = self._state
        for slot in self._unread:
            if slot.face is not None and slot.owner is not None:
                state.upcards.append(slot.face)
                self._set_off += [
                    (slot.owner, slot, trigger)
                    for trigger in state.game.triggers
                    if slot.face in trigger.faces and trigger.effect is not Effect.NEXT_IS_WILD
                ]
        self._unread = []
        state.update_wilds()

    def _can_offer(self, seat: int, trigger: Trigger) -> bool:
        """An all-in player is not asked: they stay in the hand and buy nothing."""
        has_card = trigger.effect is not Effect.EXTRA_CARD or self._state.piles.stub > 0
        return has_card and self._state.stacks[seat] > 0

    def _price(self, seat: int, trigger: Trigger) -> int:
        state = self._state
        price = chips(state.game, state.stakes, trigger.price)
        return min(state.pot if trigger.price_is_pot else price, state.stacks[seat])

    def _carry_out(self, seat: int, trigger: Trigger) -> None:
        state = self._state
        state.post(seat, Post.PAYMENT, self._price(seat, trigger), state.dead)
        if trigger.effect is Effect.EXTRA_CARD and state.piles.stub:
            state.piles.deal(seat, Kind.PLAYER, trigger.visibility)
            state.extra_cards += 1
