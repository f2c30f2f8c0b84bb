"""The console as plain lines, for screen readers and for scripts."""

import os
import queue
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from msgspec import structs

from cli.console import facts
from cli.console import status as prompts
from cli.console.door import Door
from cli.console.draw import log, pages
from cli.console.draw.canvas import text_of
from cli.console.model import ConsoleModel
from cli.console.printer import WAKE_SECONDS, print_line, print_notice
from cli.console.script import Script
from games.text.choices import choices_text
from games.turns import Turn
from mentalpoker.client.view import Phase
from mentalpoker.text.notices import Notice

_LONGEST_LINE = 65_536
_LONG_WAIT_SECONDS = 5


def run_plain(door: Door, home: Path, *, as_json: bool) -> None:
    _Plain(
        ConsoleModel(door.channel, home, scripted=not sys.stdin.isatty(), door=door), as_json
    ).run()


class _Plain:
    def __init__(self, model: ConsoleModel, as_json: bool) -> None:
        self.model, self.as_json = model, as_json
        self.woken = threading.Event()
        self.lines: queue.Queue[str | None] = queue.Queue(maxsize=64)  # None ends the input
        self.next: list[str | None] = []  # the line that waits for its moment
        self.said: dict[str, object] = {}
        self.banners: list[str] = []
        self.script = Script(model)
        model.channel.wake_console = self.woken.set

    def run(self) -> None:
        threading.Thread(target=self._read, daemon=True).start()
        while True:
            try:
                self.woken.clear()
                finished = self.model.channel.finished
                self._report()
                if finished:
                    break
                if not self._obey():
                    self.woken.wait(WAKE_SECONDS)
            except KeyboardInterrupt:
                self.model.interrupt()

    def _read(self) -> None:
        # A reader of its own: Python cannot shut down while a thread holds sys.stdin's lock.
        with (
            suppress(OSError),  # A terminal that has gone ends the input too.
            open(
                os.dup(sys.stdin.fileno()), encoding=sys.stdin.encoding, errors="replace"
            ) as stream,
        ):
            while line := stream.readline(_LONGEST_LINE):
                self.lines.put(line.strip().lstrip("\ufeff"))
                self.woken.set()
        self.lines.put(None)
        self.woken.set()

    def _obey(self) -> bool:
        """Carries out one line, if there is one and its moment has come."""
        model = self.model
        if not self.next and not self.lines.empty():
            self.next.append(self.lines.get())
        if not self.next or model.leaving:
            return False
        line = self.next[0]
        if model.scripted:
            if not self.script.offer(line):
                return False
        elif line is None:
            model.quit()
        else:
            model.enter(line)
        self.next.clear()
        return True

    def _report(self) -> None:
        model = self.model
        for notice in model.refresh():
            if self.as_json or not log.is_routine(notice):
                print_notice(notice, self.as_json)
        view = model.view
        arriving = view.may_sit or view.outside or view.phase is Phase.LOBBY
        if arriving and not facts.is_practice(view) and self._new("rules", True):
            # The warnings go last, where the rules cannot scroll them away.
            rules = [*pages.rules(model), *pages.warnings(view)]
            self._say_lines("rules", [text_of(line) for line in rules])
        if self._new("may sit", view.may_sit):
            self._say("prompt", "Type sit to accept these rules and sit down; help lists the rest.")
        if model.page and (lines := pages.lines_of(model, model.page, 78)) is not None:
            self._say_lines(model.page.name, [text_of(line) for line in lines])
            model.close_page()
        if model.to_copy:
            self._say("invite", model.to_copy, code=model.to_copy)
            model.to_copy = ""
        before, self.banners = self.banners, prompts.banners(model)
        for banner in self.banners:
            if banner not in before:
                self._say("prompt", banner)
        if self._new("question", model.asking) and model.asking:
            self._say("prompt", prompts.question_text(model))
        if self._new("choosing", facts.must_choose(view)):
            self._say("prompt", "Your deal: type a game's name, or same. games lists them.")
        if self._new("turn", view.turn) and (turn := facts.my_turn(view)):
            self._say_turn(turn)
        self._say_wait()

    def _say_wait(self) -> None:
        view, now = self.model.view, time.monotonic()
        wait = prompts.shown_wait(view, now)
        long = wait and now - wait.since >= _LONG_WAIT_SECONDS
        gathering = view.phase is Phase.LOBBY and not facts.is_practice(view)
        held_up = long or view.stalled or view.paused_by or gathering or view.outside
        asked = (
            (view.may_sit and not view.stalled) or facts.must_choose(view) or view.turn is not None
        )
        status = prompts.status_text(self.model, now) if held_up and not asked else ""
        if self._new("status", status):
            clock = "" if gathering else prompts.clock_text(wait, now)
            self._say("waiting", f"{status} ({clock})" if clock else status)

    def _say_turn(self, turn: Turn) -> None:
        view = self.model.view
        picks = facts.pick_names(view)
        text = f"{facts.summary(view)} Your turn: {choices_text(turn)}."
        if picks:
            text += f" {facts.numbered_picks(view)}"
        fields = {
            k: v for k, v in structs.asdict(turn).items() if k not in ("seat", "slot", "slots")
        }
        self._say(
            "turn",
            text,
            hand=view.hand.number if view.hand else 0,
            kind=type(turn).__name__.removesuffix("Turn").lower(),
            choices=facts.choice_names(turn),
            **({"pick": picks} if picks else {}),
            **fields,
        )
        if self.model.settings["bell"] and sys.stdout.isatty() and not self.as_json:
            print("\a", end="", flush=True)

    def _new(self, topic: str, value: object) -> bool:
        """Whether there is something to say on this topic that was not the last thing said."""
        previous, self.said[topic] = self.said.get(topic), value
        return bool(value) and value != previous

    def _say(self, event: str, text: str, /, **data: object) -> None:
        print_notice(Notice(event, text, data), self.as_json)

    def _say_lines(self, name: str, lines: list[str]) -> None:
        if self.as_json:
            self._say("page", name, lines=lines)
        else:
            print_line("\n".join(lines))
