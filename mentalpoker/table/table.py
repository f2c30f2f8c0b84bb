"""The table: committed entries go in, events come out. Live play and `verify` both feed it."""

from typing import Self

from msgspec.structs import replace

from mentalpoker.deck.proof_checker import ProofChecker
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import (
    amendments,
    checkpoint,
    dispatch,
    drift,
    duties,
    hand_start,
    message_budget,
    seats,
    set_aside_pots,
    settlement,
    tournament,
    votes,
)
from mentalpoker.table.errors import Late, Misconduct, Offence, Refused, TableError
from mentalpoker.table.events import Closed, MessageRefused, TableEvent
from mentalpoker.table.first_entry import read_rules
from mentalpoker.table.lasting_state import LastingState, Standing
from mentalpoker.table.state import Plan, TableState
from mentalpoker.table.versions import VERSIONS
from netmesh.chain.chain import Chain, ChainError
from netmesh.chain.entries import AddMember, Entry, RemoveMember
from netmesh.chain.events import Convicted, Said
from netmesh.identity import fingerprint
from netmesh.wire import WireError

TAKEN = "taken"


class Table:
    def __init__(self, genesis: Entry, checker: ProofChecker) -> None:
        """Raises ChainError or TableError unless the entry founds a table that we can play."""
        self.chain = chain = Chain.start(genesis)
        rules = read_rules(genesis)
        version, lasting = VERSIONS[rules.version], LastingState(rules.mix)
        self.state = TableState(chain.table_id, checker, version, rules, lasting, chain.members)
        self.start: checkpoint.HandStart | None = None  # of the latest hand
        self.said: list[Said] = []  # in the latest entry
        self.verdicts: list[str] = []  # on each of those: TAKEN, "misconduct" or a refusal's code
        self._founder = chain.sequencer

    @classmethod
    def restore(cls, genesis: Entry, checker: ProofChecker, start: checkpoint.HandStart) -> Self:
        """The table as that hand began, with its deck checked again.

        The checkpoint is only a claim until the hand's players are seen to sign its tag.
        """
        table = cls(genesis, checker)
        try:
            table._restore(start)
        except (WireError, ChainError, ProofError, Refused, ValueError, LookupError) as error:
            raise TableError(f"the hand's checkpoint or deck does not hold: {error}") from None
        return table

    def apply(self, entry: Entry, trusted: bool = True) -> list[TableEvent]:
        """`trusted` is for entries from our own log, whose signatures are checked already.

        Raises Drift, or TableError with nothing changed for an entry that no honest table commits.
        """
        self._check_change(entry)
        events = self.chain.append(entry, trusted)
        state = self.state
        state.index, state.members = entry.index, self.chain.members
        state.changed_hands, state.run_out, state.carried = [], [], []
        self.said, self.verdicts = [event for event in events if isinstance(event, Said)], []
        for event in events:
            if isinstance(event, Convicted):
                seats.eject(state, event.key, Offence.TWO_HISTORIES)
            elif isinstance(event, Said):
                self.verdicts.append(self._judge(event))
            self._follow_play()
        self._move_on()
        drift.check(state)
        told, state.events = state.events, []
        return told

    def barred(self) -> frozenset[bytes]:
        """Keys whose messages the log should not even carry."""
        state, roster = self.state, self.state.lasting.seats
        barred = {seat.key for seat in roster if seat.is_barred}
        most = message_budget.STRANGER_MESSAGES
        talkers = {key for key, count in self.chain.counters.items() if count >= most}
        barred |= talkers - {seat.key for seat in roster}
        return frozenset(barred - {seat.key for seat in roster if state.is_live(seat)})

    def _check_change(self, entry: Entry) -> None:
        """Most members can time anyone out, so a founder must not add keys of their own."""
        change = entry.payload
        if isinstance(change, AddMember | RemoveMember):
            is_wanted = change.key in self.state.wanted_members
            if is_wanted != isinstance(change, AddMember):
                did = "drops a seated player" if is_wanted else "gives a key with no seat a say"
                raise TableError(
                    f"entry {entry.index} {did} ({fingerprint(change.key)}), "
                    "which no honest table does"
                )

    def _judge(self, said: Said) -> str:
        state, message, verdict = self.state, None, TAKEN
        if any(seat.standing is Standing.EJECTED for seat in state.seats_of(said.author)):
            return "ejected"
        try:
            try:
                message = dispatch.read(state, said.body)
                dispatch.take(state, said, message)
            except Refused as refused:
                verdict = refused.refusal.code
                if not isinstance(refused, Late):
                    state.tell(MessageRefused(said.author, refused.refusal))
            message_budget.charge(state, said.author, message, len(said.body), verdict == TAKEN)
        except Misconduct as proved:
            seats.eject(state, said.author, proved.offence, proved.failed_check)
            return "misconduct"
        return verdict

    def _follow_play(self) -> None:
        if play := self.state.running:
            settlement.tell_play(self.state, play)
            if play.over:
                settlement.settle(self.state, play)

    def _move_on(self) -> None:
        state = self.state
        if not state.lasting.closed:
            votes.decide(state)
            set_aside_pots.hand_over(state)
            seats.apply_deferred(state)
            amendments.bring_into_force(state)
            hand_start.start_when_full(state)
            self._close_if_over()
            hand_start.prepare(state)
        if (upcoming := state.upcoming) and hand_start.is_due(state):
            self.start, deal = hand_start.make_checkpoint(state, upcoming, self.chain.snapshot())
            hand_start.begin(state, deal, self.start.checkpoint, upcoming.deck)
            self._follow_play()
            self._move_on()
        else:
            duties.refresh(state, self.chain.head)
            if state.lasting.started:
                state.turns.add(self.chain.head)

    def _close_if_over(self) -> None:
        state, lasting = self.state, self.state.lasting
        if state.running:
            return
        lasting.closing |= bool(lasting.seats) and all(seat.is_gone for seat in lasting.seats)
        tournament.end_if_over(state)
        if lasting.closing:
            lasting.closed, lasting.polls, lasting.paused_by = True, [], None
            stacks = {seat.name: seat.stack for seat in lasting.seats}
            state.tell(Closed(lasting.hands, stacks))

    def _restore(self, start: checkpoint.HandStart) -> None:
        state = self.state
        saved = state.version.codec.decode(start.checkpoint, checkpoint.Checkpoint)
        deal, chain = saved.deal, Chain.restore(saved.chain)
        if chain.table_id != state.table_id:
            raise ValueError("it is of another table")
        self.chain, self.start = chain, start
        state.lasting, state.members, state.index = saved.lasting, chain.members, chain.index
        state.rules = amendments.restored(state.rules, saved.lasting.amended)
        checkpoint.check_checkpoint(state, saved, start.passes, self._founder)
        for seat in state.people:
            seat.read_until = chain.index if seat.is_gone else None
        if start.unsigned:
            start.unsigned.put_into(state.lasting)
        deal = replace(deal, names=state.names(deal.seats))
        for pot in state.lasting.pots_aside:
            pot.deal = replace(pot.deal, names=state.names(pot.deal.seats))
        plan = Plan(deal.number, deal.game, saved.players, deal.seats, state.rules.run_twice)
        deck = hand_start.new_deck(state, plan)
        checkpoint.feed_passes(state, deck, start.passes[: deck.steps])
        if readies := checkpoint.read_readies(state, saved, start.passes[deck.steps :]):
            wall_time = hand_start.median(state, readies, lambda ready: ready.wall_time)
            deal = replace(deal, wall_time=wall_time)
        hand_start.begin(state, deal, start.checkpoint, deck)
        self._follow_play()
        self._move_on()
