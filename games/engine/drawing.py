"""Discarding and redrawing. Everyone discards in turn, and then all redraws are dealt at once."""

from itertools import groupby

from games.actions import Action, Discard
from games.engine.pending import Pending, Return
from games.engine.slots import Kind, Place, Slot, Visibility
from games.engine.state import Phase, State
from games.events import Acted
from games.rules.model import DiscardStep
from games.turns import DiscardTurn


class Draw(Phase):
    def __init__(self, state: State, step: DiscardStep) -> None:
        self._state, self._step = state, step
        self._queue = state.seats_for(step)
        self._discards: list[Slot] = []
        self._unreplaced: list[Slot] = []
        self._return_due = step.returns
        self.will_deal = step.redeal_kind is not None

    def next(self) -> Pending | None:
        state, step, layout = self._state, self._step, self._state.layout
        while self._queue:
            if self._queue[0] in state.live and (turn := self._turn(self._queue[0])):
                return turn
            del self._queue[0]
        if self._return_due and not step.shuffles:
            if going := tuple(slot.id for slot in self._discards if slot.owner in state.live):
                return Return(going, False)
            self._return_due = False
        if step.redeal_kind is not None:
            self._redeal(step.redeal_kind)
        self.will_deal = bool(self._unreplaced)
        if not self._unreplaced and not (self._return_due and self._discards):
            return None
        if layout.batches:
            return layout.delivery()
        if step.returns:
            return layout.reshuffle((Place.MUCKED,), self._discards)
        return layout.reshuffle((Place.DISCARDED, Place.MUCKED))

    def proceed(self) -> None:
        self._return_due = False

    def act(self, seat: int, action: Action) -> None:
        del self._queue[0]
        layout = self._state.layout
        picked = action.slots if isinstance(action, Discard) else ()
        for number in picked:
            slot = layout.slots[number]
            layout.discard(seat, slot)
            self._discards.append(slot)
            if self._step.redeal_kind is not None:
                self._unreplaced.append(slot)
        self._state.events.append(Acted(seat, action, "discard"))

    def _turn(self, seat: int) -> DiscardTurn | None:
        step, held = self._step, self._state.layout.held[seat]
        slots = tuple(slot.id for slot in held if step.matches(slot.kind, slot.visibility))
        most = len(slots) if step.most is None else min(step.most, len(slots))
        if not most:
            return None
        return DiscardTurn(seat, slots, min(step.least, most), most, step.redeal_kind is not None)

    def _redeal(self, kind: Kind) -> None:
        """Replaces as many discards as the stub allows."""
        layout, chosen = self._state.layout, self._step.redeal_visibility
        waiting = [slot for slot in self._unreplaced if slot.owner in self._state.live]
        now, self._unreplaced = waiting[: layout.stub], waiting[layout.stub :]
        for (seat, visibility), same in groupby(now, lambda s: (s.owner, chosen or s.visibility)):
            if kind is Kind.COMMUNITY:
                # The board has no owner to keep a card for.
                seat = None
                visibility = Visibility.NONE if visibility is Visibility.NONE else Visibility.ALL
            layout.deal(seat, kind, visibility, len(list(same)))
