"""A replayed PHH hand as text."""

from games.actions import Muck, Verb
from games.events import Acted, Killed
from games.phh.notation import UNKNOWN
from games.phh.replay import Replayed
from games.text.history import HandDetails, history_lines
from games.text.wording import printable

_MAX_NOTE = 300


def replay_lines(replayed: Replayed) -> list[str]:
    history, hand = replayed.history, replayed.hand
    number = history.fields.get("hand")
    title = hand.game.name if number is None else f"Hand {printable(str(number))}: {hand.game.name}"
    event = printable(str(history.fields.get("event", "")), _MAX_NOTE)
    details = HandDetails(
        title=", ".join(filter(None, (title, history.when, event))),
        names=history.names,
        stacks=history.stacks,
        faces=replayed.faces,
        notes=_notes(replayed),
        amount=history.scale.amount,
        has_button=not history.variant.stud,
    )
    # A muck out of turn is the only way in which a replay kills a hand.
    events = [Acted(e.seat, Muck(), Verb.MUCK) if isinstance(e, Killed) else e for e in hand.events]
    return history_lines(hand, details, events)


def differs_from_record(replayed: Replayed) -> bool:
    stated = replayed.history.finishing_stacks
    pairs = zip(stated or (), replayed.stacks, strict=False)
    return any(theirs != ours and UNKNOWN not in (theirs, ours) for theirs, ours in pairs)


def _notes(replayed: Replayed) -> list[str]:
    history = replayed.history
    notes = [
        f"Comment at action {number}: {printable(comment, _MAX_NOTE)}"
        for number, text in enumerate(history.texts, 1)
        if (comment := text.partition("#")[2].strip())
    ]
    if replayed.awaited:
        notes.append(f"The record ends here. {replayed.awaited}")
    if differs_from_record(replayed):
        stated = ", ".join(map(str, history.finishing_stacks or ()))
        notes.append(f"The file gives other finishing stacks, as it would after a rake: {stated}.")
    return notes
