"""Lays out the whole screen, except for the prompt's row."""

from cli.console import status
from cli.console.draw import log, pages
from cli.console.draw.canvas import Box, Canvas, Line, Verbatim, clipped, text_of, width_of, wrapped
from cli.console.draw.status_bar import draw_buttons, status_lines
from cli.console.draw.table import LEAST_HEIGHT, LEAST_WIDTH, draw_table
from cli.console.input import parser
from cli.console.model import ConsoleModel
from games.text.gist import how_it_plays
from games.text.stakes import stakes_text
from games.text.wording import listed
from mentalpoker.client.view import Order, Outcome, Phase, SeatStatus, TableView
from mentalpoker.text.events import note_text, verdict_text
from mentalpoker.text.rules import mix_name

_SIDEBAR_FROM = 124  # columns
_TALLEST_TABLE = 26


def draw(canvas: Canvas, model: ConsoleModel, typed: str) -> None:
    view, page, width = model.view, model.page, canvas.width
    style, bar = status_lines(model, width - 2)
    banners = [wrapped([("", banner)], width - 2)[:2] for banner in status.banners(model)]
    rows = [("banner", row) for banner in banners for row in banner][-3:]
    rows += [(style, row) for row in bar]
    body = Box(0, 1, width, max(0, canvas.height - 2 - len(rows)))
    if page:
        lines = pages.lines_of(model, page, width - 2, body.height - 1, typed)
        _draw_scrolling(canvas, body, model, lines or [[("dim", "Fetching…")]])
    elif view.phase is Phase.CATCHING_UP:
        canvas.centre(body, body.y + body.height // 2, [("dim", "Joining the table…")])
    elif view.may_sit or view.outside or view.is_gathering:
        _draw_lobby(canvas, body, model)
    elif view.phase is Phase.CLOSED:
        ledger = pages.ledger(view)
        room = max(4, body.height - len(_fitted(ledger, width)) - 2)
        last = log.last_lines(model.log, width - 2, room)
        _draw_scrolling(canvas, body, model, [*last, [], *ledger])
    else:
        _draw_play(canvas, body, model, parser.picks_in(view, typed))
    for y, (style, row) in enumerate(rows, body.bottom):
        canvas.write(0, y, style, " " * width)
        canvas.put(1, y, row, style)
    _draw_header(canvas, view)
    draw_buttons(canvas, model)


def _draw_header(canvas: Canvas, view: TableView) -> None:
    canvas.write(0, 0, "bar", " " * canvas.width)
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


def _draw_play(canvas: Canvas, body: Box, model: ConsoleModel, picks: tuple[int, ...]) -> None:
    view, model.scroll = model.view, 0
    holding = status.holding_text(view) if view.in_hand else _remarks(view)
    shows_odds = view.allows_odds and model.settings["odds"] and view.in_hand
    odds = model.odds_panel.odds(view) if shows_odds else []
    if body.width >= _SIDEBAR_FROM:
        side = min(60, max(40, body.width - 120))
        height = min(body.height - 1, _TALLEST_TABLE)
        table = Box(0, body.y + (body.height - 1 - height) // 2, body.width - side - 2, height)
        canvas.write(table.right, body.y, "edge", *"│" * body.height)
        canvas.centre(table, table.bottom, [("strong", holding)])
        rest = Box(table.right + 2, body.y, side - 1, body.height)
        if shows_odds:
            panel = [("title", "Your odds against random hands"), *(("", part) for part in odds)]
            canvas.put_lines(rest, [[span] for span in panel])
            canvas.write(rest.x, rest.y + 4, "edge", "─" * rest.width)
            rest = rest._replace(y=rest.y + 5, height=rest.height - 5)
    else:
        # From the whole screen's height, so that the table keeps still when a banner appears.
        height = min(_TALLEST_TABLE, max(LEAST_HEIGHT, (canvas.height - 3) * 3 // 4))
        if body.height <= LEAST_HEIGHT or body.width < LEAST_WIDTH:
            height = len(view.seated) + 1
        table = body._replace(height=min(height, body.height - 1))
        _draw_divider(canvas, table.bottom, holding, odds)
        rest = Box(1, table.bottom + 1, body.width - 2, body.bottom - table.bottom - 1)
    draw_table(canvas, table, model, picks)
    lines = _with_new_game(model, rest)
    if not canvas.targets and (numbers := status.numbered_picks(view)):  # They did not fit above.
        lines = [*lines, *wrapped([("key", numbers)], rest.width)][-max(1, rest.height) :]
    canvas.put_lines(rest, lines)


def _with_new_game(model: ConsoleModel, box: Box) -> list[Line]:
    """The log. A new game's line stays on top while it is offered, and through its first hand."""
    view, pinned = model.view, list[Line]()
    lines = log.recent_lines(model.log, box.width, box.height)
    is_first_hand = (
        view.phase is Phase.HAND
        and view.hand
        and view.hand.number == model.commentary.new_game_hand
    )
    game = view.hand.view.game if is_first_hand and view.hand else view.new_terms and view.game
    if game:
        pinned = wrapped([("title", how_it_plays(game))], box.width)
    if not pinned or len(pinned) >= box.height or all(row in lines for row in pinned):
        return lines
    return pinned + log.recent_lines(model.log, box.width, box.height - len(pinned))


def _remarks(view: TableView) -> str:
    """What was unusual about a hand, since the log may have scrolled past it."""
    hand = view.hand
    if hand is None or hand.set_aside:  # The table and a banner already say that.
        return ""
    # After any hand, keys are outstanding for a moment.
    absent = any(seat.status is SeatStatus.AWAY for seat in view.seats if seat.id in hand.seats)
    usual = [Outcome.VERIFIED] if absent else [Outcome.VERIFIED, Outcome.KEYS_OUTSTANDING]
    verdict = "" if hand.verdict.outcome in usual else verdict_text(hand.verdict)
    return " · ".join(filter(None, (verdict, *map(note_text, hand.notes[-1:]))))


def _draw_divider(canvas: Canvas, y: int, holding: str, odds: list[str]) -> None:
    canvas.write(0, y, "edge", "─" * canvas.width)
    after = canvas.put(1, y, [("strong", holding and f" {clipped(holding, canvas.width - 4)} ")])
    for count in range(len(odds), 0, -1):
        text = f" {' · '.join(odds[:count])} "
        if after + len(text) < canvas.width:
            canvas.write(canvas.width - len(text) - 1, y, "title", text)
            break


def _fitted(lines: list[Line], width: int) -> list[Line]:
    rows: list[Line] = []
    for line in lines:
        text = text_of(line)
        if isinstance(line, Verbatim):
            starts = range(0, len(text), width)
            rows += [Verbatim([(line[0][0], text[at : at + width])]) for at in starts]
        else:  # An indented or numbered item wraps under its own first word.
            margin = len(text) - len(text.lstrip(" 0123456789.")) if text[:1] == " " else 0
            rows += wrapped(line, width - 2, " " * (min(margin, 8) + 2))
    return rows


def _draw_scrolling(canvas: Canvas, body: Box, model: ConsoleModel, lines: list[Line]) -> None:
    rows, room, page = _fitted(lines, body.width), max(1, body.height - 1), model.page
    most = max(0, len(rows) - room)
    start = most if page and page.name == "log" else 0  # The log opens at its end.
    first = max(0, min(start + model.scroll, most))
    model.scroll, model.page_rows = first - start, max(1, room - 1)
    canvas.put_lines(Box(1, body.y, body.width - 2, room), rows[first:])
    hints = [f"↑ {first} more"] * (first > 0) + [f"↓ {most - first} more"] * (first < most)
    if page:
        hints.append("← → other hands · Esc closes" if page.hand else "Esc closes")
    canvas.write(0, body.bottom - 1, "edge", "─" * body.width)
    canvas.write(1, body.bottom - 1, "key", f" {' · '.join(hints)} " if hints else "")


def _draw_lobby(canvas: Canvas, body: Box, model: ConsoleModel) -> None:
    view = model.view
    roster, rules = pages.roster(view, view.seated, body.width - 2), pages.rules(view)
    if view.may_sit:
        names = listed([seat.name for seat in view.seated]) or "nobody yet"
        parts = [[[("title", "At this table: "), ("strong", names)]], rules, roster]
    else:
        parts = [pages.invite(view) if view.invite and not view.outside else [], roster, rules]
    lines = [line for part in (pages.warnings(view), *parts) if part for line in ([], *part)][1:]
    rows = 0 if body.height < 12 else max(2, body.height // 6)
    recent = log.recent_lines(model.log, body.width - 2, rows)
    top = body._replace(height=body.height - len(recent))
    _draw_scrolling(canvas, top, model, lines)
    canvas.put_lines(Box(1, top.bottom, body.width - 2, len(recent)), recent)
