"""Each seat as a small box: name and stack, cards, and what the player last did."""

from collections.abc import Sequence

from cli.console.draw.canvas import Box, Canvas, Line, Span, clipped, frame, text_width, width_of
from cli.console.draw.cards import Face, draw_card, pitch_for, small_cards
from cli.console.input.actions import in_order, pickable
from cli.console.model import ConsoleModel
from cli.console.status import duration
from games.actions import Discard, Verb
from games.events import Acted, Awarded, Dealt, Posted, Shown, Street
from games.slots import Audience, CardView
from games.view import HandView, Status
from mentalpoker.client.view import PlayedHand, RosterSeat, SeatStatus, Task

_DONE = {
    Verb.BRING_IN: "bring-in",
    Verb.EXPOSE: "turned up",
    Verb.ACCEPT: "paid",
    Verb.DECLINE: "declined",
}
_MAGNITUDES = ((10**12, "T"), (10**9, "B"), (10**6, "M"))


def chips_text(chips: int) -> str:
    """Exact up to seven digits."""
    if chips < 10**7:
        return f"{chips:,}"
    unit, letter = next(pair for pair in _MAGNITUDES if chips >= pair[0])
    return f"{chips * 10 // unit / 10:g}{letter}"


def awards(hand: PlayedHand) -> list[Awarded]:
    return [event for event in hand.view.events if isinstance(event, Awarded)]


def faces_for(hand: PlayedHand, cards: Sequence[CardView], seat: int | None) -> list[Face]:
    """Never looks at `hand.revealed`: folded cards are displayed only on request."""
    winning = {card for award in awards(hand) if seat in (None, award.seat) for card in award.cards}
    # Only one's own seat can hold both cards that the others see and cards that they do not.
    mixed = any(card.face is not None and card.audience is Audience.OWNER for card in cards)
    faces = []
    for card in cards:
        face = hand.shown.get(card.slot, card.face)
        up = mixed and card.audience is Audience.ALL
        mark = "★" if face in hand.view.wilds else "↑" if up else ""
        faces.append(Face(face, "lit" if face in winning else "", mark))
    return faces


class SeatBox:
    def __init__(self, model: ConsoleModel, seat: RosterSeat, picks: Sequence[int]) -> None:
        """`picks` are the slots of the cards that the line being typed would pick."""
        view, hand, wait = model.view, model.view.hand, model.wait
        self.seat, self.view, self.picks = seat, view, picks
        self.stack, self.bet, self.has_button = seat.stack, 0, seat.id == view.button
        self.cards: Sequence[CardView] = ()
        self.faces: list[Face] = []
        self.state: Span = ("", "")
        self.note, self.edge = "", "edge"  # the note stands in for cards
        self.is_out, self.must_act = seat.status is not SeatStatus.PLAYING, False
        if hand and seat.id in hand.seats:
            shows_status = seat.status is SeatStatus.AWAY or (hand.over and self.is_out)
            self._deal_in(hand, hand.seats.index(seat.id))
            if shows_status:
                self.state = "alarm", seat.status
        elif seat.finish:
            self.note = f"finished #{seat.finish}"
        else:
            self.note = seat.status if self.is_out else "in from next hand" if hand else ""
        if wait and seat.name in wait.names:
            clock = "" if wait.deadline is None else f" {duration(wait.deadline - model.now)}"
            if wait.reason is Task.PRESENCE:
                self.edge, self.state = "alarm", ("alarm", f"offline{clock}")
            elif wait.reason is Task.DECIDE:
                doing = "time bank" if view.on_time_bank else "to act"
                self.edge, self.state, self.must_act = "active", ("active", f"{doing}{clock}"), True

    def _deal_in(self, hand: PlayedHand, index: int) -> None:
        held = hand.view.seats[index]
        if held.live or index == hand.view.seat or any(c.slot in hand.shown for c in held.cards):
            self.cards = in_order(hand.view.game, held.cards)
        for card, face in zip(self.cards, faces_for(hand, self.cards, index), strict=True):
            is_grey = not held.live or card.slot in self.picks
            self.faces.append(face._replace(highlight="picked") if is_grey else face)
        self.stack = self.stack if hand.over else held.stack
        self.bet, self.is_out = held.bet, not held.live
        if won := sum(award.amount for award in awards(hand) if award.seat == index):
            self.edge, self.state = "good", ("good", f"wins {chips_text(won)}")
        elif self.cards or held.live:
            self.state = _last_done(hand.view, index)
        else:
            self.note = _last_done(hand.view, index)[1]

    def draw(self, canvas: Canvas, box: Box) -> None:
        """Three rows high, or five with drawn cards."""
        inner, border = box.width - 2, frame(box.width, box.height, self.must_act)
        canvas.write(box.x, box.y, f"seat {self.edge}", *border)
        stack: Line = [("dim" if self.is_out else "chips", f" {chips_text(self.stack)} ")]
        badge: Line = [("dealer", "D" if canvas.solid else "(D)")] if self.has_button else []
        room = inner - width_of(stack + badge) - 2
        name = clipped(self.seat.name, room, keep_end=2)
        tag = "bot " if self.seat.owner and text_width(name) + 4 <= room else ""
        title = [("dim" if self.is_out else "strong", f" {name} "), ("dim", tag), *badge]
        bet: Line = [("chips", f" ●{chips_text(self.bet)} ")] if self.bet else []
        style, text = self.state
        state = [(style, f" {clipped(text, inner - width_of(bet) - 1)} ")] if text else []
        for y, left, right in (box.y, title, stack), (box.bottom - 1, state, bet):
            canvas.put(box.x + 1, y, left, "seat", inner)
            canvas.put(box.right - 1 - width_of(right), y, right, "seat")
        if self.faces and box.height >= 5 and (pitch := pitch_for(len(self.faces), inner)):
            self._draw_cards(canvas, box, pitch)
        else:
            line = small_cards(self.faces, inner) or [("dim", self.note)]
            canvas.centre(Box(box.x + 1, 0, inner, 0), box.y + box.height // 2, line, "seat")

    def _draw_cards(self, canvas: Canvas, box: Box, pitch: int) -> None:
        """Those that this turn picks from get a number along the lower edge."""
        numbered = pickable(self.view) if self.seat.id == self.view.me else []
        if numbered:
            canvas.write(box.x + 1, box.bottom - 1, "seat active", "═" * (box.width - 2))
        x = box.x + (box.width - len(self.faces) * pitch + 1) // 2
        for card, face in zip(self.cards, self.faces, strict=True):
            draw_card(canvas, x, box.y + 1, face, pitch)
            if card in numbered:
                key = str(numbered.index(card) + 1)
                span = ("turn", f"[{key}]") if card.slot in self.picks else ("key", f" {key} ")
                canvas.put(x + (pitch - 4) // 2, box.bottom - 1, [span], "seat")
                canvas.targets.append((Box(x, box.y + 1, pitch, 4), key))
            x += pitch


def _last_done(hand: HandView, index: int) -> Span:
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
            return "strong", event.hands[0] if event.hands else "shows"
        elif isinstance(event, Acted) and event.seat == index:
            verb, text = event.verb, _DONE.get(event.verb, f"{event.verb}s")
            if isinstance(event.action, Discard):
                count = len(event.action.slots)
                text = drawn = f"discarded {count}" if count else "stood pat"
    match hand.seats[index].status:
        case Status.ALL_IN:
            return "alarm", "all-in"
        case Status.ABSENT:
            return "dim", "away"
        case Status.FOLDED:
            return "dim", "mucked" if verb is Verb.MUCK else "folded"
    return "", text or drawn
