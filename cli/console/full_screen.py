"""The full screen: prompt_toolkit's keys, mouse and terminal around a model."""

import base64
import gc
import os
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import Keys
from prompt_toolkit.layout import (
    BufferControl,
    CompletionsMenu,
    Float,
    FloatContainer,
    HSplit,
    Layout,
    Window,
)
from prompt_toolkit.layout.processors import AfterInput, BeforeInput
from prompt_toolkit.output import ColorDepth, create_output

from cli.console import facts
from cli.console.door import Door
from cli.console.draw import log as feed
from cli.console.draw import screen
from cli.console.draw.canvas import Canvas
from cli.console.draw.status_bar import preview
from cli.console.draw.surface import Surface
from cli.console.draw.theme import TO_ASCII, style_for
from cli.console.input import parser
from cli.console.input.intents import Mistake
from cli.console.model import ConsoleModel
from cli.console.printer import print_notice
from games.actions import Raise
from games.turns import BetTurn
from mentalpoker.client.commands import Decide
from mentalpoker.client.view import Phase, TableView
from mentalpoker.text.terminal import MAX_CHAT, one_line

# A button that has only just appeared under the pointer is not what the player aimed at.
SETTLE_SECONDS = 0.5


def run_full_screen(door: Door, home: Path, *, ascii_only: bool) -> None:
    model = ConsoleModel(door.channel, home, door=door)
    console = Console(model, ascii_only=ascii_only, colour=not os.environ.get("NO_COLOR"))
    gc.freeze()  # A full collection would walk every imported module between a key and its echo.
    try:
        with suppress(EOFError):  # The terminal has gone.
            console.app.run()
    finally:
        door.channel.wake_console = lambda: None
    # The screen goes as soon as his last hand is over, so he has not seen how it ended.
    log = list(model.log)
    since = max((n for n, notice in enumerate(log) if notice.kind == "leaving"), default=len(log))
    for notice in log[since:]:
        if feed.is_listed(notice):
            print_notice(notice, as_json=False)


class _Commands(Completer):
    def __init__(self, model: ConsoleModel) -> None:
        self.model = model

    def get_completions(self, document: Document, event: CompleteEvent) -> Iterable[Completion]:
        typed = document.text_before_cursor
        for line, meta in parser.completions(self.model.view, self.model.home, typed):
            yield Completion(line, -len(typed), display_meta=meta)


class Console:
    def __init__(self, model: ConsoleModel, *, ascii_only: bool, colour: bool) -> None:
        self.model, self.ascii_only = model, ascii_only
        self.look = screen.Look(solid=colour and not ascii_only)
        self.seen: TableView | None = None  # on the screen when the line was begun
        self.announced: object = None
        self.line = Buffer(
            completer=_Commands(model), multiline=False, on_text_changed=self._edited
        )
        prompt = BufferControl(
            self.line, input_processors=[BeforeInput(" > ", "class:key"), AfterInput(self._preview)]
        )
        surface = Surface(self._draw, self._click, self._scroll, ascii_only)
        body = HSplit([surface, Window(prompt, height=1, style="class:screen")])
        menu = Float(CompletionsMenu(max_height=12), xcursor=True, ycursor=True)
        self.app: Application[None] = Application(
            Layout(FloatContainer(body, [menu]), focused_element=prompt),
            style=style_for(colour),
            include_default_pygments_style=False,
            color_depth=None if colour else ColorDepth.DEPTH_1_BIT,
            key_bindings=self._keys(),
            output=create_output(),  # not a menu's, which has the stream from before `on_hangup`
            full_screen=True,
            mouse_support=Condition(self._wants_mouse),
            refresh_interval=0.5,
            before_render=lambda app: self._refresh(),
        )
        self.app.ttimeoutlen = 0.05
        model.channel.wake_console = self.app.invalidate

    def _refresh(self) -> None:
        model, output = self.model, self.app.output
        model.refresh()
        view = model.view
        asked = (view.new_terms, view.hands_played)
        call = view.turn or (asked if facts.must_choose(view) or view.new_terms else None)
        if call is not None and call != self.announced and model.settings["bell"]:
            output.bell()
        self.announced = call or self.announced
        if model.to_copy:
            output.write_raw(f"\x1b]52;c;{base64.b64encode(model.to_copy.encode()).decode()}\a")
            model.to_copy = ""
            model.tell("Copied, if your terminal allows it. If not, select it under: invite")
        lingers = view.phase is Phase.CLOSED and not model.leaving
        if model.channel.finished and not lingers:
            self._exit()

    def _exit(self) -> None:
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def _draw(self, width: int, height: int) -> Canvas:
        return screen.draw(self.model, self.look, self.line.text, width, height, time.monotonic())

    def _preview(self) -> StyleAndTextTuples:
        room = self.app.output.get_size().columns - 4
        spans = preview(self.model, self.line.text, room)
        table = TO_ASCII if self.ascii_only else {}
        return [(f"class:{style}", text.translate(table)) for style, text in spans]

    def _wants_mouse(self) -> bool:
        """While the terminal reports clicks, it does not select text such as the invite."""
        model = self.model
        at_table = model.view.phase in (Phase.HAND, Phase.BETWEEN_HANDS)
        return model.settings["mouse"] and at_table and model.page is None

    def _edited(self, line: Buffer) -> None:
        if not line.text:
            self.seen = None
        elif self.seen is None:
            self.seen = self.model.view
        self.model.reply = None

    def _type(self, text: str) -> None:
        self.line.document = Document(text)

    def _enter(self) -> None:
        model = self.model
        if model.view.phase is Phase.CLOSED and not self.line.text and model.page is None:
            model.quit()
            return
        text, seen, page = self.line.text, self.seen or model.view, model.page
        self.line.reset()
        self.seen = None
        left = model.enter(text, seen)
        reply = model.reply
        self._type(left)
        model.reply = reply
        if model.page != page:
            self.look.scroll = 0

    def _escape(self) -> None:
        model = self.model
        if self.line.text or model.asking:
            self.line.reset()
            self.seen = model.asking = model.reply = None
        elif model.page:
            model.close_page()
        else:
            model.advance = model.reply = None
        self.look.scroll = 0

    def _interrupt(self) -> None:
        model = self.model
        if model.view.phase is Phase.CLOSED:
            self._exit()
        elif model.leaving:
            try:
                model.interrupt()
            except KeyboardInterrupt:
                self.app.exit(exception=KeyboardInterrupt)
        elif self.line.text:
            self._escape()
        else:
            again = model.asking is not None and model.asking == model.meaning("quit")
            model.enter("y" if again else "quit")

    def _click(self, key: str, age: float) -> None:
        if age < SETTLE_SECONDS:
            return
        if key.isdecimal():
            self._type(f"{self.line.text} {key}".strip())
        elif not key[:1].isdecimal():
            sized = key in ("r", "b") and self._typed_raise() is not None
            if not sized:
                self._type(key)
            if not key.endswith(" "):
                self._enter()

    def _scroll(self, lines: int) -> None:
        self.look.scroll += lines

    def _typed_raise(self) -> int | None:
        try:
            intent = self.model.meaning(self.line.text)
        except Mistake:
            return None
        action = intent.effect.action if intent and isinstance(intent.effect, Decide) else None
        return action.to if isinstance(action, Raise) else None

    def _arrow(self, up: int) -> None:
        """Sizes a bet on one's turn, and otherwise scrolls."""
        view = self.model.view
        turn, to = facts.my_turn(view), self._typed_raise()
        sizing = view.hand and not self.model.page and (to or not self.line.text)
        if view.hand and sizing and isinstance(turn, BetTurn) and turn.can_raise:
            to = turn.min_to if to is None else to + up * view.hand.view.stakes.unit
            self._type(f"{turn.verb} {max(turn.min_to, min(to, turn.max_to))}")
        else:
            self._scroll(-up)

    def _step(self, by: int) -> None:
        self.model.step_hand(by)
        self.look.scroll = 0

    def _keys(self) -> KeyBindings:
        keys = KeyBindings()
        no_menu = Condition(lambda: self.line.complete_state is None)
        no_text = Condition(lambda: not self.line.text)

        def bind(key: str, action: Callable[[], object], when: Condition | bool = True) -> None:
            keys.add(key, filter=when, eager=True)(lambda event: action() and None)

        bind("enter", self._enter)
        bind("c-j", self._enter)
        bind("escape", self._escape)
        bind("c-c", self._interrupt)
        bind(Keys.SIGINT, self._interrupt)
        bind("c-d", self._interrupt, no_text)
        bind("f1", lambda: self.model.enter("help"))
        bind("up", lambda: self._arrow(1), no_menu)
        bind("down", lambda: self._arrow(-1), no_menu)
        bind("pageup", lambda: self._scroll(-self.look.page_rows), no_menu)
        bind("pagedown", lambda: self._scroll(self.look.page_rows), no_menu)
        bind("left", lambda: self._step(-1), no_text)
        bind("right", lambda: self._step(1), no_text)
        # These would wait for a second key, or search a history that is not kept.
        for key in ("c-r", "c-s", "c-x", "c-z"):
            bind(key, lambda: None)

        @keys.add(Keys.BracketedPaste)
        def paste(event: KeyPressEvent) -> None:
            """A pasted line break is a space, so that pasted chat cannot go on to act."""
            self.line.insert_text(one_line(event.data, MAX_CHAT))

        return keys
