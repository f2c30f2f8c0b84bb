"""Keeps a table up to date with a stored log, without ever replaying more than the latest hand.

A peer who is far behind skims: it takes old proofs as good, and trusts the result only up to the
last checkpoint that most of that hand's players signed. From there it checks everything. Its own
cards never rest on a skimmed proof, and `verify` checks them all.
"""

from collections.abc import Callable, Iterator

from msgspec.structs import replace

from mentalpoker.deck.proof_checker import ProofChecker, TrustingChecker
from mentalpoker.sra.errors import ProofError
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import events as e
from mentalpoker.table.checkpoint import HandStart
from mentalpoker.table.errors import Drift, TableError
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import Faces, Outcome, Verdict
from mentalpoker.table.table import Table
from netmesh.chain.entries import Entry

SKIM_FROM_ENTRIES = 400  # about five hands
# After these, the copy of the lasting state from which tables are listed is out of date.
_WORTH_SAVING = (
    e.SatDown, e.SatIn, e.SeatChanged, e.Skipped, e.Ejected, e.WatcherChanged, e.ChipsAdded,
    e.PollOpened, e.PollClosed, e.HandSettled, e.PotRunOut, e.Closed,
)  # fmt: skip


class LogReader:
    def __init__(self, store: TableStore, checker: ProofChecker, key: bytes) -> None:
        self.store = store
        self.table: Table | None = None
        self.fault: TableError | None = None  # why the table cannot be followed any further
        self._checker = checker
        self._key = key
        self._saved: HandStart | None = None
        self.is_skimming = False
        self._confirmed = 0  # while skimming: the last hand whose checkpoint is signed for
        self._check_until = 0  # no skimming before this hand

    def unread(self, head: Callable[[], int]) -> Iterator[Entry]:
        """Entries until the table has reached `head()`. Give each to `apply`, then call `keep`."""
        while not self.fault and (table := self.table or self._open_latest()):
            if table.chain.index >= head():
                if not self.is_skimming:
                    return
                self._stop_skimming()
                continue
            for entry in self.store.entries(table.chain.index + 1, head()):
                yield entry
                if self.fault or self.table is not table:  # a skim began or ended
                    break

    def apply(self, entry: Entry) -> list[e.TableEvent]:
        """Touches no store, so it may run in a worker thread."""
        try:
            return self.table.apply(entry) if self.table else []
        except (TableError, ProofError, ValueError, LookupError) as error:
            if self.is_skimming:
                self.table = None  # a bad proof may have been taken as good
            elif isinstance(error, TableError):
                self.fault = error
            else:
                raise
            return []

    def keep(self, events: list[e.TableEvent], own: Faces, head: int) -> None:
        """Stores what the last entry changed. `own` are the faces we read in the table's hand."""
        table, store = self.table, self.store
        if table is None:
            self._stop_skimming()
            return
        state = table.state
        for play in state.changed_hands:
            self._keep_record(play, own if play is state.play else ())
        for record in state.run_out:
            if earlier := store.record(record.deal.number):
                store.save(f"hand/{record.deal.number}", earlier.finished_by(record))
        if any(isinstance(event, _WORTH_SAVING) for event in events):
            store.save("lobby", state.lasting)
        if self.is_skimming and state.play and state.play.is_signed_for:
            self._confirmed = state.play.deal.number
        if table.start and table.start is not self._saved and state.play:
            self._saved, hand = table.start, state.lasting.hands
            store.save_start(hand, table.start)
            if not self.is_skimming:
                store.save("latest", hand)
            far_behind = head - table.chain.index > SKIM_FROM_ENTRIES
            dealt_in = any(state.is_dealt_in(seat) for seat in state.seats_of(self._key))
            if far_behind and not dealt_in and not self.is_skimming and hand >= self._check_until:
                self.is_skimming, self._confirmed = True, hand
                self._open(hand)

    def keep_fault(self) -> None:
        """What came before an entry that no honest table commits is still the night's record."""
        if self.table and self.fault and not isinstance(self.fault, Drift):
            self.store.save("valid_until", self.table.chain.index)

    def _open_latest(self) -> Table | None:
        self._open(self.store.load("latest", int))
        return self.table

    def _open(self, hand: int | None) -> None:
        if (genesis := self.store.genesis()) is None:
            return
        checker = TrustingChecker(self._checker.group) if self.is_skimming else self._checker
        start = self._saved = None if hand is None else self.store.start(hand)
        if hand is not None and start is None:
            raise TableError(f"the start of hand {hand} is missing from its store")
        self.table = Table.restore(genesis, checker, start) if start else Table(genesis, checker)

    def _stop_skimming(self) -> None:
        self.is_skimming, self._check_until = False, self._confirmed + 2
        self._open(self._confirmed)
        self.store.save("latest", self._confirmed)

    def _keep_record(self, play: TableHand, own: Faces) -> None:
        name = f"hand/{play.deal.number}"
        earlier = self.store.record(play.deal.number)
        record = replace(play.record(), own=own or (earlier.own if earlier else ()))
        if self.is_skimming:
            record = replace(record, verdict=Verdict(Outcome.UNCHECKED))
        if earlier and len(earlier.moves) > len(record.moves):  # set aside, and run out since
            record = record.finished_by(earlier)
        self.store.save(name, record)
