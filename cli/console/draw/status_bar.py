"""The bottom of the screen: who is awaited, the buttons, and what Enter will do."""

from cli.console import facts, status
from cli.console.draw.canvas import Box, Canvas, Line, clipped, width_of, wrapped
from cli.console.input import leaving, parser
from cli.console.input.intents import Mistake, NotACommand
from cli.console.model import ConsoleModel
from cli.console.status import Button
from games.actions import Raise
from games.turns import BetTurn
from mentalpoker.client.commands import Decide
from mentalpoker.client.view import Phase, Task

_BAR_WIDTH = 10
_SLOW_PASS_SECONDS = 3


def status_lines(model: ConsoleModel, width: int, now: float) -> tuple[str, list[Line]]:
    """The bar's style and its lines: two when one cannot hold who, why and for how long."""
    view = model.view
    if model.asking is not None:
        return "turn", wrapped([("", status.question_text(model))], width, ("", ""))
    held_up = view.stalled or view.paused_by or model.leaving
    style = "turn" if (view.turn is not None or facts.must_choose(view)) and not held_up else "bar"
    text = status.status_text(model, now)
    wait = status.shown_wait(view, now)
    clock, gauge = status.clock_text(wait, now), ""
    # Progress gives way to the clock when one player holds the shuffle up.
    if view.shuffling and (wait is None or now - wait.since < _SLOW_PASS_SECONDS):
        done, needed = view.shuffling
        gauge, clock = _gauge(done / max(1, needed)), f"shuffle {done} of {needed}"
    elif wait and wait.deadline is not None:
        gauge = _gauge((wait.deadline - now) / max(1, wait.deadline - wait.since))
    # What a turn's clock leads to goes without saying when the row is full.
    is_turn = wait is not None and wait.reason is Task.DECIDE and not view.shuffling
    brief = status.clock_text(wait, now, brief=True) if is_turn else clock
    rights = [f"{each} {gauge}" for each in (clock, brief) if gauge] + [clock, brief]
    for left in (text, "Your turn.") if view.turn is not None and not held_up else (text,):
        for right in rights:
            gap = width - width_of([("", left + right)])
            if gap >= 2:
                return style, [[("", left + " " * gap + right)]]
    return style, wrapped([("", f"{text} {clock}".strip())], width)[:3]


def _gauge(share: float) -> str:
    full = max(0, min(_BAR_WIDTH, round(share * _BAR_WIDTH)))
    return "━" * full + " " * (_BAR_WIDTH - full)


def draw_buttons(canvas: Canvas, y: int, row: list[Button], solid: bool) -> None:
    row = list(row)
    while sum(width_of(_face(button, solid)) + 1 for button in row) > canvas.width:
        spare = [button for button in row if button.spare]
        row.remove((spare or row)[-1])
    x = 1
    for button in row:
        after = canvas.put(x, y, _face(button, solid), "button" if solid else "")
        canvas.targets.append((Box(x, y, after - x, 1), button.key))
        x = after + 1


def _face(button: Button, solid: bool) -> Line:
    key = button.key.strip() or "Enter"
    label = f" {button.label}" if button.label else ""
    if solid:
        return [("key", f" {key}"), ("", f"{label} ")]
    return [("key", f"[{key}]"), ("", f"{label} ")]


def preview(model: ConsoleModel, line: str, room: int) -> Line:
    """What follows the typed text on the prompt's row."""
    style, text = _preview(model, line)
    text = f"   {text}" if line else f" {text}"
    return [(style, clipped(text, room - width_of([("", line)])))]


def _preview(model: ConsoleModel, line: str) -> tuple[str, str]:
    if model.reply is not None:
        return "alarm" if model.reply.kind == "refused" else "strong", model.reply.text
    word = line.strip().lower()
    if model.asking is not None and word in ("", "y", "ye", "yes", "n", "no"):
        return "dim", ""
    if model.offers_after_hand() and any(
        each.startswith(word) for each in leaving.AFTER if word != "a"
    ):
        return (
            ("good", "Enter: play this hand out, then go") if word in leaving.AFTER else ("dim", "")
        )
    if not line.strip():
        return "dim", _invitation(model)
    try:
        intent = model.meaning(line)
    except Mistake as error:
        command, _ = parser.split(line)
        names = [name for name, _ in parser.completions(model.view, model.home, line)]
        if names and (command is None or isinstance(error, NotACommand)):
            return "dim", f"Tab: {', '.join(names[:8])}"
        return "dim", str(error)
    if intent is None:
        return "dim", ""
    turn, effect = facts.my_turn(model.view), intent.effect
    raising = isinstance(effect, Decide) and isinstance(effect.action, Raise)
    if raising and isinstance(turn, BetTurn) and turn.min_to < turn.max_to:
        return "good", f"Enter: {intent.label}   (↑↓ or any amount, {turn.min_to}-{turn.max_to})"
    return "good", f"Enter: {intent.label}"


def _invitation(model: ConsoleModel) -> str:
    view = model.view
    if view.phase is Phase.CLOSED and model.page is None:
        return "Press Enter to exit."
    if facts.must_choose(view):
        return "Such as omaha or razz. Tab completes."
    if view.turn is not None:
        what = "the cards' numbers" if facts.pickable(view) else "one of the keys above"
        return f"Type {what}, then press Enter."
    return (
        ""
        if view.may_sit or model.leaving
        else "Type a key or a command, then Enter. ? lists them all."
    )
