"""The table: felt, board and pots, with the seats around it and one's own at the bottom."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from cli.console.draw.canvas import Box, Canvas, Line, Span, clipped, frame, padded
from cli.console.draw.cards import small_cards
from cli.console.draw.middle import draw_middle, headline
from cli.console.draw.seats import SeatBox, chips_text, faces_for
from cli.console.model import ConsoleModel
from games.rules.model import DealStep
from mentalpoker.client.view import PlayedHand, RosterSeat, TableView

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


def draw_table(canvas: Canvas, area: Box, model: ConsoleModel, picks: tuple[int, ...]) -> None:
    hand = model.view.hand
    seats = [SeatBox(model, seat, picks) for seat in _around(model.view)]
    if area.width < LEAST_WIDTH or area.height < LEAST_HEIGHT:
        _draw_list(canvas, area, hand, seats)
        return
    width = min(area.width, 120)
    area = area._replace(x=area.x + (area.width - width) // 2, width=width)
    # Counted before the deal where possible, so that the boxes keep their size through a hand.
    steps = hand.view.game.steps if hand else ()
    dealt = sum(step.count for step in steps if isinstance(step, DealStep) and step.to_players)
    boxes = _boxes(area, len(seats), max([dealt, *(len(seat.faces) for seat in seats)]))
    for y, row in enumerate(_felt(width - 14, area.height - 2, canvas.solid), area.y + 1):
        canvas.put(area.x + 7, y, row)
    side = boxes[-1].width if len(boxes) > 1 else 20
    top, bottom = area.y + (5 if area.height >= 22 else 3), area.bottom - 5
    draw_middle(canvas, Box(area.x + side, top, width - 2 * side, bottom - top), hand)
    for box, seat in zip(boxes, seats, strict=False):
        seat.draw(canvas, box)


def _around(view: TableView) -> list[RosterSeat]:
    seats = view.seated
    if view.hand is not None:
        # Someone who has just left is still part of the hand on show.
        dealt = [seat for id in view.hand.seats for seat in view.seats if seat.id == id]
        for before, seat in pairwise([dealt[-1], *dealt]):
            if seat.place is None and len(seats) < len(_ARRANGEMENTS):
                seats.insert(seats.index(before) + 1 if before in seats else 0, seat)
    first = next((index for index, seat in enumerate(seats) if seat.id == view.me), 0)
    return seats[first:] + seats[:first]


def _boxes(area: Box, players: int, cards: int) -> list[Box]:
    widest = (area.width - 34) // 2
    width = min(max(26 if area.width >= 100 else 20, 3 * cards + 1), widest)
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


@lru_cache(maxsize=4)
def _felt(width: int, height: int, solid: bool) -> list[Line]:
    if not solid:
        return [[("edge", row)] for row in frame(width, height)]

    def material(x: int, half_row: int) -> str:
        """Half a cell is about square, so this is a rectangle with half circles for ends."""
        across = max(0.0, abs(x + 0.5 - width / 2) - (width / 2 - height))
        from_edge = height - (across**2 + (half_row + 0.5 - height) ** 2) ** 0.5
        return "felt" if from_edge > 1.2 else "rail" if from_edge > 0 else "floor"

    def row(y: int) -> Iterator[Span]:
        halves = ((material(x, 2 * y), material(x, 2 * y + 1)) for x in range(width))
        for (upper, lower), run in groupby(halves):
            yield f"upper-{upper} lower-{lower}", (" " if upper == lower else "▀") * len([*run])

    return [list(row(y)) for y in range(height)]


def _draw_list(canvas: Canvas, area: Box, hand: PlayedHand | None, seats: list[SeatBox]) -> None:
    """One line a seat, for a window too small for the table."""
    lines: list[Line] = []
    if hand:
        head = headline(hand, area.width // 2)
        for cards in hand.view.boards.values():
            head += [("", "  "), *small_cards(faces_for(hand, cards, None), area.width)]
        lines.append(head)
    for seat in seats:
        name = padded(clipped(seat.seat.name, 10, keep_end=2), 10)
        mark = "»" if seat.must_act else "D" if seat.has_button else " "
        bet = f" ●{chips_text(seat.bet)}" if seat.bet else ""
        line = [("active", mark), ("dim" if seat.is_out else "strong", f" {name}")]
        line += [("chips", f"{chips_text(seat.stack):>7} "), *small_cards(seat.faces, 24)]
        lines.append([*line, ("dim", seat.note), ("chips", bet), ("", " "), seat.state])
    canvas.put_lines(area, lines)
