"""Tracks which face each dealt card has, as far as the record has said."""

from collections.abc import Iterable

from games.cards import Card, card_text
from games.engine.hand import Hand
from games.phh.notation import Faces, RuleBroken
from games.slots import Place, Slot
from games.text.wording import counted

# A dealer burns up to four cards that no record lists, and may hold back the last one.
UNLISTED_CARDS = 5


class RecordedCards:
    def __init__(self, hand: Hand, deck: tuple[Card, ...]) -> None:
        self.by_slot: dict[int, Card] = {}
        self._slots = hand.slots
        self._deck = deck
        self._holder: dict[Card, Slot] = {}

    def learn(self, slot: Slot, face: Card | None) -> None:
        if face is None:
            return
        if face not in self._deck:
            raise RuleBroken(f"This game's deck has no {card_text(face)}.")
        earlier = self._holder.get(face)
        if earlier is not None and not self._may_be_dealt_again(earlier):
            raise RuleBroken(f"{card_text(face)} has been dealt already.")
        self._holder[face] = slot
        self.by_slot[slot.id] = face

    def held(self, seat: int) -> list[Slot]:
        in_hand = (Place.HELD, Place.MUCKED)
        return [slot for slot in self._slots if slot.owner == seat and slot.place in in_hand]

    def match(self, seat: int, held: Iterable[Slot], faces: Faces, exact: bool) -> list[Slot]:
        """The slots that these faces name. A new face goes to a slot that had none.

        Without `exact`, an unknown face may stand for any card, as in a partial show.
        """
        left = list(held)
        if len(faces) > len(left):
            raise RuleBroken(f"p{seat + 1} holds only {counted(len(left), 'card')}.")
        picked = []
        # Named cards go first, since an unknown one could take the slot that they need.
        for face in sorted(faces, key=lambda face: face is None):
            if face is None and not exact:
                break
            slot = next((slot for slot in left if self.by_slot.get(slot.id) == face), None)
            if slot is None:
                slot = next((slot for slot in left if slot.id not in self.by_slot), None)
                if slot is None:
                    name = "an unknown card" if face is None else card_text(face)
                    again = " twice" if face is not None and faces.count(face) > 1 else ""
                    raise RuleBroken(f"p{seat + 1} does not hold {name}{again}.")
                self.learn(slot, face)
            left.remove(slot)
            picked.append(slot)
        return picked

    def _may_be_dealt_again(self, slot: Slot) -> bool:
        thrown_away = slot.place in (Place.DISCARDED, Place.MUCKED)
        return thrown_away and len(self._slots) > len(self._deck) - UNLISTED_CARDS
