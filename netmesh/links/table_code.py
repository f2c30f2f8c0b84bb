"""The one short code of a table, and the count of wrong guesses that all its peers share.

The code follows from the table's secret and a generation, so peers pass on only a `CodeState`.
Merging those gives the same result in any order, and nobody has to be in charge.
"""

import secrets
from collections.abc import Callable

import trio
from msgspec.structs import replace

from netmesh.links.credentials import derive
from netmesh.links.frames import GUESSES, MISS_BYTES, CodeState
from netmesh.links.relay import any_public
from netmesh.links.settings import NetSettings
from netmesh.links.short_code import ShortCode

MARK_BYTES = 8
# Or one lie could take the generation to its maximum, and no code could follow that one.
_LONGEST_LEAP = 2**20


class TableCode:
    def __init__(self, settings: NetSettings, on_change: Callable[[], None]) -> None:
        self.state = settings.code or CodeState()
        self.heard = trio.Event()  # set once a peer has told us its state
        self._settings = settings
        self._on_change = on_change
        self._derive()

    @property
    def guesses_left(self) -> int:
        return GUESSES - len(self.state.misses)

    def text(self) -> str | None:
        """None once its guesses have run out."""
        return str(self.code) if self.guesses_left else None

    def renew(self) -> str:
        """Only the user may ask for this, since each new code allows new guesses."""
        self._become(CodeState(self.state.generation + 1, any_public(self._settings.relays)))
        return str(self.code)

    def miss(self) -> None:
        self._add_misses((secrets.token_bytes(MISS_BYTES),))

    def hear(self, theirs: CodeState) -> None:
        self.heard.set()
        if theirs.edition == self.state.edition:
            self._add_misses(theirs.misses)
        elif self.state.edition < theirs.edition < (self.state.generation + _LONGEST_LEAP,):
            self._become(replace(theirs, misses=_merged(theirs.misses)))

    def _add_misses(self, misses: tuple[bytes, ...]) -> None:
        self._become(replace(self.state, misses=_merged(self.state.misses + misses)))

    def _become(self, state: CodeState) -> None:
        if state != self.state:
            self.state = state
            self._derive()
            self._on_change()

    def _derive(self) -> None:
        secret, table_id = self._settings.secret, self._settings.table_id
        edition = b" %d %d" % self.state.edition
        entropy = derive(secret, table_id, b"short code" + edition)
        self.code = ShortCode.from_entropy(entropy, self.state.is_long)
        # Public. It tells a caller whether two peers with one number are at one table.
        self.mark = derive(secret, table_id, b"code mark" + edition)[:MARK_BYTES]


def _merged(misses: tuple[bytes, ...]) -> tuple[bytes, ...]:
    return tuple(sorted(set(misses)))[:GUESSES]
