"""A hand of any game as text for people to read."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal

from msgspec import structs

from games.actions import Discard, Raise
from games.cards import Card, cards_text
from games.engine.hand import Hand
from games.events import Acted, Awarded, Dealt, Event, Posted, Street, Uncalled
from games.slots import Kind
from games.text.narrate import narrate

_INDENT = "  "


@dataclass(frozen=True)
class HandDetails:
    """What a history needs that the engine does not know. The lists are in seat order."""

    title: str
    names: Sequence[str]
    stacks: Sequence[int]  # at the start
    faces: Mapping[int, Card] = field(default_factory=dict)  # by slot, besides the public ones
    notes: Sequence[str] = ()
    amount: Callable[[int], int | Decimal] = int  # what a number of chips is called
    has_button: bool = True


def history_lines(
    hand: Hand, details: HandDetails, events: Sequence[Event] | None = None
) -> list[str]:
    """The title, the stacks, what happened, the result and the notes."""
    names = details.names
    seats = [
        f"{name} {_amount(details, chips)}"
        for name, chips in zip(names, details.stacks, strict=True)
    ]
    if details.has_button:
        seats[-1] += " (dealer)"
    lines = [details.title, f"Stacks: {', '.join(seats)}"]
    for event in hand.events if events is None else events:
        if isinstance(event, Street):
            lines.append(event.name)
        elif sentence := _sentence(event, details):
            lines.append(_INDENT + sentence)
    label = "Result" if hand.pending is None else "Unfinished, with the bets still in the pot"
    lines.append(f"{label}: {', '.join(_results(hand, details))}")
    return [*lines, *details.notes]


def _amount(details: HandDetails, chips: int) -> str:
    amount = details.amount(chips)
    return "unknown" if isinstance(amount, Decimal) and amount.is_infinite() else str(amount)


def _results(hand: Hand, details: HandDetails) -> Iterator[str]:
    for name, before, after in zip(details.names, details.stacks, hand.stacks, strict=True):
        change = f" ({details.amount(after - before):+})" if after != before else ""
        yield f"{name} {_amount(details, after)}{change}"


def _sentence(event: Event, details: HandDetails) -> str | None:
    amount, faces = details.amount, details.faces
    if isinstance(event, Posted | Uncalled | Awarded):
        event = structs.replace(event, amount=amount(event.amount))
    elif isinstance(event, Acted):
        action = event.action
        if isinstance(action, Raise):
            action = structs.replace(action, to=amount(action.to))
        event = structs.replace(event, action=action, paid=amount(event.paid))
    sentence = narrate(event, details.names)
    hidden: Sequence[int] = ()
    if isinstance(event, Dealt) and event.kind is not Kind.NONE and None in event.faces:
        hidden = event.slots
    elif isinstance(event, Acted) and isinstance(event.action, Discard):
        hidden = event.action.slots
    if sentence and (known := cards_text(faces[slot] for slot in hidden if slot in faces)):
        return f"{sentence[:-1]} [{known}]."
    return sentence
