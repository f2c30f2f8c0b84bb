"""How a list and a line of input are drawn. Every text is cleaned, and cut or wrapped to fit."""

from collections.abc import Callable, Sequence

import click
from prompt_toolkit import Application, PromptSession
from prompt_toolkit.application import get_app
from prompt_toolkit.completion import WordCompleter
from prompt_toolkit.filters import is_done
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.layout import ConditionalContainer, FormattedTextControl, HSplit, Layout, Window
from prompt_toolkit.styles import Style
from wcwidth import wcswidth

from mentalpoker.text.terminal import one_line

Note = tuple[str, str]  # a paragraph above a question: "note" or "trouble", and its text

_STYLE = Style.from_dict(
    {"question": "bold", "chosen": "bold ansigreen", "trouble": "ansired", "keys": "dim"}
)
_ESCAPE_SECONDS = 0.1  # to tell Escape from the start of an arrow key
_WIDEST_LABEL = 40
_LONGEST_NOTE = 900


class GoBack(click.Abort):
    """The user pressed Escape."""


def choice(
    question: str, options: Sequence[tuple[str, str]], start: int, notes: Sequence[Note], keys: str
) -> int:
    """The index of the chosen label and remark."""
    rows = _Rows(options, start)
    heading = FormattedTextControl(lambda: [*_paragraphs(notes), _heading(question)])
    help_line = FormattedTextControl(lambda: [("class:keys", f"\n {rows.position()}{keys}")])
    listing = Window(
        FormattedTextControl(rows.text, focusable=True, show_cursor=False), dont_extend_height=True
    )
    parts = [
        Window(heading, height=lambda: len(_paragraphs(notes)) + 1),
        listing,
        ConditionalContainer(Window(help_line, height=2), ~is_done if keys else False),
    ]
    application = Application[int](
        Layout(HSplit(parts), listing),
        _STYLE,
        key_bindings=rows.bindings(),
        erase_when_done=bool(keys),
    )
    application.ttimeoutlen = _ESCAPE_SECONDS
    try:
        return application.run()
    finally:
        if not keys:
            click.echo()


def prompt(
    question: str,
    problem: Callable[[str], str | None],
    words: Sequence[str],
    notes: Sequence[Note],
    typed: str,
    erase: bool,
) -> str:
    bindings, above = _leaving_keys(), list(notes)

    @bindings.add("enter")
    def accept(event: KeyPressEvent) -> None:
        above[:] = [note for note in notes if note[0] != "trouble"]
        if message := problem(event.current_buffer.text):
            above.append(("trouble", message))
        else:
            event.current_buffer.validate_and_handle()

    session = PromptSession[str](
        lambda: [*_paragraphs(above), ("class:question", f" {one_line(question)} ")],
        style=_STYLE,
        key_bindings=bindings,
        completer=WordCompleter(list(words), sentence=True, match_middle=True) if words else None,
        erase_when_done=erase,
    )
    session.app.ttimeoutlen = _ESCAPE_SECONDS
    return session.prompt(default=typed)


class _Rows:
    """A numbered list with one row chosen."""

    def __init__(self, rows: Sequence[tuple[str, str]], chosen: int) -> None:
        labels = [_cut(one_line(label), _WIDEST_LABEL) if aside else "" for label, aside in rows]
        width, self._chosen, self._typed = max(map(wcswidth, labels)), chosen, 0
        self._lines = [
            f"{short}{' ' * (width - wcswidth(short))}  {one_line(aside)}"
            if aside
            else one_line(label)
            for short, (label, aside) in zip(labels, rows, strict=True)
        ]

    def text(self) -> StyleAndTextTuples:
        parts: StyleAndTextTuples = []
        digits, room = max(2, len(str(len(self._lines)))), _columns()
        for index, line in enumerate(self._lines):
            is_chosen = index == self._chosen
            row = _cut(f"   {'>' if is_chosen else ' '} {index + 1:{digits}}. {line}", room)
            parts += [("", "\n")] * bool(index) + [("[SetCursorPosition]", "")] * is_chosen
            parts.append(("class:chosen" * is_chosen, row))
        return parts

    def position(self) -> str:
        """Says that there is more, where the list may not fit."""
        is_long = len(self._lines) > get_app().output.get_size().rows - 5
        return f"{self._chosen + 1} of {len(self._lines)}. " * is_long

    def bindings(self) -> KeyBindings:
        bindings, count = _leaving_keys(), len(self._lines)
        steps = {"up": -1, "k": -1, "down": 1, "j": 1, "pageup": -10, "pagedown": 10}
        steps |= {"home": -count, "end": count}

        def move(event: KeyPressEvent) -> None:
            key = event.key_sequence[0].key
            wanted = self._chosen + steps[getattr(key, "value", key)]
            self._chosen, self._typed = min(max(wanted, 0), count - 1), 0

        def number(event: KeyPressEvent) -> None:
            longer = 10 * self._typed + int(event.data)
            self._typed = longer if longer <= count else int(event.data)
            if 0 < self._typed <= count:
                self._chosen = self._typed - 1

        for key in steps:
            bindings.add(key)(move)
        for digit in "0123456789":
            bindings.add(digit)(number)
        bindings.add("enter")(lambda event: event.app.exit(self._chosen))
        bindings.add("c-d")(lambda event: event.app.exit(exception=EOFError()))
        return bindings


def _leaving_keys() -> KeyBindings:
    bindings = KeyBindings()
    bindings.add("escape", eager=True)(lambda event: event.app.exit(exception=GoBack()))
    for key in ("c-c", "<sigint>"):
        bindings.add(key)(lambda event: event.app.exit(exception=KeyboardInterrupt()))
    return bindings


def _heading(question: str) -> tuple[str, str]:
    return "class:question", _cut(f" {one_line(question)}", _columns())


def _paragraphs(notes: Sequence[Note]) -> StyleAndTextTuples:
    """One fragment for each row."""
    parts: StyleAndTextTuples = []
    for kind, text in notes:
        rows = [""]
        for word in one_line(text, _LONGEST_NOTE).split():
            if rows[-1] and wcswidth(f"{rows[-1]} {word}") > _columns():
                rows.append("")
            rows[-1] = _cut(f"{rows[-1]} {word}", _columns())
        parts += [(f"class:{kind}", f"{row}\n") for row in rows]
    return [*parts, ("", "\n")] if parts else []


def _columns() -> int:
    return max(get_app().output.get_size().columns - 1, 10)


def _cut(text: str, width: int) -> str:
    if wcswidth(text) <= width:
        return text
    text = text[:width]
    while wcswidth(text) > width - 3:
        text = text[:-1]
    return f"{text.rstrip()}..."
