"""The running log and the chat, as lines."""

import re
from collections.abc import Iterable, Iterator, Reversible
from functools import lru_cache

from cli.console.draw.canvas import Line, Span, width_of, wrapped
from cli.console.draw.cards import label, suit_style
from games.cards import parse_card
from mentalpoker.notice import Notice

_STYLES = {
    "hand_started": "title",
    "cards": "strong",
    "hand_verified": "good",
    "refused": "alarm",
    "warning": "alarm",
    "forfeit": "alarm",
    "ejected": "alarm",
    "set_aside": "alarm",
    "run_out": "chips",
    "claim": "active",
    "going_on": "good",
    "leaving": "active",
    "watcher": "active",
    "new_deck": "active",
    "poll": "active",
    "pause": "active",
    "closed": "active",
    "choice": "active",
    "finish": "active",
    "hand_failed": "alarm",
    "hint": "title",
    "note": "strong",
}
# The lobby, the players page and the seats say these better.
_UNLISTED = ("invite", "sequencer", "hand_settled")
# These run on as one paragraph, so that a few rows hold a whole betting round.
_FLOWING = ("action", "play", "cards", "shown", "hand_verified")
_CARD = re.compile(r"(?<= )([2-9TJQKA][cdhs])(?=[ .,:]|$)")
# No line of the table's own starts with this, and every line of a chat message does.
CHAT_MARK: Span = ("chat", "» ")
_BETWEEN: Span = ("edge", " · ")  # No name holds this, so none can pass for two sentences.
_CHAT_STAYS_FOR = 60  # notices


def with_cards(text: str, style: str = "") -> Line:
    """The text with its cards in their suits' colours."""
    line: Line = []
    for index, part in enumerate(_CARD.split(text)):
        card = parse_card(part) if index % 2 else None
        line.append((style, part) if card is None else (suit_style(card), label(card)))
    return line


def _paragraphs(log: Reversible[Notice]) -> Iterator[tuple[tuple[str, str, str], ...]]:
    """Newest first; each is a run of (kind, speaker, text)."""
    run: list[tuple[str, str, str]] = []
    for notice in reversed(log):
        if not is_listed(notice):
            continue
        speaker = str(notice.data.get("name", "")) if notice.kind == "chat" else ""
        if run and notice.kind not in _FLOWING:
            yield tuple(reversed(run))
            run = []
        run.append((notice.kind, speaker, notice.text))
        if notice.kind not in _FLOWING or _starts_a_street(notice.text):
            yield tuple(reversed(run))
            run = []
    if run:
        yield tuple(reversed(run))


def is_listed(notice: Notice) -> bool:
    return notice.kind not in _UNLISTED and not is_routine(notice)


def is_routine(notice: Notice) -> bool:
    """Face-down deals, which tell a player nothing."""
    return notice.kind == "play" and bool(re.search(r" is dealt \d+ cards?\.$", notice.text))


def _starts_a_street(text: str) -> bool:
    return text.startswith("-- ")


@lru_cache(maxsize=4096)
def _lines(paragraph: tuple[tuple[str, str, str], ...], width: int) -> list[Line]:
    kind, speaker, text = paragraph[0]
    if kind == "chat":
        said = [CHAT_MARK, ("chat strong", f"{speaker}:"), ("chat", f" {text}")]
        return wrapped(said, width, ("chat", "»   "))
    rows: list[Line] = []
    for kind, _, text in paragraph:
        style = "chips" if kind == "play" and " wins " in text else _STYLES.get(kind, "")
        sentence = with_cards(text.removesuffix(".") if kind in _FLOWING else text, style)
        if rows and width_of([*rows[-1], _BETWEEN, *sentence]) <= width:
            rows[-1] = [*rows[-1], _BETWEEN, *sentence]
        else:
            rows += wrapped([("", "  "), *sentence] if rows else sentence, width)
    return rows


def last_lines(log: Reversible[Notice], width: int, count: int) -> list[Line]:
    lines: list[Line] = []
    for paragraph in _paragraphs(log):
        if len(lines) >= count:
            break
        lines += reversed(_lines(paragraph, width))
    return lines[:count][::-1]


def recent_lines(log: Reversible[Notice], width: int, count: int) -> list[Line]:
    """Like `last_lines`, but the latest chat stays on top for a while when play outruns it."""
    lines = last_lines(log, width, count)
    if count < 3 or any(line[0][0] == "chat" for line in lines):
        return lines
    latest: Iterable[tuple[int, Notice]] = zip(range(_CHAT_STAYS_FOR), reversed(log), strict=False)
    chat = next((notice for _, notice in latest if notice.kind == "chat"), None)
    pinned = last_lines([chat], width, 100)[: (count - 1) // 2] if chat else []
    return pinned + lines[len(pinned) :]
