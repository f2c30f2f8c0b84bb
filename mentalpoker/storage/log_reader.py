"""Keeps a table level with a stored log, without ever replaying more than the latest hand.

A peer who is far behind skims: he takes old proofs as good, and trusts the result only up to the
last checkpoint that most of that hand's players signed. From there he checks everything. His own
cards never rest on a skimmed proof, and `verify` checks them all.
"""

from msgspec.structs import replace

from mentalpoker.deck.proof_checker import ProofChecker, TrustingChecker
from mentalpoker.notice import Notice
from mentalpoker.sra.errors import ProofError
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table.checkpoint import HandStart
from mentalpoker.table.errors import Drift, TableError
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import Faces, HandRecord
from mentalpoker.table.table import Table
from netmesh.chain.entries import Entry

SKIM_FROM_ENTRIES = 400  # about five hands
SKIMMED = "played before you arrived; `verify` checks it"
_BATCH = 64
_LOBBY_CHANGES = frozenset(
    ("seat", "chips", "hand_settled", "closed", "ejected", "poll", "run_out", "watcher")
)


class LogReader:
    def __init__(self, store: TableStore, checker: ProofChecker, key: bytes) -> None:
        self.store = store
        self.table: Table | None = None
        self.fault: TableError | None = None  # why the table cannot be followed any further
        self._checker = checker
        self._key = key
        self._saved: HandStart | None = None
        self._skimming = False
        self._confirmed = 0  # while skimming: the last hand whose checkpoint is signed for
        self._check_until = 0  # no skimming before this hand

    def next_entries(self, head: int) -> list[Entry]:
        """Feed each to `apply`, then call `keep`. Empty once the table has reached entry `head`."""
        if self.fault:
            return []
        if self.table is None and not self._open(self.store.load("latest", int)):
            return []
        entries = self._read(head)
        if self._skimming and not entries:
            self._stop_skimming()
            entries = self._read(head)
        return entries

    def apply(self, entry: Entry) -> list[Notice]:
        """Touches no store, so it may run in a worker thread."""
        table = self.table
        if table is None or self.fault or entry.index != table.chain.index + 1:
            return []  # read before a skim ended
        try:
            return table.apply(entry)
        except (TableError, ProofError, ValueError, LookupError) as error:
            if self._skimming:
                self.table = None  # a bad proof may have been taken as good
            elif isinstance(error, TableError):
                self.fault = error
            else:
                raise
            return []

    def keep(self, notices: list[Notice], own: Faces, head: int) -> None:
        """Stores what the last entry changed. `own` are the faces we read in the table's hand."""
        table, store = self.table, self.store
        if table is None:
            self._stop_skimming()
            return
        state = table.state
        for play in state.changed_hands:
            self._keep_record(play, own if play is state.play else ())
        for record in state.run_out:
            self._keep_run_out(record)
        if any(notice.kind in _LOBBY_CHANGES for notice in notices):
            store.save("lobby", state.lasting)
        if self._skimming and state.play and state.play.is_signed_for:
            self._confirmed = state.play.deal.number
        if table.start and table.start is not self._saved and state.play:
            self._saved, hand = table.start, state.lasting.hands
            store.save_start(hand, table.start)
            if not self._skimming:
                store.save("latest", hand)
            far_behind = head - table.chain.index > SKIM_FROM_ENTRIES
            dealt_in = any(state.is_dealt_in(seat) for seat in state.seats_of(self._key))
            if far_behind and not dealt_in and not self._skimming and hand >= self._check_until:
                self._skimming, self._confirmed = True, hand
                self._open(hand)

    def keep_fault(self) -> None:
        """What came before an entry that no honest table commits is still the night's record."""
        if self.table and self.fault and not isinstance(self.fault, Drift):
            self.store.save("valid_until", self.table.chain.index)

    @property
    def is_skimming(self) -> bool:
        return self._skimming

    def _read(self, head: int) -> list[Entry]:
        if self.table is None or self.table.chain.index >= head:
            return []
        return self.store.log.committed(self.table.chain.index + 1, _BATCH)

    def _open(self, hand: int | None) -> bool:
        genesis = self.store.genesis()
        if genesis is None:
            return False
        checker = TrustingChecker(self._checker.group) if self._skimming else self._checker
        if hand is None:
            self.table = Table(genesis, checker)
            return True
        self._saved = self.store.start(hand)
        if self._saved is None:
            raise TableError(f"the start of hand {hand} is missing from its store")
        self.table = Table.restore(genesis, checker, self._saved)
        return True

    def _stop_skimming(self) -> None:
        self._skimming, self._check_until = False, self._confirmed + 2
        self._open(self._confirmed)
        self.store.save("latest", self._confirmed)

    def _keep_run_out(self, record: HandRecord) -> None:
        if earlier := self.store.record(record.deal.number):
            self.store.save(f"hand/{record.deal.number}", earlier.finished_by(record))

    def _keep_record(self, play: TableHand, own: Faces) -> None:
        name = f"hand/{play.deal.number}"
        earlier = self.store.record(play.deal.number)
        record = replace(play.record(), own=own or (earlier.own if earlier else ()))
        if self._skimming:
            record = replace(record, verdict=SKIMMED)
        if earlier and len(earlier.moves) > len(record.moves):  # set aside, and run out since
            record = record.finished_by(earlier)
        self.store.save(name, record)
