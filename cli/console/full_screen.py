"""The full-screen console: connects prompt_toolkit's screen, keys and mouse to the model."""

import base64
import gc
import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import lru_cache
from itertools import repeat
from typing import Any

from prompt_toolkit import layout
from prompt_toolkit.application import Application
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.completion import Completer, Completion
from prompt_toolkit.document import Document
from prompt_toolkit.filters import Condition
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.processors import AfterInput, BeforeInput
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType
from prompt_toolkit.output import ColorDepth, create_output

from cli.console.draw import log, screen
from cli.console.draw.canvas import Box, Canvas
from cli.console.draw.status_bar import preview
from cli.console.draw.theme import TO_ASCII, style_for
from cli.console.input import parser
from cli.console.model import ConsoleModel
from cli.console.plain import print_notice
from games.turns import BetTurn
from mentalpoker.client.commands import Leave
from mentalpoker.client.view import Phase, TableView
from mentalpoker.text.terminal import one_line

# A button that has only just appeared under the pointer is not what the player aimed at.
_SETTLE_SECONDS = 0.5
_WHEEL = {MouseEventType.SCROLL_UP: -1, MouseEventType.SCROLL_DOWN: 1}


@lru_cache(maxsize=20_000)
def _char(text: str, style: str, ascii_only: bool) -> Char:
    classes = "".join(f" class:{name}" for name in style.split())
    return Char(text.translate(TO_ASCII) if ascii_only else text, f"class:screen{classes}")


class _PaintedWindow(layout.Window):
    """Lets `paint` write its cells, which is far quicker than laying out text."""

    def __init__(self, paint: Callable[..., None]) -> None:
        super().__init__()
        self.paint = paint

    def write_to_screen(self, *args: Any, **_: Any) -> None:
        self.paint(*args[:3])


class FullScreen(Completer):
    def __init__(self, model: ConsoleModel, ascii_only: bool) -> None:
        colour = not os.environ.get("NO_COLOR")
        self.model, self.ascii_only, self.solid = model, ascii_only, colour and not ascii_only
        model.draws_unicode = not ascii_only
        self.seen: TableView | None = None  # on the screen when the line was begun
        self.announced: object = None
        self.targets: dict[tuple[Box, str, str], float] = {}  # each with when it appeared
        self.rows: dict[int, tuple[list[str], list[str], dict[int, Char]]] = {}  # as last drawn
        self.line = Buffer(completer=self, multiline=False, on_text_changed=self._edited)
        around = [BeforeInput(" > ", "class:key"), AfterInput(self._preview)]
        prompt = layout.BufferControl(self.line, input_processors=around)
        last_row = layout.Window(prompt, height=1, style="class:screen")
        body = layout.HSplit([_PaintedWindow(self._paint), last_row])
        menu = layout.Float(layout.CompletionsMenu(max_height=12), xcursor=True, ycursor=True)
        self.app: Application[None] = Application(
            layout.Layout(layout.FloatContainer(body, [menu]), focused_element=prompt),
            style=style_for(colour),
            include_default_pygments_style=False,
            color_depth=None if colour else ColorDepth.DEPTH_1_BIT,
            key_bindings=self._keys(),
            output=create_output(),  # not a menu's, which has the stream from before `on_hangup`
            full_screen=True,
            mouse_support=Condition(self._wants_mouse),
            refresh_interval=0.5,
            before_render=self._refresh,
        )
        self.app.ttimeoutlen = 0.05

    def run(self) -> None:
        self.model.channel.wake_console = self.app.invalidate
        gc.freeze()  # A full collection would walk every module between a key and its echo.
        with suppress(EOFError):  # The terminal has gone.
            self.app.run()
        # The screen closes as soon as a leaver's last hand is over, so print how it ended.
        told = list(self.model.log)
        since = max((n for n, each in enumerate(told) if each.kind == "leaving"), default=len(told))
        for notice in filter(log.is_listed, told[since:]):
            print_notice(notice)

    def get_completions(self, document: Document, event: object) -> Iterable[Completion]:
        typed = document.text_before_cursor
        for line, help in parser.completions(self.model.view, self.model.home, typed):
            yield Completion(line, -len(typed), display_meta=help)

    def _paint(self, target: Screen, mouse: MouseHandlers, place: WritePosition) -> None:
        if place.height < 1:  # as in the last frame, when the program exits
            return
        canvas = Canvas(place.width, place.height, self.solid)
        screen.draw(canvas, self.model, self.line.text)
        for y, (cells, styles) in enumerate(zip(canvas.cells, canvas.styles, strict=True)):
            if y not in self.rows or self.rows[y][:2] != (cells, styles):
                chars = map(_char, cells, styles, repeat(self.ascii_only))
                self.rows[y] = cells, styles, dict(enumerate(chars))
            target.data_buffer[y].update(self.rows[y][2])
        targets = (
            (box, key, "" if key.isdecimal() else "".join(canvas.cells[box.y][box.x : box.right]))
            for box, key in canvas.targets
        )
        self.targets = {each: self.targets.get(each, self.model.now) for each in targets}
        mouse.set_mouse_handler_for_range(0, canvas.width, 0, canvas.height, self._mouse)

    def _refresh(self, app: Application[None]) -> None:
        self.model.refresh()
        model, view = self.model, self.model.view
        asked = (view.new_terms, view.hands_played)
        call = view.turn or (asked if view.must_choose or view.new_terms else None)
        if call is not None and call != self.announced and model.settings["bell"]:
            app.output.bell()
        self.announced = call or self.announced
        if model.to_copy:
            app.output.write_raw(f"\x1b]52;c;{base64.b64encode(model.to_copy.encode()).decode()}\a")
            model.to_copy = ""
            model.tell("Copied, if your terminal allows it. If not, type invite and select it.")
        if model.channel.finished and (model.leaving or view.phase is not Phase.CLOSED):
            self._exit()

    def _exit(self) -> None:
        if self.app.is_running and not self.app.is_done:
            self.app.exit()

    def _preview(self) -> Any:
        style, text = preview(self.model, self.line.text, self.app.output.get_size().columns - 4)
        return [(f"class:{style}", text.translate(TO_ASCII) if self.ascii_only else text)]

    def _wants_mouse(self) -> bool:
        """While the terminal reports clicks, it does not select text such as the invite."""
        at_table = self.model.view.phase in (Phase.HAND, Phase.BETWEEN_HANDS)
        return self.model.settings["mouse"] and at_table and self.model.page is None

    def _edited(self, line: Buffer) -> None:
        self.seen = (self.seen or self.model.view) if line.text else None
        self.model.reply = None

    def _type(self, text: str) -> None:
        self.line.document = Document(text)

    def _enter(self) -> None:
        model = self.model
        text, seen, self.seen = self.line.text, self.seen or model.view, None
        if model.view.phase is Phase.CLOSED and not (text or model.page):
            text = "quit"
        self.line.reset()
        left, reply = model.enter(text, seen), model.reply
        self._type(left)
        model.reply = reply

    def _escape(self) -> None:
        model = self.model
        if self.line.text or model.asking:
            self.line.reset()
            self.seen = model.asking = model.reply = None
        elif model.page:
            model.turn_to(None)
        else:
            model.advance = model.reply = None
        model.scroll = 0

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
            again = model.asking and model.asking.effect == Leave(for_good=False)
            model.enter("y" if again else "quit")

    def _mouse(self, event: MouseEvent) -> None:
        x, y = event.position
        self._scroll(_WHEEL.get(event.event_type, 0))
        if event.event_type is MouseEventType.MOUSE_DOWN:
            for (box, key, _), since in self.targets.items():
                is_hit = box.x <= x < box.right and box.y <= y < box.bottom
                if is_hit and self.model.clock() - since >= _SETTLE_SECONDS:
                    self._click(key)

    def _click(self, key: str) -> None:
        if key.isdecimal():
            self._type(f"{self.line.text} {key}".strip())
        elif not key[:1].isdecimal():
            if not (key in ("r", "b") and parser.raise_in(self.model.view, self.line.text)):
                self._type(key)
            if not key.endswith(" "):
                self._enter()

    def _scroll(self, lines: int) -> None:
        self.model.scroll += lines

    def _arrow(self, up: int) -> None:
        """Sizes a bet on one's turn, and otherwise scrolls."""
        view = self.model.view
        turn, to = view.my_turn, parser.raise_in(view, self.line.text)
        sizing = not self.model.page and (to or not self.line.text)
        if view.hand and sizing and isinstance(turn, BetTurn) and turn.can_raise:
            to = to + up * view.hand.view.stakes.unit if to else turn.min_to
            self._type(f"{turn.verb} {max(turn.min_to, min(to, turn.max_to))}")
        else:
            self._scroll(-up)

    def _keys(self) -> KeyBindings:
        keys, model = KeyBindings(), self.model
        no_menu = Condition(lambda: self.line.complete_state is None)
        no_text = Condition(lambda: not self.line.text)

        def bind(names: str, action: Callable[[], object], when: Condition | bool = True) -> None:
            for key in names.split():
                keys.add(key, filter=when, eager=True)(lambda event: action() and None)

        bind("enter c-j", self._enter)
        bind("escape", self._escape)
        bind("c-c <sigint>", self._interrupt)
        bind("c-d", self._interrupt, no_text)
        bind("f1", lambda: model.enter("help"))
        bind("up", lambda: self._arrow(1), no_menu)
        bind("down", lambda: self._arrow(-1), no_menu)
        bind("pageup", lambda: self._scroll(-model.page_rows), no_menu)
        bind("pagedown", lambda: self._scroll(model.page_rows), no_menu)
        bind("left", lambda: model.step_hand(-1), no_text)
        bind("right", lambda: model.step_hand(1), no_text)
        # These would wait for a second key, or search a history that is not kept.
        bind("c-r c-s c-x c-z", lambda: None)

        @keys.add("<bracketed-paste>")
        def paste(event: KeyPressEvent) -> None:
            """A pasted line break is a space, so that pasted chat cannot go on to act."""
            self.line.insert_text(one_line(event.data))

        return keys
