"""The running log and the chat, as lines."""

from collections.abc import Iterable, Iterator, Reversible
from functools import lru_cache

from cli.console.draw.canvas import Line, Span, width_of, wrapped
from cli.console.draw.cards import label, suit_style
from games.cards import Card, cards_text
from games.events import Awarded, Dealt, Street
from games.slots import Visibility
from mentalpoker.text.notices import Notice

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
# No line of the table's own starts with this, and every line of a chat message does.
CHAT_MARK: Span = ("chat", "» ")
_BETWEEN: Span = ("edge", " · ")  # No name holds this, so none can pass for two sentences.
_CHAT_STAYS_FOR = 60  # notices


def card_spans(cards: Iterable[Card | None]) -> Line:
    """In their suits' colours, with spaces between. None is a hidden card."""
    spans = (("", "??") if card is None else (suit_style(card), label(card)) for card in cards)
    return [part for span in spans for part in (("", " "), span)][1:]


def _spans(notice: Notice) -> Line:
    """Only the cards that the notice gives are drawn as cards, and not a player named "As"."""
    style = "chips" if isinstance(notice.play, Awarded) else _STYLES.get(notice.kind, "")
    text = notice.text.removesuffix(".") if notice.kind in _FLOWING else notice.text
    line: Line = []
    for cards in filter(None, reversed(notice.cards)):
        text, _, after = text.rpartition(cards_text(cards))
        line = [*card_spans(cards), (style, after), *line]
    return [(style, text), *line]


def _paragraphs(log: Reversible[Notice]) -> Iterator[tuple[Notice, ...]]:
    """Newest first."""
    run: list[Notice] = []
    for notice in filter(is_listed, reversed(log)):
        if run and notice.kind not in _FLOWING:
            yield tuple(reversed(run))
            run = []
        run.append(notice)
        if notice.kind not in _FLOWING or isinstance(notice.play, Street):
            yield tuple(reversed(run))
            run = []
    if run:
        yield tuple(reversed(run))


def is_listed(notice: Notice) -> bool:
    return notice.kind not in _UNLISTED and not is_routine(notice)


def is_routine(notice: Notice) -> bool:
    """Face-down deals, which tell a player nothing."""
    match notice.play:
        case Dealt(seat=int(), visibility=Visibility.PLAYER):
            return not any(notice.cards)
    return False


@lru_cache(maxsize=4096)
def _lines(paragraph: tuple[Notice, ...], width: int) -> list[Line]:
    first = paragraph[0]
    if first.kind == "chat":
        said = [CHAT_MARK, ("chat strong", f"{first.data['name']}:"), ("chat", f" {first.text}")]
        return wrapped(said, width, ("chat", "»   "))
    rows: list[Line] = []
    for sentence in map(_spans, paragraph):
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
