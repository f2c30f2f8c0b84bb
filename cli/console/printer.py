"""Notices as lines of text or of JSON."""

import json
import threading

from cli.console import facts
from cli.console.door import Door
from mentalpoker.client.view import Phase, TableView
from mentalpoker.text.notices import Notice, for_scripts, notices
from mentalpoker.text.terminal import one_line

# Windows delivers Ctrl-C only between waits.
WAKE_SECONDS = 0.5
_LONGEST_LINE = 4000


def print_notice(notice: Notice, as_json: bool) -> None:
    if as_json:
        fields = (
            {"event": each.kind, **each.data, "text": each.text} for each in for_scripts(notice)
        )
        line = "\n".join(map(json.dumps, fields))
    elif notice.kind == "chat":
        # No name and no message of the table's starts with a bracket.
        line = f"[chat] {notice.data['name']}: {one_line(notice.text)}"
    else:
        line = one_line(notice.text, _LONGEST_LINE)
    print_line(f"\n{line}" if notice.kind == "hand_started" and not as_json else line)


def print_line(line: str) -> None:
    print(line, flush=True)


def print_farewell(view: TableView, as_json: bool) -> None:
    """How to come back, and last of all the ledger."""
    me, is_closed = facts.my_seat(view), view.phase is Phase.CLOSED
    if me and not (is_closed or me.status.is_gone or facts.is_practice(view) or as_json):
        kept = "Your seat is kept. To come back"
        state = "Closed on this machine. To reopen it" if view.closed_here else kept
        print_line(f"\n{state}: mentalpoker resume {view.table}")
    if not (view.ledger_text and (view.hand or view.hands_played or is_closed)):
        return
    lines = [*facts.warning_lines(view), *view.ledger_text]
    has_folded = view.exit.in_hand and not view.exit.is_live
    if view.hand and has_folded and view.exit.net != facts.booked_net(view):
        lines.append(f"With your bets in hand {view.hand.number}, your line is {view.exit.net:+}.")
    if as_json:
        print_notice(Notice("ledger", "Ledger", {"lines": lines}), as_json)
    else:
        print_line("\n".join(("", *lines)))


def follow(door: Door, as_json: bool) -> None:
    """Prints what happens until the table's side has finished, and reads nothing."""
    channel, woken = door.channel, threading.Event()
    channel.wake_console = woken.set
    view = TableView(Phase.CATCHING_UP)
    while True:
        try:
            woken.clear()
            finished = channel.finished
            view, events = channel.take()
            for notice in notices(events):
                print_notice(notice, as_json)
            if finished:
                return
            woken.wait(WAKE_SECONDS)
        except KeyboardInterrupt:
            if warning := door.interrupt(view):
                print_notice(Notice("warning", warning), as_json)
