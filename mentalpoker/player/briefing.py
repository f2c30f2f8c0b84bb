"""What someone with the invite is told until he is admitted: the rules, the roster and his answer.

He cannot check any of it, and need not: he signs for no hand before he has read the log itself.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

from msgspec import Meta, Struct

from mentalpoker.table.checkpoint import check_lasting_state
from mentalpoker.table.errors import Refused
from mentalpoker.table.lasting_state import LastingState, Seat, Standing, Watcher
from mentalpoker.table.messages import Admission, Place
from mentalpoker.table.rules import Count, Digest, Mix, Name
from mentalpoker.table.state import AdmissionAnswer, TableState
from mentalpoker.table.votes import MAX_REMEMBERED
from mentalpoker.table.watchers import MAX_WATCHERS
from mentalpoker.text.terminal import one_line
from netmesh.chain.events import Briefing
from netmesh.wire import decode, encode


class _Row(Struct, frozen=True, array_like=True):
    key: Digest
    name: Name
    owner: Count | None
    place: Place | None
    stack: int
    bought: int
    standing: Standing
    away: bool
    is_missing: bool  # the table cannot go on without him


class _Board(Struct, frozen=True, array_like=True):
    mix: Mix
    seats: tuple[_Row, ...]
    watchers: Annotated[tuple[Watcher, ...], Meta(max_length=MAX_WATCHERS)]
    passed: Annotated[tuple[str, ...], Meta(max_length=MAX_REMEMBERED)]
    hands: Count
    closing: bool
    is_voting: bool  # on his request
    knock: AdmissionAnswer | None


@dataclass(frozen=True)
class Doorstep:
    state: TableState  # of a table with that roster and no hand
    missing: tuple[int, ...]
    is_voting: bool
    answer: AdmissionAnswer | None  # a refusal that most of those who brief us agree on


def briefing(state: TableState, key: bytes, missing: Sequence[int]) -> bytes:
    lasting = state.lasting
    rows = tuple(
        _Row(
            s.key, s.name, s.owner, s.place, s.stack, s.bought, s.standing, s.away, s.id in missing
        )
        for s in lasting.seats
    )
    is_voting = any(isinstance(p.motion, Admission) and p.proposer == key for p in lasting.polls)
    notes = tuple(lasting.watchers), tuple(lasting.passed), lasting.hands, lasting.closing
    return encode(_Board(lasting.mix, rows, *notes, is_voting, state.knocks.get(key)))


def read(
    own: TableState, briefings: Sequence[Briefing], has_room: Callable[[TableState], bool]
) -> Doorstep | None:
    """`own` is our table as far as we may read it.

    Anyone can brief us under many keys, so while anyone says that there is hope, we go by that.
    """
    boards = [(each, board) for each in briefings if (board := _checked(each.data))]
    if not boards:
        return None
    backers = Counter(each.data for each, _ in boards)
    boards.sort(key=lambda b: (backers[b[0].data], b[0].sender in own.members), reverse=True)
    distinct = {each.data: board for each, board in boards}.values()
    known = own.table_id, own.checker, own.version, own.rules
    views = [(board, TableState(*known, _lobby(board), frozenset())) for board in distinct]
    board, state = next((view for view in views if has_room(view[1])), views[0])
    knocks = Counter(board.knock for _, board in boards if board.knock and board.knock.refusal)
    answer = next((knock for knock, count in knocks.items() if 2 * count > len(boards)), None)
    is_voting = any(board.is_voting for _, board in boards)
    missing = tuple(seat for seat, row in enumerate(board.seats) if row.is_missing)
    return Doorstep(state, missing, is_voting, None if is_voting else answer)


@lru_cache(maxsize=16)
def _checked(data: bytes) -> _Board | None:
    try:
        board = decode(data, _Board)
        check_lasting_state(_lobby(board))
    except (ValueError, Refused):
        return None
    return board


def _lobby(board: _Board) -> LastingState:
    seats = [
        Seat(seat, r.key, r.name, b"", r.owner, r.place, r.stack, r.bought, r.standing, r.away)
        for seat, r in enumerate(board.seats)
    ]
    return LastingState(
        board.mix,
        seats,
        started=True,
        closing=board.closing,
        hands=board.hands,
        watchers=list(board.watchers),
        passed=[one_line(text) for text in board.passed],
    )
