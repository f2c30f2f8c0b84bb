"""Pots that were set aside: opening our keys to them, and keeping claims that cannot commit."""

from collections.abc import Callable

from mentalpoker.deck.run_out import check_opening, key_names
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import ClaimKept, Problem, Warned
from mentalpoker.player.keyring import Keyring, LostKey
from mentalpoker.player.outbox import Outbox
from mentalpoker.player.settings import RunSettings
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.sra.errors import ProofError
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import set_aside_pots
from mentalpoker.table.disputes import CLAIM_SECONDS, claimed_pots, with_late_claim
from mentalpoker.table.lasting_state import Seat, SetAsidePot
from mentalpoker.table.messages import Claim
from netmesh.chain.events import Said


class Claims:
    def __init__(
        self,
        here: Viewpoint,
        settings: RunSettings,
        store: TableStore,
        keyring: Keyring,
        outbox: Outbox,
        events: EventFilter,
    ) -> None:
        self._here, self._store, self._wall_clock = here, store, settings.wall_clock
        self._keyring, self._outbox, self._events = keyring, outbox, events
        self._claimed: set[bytes] = set()  # pots, by tag, in this run

    def open_pots(self) -> list[SetAsidePot]:
        """Those for which we would still take a claim."""
        state, now = self._here.table.state, self._wall_clock()
        if not state.lasting.pots_aside:
            return []
        deadlines = self._store.deadlines()
        pots = claimed_pots(state, self._store.claims())
        return [p for p in pots if not p.shares and now <= deadlines.get(p.deal.number, now)]

    def note_entry(self) -> None:
        """Drops the kept claims that the log has taken after all, and keeps any that it refused."""
        state = self._here.table.state
        pots = state.lasting.pots_aside
        if pots or state.run_out:
            kept = self._store.claims()
            needed = [s for s in kept if any(with_late_claim(state, pot, s) for pot in pots)]
            if needed != kept:
                self._store.save("claims", needed)
        if pots and state.lasting.closed:
            self._keep_late_claims(self._here.table.said)

    def step(self, waiting: Callable[[], list[Said]]) -> None:
        """We claim even at a table that cannot commit, where whoever is there keeps the claim."""
        state = self._here.state
        if not state.lasting.pots_aside:
            return
        self._note_deadlines()
        for seat in state.seats_of(self._here.key):
            try:
                self._claim(seat)
            except LostKey:
                self._events.warn_once(Warned(Problem.LOST_KEYS))
        if state.lasting.closed or not self._here.status.can_commit:
            self._keep_late_claims(waiting())

    def _claim(self, seat: Seat) -> None:
        """Always, win or lose: the keys can give only the true result."""
        state = self._here.table.state
        pot = set_aside_pots.unopened(state, seat)
        if pot is None or seat.is_barred or self._outbox.has(Claim, seat.id):
            return
        if pot.tag in self._claimed:  # a closed table refuses it, and the others keep it
            return
        side, group = pot.seats.index(seat.id), state.checker.group
        keys = [self._keyring.key(seat.id, name) for name in key_names(pot.cards, side)]
        data = group.encode_scalars(keys)
        try:
            check_opening(group, pot.cards, side, data)
        except ProofError:
            raise LostKey from None
        self._claimed.add(pot.tag)
        self._outbox.send(Claim(seat.id, pot.tag, data))

    def _keep_late_claims(self, waiting: list[Said]) -> None:
        """For a table that has closed, or that everyone has quit: its log may never take them."""
        state = self._here.table.state
        for pot in self.open_pots():
            if said := next((s for s in waiting if with_late_claim(state, pot, s)), None):
                self._store.save("claims", [*self._store.claims(), said])
                if (claimant := state.seats_of(said.author)[0]).away:
                    self._events.tell(ClaimKept(pot.deal.number, claimant.name))

    def _note_deadlines(self) -> None:
        """By our own clock, since either player would gain by stating the time."""
        deadlines, pots = self._store.deadlines(), self._here.table.state.lasting.pots_aside
        if hands := {pot.deal.number for pot in pots} - deadlines.keys():
            until = int(self._wall_clock()) + CLAIM_SECONDS
            self._store.save("deadlines", deadlines | dict.fromkeys(hands, until))
