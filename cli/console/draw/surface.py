"""Puts a canvas on prompt_toolkit's screen cell by cell, which is far quicker than a window."""

import time
from collections.abc import Callable
from functools import lru_cache

from prompt_toolkit.layout import Container, Dimension
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.mouse_events import MouseEvent, MouseEventType

from cli.console.draw.canvas import Box, Canvas
from cli.console.draw.theme import TO_ASCII


@lru_cache(maxsize=20_000)
def _char(text: str, style: str) -> Char:
    return Char(text, f"class:screen {' '.join(f'class:{name}' for name in style.split())}")


@lru_cache(maxsize=20_000)
def _ascii_char(text: str, style: str) -> Char:
    return _char(text.translate(TO_ASCII), style)


class Surface(Container):
    def __init__(
        self,
        draw: Callable[[int, int], Canvas],
        click: Callable[[str, float], None],
        scroll: Callable[[int], None],
        ascii_only: bool,
    ) -> None:
        """`click` gets what the target types, and for how many seconds it has been there."""
        self._draw, self._click, self._scroll = draw, click, scroll
        self._char = _ascii_char if ascii_only else _char
        self._since: dict[tuple[Box, str, str], float] = {}
        self._rows: dict[int, tuple[list[str], list[str], dict[int, Char]]] = {}  # as last drawn

    def reset(self) -> None:
        self._since = {}

    def get_children(self) -> list[Container]:
        return []

    def preferred_width(self, max_available_width: int) -> Dimension:
        return Dimension()

    def preferred_height(self, width: int, max_available_height: int) -> Dimension:
        return Dimension(preferred=max_available_height)

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        canvas = self._draw(write_position.width, write_position.height)
        for y, (cells, styles) in enumerate(zip(canvas.cells, canvas.styles, strict=True)):
            row = self._rows.get(y)
            if row is None or row[0] != cells or row[1] != styles:
                chars = dict(enumerate(map(self._char, cells, styles)))
                row = self._rows[y] = cells, styles, chars
            screen.data_buffer[y].update(row[2])
        now = time.monotonic()
        targets = (
            (box, key, "" if key.isdecimal() else "".join(canvas.cells[box.y][box.x : box.right]))
            for box, key in canvas.targets
        )
        self._since = {target: self._since.get(target, now) for target in targets}
        mouse_handlers.set_mouse_handler_for_range(0, canvas.width, 0, canvas.height, self._mouse)

    def _mouse(self, event: MouseEvent) -> None:
        x, y = event.position
        if event.event_type is MouseEventType.SCROLL_UP:
            self._scroll(-1)
        elif event.event_type is MouseEventType.SCROLL_DOWN:
            self._scroll(1)
        elif event.event_type is MouseEventType.MOUSE_DOWN:
            for (box, key, _), since in self._since.items():
                if box.x <= x < box.right and box.y <= y < box.bottom:
                    self._click(key, time.monotonic() - since)
