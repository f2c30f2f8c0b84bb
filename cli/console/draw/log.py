"""The running log and the chat, as lines."""

from collections.abc import Iterable, Iterator, Reversible
from functools import lru_cache
from itertools import islice

from cli.console.draw.canvas import Line, Span, width_of, wrapped
from cli.console.draw.cards import label, suit_style
from games.cards import Card
from games.events import Awarded, Dealt, Street
from games.slots import Visibility
from mentalpoker.text.notices import Notice

_KINDS_BY_STYLE = {
    "title": "hand_started game hint club",
    "strong": "cards note",
    "good": "hand_verified going_on",
    "chips": "run_out",
    "alarm": "refused warning forfeit ejected set_aside hand_failed timeout",
    "active": "claim leaving watcher new_deck poll pause closed choice finish rules time_bank "
    "request_waits vote_waits",
}
_STYLES = {kind: style for style, kinds in _KINDS_BY_STYLE.items() for kind in kinds.split()}
# The lobby, the players page and the seats say these better.
_UNLISTED = ("invite", "sequencer", "hand_settled")
# These run on as one paragraph, so that a few rows hold a whole betting round.
_FLOWING = ("action", "play", "cards", "shown", "hand_verified")
# No line of the table's own starts with this, and every line of a chat message does.
_CHAT_MARK: Span = ("chat", "» ")
_BETWEEN: Span = ("edge", " · ")  # No name holds this, so none can pass for two sentences.
_CHAT_STAYS_FOR = 60  # notices


def card_spans(cards: Iterable[Card | None]) -> Line:
    """In their suits' colours, with spaces between. None is a hidden card."""
    spans = (("", "??") if card is None else (suit_style(card), label(card)) for card in cards)
    return [part for span in spans for part in (("", " "), span)][1:]


def _spans(notice: Notice) -> Line:
    """Only the cards that the notice gives are drawn as cards, and not a player named "As"."""
    style = "chips" if isinstance(notice.play, Awarded) else _STYLES.get(notice.kind, "")
    line: Line = []
    for piece in notice.pieces():
        line += [(style, piece)] if isinstance(piece, str) else card_spans(piece)
    if notice.kind in _FLOWING:
        line[-1] = style, line[-1][1].removesuffix(".")
    return line


def _paragraphs(log: Reversible[Notice]) -> Iterator[tuple[Notice, ...]]:
    """Newest first."""
    run: tuple[Notice, ...] = ()
    for notice in filter(is_listed, reversed(log)):
        if notice.kind not in _FLOWING:
            yield from filter(None, (run, (notice,)))
            run = ()
        elif isinstance(notice.play, Street):
            yield notice, *run
            run = ()
        else:
            run = notice, *run
    if run:
        yield run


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
    if (first := paragraph[0]).kind == "chat":
        said = [("chat strong", f"{first.data['name']}:"), ("chat", f" {first.text}")]
        return [[_CHAT_MARK, *row] for row in wrapped(said, width - 2)]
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
    if count < 3 or any(line[0] is _CHAT_MARK for line in lines):
        return lines
    chat = [notice for notice in islice(reversed(log), _CHAT_STAYS_FOR) if notice.kind == "chat"]
    pinned = last_lines(chat[:1], width, 100)[: (count - 1) // 2]
    return pinned + lines[len(pinned) :]
