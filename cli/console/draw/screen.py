"""Lays out the whole screen but for the prompt's row, from a model alone."""

from dataclasses import dataclass

from cli.console import facts
from cli.console import status as prompts
from cli.console.draw import log as feed
from cli.console.draw import pages
from cli.console.draw.canvas import Box, Canvas, Line, clipped, width_of, wrapped
from cli.console.draw.status_bar import draw_buttons, status_lines
from cli.console.draw.table import LEAST_HEIGHT, LEAST_WIDTH, draw_table
from cli.console.input import actions, parser
from cli.console.input.intents import Mistake
from cli.console.model import ConsoleModel
from games.text.stakes import stakes_text
from games.text.wording import listed
from mentalpoker.client.view import Order, Outcome, Phase, SeatStatus, TableView
from mentalpoker.text.events import note_text, verdict_text
from mentalpoker.text.rules import mix_name

_SIDEBAR_FROM = 124  # columns
_TALLEST_TABLE = 26


@dataclass
class Look:
    solid: bool  # whether shapes are blocks of colour, as against outlines
    scroll: int = 0
    page_rows: int = 10


def draw(model: ConsoleModel, look: Look, line: str, width: int, height: int, now: float) -> Canvas:
    canvas = Canvas(width, height)
    view = model.view
    style, status = status_lines(model, width - 2, now)
    notices = [wrapped([("", banner)], width - 2)[:2] for banner in prompts.banners(model)]
    rows = [("banner", row) for banner in notices for row in banner][-3:]
    rows += [(style, row) for row in status]
    body = Box(0, 1, width, max(0, height - 2 - len(rows)))
    gathering = view.phase is Phase.LOBBY and not facts.is_practice(view)
    if model.page is not None:
        _draw_page(canvas, body, model, look)
    elif view.phase is Phase.CATCHING_UP or view.may_sit or view.outside or gathering:
        _draw_lobby(canvas, body, model, look)
    elif view.phase is Phase.CLOSED:
        _draw_closed(canvas, body, model, look)
    else:
        _draw_play(canvas, body, model, look, _picks(view, line), now)
    for y, (style, row) in enumerate(rows, body.bottom):
        canvas.fill(Box(0, y, width, 1), style)
        canvas.put(1, y, row, style)
    _draw_header(canvas, view)
    draw_buttons(canvas, height - 1, prompts.buttons(model), look.solid)
    return canvas


def _picks(view: TableView, line: str) -> tuple[int, ...]:
    try:
        return actions.picked(view, parser.split(line)[1]) if parser.is_move(line) else ()
    except Mistake:
        return ()


def _draw_header(canvas: Canvas, view: TableView) -> None:
    canvas.fill(Box(0, 0, canvas.width, 1), "bar")
    hand = view.hand
    right: Line = [("", f"table {view.table} " if view.table else "")]
    if hand is not None:
        right = [("", f"Hand {hand.number} ")]
        if hand.verdict.outcome is Outcome.VERIFIED:
            right.append(("good", "✓ verified "))
        elif hand.view.street and not hand.over:
            right.append(("", f"· {clipped(hand.view.street, 16)} "))
    if view.watchers:
        right.insert(0, ("", f"{len(view.watchers)} watching · "))
    title, stakes = view.game.name if view.game else "mentalpoker", view.stakes_text
    if hand is not None:
        title, stakes = hand.view.game.name, stakes_text(hand.view.game, hand.view.stakes)
    elif view.mix and (len(view.mix.games) > 1 or view.mix.order is Order.DEALERS_CHOICE):
        title, stakes = mix_name(view.mix), ""
    room = canvas.width - width_of(right) - 1
    stakes = f" · {stakes}" if stakes else ""
    name = clipped(title, max(room - len(stakes) - 1, room // 2))
    canvas.put(0, 0, [("", " "), ("strong", name), ("", stakes)], "bar", room)
    canvas.put(canvas.width - width_of(right), 0, right, "bar")


def _draw_play(
    canvas: Canvas, body: Box, model: ConsoleModel, look: Look, picks: tuple[int, ...], now: float
) -> None:
    look.scroll = 0
    view = model.view
    holding = facts.holding_text(view) if facts.in_hand(view) else _remarks(view)
    odds = model.adviser.odds(view) if model.settings["odds"] else []
    if body.width >= _SIDEBAR_FROM:
        side = min(60, max(40, body.width - 120))
        height = min(body.height - 1, _TALLEST_TABLE)
        table = Box(0, body.y + (body.height - 1 - height) // 2, body.width - side - 2, height)
        canvas.fill(Box(table.right, body.y, 1, body.height), "edge", "│")
        canvas.centre(table, table.bottom, [("strong", holding)])
        log = Box(table.right + 2, body.y, side - 1, body.height)
        if view.rules and view.rules.odds and model.settings["odds"] and facts.in_hand(view):
            _draw_lines(
                canvas,
                log,
                [[("title", "Your odds against random hands")], *([("", part)] for part in odds)],
            )
            canvas.put(log.x, log.y + 4, [("edge", "─" * log.width)])
            log = Box(log.x, log.y + 5, log.width, log.height - 5)
    else:
        # From the whole screen's height, so that the table keeps still when a banner appears.
        height = min(_TALLEST_TABLE, max(LEAST_HEIGHT, (canvas.height - 3) * 3 // 4))
        if body.height <= LEAST_HEIGHT or body.width < LEAST_WIDTH:
            height = len(facts.seated(view)) + 1
        table = Box(0, body.y, body.width, min(height, body.height - 1))
        _draw_divider(canvas, table.bottom, holding, odds)
        log = Box(1, table.bottom + 1, body.width - 2, body.bottom - table.bottom - 1)
    draw_table(canvas, table, view, picks, look.solid, now)
    lines = feed.recent_lines(model.log, log.width, log.height)
    if facts.pickable(view) and not canvas.targets:  # The cards were too small to be numbered.
        numbered = wrapped([("key", facts.numbered_picks(view))], log.width)
        lines = [*lines, *numbered][-max(1, log.height) :]
    _draw_lines(canvas, log, lines)


def _remarks(view: TableView) -> str:
    """What was out of the ordinary about a hand, which the log may have scrolled past."""
    if view.hand is None:
        return ""
    if view.hand.set_aside:
        return ""  # The felt and a banner say so.
    outcome = view.hand.verdict.outcome
    # After any hand, keys are outstanding for a moment.
    absent = any(
        seat.status is SeatStatus.AWAY for seat in view.seats if seat.id in view.hand.seats
    )
    usual = outcome is Outcome.VERIFIED or (outcome is Outcome.KEYS_OUTSTANDING and not absent)
    verdict = "" if usual else verdict_text(view.hand.verdict)
    return " · ".join(filter(None, (verdict, *map(note_text, view.hand.notes[-1:]))))


def _draw_divider(canvas: Canvas, y: int, holding: str, odds: list[str]) -> None:
    canvas.put(0, y, [("edge", "─" * canvas.width)])
    after = (
        canvas.put(1, y, [("strong", f" {clipped(holding, canvas.width - 4)} ")]) if holding else 1
    )
    for count in range(len(odds), 0, -1):
        text = f" {' · '.join(odds[:count])} "
        if after + len(text) < canvas.width:
            canvas.put(canvas.width - len(text) - 1, y, [("title", text)])
            break


def _draw_lines(canvas: Canvas, box: Box, lines: list[Line]) -> None:
    for y, line in enumerate(lines[: max(0, box.height)], box.y):
        verbatim = bool(line) and line[0][0].startswith("verbatim")
        canvas.put(0 if verbatim else box.x, y, line, room=canvas.width if verbatim else box.width)


def _fitted(lines: list[Line], width: int) -> list[Line]:
    """An invite fills whole rows, with nothing beside it that a selection would pick up."""
    rows = []
    for line in lines:
        style, text = line[0] if line else ("", "")
        if style.startswith("verbatim"):
            rows += [[(style, text[at : at + width])] for at in range(0, len(text), width)]
        else:
            margin = " " * (len(text) - len(text.lstrip(" 0123456789.")) if text[:1] == " " else 0)
            indent = ("chat", "»   ") if style == "chat" else ("", margin[:8] + "  ")
            rows += wrapped(line, width - 2, indent)
    return rows


def _draw_scrolling(
    canvas: Canvas, body: Box, lines: list[Line], look: Look, hint: str, from_end: bool = False
) -> None:
    rows, room = _fitted(lines, body.width), max(1, body.height - 1)
    most = max(0, len(rows) - room)
    look.page_rows = max(1, room - 1)
    look.scroll = min(0, max(look.scroll, -most)) if from_end else max(0, min(look.scroll, most))
    first = look.scroll + (most if from_end else 0)
    _draw_lines(canvas, Box(1, body.y, body.width - 2, room), rows[first:])
    more = [f"↑ {first} more"] * (first > 0) + [f"↓ {most - first} more"] * (first < most)
    canvas.put(0, body.bottom - 1, [("edge", "─" * body.width)])
    if text := " · ".join(filter(None, [*more, hint])):
        canvas.put(1, body.bottom - 1, [("key", f" {text} ")])


def _draw_page(canvas: Canvas, body: Box, model: ConsoleModel, look: Look) -> None:
    if (page := model.page) is not None:
        lines = pages.lines_of(model, page, body.width - 2) or [[("dim", "Fetching…")]]
        hint = "← → other hands · Esc closes" if page.name == "hand" else "Esc closes"
        _draw_scrolling(canvas, body, lines, look, hint, from_end=page.name == "log")


def _draw_lobby(canvas: Canvas, body: Box, model: ConsoleModel, look: Look) -> None:
    view = model.view
    if view.phase is Phase.CATCHING_UP:
        canvas.centre(body, body.y + body.height // 2, [("dim", "Joining the table…")])
        return
    blank: list[Line] = [[]]
    here = pages.roster(view, facts.seated(view))
    if view.may_sit:
        names = listed([seat.name for seat in facts.seated(view)]) or "nobody yet"
        welcome: list[Line] = [[("title", "At this table: "), ("strong", names)]]
        lines = welcome + blank + pages.rules(model) + blank + here
    else:
        invite = pages.invite(model) + blank if view.invite and not view.outside else []
        lines = invite + here + blank + pages.rules(model)
    if warnings := pages.warnings(view):
        lines = warnings + blank + lines
    rows = 0 if body.height < 12 else max(2, body.height // 6)
    log = feed.recent_lines(model.log, body.width - 2, rows)
    _draw_scrolling(canvas, Box(0, body.y, body.width, body.height - len(log)), lines, look, "")
    _draw_lines(canvas, Box(1, body.bottom - len(log), body.width - 2, len(log)), log)


def _draw_closed(canvas: Canvas, body: Box, model: ConsoleModel, look: Look) -> None:
    ledger = pages.ledger(model)
    rows = max(4, body.height - len(_fitted(ledger, body.width)) - 2)
    last = feed.last_lines(model.log, body.width - 2, rows)
    _draw_scrolling(canvas, body, [*last, [], *ledger], look, "")
