"""Each seat as a small plate: name and stack, cards, and what the player last did."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from cli.console import facts
from cli.console.draw.canvas import Box, Canvas, Line, Span, clipped, width_of
from cli.console.draw.cards import Face, draw_card, pitch_for, small_cards
from cli.console.status import duration, shown_wait
from games.actions import Discard, Verb
from games.events import Acted, Awarded, Dealt, Posted, Shown, Street
from games.slots import Audience, CardView
from games.view import HandView, Status
from mentalpoker.client.view import PlayedHand, SeatStatus, SeatView, TableView, Task

_DONE = {
    "fold": "folded",
    "muck": "mucked",
    "bring-in": "bring-in",
    "expose": "turned up",
    "accept": "paid",
    "decline": "declined",
}


@dataclass(frozen=True)
class SeatBox:
    name: str
    stack: int
    state: Span = ("", "")
    faces: tuple[Face, ...] = ()
    slots: tuple[int, ...] = ()
    bet: int = 0
    note: str = ""  # in place of cards
    button: bool = False
    bot: bool = False
    edge: str = "edge"  # active for the seat awaited, good for a winner
    out: bool = False


def chips_text(chips: int) -> str:
    """Exact up to seven digits."""
    if chips < 10**7:
        return f"{chips:,}"
    unit, letter = next(pair for pair in _MAGNITUDES if chips >= pair[0])
    return f"{chips * 10 // unit / 10:g}{letter}"


_MAGNITUDES = ((10**12, "T"), (10**9, "B"), (10**6, "M"))


def faces_for(hand: PlayedHand, cards: Sequence[CardView], seat: int | None) -> tuple[Face, ...]:
    """Never looks at `hand.revealed`: folded cards are displayed only on request."""
    awards = [event for event in hand.view.events if isinstance(event, Awarded)]
    winning = {card for award in awards if seat in (None, award.seat) for card in award.cards}
    # Only one's own seat can hold both cards that the others see and cards that they do not.
    mixed = any(card.face is not None and card.audience is Audience.OWNER for card in cards)
    faces = []
    for card in cards:
        face = hand.shown.get(card.slot, card.face)
        up = mixed and card.audience is Audience.ALL
        mark = "★" if face in hand.view.wilds else "↑" if up else ""
        faces.append(Face(face, "lit" if face in winning else "", mark))
    return tuple(faces)


def plate_for(view: TableView, seat: SeatView, now: float) -> SeatBox:
    plate = SeatBox(
        seat.name, seat.stack, button=seat.id == view.button, bot=seat.owner is not None
    )
    hand = view.hand
    if hand is not None and seat.id in hand.seats:
        plate = _dealt_in(plate, hand, hand.seats.index(seat.id), seat.id == view.me)
        if seat.status is SeatStatus.AWAY or (hand.over and seat.status is not SeatStatus.PLAYING):
            plate = replace(plate, state=("alarm", seat.status))
    else:
        waits = seat.status is SeatStatus.PLAYING
        note = ("in from next hand" if hand else "") if waits else seat.status
        plate = replace(plate, note=f"finished #{seat.finish}" if seat.finish else note)
        plate = replace(plate, out=not waits)
    wait = shown_wait(view, now)
    if wait is None or seat.name not in wait.names:
        return plate
    clock = "" if wait.deadline is None else f" {duration(wait.deadline - now)}"
    if facts.awaits(view, seat, Task.PRESENCE):
        return replace(plate, edge="alarm", state=("alarm", f"offline{clock}"))
    if facts.awaits(view, seat, Task.DECIDE):
        return replace(plate, edge="active", state=("active", f"to act{clock}"))
    return plate


def _dealt_in(plate: SeatBox, hand: PlayedHand, index: int, mine: bool) -> SeatBox:
    seat = hand.view.seats[index]
    visible = seat.live or mine or any(card.slot in hand.shown for card in seat.cards)
    cards = facts.in_order(hand.view, seat.cards) if visible else ()
    faces = faces_for(hand, cards, index)
    state = _state(hand.view, index)
    return replace(
        plate,
        stack=plate.stack if hand.over else seat.stack,
        state=state if cards or seat.live else ("", ""),
        faces=faces if seat.live else tuple(replace(face, style="picked") for face in faces),
        slots=tuple(card.slot for card in cards),
        note="" if cards or seat.live else state[1],
        bet=seat.bet,
        edge="good" if state[0] == "good" else "edge",
        out=not seat.live,
    )


def _state(hand: HandView, index: int) -> Span:
    status = hand.seats[index].status
    won = sum(e.amount for e in hand.events if isinstance(e, Awarded) and e.seat == index)
    if won:
        return "good", f"wins {chips_text(won)}"
    text = drawn = ""
    verb = None
    begun = False  # blinds stay on show through the deal that follows them
    for event in hand.events:
        begun = begun or isinstance(event, Acted)
        if isinstance(event, Street | Dealt):
            text = "" if begun else text
        elif isinstance(event, Posted) and event.seat == index and event.live:
            text = str(event.post)
        elif isinstance(event, Shown) and event.seat == index:
            return "strong", event.hands[0].partition(",")[0] if event.hands else "shows"
        elif isinstance(event, Acted) and event.seat == index:
            verb, text = event.verb, _DONE.get(event.verb, f"{event.verb}s")
            if isinstance(event.action, Discard):
                count = len(event.action.slots)
                text = drawn = f"discarded {count}" if count else "stood pat"
    if status is Status.ALL_IN:
        return "alarm", "all-in"
    if status is not Status.ACTIVE:
        return (
            "dim",
            "away" if status is Status.ABSENT else "mucked" if verb is Verb.MUCK else "folded",
        )
    return "", text or drawn


def draw_plate(canvas: Canvas, box: Box, plate: SeatBox, solid: bool) -> None:
    """Three rows high, or five with drawn cards."""
    corners, level, upright = ("╔╗╚╝", "═", "║") if plate.edge == "active" else ("╭╮╰╯", "─", "│")
    inner = box.width - 2
    rows = [corners[0] + level * inner + corners[1]]
    rows += [upright + " " * inner + upright] * (box.height - 2)
    rows.append(corners[2] + level * inner + corners[3])
    for y, row in enumerate(rows, box.y):
        canvas.put(box.x, y, [(plate.edge, row)], "plate")
    stack: Line = [("dim" if plate.out else "chips", f" {chips_text(plate.stack)} ")]
    badge: Line = [("dealer", "D" if solid else "(D)")] if plate.button else []
    room = inner - width_of(stack) - width_of(badge) - 2
    name = clipped(plate.name, room, keep_end=2)
    tag = "bot " if plate.bot and width_of([("", name)]) + 4 <= room else ""
    title = [("dim" if plate.out else "strong", f" {name} "), ("dim", tag), *badge]
    _border(canvas, box, box.y, title, stack)
    bet: Line = [("chips", f" ●{chips_text(plate.bet)} ")] if plate.bet else []
    style, text = plate.state
    state = [(style, f" {clipped(text, inner - width_of(bet) - 1)} ")] if text else []
    _border(canvas, box, box.bottom - 1, state, bet)
    inside = Box(box.x + 1, box.y + 1, inner, box.height - 2)
    places = card_places(box, len(plate.faces))
    for face, place in zip(plate.faces, places, strict=False):
        draw_card(canvas, place.x, place.y, face, place.width, solid)
    if not places:
        line = small_cards(plate.faces, inner) or [("dim", plate.note)]
        canvas.centre(inside, box.y + box.height // 2, line, "plate")


def _border(canvas: Canvas, box: Box, y: int, left: Line, right: Line) -> None:
    canvas.put(box.x + 1, y, left, "plate", box.width - 2)
    canvas.put(box.right - 1 - width_of(right), y, right, "plate")


def card_places(box: Box, count: int) -> list[Box]:
    """Where a plate's drawn cards go; nowhere if it is too small for them."""
    pitch = pitch_for(count, box.width - 2) if box.height >= 5 else 0
    left = box.x + (box.width - count * pitch + 1) // 2
    return [Box(left + n * pitch, box.y + 1, pitch, 3) for n in range(count if pitch else 0)]


def draw_picks(canvas: Canvas, box: Box, plate: SeatBox, view: TableView) -> None:
    """Numbers the cards that this turn picks from, along the plate's lower edge."""
    numbers = {slot: number for number, slot in enumerate(facts.pickable(view), 1)}
    places = card_places(box, len(plate.faces))
    if numbers and places:
        canvas.put(box.x + 1, box.bottom - 1, [("active", "═" * (box.width - 2))], "plate")
    for slot, face, place in zip(plate.slots, plate.faces, places, strict=False):
        if slot in numbers:
            style, text = ("turn", "[{}]") if face.style else ("key", " {} ")
            x = place.x + (place.width - 4) // 2
            canvas.put(x, box.bottom - 1, [(style, text.format(numbers[slot]))], "plate")
            canvas.targets.append((replace(place, height=4), str(numbers[slot])))
