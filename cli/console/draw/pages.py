"""Things to read: help, rules, the ledger, the players and earlier hands."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from cli.console.draw import log
from cli.console.draw.canvas import Line, Verbatim, padded, text_width
from cli.console.input import parser
from cli.console.input.intents import Page
from cli.console.input.table import free_seats, playable
from cli.console.model import LOG_LINES, ConsoleModel
from games.rules.stakes import first_levels
from games.slots import CardView
from games.text.explain import explain
from mentalpoker.client.game_choice import MIX_NAMES
from mentalpoker.client.view import PlayedHand, RosterSeat, SeatStatus, TableView
from mentalpoker.text.events import note_text, verdict_text
from mentalpoker.text.notices import hand_notices
from mentalpoker.text.terminal import columns


def lines_of(model: ConsoleModel, page: Page, width: int) -> list[Line] | None:
    """None while the table is still fetching it."""
    view = model.view
    match page.name:
        case "log":
            return log.last_lines(model.log, width, LOG_LINES)
        case "help":
            return _help(model.settings)
        case "games":
            return _games(view, model.home)
        case "rules":
            return warnings(view) + rules(view)
        case "ledger" | "stats" if view.outside:
            return _text("This is shown once the table has let you in.")
    if not page.hand:
        pages = {"ledger": ledger, "stats": _stats, "players": _players, "invite": invite}
        return pages[page.name](view)
    for hand in (view.hand, view.recalled):
        if hand is not None and hand.number == page.hand:
            return _hand(hand, page.peek, width)
    export = f"To see it now: mentalpoker export --format text --hand {page.hand} -o hand.txt"
    return _text(export) if model.channel.finished else None


def _title(*lines: str) -> list[Line]:
    return _text(*lines, style="title")


def _text(*lines: str, style: str = "") -> list[Line]:
    return [[(style, line)] for line in lines]


def _columns(rows: Sequence[Sequence[str]]) -> list[Line]:
    head, *body = columns(rows)
    return _title(head) + _text(*body)


def _help(settings: dict[str, bool]) -> list[Line]:
    lines = _text(
        "Type a command and press Enter. Nothing happens before Enter, and the prompt",
        "says what it will do. Tab completes, Esc clears, and the arrows size a bet.",
        "To chat: t and your words. To stop: quit.",
    )
    for title, commands in parser.GROUPS.items():
        lines += _title("", title)
        for command in commands:
            name = command.names[0]
            short = next((f"{each}, " for each in command.names[1:] if len(each) == 1), "")
            usage = f"{short}{name} {command.usage}".strip()
            state = settings.get(name)
            suffix = "" if state is None else f" ({'on' if state else 'off'})"
            lines.append([("key", usage.ljust(21)), ("", f" {command.help}{suffix}")])
    return lines


def warnings(view: TableView) -> list[Line]:
    """About the table's ledger and its game."""
    return _warn(*view.warnings, *(view.game.warnings if view.game else ()))


def _warn(*warnings: str) -> list[Line]:
    return _text(*(f"Warning: {warning}" for warning in warnings), style="alarm")


def rules(view: TableView) -> list[Line]:
    lines = _title("The table") + _text(*view.rules_text)
    if game := view.game:
        stakes = view.hand.view.stakes if view.hand and view.hand.view.game == game else None
        stakes = stakes or first_levels(game, view.mix.unit if view.mix else None).stakes
        title, *story = explain(replace(game, warnings=()), stakes)
        lines += _title("", title) + _text(*story)
    return lines


def ledger(view: TableView) -> list[Line]:
    return _title("Ledger") + _warn(*view.warnings) + _text(*view.ledger_text)


def _stats(view: TableView) -> list[Line]:
    def share(count: int, of: int) -> str:
        return f"{count} ({count / of:.0%})" if of else "-"

    rows = [("Player", "Hands", "Voluntarily in", "Raised", "Won at showdown", "Net")]
    for seat in view.seats:
        counts = seat.statistics
        played = share(counts.voluntarily_in, counts.hands), share(counts.raised, counts.hands)
        won = f"{counts.showdowns_won} of {counts.showdowns}"
        rows.append((seat.name, str(counts.hands), *played, won, f"{seat.stack - seat.bought:+,}"))
    uncounted = ["", "As in the ledger, Net leaves out pots that are set aside."]
    return _columns(rows) + _text(*uncounted if view.pots_aside else (), style="dim")


def _connection(view: TableView, seat: RosterSeat) -> str:
    if seat.owner:
        return "your bot" if seat.mine else f"{seat.owner}'s bot"
    if seat.id == view.me:
        return "you"
    trip = "" if seat.round_trip is None else f", {max(1, round(seat.round_trip * 1000))} ms"
    return f"{seat.route}{trip}" if seat.route else "not connected"


def roster(view: TableView, seats: Sequence[RosterSeat]) -> list[Line]:
    rows = [("Seat", "Player", "Chips", "Fingerprint", "Connection")]
    for seat in seats:
        place = "-" if seat.place is None else str(seat.place + 1)
        status = "" if seat.status is SeatStatus.PLAYING else f" ({seat.status})"
        link = _connection(view, seat) + status
        rows.append((place, seat.name, f"{seat.stack:,}", seat.fingerprint, link))
    for watcher in view.watchers:
        link = "you (watching)" if watcher.mine else "watching"
        rows.append(("-", watcher.name, "", watcher.fingerprint, link))
    advice = "To be sure who is who, read your fingerprints to each other."
    return _columns(rows) + _text(advice, style="dim")


def _players(view: TableView) -> list[Line]:
    gone = [seat for seat in view.seats if seat.place is None]
    lines = roster(view, [*view.seated, *gone]) + _text("", free_seats(view))
    if me := view.my_seat:
        lines += _text(f"Your time bank: {me.time_bank} s.")
    if view.sequencer:
        job = "orders the table's messages for now. It cannot change them."
        lines += _text(f"{view.sequencer}'s program {job}")
    return lines + _text(f"This is table {view.table}.")


def invite(view: TableView) -> list[Line]:
    if not view.invite:
        return _text("This table has no invite.")
    lines = _title("Send this invite to your friends. They run: mentalpoker join")
    lines.append(Verbatim([("strong", view.invite)]))
    if view.spoken_code and view.addresses:
        how = f"Or have them run `mentalpoker join {view.addresses[0]}` and type:"
        lines += _text(how, style="dim") + _text(f"  {view.spoken_code}", style="strong")
    if view.addresses[bool(view.spoken_code) :]:
        lines += _text(f"Addresses: {', '.join(view.addresses)}", style="dim")
    if view.mapping_problem:
        lines += _text(f"Your router opened no port: {view.mapping_problem}", style="dim")
    return lines


def _games(view: TableView, home: Path) -> list[Line]:
    how = "Type one to deal it" if view.choosing else "Call a vote on one with: game NAME"
    names = playable(view, home)
    rows = -(-len(names) // 3)
    names += [""] * (3 * rows - len(names))
    lines = _title(how) + _text(*columns([names[row::rows] for row in range(rows)]))
    if not view.choosing:
        lines += _title("", "Mixes")
        lines += _text(f"{', '.join(MIX_NAMES)}, or a list such as holdem,omaha")
    return lines + _text("", f"A file's path works too. Your own are in {home / 'games'}")


def _hand(hand: PlayedHand, peek: bool, width: int) -> list[Line]:
    known = {**hand.shown, **(hand.revealed if peek else {})}

    def faces(cards: Sequence[CardView]) -> Line:
        return log.card_spans(known.get(card.slot, card.face) for card in cards)

    when = time.strftime(" at %H:%M", time.localtime(hand.started_at)) if hand.started_at else ""
    verdict = f" ({checked})" if (checked := verdict_text(hand.verdict)) else ""
    lines = _title(f"Hand {hand.number}{when}: {hand.view.game.name}{verdict}")
    longest = max(map(text_width, hand.names))
    for name, seat in zip(hand.names, hand.view.seats, strict=True):
        discards = [("", ", discarded "), *faces(seat.discards)] if seat.discards else []
        held = [("", "  "), *faces(seat.cards), *discards, ("", "" if seat.live else " (folded)")]
        lines.append([("strong", padded(name, longest)), *held])
    if not peek and hand.revealed:
        offer = f"At this open table anyone can read the folded cards: peek {hand.number}"
        lines += _text(offer, style="dim")
    elif peek and not hand.revealed:
        lines += _text("Folded cards show once every player has sent their keys.", style="dim")
    told = log.last_lines(hand_notices(hand.names, hand.view), width, LOG_LINES)
    return lines + _text(*map(note_text, hand.notes), style="active") + _text("") + told
