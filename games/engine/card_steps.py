"""The steps that act on cards already dealt: changing them, exposing them, and drawing."""

from itertools import groupby

from games.actions import Action, Discard, Expose, Verb
from games.engine.card_piles import CardPiles
from games.engine.pending import Pending, Return
from games.engine.state import HandState, RunningStep
from games.events import Acted, Changed
from games.rules.model import ChangeStep, DiscardStep, ExposeStep
from games.slots import Audience, Kind, Place, Slot, Visibility
from games.turns import DiscardTurn, ExposeTurn


def change_cards(state: HandState, step: ChangeStep) -> None:
    piles, seats = state.piles, state.seats_for(step)
    sources: list[tuple[int | None, list[Slot]]] = [(seat, piles.held[seat]) for seat in seats]
    if step.kind is Kind.COMMUNITY and seats:
        sources = [(None, piles.board)]
    for owner, pile in sources:
        picked = [slot for slot in pile if step.matches(slot.kind, slot.visibility)][: step.most]
        if not picked:
            continue
        # A card that is only turned up needs no Changed event: Revealed will follow.
        if step.new_kind or step.new_visibility is not Visibility.ALL:
            ids = tuple(slot.id for slot in picked)
            state.events.append(Changed(owner, ids, step.new_kind, step.new_visibility))
        for slot in picked:
            slot.visibility = step.new_visibility or slot.visibility
            if step.new_kind and step.new_kind is not slot.kind:
                _change_kind(piles, slot, step.new_kind, seats[0])
        for visibility in Visibility:
            same = [slot for slot in picked if slot.visibility is visibility]
            piles.widen(picked[0].owner, same, visibility)


def _change_kind(piles: CardPiles, slot: Slot, kind: Kind, taker: int) -> None:
    slot.kind = kind
    if slot.owner is None:
        piles.board.remove(slot)
        slot.place, slot.boards = Place.BURNED, ()
        if kind is Kind.PLAYER:
            slot.owner, slot.place = taker, Place.HELD
            piles.held[taker].append(slot)
    elif kind is Kind.COMMUNITY:
        piles.held[slot.owner].remove(slot)
        piles.board.append(slot)
        slot.owner, slot.place = None, Place.BOARD
        # Turn it up: whoever alone had seen it would have an edge, and be needed to reveal it.
        if slot.audience is not Audience.NONE or slot.visibility is not Visibility.NONE:
            slot.visibility = Visibility.ALL


class Exposing(RunningStep):
    """Players choose in turn, but all cards are turned up together, so the last has no edge."""

    def __init__(self, state: HandState, step: ExposeStep) -> None:
        self._state, self._step = state, step
        self._queue = state.seats_for(step)
        self._chosen: dict[int, list[Slot]] = {}

    def next(self) -> Pending | None:
        state, step, piles = self._state, self._step, self._state.piles
        while self._queue:
            seat = self._queue[0]
            hidden = (slot for slot in piles.held[seat] if slot.visibility is not Visibility.ALL)
            slots = tuple(slot.id for slot in hidden if step.matches(slot.kind, slot.visibility))
            if slots and seat in state.live:
                return ExposeTurn(seat, slots, step.most_of(len(slots)))
            del self._queue[0]
        for seat, chosen in self._chosen.items():
            if seat in state.live:
                for slot in chosen:
                    slot.visibility = Visibility.ALL
                piles.widen(seat, chosen, Visibility.ALL)
        return None

    def act(self, seat: int, action: Action) -> None:
        del self._queue[0]
        picked = action.slots if isinstance(action, Expose) else ()
        self._chosen[seat] = [self._state.piles.slots[number] for number in picked]
        self._state.events.append(Acted(seat, action, Verb.EXPOSE))


class Draw(RunningStep):
    """Everyone discards in turn, and then all the replacements are dealt at once."""

    def __init__(self, state: HandState, step: DiscardStep) -> None:
        self._state, self._step = state, step
        self._queue = state.seats_for(step)
        self._discards: list[Slot] = []
        self._unreplaced: list[Slot] = []
        self._return_due = step.returns
        self.will_deal = step.redeal_kind is not None

    def next(self) -> Pending | None:
        state, step, piles = self._state, self._step, self._state.piles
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
        return piles.reshuffle(self._discards if step.returns else None)

    def proceed(self) -> None:
        self._return_due = False

    def act(self, seat: int, action: Action) -> None:
        del self._queue[0]
        piles = self._state.piles
        picked = action.slots if isinstance(action, Discard) else ()
        for number in picked:
            slot = piles.slots[number]
            piles.discard(seat, slot)
            self._discards.append(slot)
            if self._step.redeal_kind is not None:
                self._unreplaced.append(slot)
        self._state.events.append(Acted(seat, action, Verb.DISCARD))

    def _turn(self, seat: int) -> DiscardTurn | None:
        step, held = self._step, self._state.piles.held[seat]
        slots = tuple(slot.id for slot in held if step.matches(slot.kind, slot.visibility))
        most, redraw = step.most_of(len(slots)), step.redeal_kind is not None
        return DiscardTurn(seat, slots, min(step.least, most), most, redraw) if most else None

    def _redeal(self, kind: Kind) -> None:
        """Replaces as many discards as the stub allows."""
        piles, chosen = self._state.piles, self._step.redeal_visibility
        waiting = [slot for slot in self._unreplaced if slot.owner in self._state.live]
        now, self._unreplaced = waiting[: piles.stub], waiting[piles.stub :]
        for (seat, visibility), same in groupby(now, lambda s: (s.owner, chosen or s.visibility)):
            if kind is Kind.COMMUNITY:
                # A board card has no owner, so either everyone sees it or nobody does.
                seat = None
                visibility = Visibility.NONE if visibility is Visibility.NONE else Visibility.ALL
            piles.deal(seat, kind, visibility, len(list(same)))
