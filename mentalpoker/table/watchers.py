"""Who may read the table's log without a seat."""

from mentalpoker.table.errors import Late, Refused
from mentalpoker.table.events import WatcherChanged
from mentalpoker.table.lasting_state import Watcher
from mentalpoker.table.messages import AdmitWatcher
from mentalpoker.table.names import distinct_name, name_refusal
from mentalpoker.table.state import TableState
from netmesh.identity import fingerprint

MAX_WATCHERS = 30
NO_LIMIT = 2**62


def find(state: TableState, key: bytes) -> Watcher | None:
    return next((watcher for watcher in state.lasting.watchers if watcher.key == key), None)


def check_admission(state: TableState, request: AdmitWatcher) -> None:
    person = state.person(request.key)
    if person and person.is_barred:
        raise Refused("barred")
    if (person and not person.is_gone) or find(state, request.key):
        raise Late("already-admitted")
    if refused := name_refusal(request.name):
        raise refused
    if len(state.lasting.watchers) >= MAX_WATCHERS:
        raise Refused("watchers-full", MAX_WATCHERS)


def admit(state: TableState, request: AdmitWatcher) -> None:
    check_admission(state, request)
    lasting = state.lasting
    taken = [seat.name for seat in lasting.seats if seat.key != request.key]
    taken += [watcher.name for watcher in lasting.watchers]
    watcher = Watcher(request.key, distinct_name(request.name, taken))
    lasting.watchers.append(watcher)
    _tell(state, watcher, watching=True)


def send_away(state: TableState, watcher: Watcher) -> None:
    state.lasting.watchers.remove(watcher)
    _tell(state, watcher, watching=False)


def readers(state: TableState) -> dict[bytes, int] | None:
    """The last entry that each key may be sent. None before the start, when anyone may read."""
    if not state.lasting.started:
        return None
    # Once a deck is being made, an entry that we have yet to apply may be of the next hand.
    for_now = state.index if state.upcoming else NO_LIMIT
    seated = {
        seat.key: (seat.read_until or for_now) if seat.is_gone else NO_LIMIT
        for seat in state.people
        if not seat.is_barred
    }
    return seated | {watcher.key: NO_LIMIT for watcher in state.lasting.watchers}


def stop_leavers_reading(state: TableState) -> None:
    """Called at each deal: whoever has left may read the log up to here, and no further."""
    for seat in state.people:
        if seat.is_gone and seat.read_until is None and seat.key not in state.members:
            seat.read_until = state.index


def _tell(state: TableState, watcher: Watcher, watching: bool) -> None:
    key = fingerprint(watcher.key)
    state.tell(WatcherChanged(watcher.name, watching, key, not state.rules.sealed))
