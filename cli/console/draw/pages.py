"""Things to read: help, rules, the ledger, the players and earlier hands."""

import time
from collections.abc import Sequence
from dataclasses import replace

from cli.console.draw import log
from cli.console.draw.canvas import Line, Verbatim, clipped, padded, text_width
from cli.console.draw.game_list import game_list
from cli.console.input import club, parser
from cli.console.input.house_rules import RULES
from cli.console.input.intents import Page
from cli.console.input.table import free_seats
from cli.console.model import LOG_LINES, ConsoleModel
from games.rules.stakes import first_levels
from games.slots import CardView
from games.text.explain import explain
from mentalpoker.client.view import Outcome, PlayedHand, RosterSeat, SeatStatus, TableView
from mentalpoker.text.chart import chart_lines
from mentalpoker.text.events import join_command, note_text, verdict_text
from mentalpoker.text.notices import hand_notices
from mentalpoker.text.terminal import columns

_TALLEST_CHART = 20


def lines_of(
    model: ConsoleModel, page: Page, width: int, height: int, typed: str = ""
) -> list[Line] | None:
    """None while the table is still fetching it."""
    view = model.view
    match page.name:
        case "log":
            return log.last_lines(model.log, width, LOG_LINES)
        case "help":
            return _help(model.settings)
        case "games":
            return game_list(view, model.home, width, height, typed)
        case "rules":
            return warnings(view) + rules(view)
        case "club":
            return _club(model)
        case "players":
            return _players(view, width)
        case "ledger" | "stats" | "chart" if view.outside:
            return _text("This is shown once the table has let you in.")
        case "chart":
            return _chart(model, width, height)
    if not page.hand:
        pages = {"ledger": ledger, "stats": _stats, "invite": invite, "set": _settable}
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
    if view.my_seat and not view.has_fixed_rules:
        lines += _text("To propose a change, type set.", style="dim")
    if game := view.game:
        stakes = view.hand.view.stakes if view.hand and view.hand.view.game == game else None
        stakes = stakes or first_levels(game, view.mix.unit if view.mix else None).stakes
        title, *story = explain(replace(game, warnings=()), stakes)
        lines += _title("", title) + _text(*story)
    return lines


def _settable(view: TableView) -> list[Line]:
    if (now := view.rules) is None:
        return _text("The table has not been reached yet.")
    lines = _title("The rules that a vote can change, as they stand")
    typed = [f"set {rule.names[0]} {rule.show(view, now)}" for rule in RULES]
    for line, rule in zip(typed, RULES, strict=True):
        lines.append([("key", line.ljust(max(map(len, typed)))), ("", f" {rule.help}")])
    return lines + _text("", "Several go in one vote like this: set clock 20, straddles on")


def ledger(view: TableView) -> list[Line]:
    has_club = view.rules and view.rules.club
    in_all = ["That is tonight alone: `club` has what is owed in all."] if has_club else []
    return _title("Ledger") + _warn(*view.warnings) + _text(*view.ledger_text, *in_all)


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


def _connection(view: TableView, seat: RosterSeat, is_brief: bool) -> str:
    status = "" if seat.status is SeatStatus.PLAYING else str(seat.status)
    if seat.owner:
        link = "your bot" if seat.mine else f"{seat.owner}'s bot"
    elif seat.id == view.me or not seat.route:
        link = "you" if seat.id == view.me else "not connected"
    else:
        trip = "" if seat.round_trip is None else f", {max(1, round(seat.round_trip * 1000))} ms"
        link = (seat.route_kind if is_brief else seat.route) + trip
    if is_brief and status:
        return f"{status}, {link}"  # first, since the end may be cut
    return f"{link} ({status})" if status else link


def roster(view: TableView, seats: Sequence[RosterSeat], width: int) -> list[Line]:
    """A row each. Addresses give way first, and the fingerprints never do."""
    for is_brief in (False, True):
        rows = [("Seat", "Player", "Chips", "Fingerprint", "Connection")]
        for seat in seats:
            place = "-" if seat.place is None else str(seat.place + 1)
            link = _connection(view, seat, is_brief)
            rows.append((place, seat.name, f"{seat.stack:,}", seat.fingerprint, link))
        for watcher in view.watchers:
            link = "you (watching)" if watcher.mine else "watching"
            rows.append(("-", watcher.name, "", watcher.fingerprint, link))
        head, *body = columns(rows)
        if max(map(text_width, (head, *body))) <= width:
            break
    room = max(width, text_width(head.removesuffix("Connection")))
    advice = "To be sure who is who, read your fingerprints to each other."
    lines = _title(clipped(head, room)) + _text(*(clipped(row, room) for row in body))
    return lines + _text(advice, style="dim")


def _players(view: TableView, width: int) -> list[Line]:
    gone = [seat for seat in view.seats if seat.place is None]
    lines = roster(view, [*view.seated, *gone], width) + _text("", free_seats(view))
    if me := view.my_seat:
        lines += _text(f"Your time bank: {me.time_bank} s.")
    if view.sequencer:
        job = "orders the table's messages for now. It cannot change them."
        lines += _text(f"{view.sequencer}'s program {job}")
    return lines + _text(f"This is table {view.table}.")


def invite(view: TableView) -> list[Line]:
    if not view.invite:
        return _text("This table has no invite.")
    lines = _title(line) if (line := members_text(view)) else []
    if view.spoken_code:
        lines += _title("To bring a friend, have them run:")
        lines += _text(f"  {join_command(view.spoken_code)}", style="strong")
        lines += _text("Or send them this invite, which `mentalpoker join` asks for:")
    else:
        lines += _title("Send this invite to your friends. They run: mentalpoker join")
    lines.append(Verbatim([("" if view.spoken_code else "strong", view.invite)]))
    if view.spoken_code and view.addresses:
        how = f"run `mentalpoker join {view.addresses[0]}` and type: {view.spoken_code}"
        lines += _text(f"If the code finds no table, they can {how}", style="dim")
    if not view.spoken_code and view.my_seat:
        lines += _text("There is no short code just now. To get one: new code", style="dim")
    if view.addresses[bool(view.spoken_code) :]:
        lines += _text(f"Addresses: {', '.join(view.addresses)}", style="dim")
    if view.mapping_problem:
        lines += _text(f"Your router opened no port: {view.mapping_problem}", style="dim")
    return lines


def members_text(view: TableView) -> str:
    """Empty at a table with no club."""
    club = view.rules and view.rules.club
    return f"Once in the club, you need no invite: {join_command(club.name)}" if club else ""


def _club(model: ConsoleModel) -> list[Line] | None:
    if not (told := model.channel.club_text):
        return _text("To see it now: mentalpoker club") if model.channel.finished else None
    lines = [*_title(told[0]), *_text(*told[1:], "")]
    for verb, (usage, help) in () if model.channel.finished else club.REQUESTS.items():
        lines.append([("key", f"club {verb} {usage}".ljust(23)), ("", f" {help}")])
    return lines


def _chart(model: ConsoleModel, width: int, height: int) -> list[Line] | None:
    if (series := model.view.winnings) is None:
        return _text("To see it now: mentalpoker ledger") if model.channel.finished else None
    rows = chart_lines(series, width, min(height - 1, _TALLEST_CHART), unicode=model.draws_unicode)
    if not rows:
        return _text("No hand has been finished yet.")
    return _title("Chips won and lost, hand by hand") + rows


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
    elif peek and not hand.revealed and hand.verdict.outcome is Outcome.VERIFIED:
        lines += _text("This hand was sealed: its folded cards stay secret for good.", style="dim")
    elif peek and not hand.revealed:
        lines += _text("Folded cards show once every player has sent their keys.", style="dim")
    told = log.last_lines(hand_notices(hand.names, hand.view), width, LOG_LINES)
    return lines + _text(*map(note_text, hand.notes), style="active") + _text("") + told
