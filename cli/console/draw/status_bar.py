"""The bottom of the screen: whom the table waits for, the buttons, and what Enter will do."""

from typing import NamedTuple

from cli.console import status
from cli.console.draw.canvas import Box, Canvas, Line, Span, clipped, text_width, width_of, wrapped
from cli.console.input import actions, leaving, parser
from cli.console.input.intents import Mistake, NotACommand
from cli.console.input.table import buy_in_text
from cli.console.model import ConsoleModel
from games.actions import Raise, Verb
from games.slots import Audience
from games.text.choices import bet_label
from games.text.wording import counted
from games.turns import BetTurn, DiscardTurn, ExposeTurn, OfferTurn, Turn, passive_action
from mentalpoker.client.auto_actions import may_act_in_advance
from mentalpoker.client.view import Phase, SeatStatus, TableView, Task

_BAR_WIDTH = 10
_SLOW_PASS_SECONDS = 3


class Button(NamedTuple):
    key: str  # what to type; empty for Enter alone
    label: str = ""
    spare: bool = False  # left out when the row is full


def status_lines(model: ConsoleModel, width: int) -> tuple[str, list[Line]]:
    """The bar's style and its lines: more than one if who, why and for how long do not fit."""
    view, wait, now = model.view, model.wait, model.now
    if model.asking:
        return "turn", wrapped([("", status.question_text(model))], width, "")
    held_up = view.stalled or view.paused_by or model.leaving
    style = "turn" if (view.my_turn or view.must_choose) and not held_up else "bar"
    text, clock, gauge = status.status_text(model), status.clock_text(model), ""
    # Progress gives way to the clock when one player holds the shuffle up.
    if view.shuffling and (wait is None or now - wait.since < _SLOW_PASS_SECONDS):
        done, needed = view.shuffling
        gauge, clock = _gauge(done, needed), f"shuffle {done} of {needed}"
    elif wait and wait.deadline is not None:
        gauge = _gauge(wait.deadline - now, wait.deadline - wait.since)
    # When the row is full, leave out what happens if a turn's time runs out.
    is_turn = wait is not None and wait.reason is Task.DECIDE and not view.shuffling
    brief = status.clock_text(model, brief=True) if is_turn else clock
    rights = [f"{each} {gauge}" for each in (clock, brief) if gauge] + [clock, brief]
    for left in (text, "Your turn.") if view.my_turn and not held_up else (text,):
        for right in rights:
            gap = width - text_width(left + right)
            if gap >= 2:
                return style, [[("", left + " " * gap + right)]]
    return style, wrapped([("", f"{text} {clock}".strip())], width)[:3]


def _gauge(part: float, whole: float) -> str:
    return ("━" * round(min(part / max(1, whole), 1) * _BAR_WIDTH)).ljust(_BAR_WIDTH)


def draw_buttons(canvas: Canvas, model: ConsoleModel) -> None:
    def face(button: Button) -> Line:
        key, label = button.key.strip() or "Enter", f" {button.label}".rstrip()
        return [("key", f" {key}" if canvas.solid else f"[{key}]"), ("", f"{label} ")]

    row, x, y = _buttons(model), 1, canvas.height - 1
    while sum(width_of(face(button)) + 1 for button in row) > canvas.width:
        row.remove(([button for button in row if button.spare] or row)[-1])
    for button in row:
        after = canvas.put(x, y, face(button), "button" if canvas.solid else "")
        canvas.targets.append((Box(x, y, after - x, 1), button.key))
        x = after + 1


def _buttons(model: ConsoleModel) -> list[Button]:
    view = model.view
    if model.asking:
        after = [Button("after", "this hand")] if model.offers_after_hand else []
        end = [Button("end", "the night")] if model.offers_to_end else []
        return [Button("y", f"Yes, {model.asking.label}"), *after, *end, Button("n", "No")]
    if model.leaving:
        return []
    if view.phase is Phase.CLOSED:
        pages = ["club"] * bool(model.channel.club_text) + ["chart", "stats"]
        return [Button("quit" if model.page else "", "Exit"), *map(Button, pages)]
    if view.stalled and view.me is not None:
        return [Button("quit", "Come back later"), Button("close", "Give up on this table")]
    if turn := view.my_turn:
        hint = [Button("hint", spare=True)] if view.allows_odds else []
        resume = [Button("resume")] if view.paused_by else []
        return [*resume, *_turn_buttons(turn), *hint]
    if view.must_choose:
        listing = [] if model.page else [Button("", "See the games")]
        same = Button("same", clipped(view.game.name, 30) if view.game else "")
        return [*listing, same, *_asked_buttons(view)]
    if view.may_sit:
        sit = [Button("", "Sit down"), Button("sit ", "Pick a seat")]
        sit += [Button("buy in ", span)] if (span := buy_in_text(view)) else []
        return [*sit, Button("watch"), Button("quit")]
    if view.outside:
        return [Button("quit"), Button("?", "Help")]
    return [*_asked_buttons(view), *_idle_buttons(model), Button("t ", "Chat"), Button("?", "Help")]


def _turn_buttons(turn: Turn) -> list[Button]:
    match turn:
        case BetTurn():
            return _bet_buttons(turn)
        case DiscardTurn():
            pick = Button(f"1-{len(turn.slots)}", "Pick cards to discard")
            return [pick] if turn.least else [pick, Button("k", "Keep all")]
        case ExposeTurn():
            return [Button(f"1-{len(turn.slots)}", f"Pick {counted(turn.count, 'card')} to show")]
        case OfferTurn():
            refusal = "Fold" if turn.or_fold else "No card"
            return [Button("pay", f"{turn.price:,}"), Button("decline", refusal)]
    return [Button("s", "Show"), Button("m", "Muck")]


def _bet_buttons(turn: BetTurn) -> list[Button]:
    is_free = not (turn.to_call or turn.bring_in)
    stay = Button("k" if is_free else "c", bet_label(passive_action(turn), turn).capitalize())
    row = [stay] if turn.bring_in else [Button("f", "Fold", spare=is_free), stay]
    if not turn.can_raise:
        return row
    everything = turn.bet + turn.stack
    if turn.min_to < everything:
        label = bet_label(Raise(turn.min_to), turn).capitalize() + "+" * (turn.min_to < turn.max_to)
        row.append(Button("b" if turn.verb is Verb.BET else "r", label))
    half, pot = turn.raise_to(0.5), turn.raise_to(1)
    if turn.min_to < half < turn.max_to:
        row.append(Button("half", str(half), spare=True))
    if turn.min_to < pot < everything and pot == turn.level + turn.pot + turn.to_call:
        row.append(Button("p", f"Pot {pot}", spare=True))
    return [*row, Button("a", "All-in")] if turn.max_to == everything else row


def _asked_buttons(view: TableView) -> list[Button]:
    me = view.my_seat
    row = [Button("y", "Yes"), Button("n", "No")] if view.open_poll else []
    if view.paused_by:
        row.append(Button("resume"))
    if view.new_terms:
        row += [Button("ok", "Deal me in"), Button("rules"), Button("sit out")]
    if me and (me.may_buy or (me.status is SeatStatus.BROKE and view.rules and view.rules.rebuys)):
        row.append(Button("rebuy", "Buy more chips"))
    if me and me.status in (SeatStatus.SITTING_OUT, SeatStatus.WATCHING):
        row.append(Button("back", "Deal me in"))
    return row


def _idle_buttons(model: ConsoleModel) -> list[Button]:
    view, me = model.view, model.view.my_seat
    if view.new_terms or (view.phase is Phase.LOBBY and view.is_practice):
        return []
    if view.phase is Phase.LOBBY:
        ready = len(view.seated) > 1 and not view.polls and me
        start = [Button("start", "the game")] if ready else []
        copy = [Button("copy", "the invite", spare=True)] if view.invite else []
        bot = [Button("bot", "Add one", spare=True)] if me else []
        club = [Button("club", spare=True)] if model.channel.club_text else []
        return [*start, *club, *copy, *bot, Button("rules", spare=True)]
    if model.advance:
        return [Button("cancel", f"I will {model.advance.label}")]
    if may_act_in_advance(view):
        if view.price:
            return [Button("f", "Fold on my turn"), Button("c", f"Call {view.price} on my turn")]
        return [Button("f", "Check/fold on my turn"), Button("k", "Check on my turn")]
    row = []
    if view.phase is Phase.BETWEEN_HANDS and view.hand is not None:
        if me and view.wait and view.wait.reason is Task.READY and me.name in view.wait.names:
            row.append(Button("next" if model.page else "", "Next hand"))
        cards = view.my_holding.cards if view.my_holding else ()
        if any(c.audience is Audience.OWNER and c.slot not in view.hand.shown for c in cards):
            row.append(Button("s", "Show cards", spare=True))
    if view.last_finished:
        row.append(Button("last", "hand", spare=True))
    return [*row, Button("ledger", spare=True), Button("chart", spare=True)]


def preview(model: ConsoleModel, line: str, room: int) -> Span:
    """What follows the typed text on the prompt's row."""
    style, text = _preview(model, line)
    return style, clipped(f"   {text}" if line else f" {text}", room - text_width(line))


def _preview(model: ConsoleModel, line: str) -> Span:
    view, word = model.view, line.strip().lower()
    if model.reply:
        return "alarm" if model.was_refused else "strong", model.reply.text
    if model.asking and word in ("", "y", "ye", "yes", "n", "no"):
        return "dim", ""
    if model.offers_to_end and word == "end":
        return "good", "Enter: call the vote to end the night, and sign the ledger"
    if model.offers_after_hand and word != "a" and any(s.startswith(word) for s in leaving.AFTER):
        return "good", "Enter: play this hand out, then go" if word in leaving.AFTER else ""
    if not word:
        return "dim", _empty_prompt(model)
    try:
        label = parser.interpret(view, model.home, line).label
    except Mistake as error:
        names = [name for name, _ in parser.completions(view, model.home, line)]
        if names and (parser.split(line)[0] is None or isinstance(error, NotACommand)):
            return "dim", f"Tab: {', '.join(names[:8])}"
        return "dim", str(error)
    turn = view.my_turn
    if isinstance(turn, BetTurn) and turn.min_to < turn.max_to and parser.raise_in(view, line):
        label += f"   (↑↓ or any amount, {turn.min_to}-{turn.max_to})"
    return "good", f"Enter: {label}"


def _empty_prompt(model: ConsoleModel) -> str:
    view = model.view
    if view.phase is Phase.CLOSED and model.page is None:
        return "Press Enter to exit."
    if view.must_choose:
        return "Such as omaha or 7 stud. Tab completes."
    if view.my_turn:
        what = "the cards' numbers" if actions.pickable(view) else "one of the keys above"
        return f"Type {what}, then press Enter."
    return "" if view.may_sit or model.leaving else "Type a command, then Enter. ? lists them all."
