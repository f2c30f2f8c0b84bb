"""What a client writes to the debug log, which players attach to public reports.

Only the fields named here are written, so a new event or command cannot leak a card or a secret.
"""

import logging
from collections.abc import Iterable
from contextlib import suppress

from mentalpoker.table import dispatch
from mentalpoker.table.errors import Refused
from mentalpoker.table.events import MessageRefused, Played, TableEvent
from mentalpoker.table.table import Table

_log = logging.getLogger("mentalpoker")
_SAFE_FIELDS = (
    "change chips entry for_good hand name names offence on paused place poll problem seconds "
    "stacks task watching yes"
)


def entry(table: Table) -> None:
    """The entry that was just applied: who sent which kind of message, and the verdict on it."""
    if not _log.isEnabledFor(logging.DEBUG):
        return
    for said, verdict in zip(table.said, table.verdicts, strict=False):
        kind = "unreadable"
        with suppress(Refused):
            kind = type(dispatch.read(table.state, said.body)).__name__
        author = table.state.name_of(said.author)
        _log.debug("entry %d: %s from %r: %s", table.chain.index, kind, author, verdict)


def events(told: Iterable[TableEvent]) -> None:
    for event in told if _log.isEnabledFor(logging.DEBUG) else ():
        if isinstance(event, MessageRefused):
            _log.debug("refused: %r", event.refusal.reason)
        elif isinstance(event, Played):
            _log.debug("hand %d: %s", event.hand, type(event.what).__name__)
        else:
            _log.debug("event %s", _summary(event))


def command(given: object) -> None:
    _log.debug("command %s", _summary(given))


def _summary(value: object) -> str:
    names = [name for name in _SAFE_FIELDS.split() if hasattr(value, name)]
    return " ".join([type(value).__name__, *(f"{name}={getattr(value, name)!r}" for name in names)])
