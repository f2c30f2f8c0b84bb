"""`verify` is the live table, fed from a file and with every signature checked."""

import os
from collections import Counter, deque
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from pathlib import Path

from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import standard_group
from mentalpoker.table import drift, set_aside_pots
from mentalpoker.table import events as e
from mentalpoker.table.checkpoint import HandStart
from mentalpoker.table.disputes import OutsideLog, claimed_pots, read_claim
from mentalpoker.table.errors import TableError
from mentalpoker.table.hand import TableHand
from mentalpoker.table.hand_record import HandRecord
from mentalpoker.table.state import TableState
from mentalpoker.table.table import Table
from mentalpoker.transcript import format as f
from mentalpoker.transcript.format import TranscriptError
from mentalpoker.transcript.parallel import PoolChecker, ProofFailed
from netmesh.chain.chain import ChainError, check_message
from netmesh.chain.entries import Entry
from netmesh.chain.evidence import evidence_holds
from netmesh.identity import fingerprint

# Starting worker processes takes about as long as checking this much.
POOL_FROM_BYTES = 1_500_000
_MOST_PASSES = 30
_MOST_CLAIMS = 1000
_WORTH_TELLING = (
    e.Ejected | e.Finished | e.PotSetAside | e.PotRunOut | e.WrongLineSigned | e.RulesChanged
)

Finding = HandRecord | e.TableEvent


class Verification:
    """Iterate over `findings()`. The transcript holds only if that ends with no TranscriptError."""

    def __init__(self, path: Path, on_progress: Callable[[int], None] = lambda offset: None):
        self.path = path
        self.table: Table | None = None
        self.only_hand: TableHand | None = None  # of a one-hand transcript
        self.counts: Counter[str] = Counter()
        self.known = OutsideLog()
        self._on_progress = on_progress
        self._held: deque[TableHand] = deque()
        self._ended: deque[HandRecord] = deque()

    def findings(self, checker: ProofChecker | None = None) -> Iterator[Finding]:
        """Each hand in order, and the ejections, as soon as the proofs before them are checked."""
        told = 0
        cores = os.cpu_count() or 1
        if checker is None and cores > 1 and self.path.stat().st_size > POOL_FROM_BYTES:
            try:
                with closing(PoolChecker(cores)) as pool:
                    for finding in self._run_ahead(pool):
                        told += 1
                        yield finding
                return
            except ProofFailed:
                pass
        yield from islice(self._run(checker or ProofChecker(standard_group())), told, None)

    def _run_ahead(self, pool: PoolChecker) -> Iterator[Finding]:
        unsure: deque[tuple[int, Finding]] = deque()
        try:
            for finding in self._run(pool):
                unsure.append((pool.begun, finding))
                while unsure and unsure[0][0] <= pool.passed:
                    yield unsure.popleft()[1]
        except (TranscriptError, ProofError, ValueError, LookupError):
            pool.wait()  # a bad proof taken as good explains anything
            raise
        pool.wait()
        yield from (finding for _, finding in unsure)

    def _run(self, checker: ProofChecker) -> Iterator[Finding]:
        self.table, self.only_hand, self.counts, self._held = None, None, Counter(), deque()
        self.known, self._ended = OutsideLog(), deque()
        with self.path.open("rb") as file:
            records = f.read_records(file)
            offset = 0
            try:
                offset, record = next(records)
                if not isinstance(record, f.Logged):
                    raise TableError("a record is out of place")
                genesis = record.entry
                table = self.table = Table(genesis, checker)
                offset, record = next(records)
                if isinstance(record, f.Skip):
                    checkpoint, passes = record.checkpoint, list[bytes]()
                    while len(passes) <= _MOST_PASSES:
                        if not isinstance(record := next(records)[1], f.Pass):
                            break
                        passes.append(record.signed)
                    start = HandStart(checkpoint, tuple(passes))
                    table = self.table = Table.restore(genesis, checker, start)
                    self.only_hand = table.state.play
                while isinstance(record, f.Logged):
                    yield from self._apply(table, record.entry)
                    offset, record = next(records)
                    self._on_progress(offset)
                while not isinstance(record, f.End):
                    yield from self._take_outside_log(table, record)
                    offset, record = next(records)
                table.chain.check_certificate(record.certificate)
                self._check_end(table)
            except (ChainError, TableError) as error:
                raise TranscriptError(f"At byte {offset}, {error}.") from None
            except (ValueError, LookupError, ArithmeticError) as error:
                if self.only_hand is None:
                    raise
                # Only a forged checkpoint can put the table in a state that play never reaches.
                raise TranscriptError(f"At byte {offset}, the checkpoint fails: {error}.") from None
            next(records, None)
        unfinished = table.state.running if self.only_hand is None else None
        for play in filter(None, [self.only_hand] if self.only_hand else [*self._held, unfinished]):
            yield self._record(play)
        yield from self._ended
        for pot in claimed_pots(table.state, self.known.claims):
            if pot.shares and pot not in table.state.lasting.pots_aside:
                yield set_aside_pots.run_out(checker.group, pot)

    def _apply(self, table: Table, entry: Entry) -> Iterator[Finding]:
        events = table.apply(entry, trusted=False)
        self.counts.update(entries=1, messages=len(table.said))
        for event in events:
            if isinstance(event, e.HandFailed):
                failure = f"Hand {event.hand} FAILED its check: {event.failed_check}"
                raise TableError(f"entry {entry.index} shows that {failure}")
            if isinstance(event, _WORTH_TELLING):
                yield event
        if self.only_hand is None:
            yield from self._finished_hands(table.state)

    def _take_outside_log(self, table: Table, record: f.Record) -> Iterator[e.LieProved]:
        state, known = table.state, self.known
        if self.only_hand or not isinstance(record, f.Lie | f.LateClaim):
            raise TableError("a record is out of place")
        if isinstance(record, f.LateClaim):
            said = check_message(state.table_id, record.signed)
            if len(known.claims) >= _MOST_CLAIMS or read_claim(state, said) is None:
                raise TableError("a late claim is not one, or is one too many")
            self.known = replace(known, claims=[*known.claims, said])
            return
        key = record.evidence.signed.key
        is_news = key in table.chain.veterans and key not in known.convicted
        if not (is_news and evidence_holds(state.table_id, record.evidence)):
            raise TableError("the evidence of a lie does not hold")
        self.known = replace(known, convicted={*known.convicted, key})
        yield e.LieProved(state.name_of(key), fingerprint(key))

    def _finished_hands(self, state: TableState) -> Iterator[HandRecord]:
        """A hand waits for late keys as long as the table would still unlock its deck."""
        held, told = self._held, self.counts["hands"]
        held.extend(p for p in state.changed_hands if p not in held and p.deal.number > told)
        while held and held[0] is not state.play and held[0].deal.number not in state.unaudited:
            yield self._record(held.popleft())
        # A hand that was set aside is given again, whole, and after the part that was played.
        self._ended += state.run_out
        while self._ended and self._ended[0].deal.number <= self.counts["hands"]:
            yield self._ended.popleft()

    def _record(self, play: TableHand) -> HandRecord:
        jobs = play.cards.jobs
        self.counts.update(
            hands=1,
            shuffles=sum(len(job.shuffle_locks) for job in jobs),
            locks=sum(job.steps - len(job.shuffle_locks) for job in jobs),
            keys=sum(len(position.opened) for position in play.cards.positions),
            decks_unlocked=bool(play.revealed),
        )
        return play.record()

    def _check_end(self, table: Table) -> None:
        state, lasting = table.state, table.state.lasting
        drift.check(state, is_last_entry=True)
        off_table = sum(pot.chips for pot in lasting.pots_aside)
        if sum(seat.stack - seat.bought for seat in lasting.seats) + off_table:
            raise TableError("the ledger does not sum to zero")
        has_more = bool(self.known.convicted or self.known.claims)
        if f.version_of(self.path) != f.version_for(state.version, has_more):
            raise TableError("the version in its first line is not that of its contents")
        hand = self.only_hand
        if hand and not hand.is_signed_for:
            raise TableError(
                "too few of the hand's players signed its starting point for it to stand alone"
            )
        if hand and not hand.settled:
            raise TableError("the hand is not over")


def read_hands(path: Path) -> Iterator[HandRecord]:
    """The hands of a transcript, checked as `verify` checks them."""
    return (found for found in Verification(path).findings() if isinstance(found, HandRecord))
