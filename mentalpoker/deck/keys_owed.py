"""Which keys does this player owe now? Sending, legality, timeouts and `verify` all ask here."""

from msgspec import Struct

from games.engine.pending import Deliver
from games.slots import Audience, Kind, Place, Slot
from mentalpoker.deck.hand_cards import HandCards
from mentalpoker.deck.position import Position

Lock = tuple[Position, int]  # and the seat whose key it is


class Owed(Struct):
    open: list[Lock] = []  # in the clear
    seal: list[Position] = []  # the seat's own keys, to the other viewers
    answer: list[Position] = []  # whether the keys sealed to it fit

    def __bool__(self) -> bool:
        return bool(self.open or self.seal or self.answer)


def owed_by(cards: HandCards, seat: int) -> Owed:
    owed = Owed()
    live = cards.live
    if seat not in live or cards.job is not None:
        return owed
    if cards.to_copy:
        for position in cards.to_copy:
            if seat in position.holders:
                owed.open += [(position, other) for other in position.orphaned(live)]
    elif isinstance(cards.hand.pending, Deliver):
        for slot in cards.hand.pending.slots:
            _add_slot(owed, cards, cards.hand.slots[slot], seat)
    return owed


def owed_on_folding(cards: HandCards, seat: int) -> list[Lock]:
    """What a fold opens, so that the hand no longer needs the folder. Nothing if it ends it."""
    if len(cards.live) <= 2:
        return []
    return [(at, seat) for at in cards.still_usable(seat) if seat in at.unopened()]


def owed_on_showing(cards: HandCards, seat: int) -> list[Lock]:
    """What a show will call for and can carry: the seat's keys to the cards that it plays."""
    slots = cards.hand.slots
    return [
        (position, seat)
        for slot, position in own_hidden_cards(cards, seat).items()
        if slots[slot].place is Place.HELD and slots[slot].kind is Kind.PLAYER
    ]


def own_hidden_cards(cards: HandCards, seat: int) -> dict[int, Position]:
    """By slot: the cards that this seat's key alone keeps hidden, and that it may show."""
    return {
        slot: position
        for slot, position in cards.at.items()
        if cards.owner(cards.hand.slots[slot]) == seat and position.unopened() == [seat]
    }


def _add_slot(owed: Owed, cards: HandCards, slot: Slot, seat: int) -> None:
    if slot.audience is Audience.NONE:
        return
    position = cards.at[slot.id]
    is_owner = cards.owner(slot) == seat
    if slot.audience is Audience.OPPONENTS and not is_owner:
        _add_viewing(owed, position, cards.viewers(slot), seat)
    elif seat in position.holders:
        # Every viewer opens all that they hold, so that no one of them can hold up a showdown.
        owed.open += [(position, other) for other in position.unopened()]
    elif seat in position.unopened() and not (is_owner and slot.audience is Audience.OWNER):
        owed.open.append((position, seat))


def _add_viewing(owed: Owed, position: Position, viewers: set[int], seat: int) -> None:
    if position.holders:
        return
    if seat in position.disputed and seat not in position.opened:
        owed.open.append((position, seat))
    if len(viewers) < 2:
        return
    if seat not in position.sealed:
        owed.seal.append(position)
    elif viewers <= position.sealed and seat not in position.answered:
        owed.answer.append(position)
