"""The table: committed entries go in, notices come out. Live play and `verify` both feed it."""

from typing import NamedTuple, Self

from mentalpoker.dealing.checker import Checker
from mentalpoker.notice import Notice
from mentalpoker.sra.errors import ProofError
from mentalpoker.table import dispatch, duties, polls, seating, settling, starting
from mentalpoker.table.errors import Late, Misconduct, Refused, TableError
from mentalpoker.table.lobby import Lobby
from mentalpoker.table.opening import check_checkpoint, feed_passes, read_rules
from mentalpoker.table.starting import Checkpoint
from mentalpoker.table.state import Plan, State
from netmesh.chain import Chain, ChainError
from netmesh.log.entries import Entry
from netmesh.log.events import Convicted, Event, Said
from netmesh.wire import WireError, decode, encode


class Start(NamedTuple):
    """All that is needed to take up a table at the beginning of a hand."""

    checkpoint: bytes
    passes: tuple[bytes, ...]  # the signed messages that made its deck
    entries: tuple[int, ...] = ()  # where each of them stands in the log, if that is known


class Table:
    def __init__(self, genesis: Entry, checker: Checker) -> None:
        """Raises ChainError or TableError unless the entry founds a table that we can play."""
        self.chain = Chain.start(genesis)
        rules = read_rules(genesis)
        lobby = Lobby(rules.mix)
        self.state = State(self.chain.table_id, checker, rules, lobby, self.chain.members)
        self.start: Start | None = None  # of the latest hand
        self.said: list[Said] = []  # in the latest entry

    @classmethod
    def restore(cls, genesis: Entry, checker: Checker, start: Start) -> Self:
        """The table as that hand began, with its deck checked again.

        The checkpoint is only a claim until the hand's players are seen to sign its tag.
        """
        table = cls(genesis, checker)
        try:
            table._restore(start)
        except (WireError, ChainError, ProofError, Refused, ValueError, LookupError) as error:
            raise TableError(f"the hand's checkpoint or deck does not hold: {error}") from None
        return table

    def apply(self, entry: Entry, trusted: bool = True) -> list[Notice]:
        """`trusted` is for entries from our own log, whose signatures are checked already."""
        events = self.chain.append(entry, trusted)
        state = self.state
        state.index, state.members = entry.index, self.chain.members
        state.changed_hands = []
        self.said = [event for event in events if isinstance(event, Said)]
        for event in events:
            self._take(event)
            self._follow_play()
        self._move_on()
        return self.take_notices()

    def take_notices(self) -> list[Notice]:
        notices, self.state.notices = self.state.notices, []
        return notices

    def wanted_members(self) -> frozenset[bytes]:
        state = self.state
        keys = frozenset(
            seat.key
            for seat in state.lobby.seats
            if not (seat.is_gone or seat.away) or state.is_live(seat)
        )
        # A closed table only collects signatures, and the last to go stays as the log's keeper.
        return keys if keys and not state.lobby.closed else state.members

    def barred(self) -> frozenset[bytes]:
        state = self.state
        barred = {seat.key for seat in state.lobby.seats if seat.is_barred}
        return frozenset(barred - {seat.key for seat in state.lobby.seats if state.is_live(seat)})

    def _take(self, event: Event) -> None:
        state = self.state
        if isinstance(event, Convicted):
            seating.eject(state, event.key, "he signed two different histories")
        elif isinstance(event, Said):
            try:
                dispatch.take(state, event)
            except Late:
                pass
            except Refused as refusal:
                state.tell("refused", str(refusal), author=event.author)
            except Misconduct as offence:
                seating.eject(state, event.author, f"he sent {offence}")

    def _follow_play(self) -> None:
        if play := self.state.running:
            settling.narrate_play(self.state, play)
            if play.over:
                settling.settle(self.state, play)

    def _move_on(self) -> None:
        state = self.state
        if not state.lobby.closed:
            polls.decide(state)
            seating.tidy(state)
            starting.start_when_full(state)
            self._close_if_over()
            starting.prepare(state)
        if state.upcoming and starting.is_due(state):
            upcoming = state.upcoming
            checkpoint = starting.cut(state, upcoming, self.chain.snapshot())
            passes = upcoming.passes
            self.start = Start(encode(checkpoint), tuple(passes.values()), tuple(passes))
            tag = starting.tag_of(self.start.checkpoint)
            starting.begin(state, checkpoint.deal, tag, upcoming.deck)
            self._follow_play()
            self._move_on()
        else:
            duties.refresh(state, self.chain.head)

    def _close_if_over(self) -> None:
        state, lobby = self.state, self.state.lobby
        if state.running:
            return
        lobby.closing |= bool(lobby.seats) and all(seat.is_gone for seat in lobby.seats)
        settling.end_tournament(state)
        if lobby.closing:
            lobby.closed, lobby.polls, lobby.paused_by = True, [], None
            stacks = {seat.name: seat.stack for seat in lobby.seats}
            state.tell("closed", "The table is closed.", hands=lobby.hands, stacks=stacks)

    def _restore(self, start: Start) -> None:
        state, checkpoint = self.state, decode(start.checkpoint, Checkpoint)
        deal, chain = checkpoint.deal, Chain.restore(checkpoint.chain)
        if chain.table_id != state.table_id:
            raise ValueError("it is of another table")
        check_checkpoint(checkpoint, state.rules, start.passes)
        self.chain, self.start = chain, start
        state.lobby, state.members, state.index = checkpoint.lobby, chain.members, chain.index
        deck = starting.new_deck(
            state, Plan(deal.number, deal.game, checkpoint.players, deal.seats)
        )
        feed_passes(deck, start.passes, state.table_id)
        starting.begin(state, deal, starting.tag_of(start.checkpoint), deck)
        self._follow_play()
        self._move_on()
