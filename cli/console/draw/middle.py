"""The middle of the table: the pot or its winners, the boards, and notes on them."""

from collections.abc import Sequence

from cli.console.draw.canvas import (
    Box,
    Canvas,
    Line,
    clipped,
    padded,
    text_of,
    text_width,
    width_of,
    wrapped,
)
from cli.console.draw.cards import Face, draw_card, pitch_for, small_cards
from cli.console.draw.seats import awards, chips_text, faces_for
from games.events import Shown
from games.rules.cross import Cross, cross_of
from games.slots import CardView
from games.text.results import parts_won, result_text, winnings
from games.text.wording import faces_text
from mentalpoker.client.view import PlayedHand

_CELL = 4  # columns for a small card in a cross
Places = dict[tuple[int, int], Face | None]  # by column and row; None until it is dealt


def draw_middle(canvas: Canvas, box: Box, hand: PlayedHand | None) -> None:
    base = "felt" if canvas.solid else ""
    if hand is None:
        canvas.centre(box, box.y + box.height // 2 - 1, [("", "mentalpoker  ♠ ♥ ♦ ♣")], base)
        return
    notes, cross = _notes(hand, box.width), cross_of(hand.view.game)
    runs = (1, 2) if any(card.run for card in hand.view.board) else (0,)
    if cross and cross.height < box.height and len(runs) * (cross.width * _CELL + 2) <= box.width:
        y = _draw_crosses(canvas, box, hand, cross, runs, len(notes))
    else:
        y = _draw_boards(canvas, box, hand, len(notes))
    for row, note in zip(range(y, box.bottom), notes, strict=False):
        canvas.centre(box, row, [("", note)], base)


def _draw_boards(canvas: Canvas, box: Box, hand: PlayedHand, notes: int) -> int:
    """The headline, and each board on a row. Returns the row after them."""
    base = "felt" if canvas.solid else ""
    boards = {name: cards for name, cards in hand.view.boards.items() if cards}
    longest = max(map(len, boards.values()), default=0)
    pitch = pitch_for(longest, box.width)
    if len(boards) > 1:
        pitch = min(pitch, 5) if box.height >= 4 * len(boards) + 2 else 0
    rows = 4 * len(boards) - 1 if pitch and boards else len(boards)
    y = box.y + max(0, (box.height - max(rows, 3) - 2) // 2 + (box.height == 7 and notes < 2))
    y = max(box.y, min(y, box.bottom - 1 - rows - notes))
    y += not boards and y + notes + 2 < box.bottom
    canvas.centre(box, y, headline(hand, box.width), base)
    y += 1
    label_width = max((len(name[:12]) + 1 for name in boards if name), default=0)
    for name, cards in boards.items():
        faces = faces_for(hand, cards, None)
        if pitch:
            left = box.middle - (len(faces) * pitch - 1) // 2
            for n, face in enumerate(faces):
                draw_card(canvas, left + n * pitch, y, face, pitch)
            if name:
                canvas.centre(box, y + 3, [("", name)], base)
            y += 4 if name else 3
        else:
            line = [("", padded(clipped(name, 12, keep_end=1), label_width))]
            line += small_cards(faces, box.width - label_width)
            left = box.middle - max(width_of(line), label_width + 3 * longest + 1) // 2
            canvas.put(max(box.x, left), y, line, base, box.width)
            y += 1
    return y


def _draw_crosses(
    canvas: Canvas, box: Box, hand: PlayedHand, cross: Cross, runs: Sequence[int], notes: int
) -> int:
    """The headline, and a cross for each run. Returns the row after them."""
    base, room = "felt" if canvas.solid else "", box.width // len(runs)
    is_large = 3 * cross.height + 3 <= box.height and 6 * cross.width + 2 <= room
    across, down = (6, 3) if is_large else (_CELL, 1)
    rows = down * cross.height
    top = box.y + max(0, min((box.height - rows - 1) // 2, box.height - rows - 1 - notes))
    canvas.centre(box, top, headline(hand, box.width), base)
    for index, run in enumerate(runs):
        left = box.x + index * room + (room - across * cross.width + 1) // 2
        for (column, row), face in _places(hand, cross, run).items():
            x, y = left + column * across, top + 1 + row * down
            if face is None:
                canvas.put(x + is_large, y + is_large, [("", "[ ]")], base)
            elif is_large:
                draw_card(canvas, x, y, face, across)
            else:
                canvas.put(x, y, small_cards([face], across - 1), base)
    return top + 1 + rows


def _places(hand: PlayedHand, cross: Cross, run: int) -> Places:
    """The column fills from the top and the row from the right, as a dealer goes clockwise."""
    x, y = cross.width // 2, cross.height // 2
    free: dict[tuple[bool, bool], list[tuple[int, int]]] = {
        (True, True): [(x, y)],
        (True, False): [(x, row) for row in range(cross.height) if row != y],
        (False, True): [(column, y) for column in reversed(range(cross.width)) if column != x],
    }

    def lines_of(card: CardView) -> tuple[bool, bool]:
        return card.lies_on(cross.column, run), card.lies_on(cross.row, run)

    places: Places = {}
    for lines, spots in free.items():
        faces = faces_for(hand, [card for card in hand.view.board if lines_of(card) == lines], None)
        places |= dict.fromkeys(spots) | dict(zip(spots, faces, strict=False))
    return places


def headline(hand: PlayedHand, width: int) -> Line:
    if hand.set_aside or not (won := awards(hand)):
        aside = " is set aside" if hand.set_aside else ""
        return [("", "Pot "), ("chips", chips_text(hand.view.pot)), ("strong", aside)]
    if text_width(text := result_text(won, hand.names)) <= width:
        return [("chips", text)]
    (seats, _), *others = winnings(won)
    chips = chips_text(sum(award.amount for award in won))
    if others:
        return [("chips", f"{len(others) + 1} players win parts of {chips}")]
    who = (
        f"{len(seats)} players share" if seats[1:] else f"{clipped(hand.names[seats[0]], 20)} wins"
    )
    return [("chips", f"{who} {chips}")]


def _notes(hand: PlayedHand, width: int) -> list[str]:
    view, notes = hand.view, list[str]()
    if len(view.pots) > 1:
        main, *sides = (chips_text(pot.amount) for pot in view.pots)
        pots = f"main {main} · side {' '.join(sides)}"
        notes += map(text_of, wrapped([("", pots)], width, ""))
    for part in parts_won(awards(hand), hand.names):
        if notes and text_width(f"{notes[-1]} · {part}") <= width:
            notes[-1] += f" · {part}"
        else:
            notes.append(part)
    hands = {award.hand for award in awards(hand) if award.hand}
    winners = {award.seat for award in awards(hand)}
    shown = (event for event in view.events if isinstance(event, Shown) and event.seat in winners)
    hands = hands or {name for event in shown for name in event.hands}
    if len(hands) == 1:
        notes += hands
    if view.wilds:
        notes.append(f"★ wild: {faces_text(view.wilds)}")
    return notes
