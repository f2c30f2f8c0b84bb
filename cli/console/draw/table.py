"""The table: felt, board and pots, with the seats around it and one's own at the bottom."""

from dataclasses import replace
from functools import lru_cache

from cli.console import facts
from cli.console.draw.canvas import Box, Canvas, Line, clipped, padded, width_of
from cli.console.draw.cards import draw_card, pitch_for, small_cards
from cli.console.draw.seats import SeatBox, chips_text, draw_picks, draw_plate, faces_for, plate_for
from games.events import Awarded, Shown
from games.rules.model import DealStep
from games.text.wording import faces_text, listed
from mentalpoker.client.view import PlayedHand, SeatView, TableView

LEAST_WIDTH, LEAST_HEIGHT = 78, 14

# Clockwise from the viewer's left. Sides are l and r (1 upper, 2 lower), the top is t (1 to 3 of
# three, a and b of two), and the viewer's neighbours along the bottom are b1 and b2.
_ARRANGEMENTS = (
    "",
    "t2",
    "ta tb",
    "l t2 r",
    "l ta tb r",
    "l2 l1 t2 r1 r2",
    "l2 l1 ta tb r1 r2",
    "l2 l1 t1 t2 t3 r1 r2",
    "b1 l2 l1 ta tb r1 r2 b2",
    "b1 l2 l1 t1 t2 t3 r1 r2 b2",
)


def draw_table(
    canvas: Canvas, area: Box, view: TableView, picks: tuple[int, ...], solid: bool, now: float
) -> None:
    seats = _around(view)
    plates = [plate_for(view, seat, now) for seat in seats]
    if plates and picks:
        pairs = zip(plates[0].slots, plates[0].faces, strict=True)
        faces = (replace(face, style="picked") if slot in picks else face for slot, face in pairs)
        plates[0] = replace(plates[0], faces=tuple(faces))
    if area.width < LEAST_WIDTH or area.height < LEAST_HEIGHT:
        _draw_list(canvas, area, view, plates)
        return
    width = min(area.width, 120)
    area = replace(area, x=area.x + (area.width - width) // 2, width=width)
    boxes = _boxes(area, len(plates), _most_cards(view, plates))
    _draw_felt(canvas, Box(area.x + 7, area.y + 1, area.width - 14, area.height - 2), solid)
    side = boxes[-1].width if len(boxes) > 1 else 20
    top, bottom = area.y + (5 if area.height >= 22 else 3), area.bottom - 5
    _draw_middle(canvas, Box(area.x + side, top, width - 2 * side, bottom - top), view, solid)
    for box, plate in zip(boxes, plates, strict=False):
        draw_plate(canvas, box, plate, solid)
    if plates:
        draw_picks(canvas, boxes[0], plates[0], view)


def _around(view: TableView) -> list[SeatView]:
    seats = facts.seated(view)
    if view.hand is not None:
        # Someone who has just left is still part of the hand on show.
        by_id = {seat.id: seat for seat in view.seats}
        order = view.hand.seats
        for index, id in enumerate(order):
            if by_id[id].place is None and len(seats) < len(_ARRANGEMENTS):
                before = by_id[order[index - 1]]
                seats.insert(seats.index(before) + 1 if before in seats else 0, by_id[id])
    first = next((index for index, seat in enumerate(seats) if seat.id == view.me), 0)
    return seats[first:] + seats[:first]


def _most_cards(view: TableView, plates: list[SeatBox]) -> int:
    """Known before the deal where possible, so that the plates keep their size through a hand."""
    steps = view.hand.view.game.steps if view.hand else ()
    dealt = sum(step.count for step in steps if isinstance(step, DealStep) and step.to_players)
    return max([dealt, *(len(plate.faces) for plate in plates)])


def _boxes(area: Box, players: int, cards: int) -> list[Box]:
    roomy = area.width >= 100
    widest = (area.width - 34) // 2
    width = min(max(26 if roomy else 20, 3 * cards + 1), widest)
    if area.height >= 22 and 4 * cards + 2 <= min(widest, area.width // 3 - 1):
        width = max(width, 4 * cards + 2)
    height = 5 if area.height >= 22 and 4 * cards + 2 <= width else 3
    own = min(max(26, 5 * cards + 4), area.width - 2 * width)
    left, right, middle = area.x, area.right - width, area.middle - width // 2
    spare = area.height - 4 * height
    upper, lower = area.y + height + spare // 3, area.bottom - 2 * height - (spare + 1) // 3
    step = width + (area.width - 3 * width) // 4
    beside = max(0, (area.width - own) // 2 - width - 2)
    corners = {
        "l": (left, (upper + lower) // 2),
        "r": (right, (upper + lower) // 2),
        "l1": (left, upper),
        "r1": (right, upper),
        "l2": (left, lower),
        "r2": (right, lower),
        "t1": (middle - step, area.y),
        "t2": (middle, area.y),
        "t3": (middle + step, area.y),
        "ta": (middle - width * 2 // 3, area.y),
        "tb": (middle + width * 2 // 3, area.y),
        "b1": (left + beside, area.bottom - height),
        "b2": (right - beside, area.bottom - height),
    }
    others = _ARRANGEMENTS[max(players, 1) - 1].split()
    mine = Box(area.x + (area.width - own) // 2, area.bottom - 5, own, 5)
    return [mine, *(Box(*corners[name], width, height) for name in others)]


def _draw_felt(canvas: Canvas, box: Box, solid: bool) -> None:
    for y, line in enumerate(_felt_rows(box.width, box.height, solid), box.y):
        canvas.put(box.x, y, line)


@lru_cache(maxsize=4)
def _felt_rows(width: int, height: int, solid: bool) -> list[Line]:
    if not solid:
        inner = width - 2
        rows = [f"╭{'─' * inner}╮", *[f"│{' ' * inner}│"] * (height - 2), f"╰{'─' * inner}╯"]
        return [[("edge", row)] for row in rows]

    def material(x: int, half_row: int) -> str:
        """Half a cell is about square, so this is a rectangle with half circles for ends."""
        across = max(0.0, abs(x + 0.5 - width / 2) - (width / 2 - height))
        from_edge = height - (across**2 + (half_row + 0.5 - height) ** 2) ** 0.5
        return "felt" if from_edge > 1.2 else "rail" if from_edge > 0 else "floor"

    lines: list[Line] = []
    for y in range(height):
        line: Line = []
        for x in range(width):
            upper, lower = material(x, 2 * y), material(x, 2 * y + 1)
            style, char = f"upper-{upper} lower-{lower}", " " if upper == lower else "▀"
            line.append((style, line.pop()[1] + char if line and line[-1][0] == style else char))
        lines.append(line)
    return lines


def _draw_middle(canvas: Canvas, box: Box, view: TableView, solid: bool) -> None:
    base = "felt" if solid else ""
    hand = view.hand
    if hand is None:
        canvas.centre(box, box.y + box.height // 2 - 1, [("", "mentalpoker  ♠ ♥ ♦ ♣")], base)
        return
    boards = {name: cards for name, cards in hand.view.boards.items() if cards}
    drawn = 1 if len(boards) < 2 else len(boards) if box.height >= 4 * len(boards) + 2 else 0
    pitch = pitch_for(max(map(len, boards.values()), default=0), box.width) if drawn else 0
    if len(boards) > 1 and pitch:
        pitch = min(pitch, 5)
    rows = (4 * len(boards) - 1 if pitch else len(boards)) if boards else 0
    notes = _notes(hand, box.width)
    y = box.y + max(0, (box.height - max(rows, 3) - 2) // 2 + (box.height == 7 and len(notes) < 2))
    y = max(box.y, min(y, box.bottom - 1 - rows - len(notes)))
    y += not boards and y + len(notes) + 2 < box.bottom
    canvas.centre(box, y, _headline(hand), base)
    y += 1
    label_width = max((len(name[:12]) + 1 for name in boards if name), default=0)
    longest = max(map(len, boards.values()), default=0)
    for name, cards in boards.items():
        faces = faces_for(hand, cards, None)
        if pitch:
            left = box.middle - (len(faces) * pitch - 1) // 2
            for n, face in enumerate(faces):
                draw_card(canvas, left + n * pitch, y, face, pitch, solid)
            if name:
                canvas.centre(box, y + 3, [("", name)], base)
            y += 4 if name else 3
        else:
            line = [("", padded(clipped(name, 12, keep_end=1), label_width))]
            line += small_cards(faces, box.width - label_width)
            left = box.middle - max(width_of(line), label_width + 3 * longest + 1) // 2
            canvas.put(max(box.x, left), y, line, base, box.width)
            y += 1
    for note in notes[: max(0, box.bottom - y)]:
        canvas.centre(box, y, note, base)
        y += 1


def _headline(hand: PlayedHand) -> Line:
    awards = [event for event in hand.view.events if isinstance(event, Awarded)]
    if hand.set_aside:
        return [("", "Pot "), ("chips", chips_text(hand.view.pot)), ("strong", " is set aside")]
    if not awards:
        return [("", "Pot "), ("chips", chips_text(hand.view.pot))]
    winners = list(dict.fromkeys(hand.names[award.seat] for award in awards))
    total = chips_text(sum(award.amount for award in awards))
    who = f"{winners[0]} wins " if len(winners) == 1 else f"{listed(winners)} share "
    return [
        ("strong", who if len(who) < 27 else f"{len(winners)} players share "),
        ("chips", total),
    ]


def _notes(hand: PlayedHand, width: int) -> list[Line]:
    view = hand.view
    notes = []
    if len(view.pots) > 1:
        main, *sides = (chips_text(pot.amount) for pot in view.pots)
        notes.append(f"main {main} · side")
        for side in sides:
            if len(notes[-1]) + len(side) < width:
                notes[-1] += f" {side}"
            else:
                notes.append(side)
    hands = {event.hand for event in view.events if isinstance(event, Awarded) and event.hand}
    winners = {event.seat for event in view.events if isinstance(event, Awarded)}
    shown = (event for event in view.events if isinstance(event, Shown) and event.seat in winners)
    hands = hands or {name for event in shown for name in event.hands}
    if len(hands) == 1:
        notes += hands
    if view.wilds:
        notes.append(f"★ wild: {faces_text(view.wilds)}")
    return [[("", note)] for note in notes]


def _draw_list(canvas: Canvas, area: Box, view: TableView, plates: list[SeatBox]) -> None:
    """One line a seat, for a window too small for the table."""
    lines: list[Line] = []
    if hand := view.hand:
        head = _headline(hand)
        for cards in hand.view.boards.values():
            head += [("", "  "), *small_cards(faces_for(hand, cards, None), area.width)]
        lines.append(head)
    for plate in plates:
        name = padded(clipped(plate.name, 10, keep_end=2), 10)
        mark = "»" if plate.edge == "active" else "D" if plate.button else " "
        bet = f" ●{chips_text(plate.bet)}" if plate.bet else ""
        line = [("active", mark), ("dim" if plate.out else "strong", f" {name}")]
        line += [("chips", f"{chips_text(plate.stack):>7} "), *small_cards(plate.faces, 24)]
        lines.append([*line, ("dim", plate.note), ("chips", bet), ("", " "), plate.state])
    for y, line in enumerate(lines[: area.height], area.y):
        canvas.put(area.x, y, line, room=area.width)
