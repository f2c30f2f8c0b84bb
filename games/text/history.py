"""A hand of any game as text for people to read."""

from collections.abc import Mapping, Sequence
from decimal import Decimal

from msgspec import Struct

from games.actions import Discard
from games.cards import Card, cards_text
from games.engine.hand import Hand
from games.events import Acted, Dealt, Event, Street
from games.slots import Kind
from games.text.narrate import Amounts, narrate


class HandDetails(Struct, frozen=True):
    """What a history needs that the engine does not know. The lists are in seat order."""

    title: str
    names: Sequence[str]
    stacks: Sequence[int]  # at the start
    faces: Mapping[int, Card] = {}  # by slot, besides the public ones
    notes: Sequence[str] = ()
    amount: Amounts = int
    has_button: bool = True


def history_lines(
    hand: Hand, details: HandDetails, events: Sequence[Event] | None = None
) -> list[str]:
    """The title, the stacks, what happened, the result and the notes."""
    seats, results = [], []
    for name, before, after in zip(details.names, details.stacks, hand.stacks, strict=True):
        change = f" ({details.amount(after - before):+})" if after != before else ""
        seats.append(f"{name} {_amount(details, before)}")
        results.append(f"{name} {_amount(details, after)}{change}")
    if details.has_button:
        seats[-1] += " (dealer)"
    lines = [details.title, f"Stacks: {', '.join(seats)}"]
    for event in hand.events if events is None else events:
        if isinstance(event, Street):
            lines.append(event.name)
        elif sentence := _sentence(event, details):
            lines.append(f"  {sentence}")
    label = "Result" if hand.pending is None else "Unfinished, with the bets still in the pot"
    return [*lines, f"{label}: {', '.join(results)}", *details.notes]


def _amount(details: HandDetails, chips: int) -> str:
    amount = details.amount(chips)
    return "unknown" if isinstance(amount, Decimal) and amount.is_infinite() else str(amount)


def _sentence(event: Event, details: HandDetails) -> str | None:
    sentence, faces = narrate(event, details.names, details.amount), details.faces
    hidden: Sequence[int] = ()
    if isinstance(event, Dealt) and event.kind is not Kind.NONE and None in event.faces:
        hidden = event.slots
    elif isinstance(event, Acted) and isinstance(event.action, Discard):
        hidden = event.action.slots
    if sentence and (known := cards_text(faces[slot] for slot in hidden if slot in faces)):
        return f"{sentence[:-1]} [{known}]."
    return sentence
