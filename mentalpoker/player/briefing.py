"""What someone with the invite is told until they are admitted: rules, roster and their answer.

They cannot check any of it, and need not: they sign for no hand before reading the log itself.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Annotated, NamedTuple

from msgspec import Meta
from msgspec.structs import replace

from mentalpoker.table.amendments import amended
from mentalpoker.table.checkpoint import check_lasting_state
from mentalpoker.table.codec import Packed
from mentalpoker.table.errors import Refusal, Refused
from mentalpoker.table.events import EarlierVote
from mentalpoker.table.lasting_state import LastingState, Seat, Standing, Watcher
from mentalpoker.table.messages import ChangeRules, Place
from mentalpoker.table.rules import Count, Digest, Mix, Name
from mentalpoker.table.state import AdmissionAnswer, TableState
from mentalpoker.table.votes import MAX_REMEMBERED
from mentalpoker.table.watchers import MAX_WATCHERS
from netmesh.chain.events import Briefing
from netmesh.wire import decode, encode

_REFUSALS = {"barred", "closing", "entries-closed", "no-seat", "polls-full", "roster-full"}
_REFUSALS |= {"table-full", "watchers-full", "vote/displaced", "vote/expired", "vote/lost"}
_REFUSALS |= {"bad-buy-in", "bad-buy-in/fixed"}


class _Row(Packed):
    key: Digest
    name: Name
    owner: Count | None
    place: Place | None
    stack: int
    bought: int
    standing: Standing
    away: bool
    is_missing: bool  # the table cannot go on without them


class _Board(Packed):
    mix: Mix
    amended: ChangeRules | None
    seats: tuple[_Row, ...]
    watchers: Annotated[tuple[Watcher, ...], Meta(max_length=MAX_WATCHERS)]
    passed: Annotated[tuple[EarlierVote | str, ...], Meta(max_length=MAX_REMEMBERED)]
    hands: Count
    closing: bool
    is_voting: bool  # on the reader's request
    answer: AdmissionAnswer | None


class Briefed(NamedTuple):
    state: TableState  # of a table with that roster and no hand
    missing: tuple[int, ...]
    is_voting: bool
    answer: AdmissionAnswer | None  # a refusal that most of those who brief us agree on


class Briefer:
    """Keeps each outsider's briefing up to date, for as long as we have a seat."""

    def __init__(self, key: bytes, send: Callable[[bytes, bytes], None]) -> None:
        self._key, self._send = key, send
        self._sent: dict[bytes, bytes] = {}

    def step(self, state: TableState, outsiders: Iterable[bytes], missing: Sequence[int]) -> None:
        before, self._sent = self._sent, {}
        for key in sorted(outsiders) if state.seats_of(self._key) else ():
            if (seat := state.person(key)) and seat.is_gone and not seat.read_until:
                continue  # they have just left, and are only a moment behind
            data = self._sent[key] = write(state, key, missing)
            if data != before.get(key):
                self._send(key, data)


def write(state: TableState, key: bytes, missing: Sequence[int]) -> bytes:
    lasting = state.lasting
    rows = tuple(
        _Row(
            s.key, s.name, s.owner, s.place, s.stack, s.bought, s.standing, s.away, s.id in missing
        )
        for s in lasting.seats
    )
    notes = tuple(lasting.watchers), tuple(lasting.passed), lasting.hands, lasting.closing
    answer = lasting.is_voting_to_admit(key), state.admissions.get(key)
    return encode(_Board(lasting.mix, lasting.amended, rows, *notes, *answer))


def read(
    own: TableState, briefings: Sequence[Briefing], has_room: Callable[[TableState], bool]
) -> Briefed | None:
    """`own` is our table as far as we may read it.

    Anyone can brief us under many keys, so while anyone says that there is hope, we go by that.
    """
    boards = [(each, board) for each in briefings if (board := _checked(each.data))]
    if not boards:
        return None
    backers = Counter(each.data for each, _ in boards)
    boards.sort(key=lambda b: (backers[b[0].data], b[0].sender in own.members), reverse=True)
    distinct = {each.data: board for each, board in boards}.values()
    views = [(board, _table_state(own, board)) for board in distinct]
    board, state = next((view for view in views if has_room(view[1])), views[0])
    answers = Counter(board.answer for _, board in boards if board.answer and board.answer.refusal)
    answer = next((each for each, count in answers.items() if 2 * count > len(boards)), None)
    is_voting = any(board.is_voting for _, board in boards)
    missing = tuple(seat for seat, row in enumerate(board.seats) if row.is_missing)
    return Briefed(state, missing, is_voting, None if is_voting else answer)


@lru_cache(maxsize=16)
def _checked(data: bytes) -> _Board | None:
    try:
        board = decode(data, _Board)
        check_lasting_state(_lasting_state(board))
    except (ValueError, Refused):
        return None
    if board.answer and (refusal := board.answer.refusal):
        # Its author must not choose the words on our screen, in `--json` or in the debug log.
        has_text = any(isinstance(detail, str) for detail in refusal.details)
        if has_text or refusal.reason not in _REFUSALS:
            return replace(
                board, answer=AdmissionAnswer(board.answer.turn, Refusal("not-admitted"))
            )
    return board


def _table_state(own: TableState, board: _Board) -> TableState:
    rules, lasting = amended(own.rules, board.amended), _lasting_state(board)
    return TableState(own.table_id, own.checker, own.version, rules, lasting, frozenset())


def _lasting_state(board: _Board) -> LastingState:
    seats = [
        Seat(seat, r.key, r.name, b"", r.owner, r.place, r.stack, r.bought, r.standing, r.away)
        for seat, r in enumerate(board.seats)
    ]
    lasting = LastingState(board.mix, seats, started=True, closing=board.closing, hands=board.hands)
    lasting.watchers, lasting.passed = list(board.watchers), list(board.passed)
    lasting.amended = board.amended
    return lasting
