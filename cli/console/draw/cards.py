"""Cards on the screen: drawn where there is room, and as two characters elsewhere."""

from collections.abc import Sequence
from dataclasses import dataclass

from cli.console.draw.canvas import Canvas, Line, width_of
from games.cards import JOKER, RANKS, SUIT_NAMES, SUIT_SYMBOLS, Card, rank_of, suit_of

PITCHES = (6, 5, 4)  # columns from one drawn card to the next


@dataclass(frozen=True)
class Face:
    """A card as it is displayed."""

    card: Card | None  # None when it is face down
    style: str = ""  # lit for a winning card, picked for one about to be discarded
    mark: str = ""  # one character in the corner


def suit_style(card: Card) -> str:
    return "joker" if card == JOKER else SUIT_NAMES[suit_of(card)]


def _parts(card: Card, short: bool) -> tuple[str, str]:
    if card == JOKER:
        return "J", "k"
    rank = RANKS[rank_of(card)]
    return "10" if rank == "T" and not short else rank, SUIT_SYMBOLS[suit_of(card)]


def label(card: Card, short: bool = False) -> str:
    return "".join(_parts(card, short))


def small_cards(faces: Sequence[Face], room: int) -> Line:
    """The roomiest form that fits. Backs are counted, and then gaps go, before any face does."""
    line: Line = []
    backs = sum(face.card is None for face in faces)
    forms = (
        (False, False, " "),
        (True, False, " "),
        (True, True, " "),
        (True, True, ""),
    )
    for short, counted, gap in forms:
        line = [("back", f"░{backs}"), ("", gap)] if counted and backs else []
        for face in faces:
            if face.card is not None:
                style = f"card {suit_style(face.card)} {face.style}"
                line += [(style, label(face.card, short)), ("", gap)]
            elif not counted:
                line += [("back", "░░"), ("", gap)]
        line = line[:-1]
        if width_of(line) <= room:
            break
    return line


def pitch_for(count: int, room: int) -> int:
    """0 when that many drawn cards do not fit."""
    return next((pitch for pitch in PITCHES if count * pitch <= room), 0)


def draw_card(canvas: Canvas, x: int, y: int, face: Face, pitch: int, solid: bool) -> None:
    """Three rows high: a white block in colour, and an outline without."""
    if face.card is None:
        style = "back" if solid else "plate"
    else:
        style = f"{'card' if solid else 'plate'} {suit_style(face.card)}"
    rows = _block(face, pitch - 1) if solid else _outline(face, min(pitch, 5) - 2)
    for row, text in enumerate(rows):
        canvas.put(x, y + row, [(f"{style} {face.style if solid else ''}", text)])


def _block(face: Face, width: int) -> list[str]:
    if face.card is None:
        return ["░" * width] * 3
    rank, suit = ("Jk", "★") if face.card == JOKER else _parts(face.card, short=False)
    index = label(face.card)
    middle, corner = (suit, face.mark or rank) if width > 4 else ("", face.mark or suit)
    return [index.ljust(width), middle.center(width), corner.rjust(width)]


def _outline(face: Face, inner: int) -> list[str]:
    text = "░" * inner if face.card is None else label(face.card, short=inner < 3).ljust(inner)
    if face.style:
        return [f"╔{'═' * inner}╗", f"║{text}║", f"╚{face.mark.rjust(inner, '═')}╝"]
    return [f"╭{'─' * inner}╮", f"│{text}│", f"╰{face.mark.rjust(inner, '─')}╯"]
