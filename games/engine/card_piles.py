"""Where each card of a hand is, and which cards players are still waiting to see."""

from collections.abc import Iterable, Mapping

from games.cards import Card
from games.engine.pending import Deliver, Return
from games.events import Dealt, Event, Recycled, Revealed
from games.slots import AUDIENCE_OF, Audience, Kind, Place, Slot, Visibility

_NONE, _ALL = Audience.NONE, Audience.ALL


class CardPiles:
    def __init__(self, players: int, deck_size: int, events: list[Event]) -> None:
        self.slots: list[Slot] = []
        self.held: list[list[Slot]] = [[] for _ in range(players)]
        self.discarded: list[list[Slot]] = [[] for _ in range(players)]
        self.board: list[Slot] = []
        self.stub = deck_size
        self.run = 0
        self.hands_open = False  # once set, players' cards are dealt for all to see
        self.at_showdown = False
        # Each batch becomes one event on delivery: (seat, slots, whether they are new).
        self.batches: list[tuple[int | None, list[Slot], bool]] = []
        self._before: dict[int, Audience] = {}  # earlier audiences, in case a delivery is cancelled
        self._events = events

    def deal(
        self,
        seat: int | None,
        kind: Kind,
        visibility: Visibility,
        count: int = 1,
        boards: tuple[str, ...] = (),
    ) -> list[Slot]:
        audience = _ALL if self.hands_open and kind is Kind.PLAYER else AUDIENCE_OF[visibility]
        if seat is not None:
            place, pile = Place.HELD, self.held[seat]
        elif kind is Kind.COMMUNITY:
            place, pile = Place.BOARD, self.board
        else:
            place, pile = Place.BURNED, []
        first, run = len(self.slots), self.run
        batch = [
            Slot(number, seat, kind, visibility, audience, place, None, boards, run)
            for number in range(first, first + count)
        ]
        self.slots += batch
        pile += batch
        self.stub -= count
        self.batches.append((seat, batch, True))
        return batch

    def widen(self, seat: int | None, slots: Iterable[Slot], visibility: Visibility) -> None:
        """Lets more people look at cards that have been delivered."""
        batch = []
        for slot in slots:
            audience = slot.audience.widened(visibility)
            if audience is not slot.audience:
                self._before[slot.id] = slot.audience
                slot.audience = audience
                batch.append(slot)
        if batch:
            self.batches.append((seat, batch, False))

    def open_hand(self, seat: int) -> None:
        self.widen(seat, self.playing(seat), Visibility.ALL)

    def playing(self, seat: int) -> list[Slot]:
        return [slot for slot in self.held[seat] if slot.kind is Kind.PLAYER]

    def delivery(self) -> Deliver | None:
        if not self.batches:
            return None
        return Deliver(tuple([slot.id for _, batch, _ in self.batches for slot in batch]))

    def delivered(self, faces: Mapping[int, Card | None]) -> None:
        public = [s for _, batch, _ in self.batches for s in batch if s.audience is _ALL]
        for slot in public:
            if slot.id not in faces:
                raise ValueError(f"Slot {slot.id} is face up, but its face was not given.")
        for slot in public:
            slot.face = faces[slot.id]
        for seat, batch, new in self.batches:
            if new:
                top = batch[0]
                ids, shown = tuple([s.id for s in batch]), tuple([s.face for s in batch])
                self._events.append(
                    Dealt(seat, ids, shown, top.kind, top.visibility, top.boards, top.run)
                )
            elif turned := {s.id: s.face for s in batch if s.face is not None}:
                showing = self.at_showdown and seat is not None
                self._events.append(Revealed(seat, tuple(turned), tuple(turned.values()), showing))
        self.batches = []
        self._before.clear()

    def call_off(self, seat: int | None) -> None:
        """Cancels the delivery of a seat's cards or, with None, of all cards."""
        for owner, batch, _ in self.batches:
            if seat in (None, owner):
                for slot in batch:
                    slot.audience = self._before.pop(slot.id, _NONE)
        self.batches = [entry for entry in self.batches if seat not in (None, entry[0])]

    def discard(self, seat: int, slot: Slot) -> None:
        slot.place = Place.DISCARDED
        self.held[seat].remove(slot)
        self.discarded[seat].append(slot)

    def muck(self, seat: int) -> None:
        if self.batches:
            self.call_off(seat)
        for slot in self.held[seat]:
            slot.place = Place.MUCKED

    def reshuffle(self, only: Iterable[Slot] | None = None) -> Deliver | Return:
        """Shuffles in the folded cards, and all discards or `only` those. A delivery goes first."""
        if delivery := self.delivery():
            return delivery
        places = (Place.DISCARDED, Place.MUCKED) if only is None else (Place.MUCKED,)
        ids = {slot.id for slot in self.slots if slot.place in places}
        return Return(tuple(sorted(ids.union(slot.id for slot in only or ()))), True)

    def returned(self, done: Return) -> None:
        for number in done.slots:
            slot = self.slots[number]
            if slot.place is Place.MUCKED and slot.owner is not None:
                self.held[slot.owner].remove(slot)
            slot.place = Place.RETURNED
        self.stub += len(done.slots)
        self._events.append(Recycled(done.slots, done.shuffle))
