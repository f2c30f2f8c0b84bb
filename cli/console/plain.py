"""The console as plain lines or JSON, for screen readers, scripts and `--bot` seats."""

import json
import os
import sys
import threading
from collections import deque
from collections.abc import Iterable
from contextlib import suppress

from msgspec import structs

from cli.console import status
from cli.console.draw import log, pages
from cli.console.draw.canvas import text_of
from cli.console.input.actions import in_order, pickable
from cli.console.model import ConsoleModel
from cli.console.piped_input import Script
from games.cards import card_text, cards_text
from games.text.choices import choice_names, choices_text
from mentalpoker.client.view import Phase, TableView
from mentalpoker.text.events import join_command
from mentalpoker.text.notices import Notice, for_scripts
from mentalpoker.text.terminal import one_line

WAKE_SECONDS = 0.5  # Windows delivers Ctrl-C only between waits.
_LONGEST_INPUT, _LONGEST_OUTPUT = 65_536, 4000
_LONG_WAIT_SECONDS = 5
_PAGE_WIDTH, _PAGE_HEIGHT = 78, 10_000  # Lines scroll, so nothing need be squeezed.
_INTERNAL_FIELDS = "seat", "slot", "slots"  # of a turn


def print_notice(notice: Notice, as_json: bool = False) -> None:
    if as_json:
        events = ({"event": n.kind, **n.data, "text": n.text} for n in for_scripts(notice))
        line = "\n".join(map(json.dumps, events))
    elif notice.kind == "chat":
        # No name and no message of the table's starts with a bracket.
        line = f"[chat] {notice.data['name']}: {one_line(notice.text)}"
    elif notice.kind == "invite" and (short := notice.data.get("short")):
        line = f"To bring a friend, have them run:\n  {join_command(str(short))}\n{notice.text}"
    else:
        line = "\n" * (notice.kind == "hand_started") + one_line(notice.text, _LONGEST_OUTPUT)
    print(line, flush=True)


class Printer:
    """Prints what happens, and reads nothing."""

    def __init__(self, model: ConsoleModel, as_json: bool) -> None:
        self.model, self.as_json, self.woken = model, as_json, threading.Event()
        model.channel.wake_console = self.woken.set

    def run(self) -> None:
        """Until the table's thread has finished."""
        while True:
            try:
                self.woken.clear()
                finished = self.model.channel.finished
                self.report()
                if finished:
                    return
                if not self._obey():
                    self.woken.wait(WAKE_SECONDS)
            except KeyboardInterrupt:
                self.model.interrupt()

    def say_farewell(self) -> None:
        """How to come back, and last of all the ledger."""
        view = self.model.view
        me, is_closed = view.my_seat, view.phase is Phase.CLOSED
        if me and not (is_closed or me.status.is_gone or view.is_practice or self.as_json):
            kept = "Your seat is kept. To come back"
            state = "Closed on this machine. To reopen it" if view.closed_here else kept
            print(f"\n{state}: mentalpoker resume {view.table}", flush=True)
        if not (view.ledger_text and (view.hand or view.hands_played or is_closed)):
            return
        lines, exit = list(map(text_of, pages.ledger(view)[1:])), view.exit
        in_ledger = sum(seat.stack - seat.bought for seat in view.seats if seat.mine)
        if view.hand and exit.in_hand and not exit.is_live and exit.net != in_ledger:
            lines.append(f"With your bets in hand {view.hand.number}, your result is {exit.net:+}.")
        self._say_lines("ledger", "Ledger", lines, gap="\n")

    def report(self) -> None:
        for notice in self.model.refresh():
            print_notice(notice, self.as_json)

    def _obey(self) -> bool:
        return False

    def _say(self, event: str, text: str, /, **data: object) -> None:
        print_notice(Notice(event, text, data), self.as_json)

    def _say_lines(self, event: str, name: str, lines: Iterable[str], gap: str = "") -> None:
        if self.as_json:
            self._say(event, name, lines=list(lines))
        else:
            print(gap + "\n".join(lines), flush=True)


class PlainConsole(Printer):
    """Also prints prompts and pages, and reads commands."""

    def __init__(self, model: ConsoleModel, as_json: bool) -> None:
        super().__init__(model, as_json)
        # Each with the vote that it can be an answer to. None ends the input.
        self.lines: deque[tuple[str | None, int | None]] = deque()
        self.asked: int | None = None  # the vote that was last printed, while it is open
        self.announced: set[object] = set()
        self.has_begun = False
        self.room = threading.Semaphore(64)  # for more of them
        self.said: dict[str, object] = {}
        self.banners: list[str] = []
        self.script = Script(model)

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        super().run()

    def _read(self) -> None:
        # Not through sys.stdin: Python cannot shut down while a thread holds its lock.
        with suppress(OSError):  # A terminal that has gone ends the input too.
            copy = os.dup(sys.stdin.fileno())
            with open(copy, encoding=sys.stdin.encoding, errors="replace") as stream:
                while line := stream.readline(_LONGEST_INPUT):
                    self.room.acquire()
                    asked = None if self.lines else self.asked
                    self.lines.append((line.strip().lstrip("\ufeff"), asked))
                    self.woken.set()
        self.lines.append((None, None))
        self.woken.set()

    def _obey(self) -> bool:
        """Carries out one line, if there is one and the table is ready for it."""
        if not self.lines or self.model.leaving:
            return False
        line, asked = self.lines[0]
        if self.model.scripted:
            if not self.script.offer(line, asked):
                return False
        elif line is None:
            self.model.quit()
        else:
            self.model.enter(line)
        self.lines.popleft()
        self.room.release()
        return True

    def report(self) -> None:
        model = self.model
        told = model.refresh()
        self._note_vote(told)
        for notice in told:
            if self.as_json or not log.is_routine(notice):
                print_notice(notice, self.as_json)
        view = model.view
        arriving = view.may_sit or view.outside or view.phase is Phase.LOBBY
        # Sitting down accepts the rules, so until then they are printed whenever they change.
        shown = view.rules_text if view.may_sit else self.said.get("rules", True)
        if arriving and not view.is_practice and self._new("rules", shown):
            # The warnings go last, where the rules cannot scroll them away.
            self._say_lines("page", "rules", map(text_of, pages.rules(view) + pages.warnings(view)))
        if self._new(
            "club", view.is_gathering and view.me is not None and pages.members_text(view)
        ):
            self._say("note", pages.members_text(view))
        if self._new("may sit", view.may_sit):
            self._say("prompt", "Type sit to accept these rules and sit down; help lists the rest.")
        if (
            model.page
            and (lines := pages.lines_of(model, model.page, _PAGE_WIDTH, _PAGE_HEIGHT)) is not None
        ):
            self._say_lines("page", model.page.name, map(text_of, lines))
            model.turn_to(None)
        if model.to_copy:
            self._say("invite", model.to_copy, code=model.to_copy, short=view.spoken_code or None)
            model.to_copy = ""
        before, self.banners = self.banners, status.banners(model)
        for banner in self.banners:
            if banner not in before:
                self._say("prompt", banner)
        if self._new("question", model.asking):
            self._say("prompt", status.question_text(model))
        if self._new("choosing", view.must_choose):
            self._say(
                "prompt", "Your deal: type a game's name or number, or same. games lists them."
            )
        if self._new("turn", view.turn):
            self._say_turn(view)
        self._say_wait(view)

    def _note_vote(self, told: Iterable[Notice]) -> None:
        """One that was open when we came does not count, since the input may be older still."""
        if self.has_begun:
            self.announced |= {each.data.get("poll") for each in told}
        self.has_begun = self.model.view.phase is not Phase.CATCHING_UP
        poll = self.model.view.open_poll
        self.asked = poll.id if poll and poll.id in self.announced else None

    def _say_wait(self, view: TableView) -> None:
        model = self.model
        long = model.wait and model.now - model.wait.since >= _LONG_WAIT_SECONDS
        held_up = long or view.stalled or view.paused_by or view.is_gathering or view.outside
        asked = (view.may_sit and not view.stalled) or view.must_choose or view.my_turn
        text = status.status_text(model) if held_up and not asked else ""
        if self._new("status", text):
            clock = "" if view.is_gathering else status.clock_text(model)
            self._say("waiting", f"{text} ({clock})" if clock else text)

    def _say_turn(self, view: TableView) -> None:
        if not (view.hand and (turn := view.my_turn) and (mine := view.my_holding)):
            return
        hand = view.hand.view
        runs = {"Your cards": in_order(hand.game, mine.cards)}
        runs |= {f"Board {name}".strip(): cards for name, cards in hand.boards.items()}
        parts = [
            *(f"{name}: {cards_text(c.face for c in run)}" for name, run in runs.items() if run),
            status.holding_text(view),
            f"Pot {hand.pot}, your stack {mine.stack}",
            f"Your turn: {choices_text(turn)}. {status.numbered_picks(view)}".strip(),
        ]
        kind = type(turn).__name__.removesuffix("Turn").lower()
        fields = {"hand": view.hand.number, "kind": kind, "choices": choice_names(turn)}
        if picks := pickable(view):
            fields["pick"] = [card_text(card.face) for card in picks]
        fields |= {k: v for k, v in structs.asdict(turn).items() if k not in _INTERNAL_FIELDS}
        self._say("turn", ". ".join(filter(None, parts)), **fields)
        if self.model.settings["bell"] and sys.stdout.isatty() and not self.as_json:
            print("\a", end="", flush=True)

    def _new(self, topic: str, value: object) -> bool:
        """Whether there is something to say on this topic that was not the last thing said."""
        previous, self.said[topic] = self.said.get(topic), value
        return bool(value) and value != previous
