"""Notices as lines of text or of JSON."""

import json
import threading

from mentalpoker.notice import Notice
from mentalpoker.port import Port
from mentalpoker.text import one_line
from mentalpoker.view import Phase, TableView

# Windows delivers Ctrl-C only between waits.
WAKE_SECONDS = 0.5
_LONGEST_LINE = 4000


def print_notice(notice: Notice, as_json: bool) -> None:
    if as_json:
        line = json.dumps({"event": notice.kind, **notice.data, "text": notice.text})
    elif notice.kind == "chat":
        # No name and no message of the table's starts with a bracket.
        line = f"[chat] {notice.data['name']}: {one_line(notice.text)}"
    else:
        line = one_line(notice.text, _LONGEST_LINE)
    print_line(f"\n{line}" if notice.kind == "hand_started" and not as_json else line)


def print_line(line: str) -> None:
    print(line, flush=True)


def print_ledger(view: TableView) -> None:
    if view.ledger_text and (view.hands_played or view.phase is Phase.CLOSED):
        print_line("\n".join(("", *view.ledger_text)))


def follow(port: Port, as_json: bool) -> None:
    woken = threading.Event()
    port.wake_console = woken.set
    while True:
        woken.clear()
        finished = port.finished
        view, notices = port.take()
        for notice in notices:
            print_notice(notice, as_json)
        if finished:
            break
        woken.wait(WAKE_SECONDS)
    if not as_json:
        print_ledger(view)
