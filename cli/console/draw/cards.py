"""Cards on the screen: drawn where there is room, and as two characters elsewhere."""

from collections.abc import Sequence
from typing import NamedTuple

from cli.console.draw.canvas import Canvas, Line, frame, width_of
from games.cards import JOKER, RANKS, SUIT_NAMES, SUIT_SYMBOLS, Card, rank_of, suit_of


class Face(NamedTuple):
    card: Card | None  # None when it is face down
    highlight: str = ""  # a style: lit for a winning card, picked for one about to be discarded
    mark: str = ""  # one character in the corner


def suit_style(card: Card) -> str:
    return "joker" if card == JOKER else SUIT_NAMES[suit_of(card)]


def label(card: Card, short: bool = False) -> str:
    """Its rank and suit, such as 10♥, or T♥ if short."""
    if card == JOKER:
        return "Jk"
    rank = RANKS[rank_of(card)]
    return (rank if short else rank.replace("T", "10")) + SUIT_SYMBOLS[suit_of(card)]


def small_cards(faces: Sequence[Face], room: int) -> Line:
    """The widest form that fits. To save room, 10 becomes T, backs become a count, and gaps go."""
    line: Line = []
    backs = sum(face.card is None for face in faces)
    forms = (False, False, " "), (True, False, " "), (True, True, " "), (True, True, "")
    for short, counted, gap in forms:
        line = [("back", f"░{backs}"), ("", gap)] if counted and backs else []
        for face in faces:
            if face.card is not None:
                style = f"card {suit_style(face.card)} {face.highlight}"
                line += [(style, label(face.card, short)), ("", gap)]
            elif not counted:
                line += [("back", "░░"), ("", gap)]
        line = line[:-1]
        if width_of(line) <= room:
            break
    return line


def pitch_for(count: int, room: int) -> int:
    """Columns from one drawn card to the next, or 0 if that many do not fit."""
    return next((pitch for pitch in (6, 5, 4) if count * pitch <= room), 0)


def draw_card(canvas: Canvas, x: int, y: int, face: Face, pitch: int) -> None:
    """Three rows high: a white block in colour, and an outline without."""
    suit = "" if face.card is None else suit_style(face.card)
    if canvas.solid:
        style = f"{'card' if suit else 'back'} {suit} {face.highlight}"
        canvas.write(x, y, style, *_block(face, pitch - 1))
    else:
        inner, style = min(pitch, 5) - 2, f"seat {suit}"
        canvas.write(x, y, style, *frame(inner + 2, 3, double=bool(face.highlight)))
        text = "░" * inner if face.card is None else label(face.card, short=inner < 3)
        canvas.write(x + 1, y + 1, style, text)
        canvas.write(x + inner, y + 2, style, face.mark)


def _block(face: Face, width: int) -> list[str]:
    if face.card is None:
        return ["░" * width] * 3
    index = label(face.card)
    rank, suit = (index, "★") if face.card == JOKER else (index[:-1], index[-1])
    middle, corner = (suit, face.mark or rank) if width > 4 else ("", face.mark or suit)
    return [index.ljust(width), middle.center(width), corner.rjust(width)]
