"""Things to read: help, rules, the ledger, the players and earlier hands."""

import time
from collections.abc import Callable, Sequence

from cli.console import facts
from cli.console.draw import log
from cli.console.draw.canvas import Line, cells_of, padded
from cli.console.input import parser
from cli.console.input.intents import Page
from cli.console.input.table import playable
from cli.console.model import LOG_LINES, ConsoleModel
from games.slots import CardView
from games.text.explain import explain
from mentalpoker.client.game_choice import MIX_NAMES
from mentalpoker.client.view import PlayedHand, SeatStatus, SeatView, TableView
from mentalpoker.text.events import note_text, verdict_text
from mentalpoker.text.notices import hand_notices
from mentalpoker.text.terminal import columns


def lines_of(model: ConsoleModel, page: Page, width: int) -> list[Line] | None:
    """None while the table is still fetching it."""
    if page.name == "log":
        return log.last_lines(model.log, width, LOG_LINES)
    if page.name in ("ledger", "stats") and model.view.outside:
        return _text("This is shown once the table has let you in.")
    if page.name != "hand":
        return _PAGES[page.name](model)
    for hand in (model.view.hand, model.view.recalled):
        if hand is not None and hand.number == page.hand:
            return _hand(hand, page.peek, width)
    if model.channel.finished:
        return _text(
            f"To see it now: mentalpoker export --format text --hand {page.hand} -o hand.txt"
        )
    return None


def _text(*lines: str, style: str = "") -> list[Line]:
    return [[(style, line)] for line in lines]


def _columns(rows: Sequence[Sequence[str]]) -> list[Line]:
    texts = columns(rows)
    return _text(texts[0], style="title") + _text(*texts[1:])


def _help(model: ConsoleModel) -> list[Line]:
    lines = _text(
        "Type a command and press Enter. Nothing happens before Enter, and the prompt",
        "says what it will do. Tab completes, Esc clears, and the arrows size a bet.",
        "To chat: t and your words. To stop: quit.",
    )
    for title, commands in parser.GROUPS.items():
        lines += _text("", title, style="title")
        for command in commands:
            name = command.names[0]
            short = next((f"{each}, " for each in command.names[1:] if len(each) == 1), "")
            usage = f"{short}{name} {command.usage}".strip()
            state = model.settings.get(name)
            suffix = "" if state is None else f" ({'on' if state else 'off'})"
            lines.append([("key", usage.ljust(21)), ("", f" {command.help}{suffix}")])
    return lines


def warnings(view: TableView) -> list[Line]:
    """About the table's ledger and its game."""
    of_game = (f"Warning: {warning}" for warning in (view.game.warnings if view.game else ()))
    return _text(*facts.warning_lines(view), *of_game, style="alarm")


def rules(model: ConsoleModel) -> list[Line]:
    view = model.view
    lines = _text("The table", style="title") + _text(*view.rules_text)
    if game := view.game:
        stakes = view.hand.view.stakes if view.hand and view.hand.view.game == game else None
        title, *story = explain(game, stakes or facts.first_stakes(view, game))
        lines += _text("", title, style="title") + _text(*story[: len(story) - len(game.warnings)])
    return lines


def ledger(model: ConsoleModel) -> list[Line]:
    view = model.view
    lines = _text("Ledger", style="title") + _text(*facts.warning_lines(view), style="alarm")
    return lines + _text(*view.ledger_text)


def _stats(model: ConsoleModel) -> list[Line]:
    def share(count: int, of: int) -> str:
        return f"{count} ({count / of:.0%})" if of else "-"

    rows = [("Player", "Hands", "Voluntarily in", "Raised", "Won at showdown", "Net")]
    for seat in model.view.seats:
        counts = seat.statistics
        played = share(counts.voluntarily_in, counts.hands), share(counts.raised, counts.hands)
        won = f"{counts.showdowns_won} of {counts.showdowns}"
        rows.append((seat.name, str(counts.hands), *played, won, f"{seat.stack - seat.bought:+,}"))
    uncounted = ["", "As in the ledger's lines, Net leaves out pots that are set aside."]
    return _columns(rows) + _text(*uncounted if model.view.pots_aside else (), style="dim")


def _connection(view: TableView, seat: SeatView) -> str:
    if seat.id == view.me and not seat.owner:
        return "you"
    if seat.owner:
        return "your bot" if seat.mine else f"{seat.owner}'s bot"
    trip = "" if seat.round_trip is None else f", {max(1, round(seat.round_trip * 1000))} ms"
    return f"{seat.route}{trip}" if seat.route else "not connected"


def roster(view: TableView, seats: Sequence[SeatView]) -> list[Line]:
    rows = [("Seat", "Player", "Chips", "Fingerprint", "Connection")]
    for seat in seats:
        place = "-" if seat.place is None else str(seat.place + 1)
        status = "" if seat.status is SeatStatus.PLAYING else f" ({seat.status})"
        link = _connection(view, seat) + status
        rows.append((place, seat.name, f"{seat.stack:,}", seat.fingerprint, link))
    for watcher in view.watchers:
        link = "you (watching)" if watcher.mine else "watching"
        rows.append(("-", watcher.name, "", watcher.fingerprint, link))
    return _columns(rows)


def _players(model: ConsoleModel) -> list[Line]:
    view = model.view
    gone = [seat for seat in view.seats if seat.place is None]
    lines = roster(view, [*facts.seated(view), *gone])
    free = ", ".join(str(place + 1) for place in facts.free_places(view))
    lines += _text("", f"Free seats: {free or 'none'}.")
    if me := facts.my_seat(view):
        lines += _text(f"Your time bank: {me.time_bank} s.")
    if view.sequencer:
        lines += _text(f"{view.sequencer} puts the messages in order, which gives no power.")
    return lines + _text(f"This is table {view.table}.")


def invite(model: ConsoleModel) -> list[Line]:
    view = model.view
    if not view.invite:
        return _text("This table has no invite.")
    lines = _text("Send this invite to your friends. They run: mentalpoker join", style="title")
    lines += _text(view.invite, style="verbatim strong")
    if view.spoken_code and view.addresses:
        how = f"Or by voice: mentalpoker join {view.addresses[0]}, then"
        lines.append([("dim", f"{how} "), ("strong", view.spoken_code)])
    if view.addresses[bool(view.spoken_code) :]:
        lines += _text(f"Addresses: {', '.join(view.addresses)}", style="dim")
    if view.mapping_problem:
        lines += _text(f"Your router opened no port: {view.mapping_problem}", style="dim")
    return lines


def _games(model: ConsoleModel) -> list[Line]:
    how = "Type one to deal it" if model.view.choosing else "Call a vote on one with: game NAME"
    names = playable(model.view, model.home)
    rows = -(-len(names) // 3)
    names += [""] * (3 * rows - len(names))
    lines = _text(how, style="title") + _text(*columns([names[row::rows] for row in range(rows)]))
    if not model.view.choosing:
        lines += _text("", "Mixes", style="title")
        lines += _text(f"{', '.join(MIX_NAMES)}, or a list such as holdem,omaha")
    return lines + _text("", f"A file's path works too. Your own are in {model.home / 'games'}")


def _hand(hand: PlayedHand, peek: bool, width: int) -> list[Line]:
    known = {**hand.shown, **(hand.revealed if peek else {})}

    def faces(cards: Sequence[CardView]) -> Line:
        return log.card_spans(known.get(card.slot, card.face) for card in cards)

    when = time.strftime(" at %H:%M", time.localtime(hand.started_at)) if hand.started_at else ""
    verdict = f" ({checked})" if (checked := verdict_text(hand.verdict)) else ""
    lines = _text(f"Hand {hand.number}{when}: {hand.view.game.name}{verdict}", style="title")
    longest = max(len(cells_of(name)) for name in hand.names)
    for name, seat in zip(hand.names, hand.view.seats, strict=True):
        discards = [("", ", discarded "), *faces(seat.discards)] if seat.discards else []
        held = [("", "  "), *faces(seat.cards), *discards, ("", "" if seat.live else " (folded)")]
        lines.append([("strong", padded(name, longest)), *held])
    if not peek and hand.revealed:
        offer = f"At this open table anyone can read the folded cards: peek {hand.number}"
        lines += _text(offer, style="dim")
    elif peek and not hand.revealed:
        lines += _text("Not everyone's keys for this hand are in yet.", style="dim")
    told = log.last_lines(hand_notices(hand.names, hand.view), width, LOG_LINES)
    return lines + _text(*map(note_text, hand.notes), style="active") + _text("") + told


_PAGES: dict[str, Callable[[ConsoleModel], list[Line]]] = {
    "help": _help,
    "rules": lambda model: warnings(model.view) + rules(model),
    "ledger": ledger,
    "stats": _stats,
    "players": _players,
    "invite": invite,
    "games": _games,
}
