"""A table's hands as hand histories, in text and in PHH."""

from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec.structs import replace

from games.cards import Card, cards_text
from games.engine.hand import Hand
from games.phh.writer import write_phh
from games.text.history import HandDetails, history_lines
from games.text.stakes import stakes_text
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.text.events import note_text, verdict_text


def as_shown(record: HandRecord) -> HandRecord:
    """Without the cards that only its keeper could read."""
    return replace(record, own=())


def hand_text(record: HandRecord, folded: bool = False) -> list[str]:
    """With `folded`, also the cards that only the key reveal made known."""
    deal, hand = record.deal, record.replay()
    game = f"{hand.game.name}, {stakes_text(hand.game, deal.stakes)}"
    title = f"Hand {deal.number}: {game}, {_began(record):%Y-%m-%d %H:%M:%S} UTC"
    notes = [
        *_shown_afterwards(record, hand),
        *(f"Note: {note_text(note)}" for note in record.notes),
    ]
    notes += [f"Check: {verdict}"] if (verdict := verdict_text(record.verdict)) else []
    telling = HandDetails(title, deal.names, deal.stacks, readable_faces(record, folded), notes)
    return history_lines(hand, telling)


def hand_phh(record: HandRecord, folded: bool = False) -> str | None:
    """None when PHH has no code for the game, or no way to write what happened in the hand."""
    deal, began = record.deal, _began(record)
    extra = {
        "hand": deal.number,
        "year": began.year,
        "month": began.month,
        "day": began.day,
        "time": began.time(),
        "time_zone": "UTC",
        "seats": [seat + 1 for seat in deal.seats],
    }
    notes = {"_notes": list(map(note_text, record.notes))} if record.notes else {}
    faces = readable_faces(record, folded)
    return write_phh(record.replay(), deal.stacks, deal.names, faces, extra | notes)


def phhs_section(number: int, phh: str) -> str:
    """One result of `hand_phh` as it stands among others in a `.phhs` file."""
    return f"[{number}]\n{phh}\n"


def _began(record: HandRecord) -> datetime:
    return datetime.fromtimestamp(record.deal.wall_time, UTC)


def readable_faces(record: HandRecord, folded: bool) -> dict[int, Card]:
    return dict(record.face_up + record.own + record.shown + (record.revealed if folded else ()))


def _shown_afterwards(record: HandRecord, hand: Hand) -> Iterable[str]:
    for seat, name in enumerate(record.deal.names):
        if faces := [face for slot, face in record.shown if hand.slots[slot].owner == seat]:
            yield f"After the hand, {name} shows {cards_text(faces)}."
