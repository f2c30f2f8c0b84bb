"""Changing cards that are already dealt: by the rules, or by a player's choice."""

from games.actions import Action, Expose
from games.engine.pending import Pending
from games.engine.slots import Audience, Kind, Place, Slot, Visibility
from games.engine.state import Phase, State
from games.events import Acted, Changed
from games.rules.model import ChangeStep, ExposeStep
from games.turns import ExposeTurn


def change_cards(state: State, step: ChangeStep) -> None:
    layout, seats = state.layout, state.seats_for(step)
    piles: list[tuple[int | None, list[Slot]]] = [(seat, layout.held[seat]) for seat in seats]
    if step.kind is Kind.COMMUNITY and seats:
        piles = [(None, layout.board)]
    for owner, pile in piles:
        picked = [slot for slot in pile if step.matches(slot.kind, slot.visibility)][: step.most]
        if not picked:
            continue
        # Turning a card up is told by the event that gives its face.
        if step.new_kind or step.new_visibility is not Visibility.ALL:
            ids = tuple(slot.id for slot in picked)
            state.events.append(Changed(owner, ids, step.new_kind, step.new_visibility))
        for slot in picked:
            slot.visibility = step.new_visibility or slot.visibility
            if step.new_kind not in (None, slot.kind):
                _change_kind(state, slot, step.new_kind or slot.kind, seats[0])
        for visibility in Visibility:
            same = [slot for slot in picked if slot.visibility is visibility]
            layout.widen(picked[0].owner, same, visibility)


def _change_kind(state: State, slot: Slot, kind: Kind, taker: int) -> None:
    layout = state.layout
    slot.kind = kind
    if slot.owner is None:
        layout.board.remove(slot)
        slot.place, slot.boards = Place.BURNED, ()
        if kind is Kind.PLAYER:
            slot.owner, slot.place = taker, Place.HELD
            layout.held[taker].append(slot)
    elif kind is Kind.COMMUNITY:
        layout.held[slot.owner].remove(slot)
        layout.board.append(slot)
        slot.owner, slot.place = None, Place.BOARD
        # A board card that only some have seen would give them an edge, and need them to stay.
        if slot.audience is not Audience.NONE or slot.visibility is not Visibility.NONE:
            slot.visibility = Visibility.ALL


class Exposing(Phase):
    """Players choose in turn, and the cards are turned together, so that nobody chooses last."""

    def __init__(self, state: State, step: ExposeStep) -> None:
        self._state, self._step = state, step
        self._queue = state.seats_for(step)
        self._chosen: dict[int, list[Slot]] = {}

    def next(self) -> Pending | None:
        state, step, layout = self._state, self._step, self._state.layout
        while self._queue:
            seat = self._queue[0]
            slots = tuple(
                slot.id
                for slot in layout.held[seat]
                if slot.visibility is not Visibility.ALL
                and step.matches(slot.kind, slot.visibility)
            )
            if slots and seat in state.live:
                return ExposeTurn(seat, slots, min(step.most or 1, len(slots)))
            del self._queue[0]
        for seat, chosen in self._chosen.items():
            if seat in state.live:
                for slot in chosen:
                    slot.visibility = Visibility.ALL
                layout.widen(seat, chosen, Visibility.ALL)
        return None

    def act(self, seat: int, action: Action) -> None:
        del self._queue[0]
        picked = action.slots if isinstance(action, Expose) else ()
        self._chosen[seat] = [self._state.layout.slots[number] for number in picked]
        self._state.events.append(Acted(seat, action, "expose"))
