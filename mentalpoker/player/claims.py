"""Pots that were set aside: opening our keys to them, and keeping claims that cannot commit."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

from mentalpoker.deck.run_out import check_opening, key_names
from mentalpoker.player.event_filter import EventFilter
from mentalpoker.player.events import ClaimKept, Warned, WarningKind
from mentalpoker.player.keyring import Keyring, LostKey
from mentalpoker.player.outbox import TableOutbox
from mentalpoker.player.viewpoint import Viewpoint
from mentalpoker.storage.table_store import TableStore
from mentalpoker.table import disputes, set_aside_pots
from mentalpoker.table.lasting_state import Seat, SetAsidePot
from mentalpoker.table.messages import Claim
from netmesh.chain.events import Said


@dataclass
class Claims:
    here: Viewpoint
    wall_clock: Callable[[], float]
    store: TableStore
    keyring: Keyring
    outbox: TableOutbox
    events: EventFilter
    _claimed: set[bytes] = field(default_factory=set)  # pots, by tag, in this run

    def open_pots(self) -> list[SetAsidePot]:
        """Those for which we would still take a claim."""
        state, now = self.here.table.state, self.wall_clock()
        if not state.lasting.pots_aside:
            return []
        deadlines = self.store.deadlines()
        pots = disputes.claimed_pots(state, self.store.claims())
        return [p for p in pots if not p.shares and now <= deadlines.get(p.deal.number, now)]

    def note_entry(self) -> None:
        """Drops the kept claims that the log has taken after all, and keeps any that it refused."""
        state = self.here.table.state
        pots = state.lasting.pots_aside
        if pots or state.run_out:
            kept = self.store.claims()
            needed = [
                s for s in kept if any(disputes.with_late_claim(state, pot, s) for pot in pots)
            ]
            if needed != kept:
                self.store.save("claims", needed)
        if pots and state.lasting.closed:
            self._keep_late_claims(self.here.table.said)

    def step(self, waiting: Callable[[], list[Said]]) -> None:
        """We claim even at a table that cannot commit, where whoever is there keeps the claim."""
        state = self.here.table.state
        if not state.lasting.pots_aside:
            return
        self._note_deadlines()
        for seat in state.seats_of(self.here.key):
            try:
                self._claim(seat)
            except LostKey:
                self.events.warn_once(Warned(WarningKind.LOST_KEYS))
        if state.lasting.closed or not self.here.status.can_commit:
            self._keep_late_claims(waiting())

    def _claim(self, seat: Seat) -> None:
        """Always, win or lose: the keys can give only the true result."""
        pot = set_aside_pots.unopened(self.here.table.state, seat)
        if pot is None or seat.is_barred or self.outbox.has(Claim, seat.id):
            return
        if pot.tag not in self._claimed:  # a closed table refuses it, and the others keep it
            side = pot.seats.index(seat.id)
            check = partial(check_opening, pot.cards, side)
            keys = self.keyring.release(seat.id, key_names(pot.cards, side), check)
            self._claimed.add(pot.tag)
            self.outbox.send(Claim(seat.id, pot.tag, keys))

    def _keep_late_claims(self, waiting: list[Said]) -> None:
        """For a table that has closed, or that everyone has quit: its log may never take them."""
        state = self.here.table.state
        for pot in self.open_pots():
            if said := next((s for s in waiting if disputes.with_late_claim(state, pot, s)), None):
                self.store.save("claims", [*self.store.claims(), said])
                if (claimant := state.seats_of(said.author)[0]).away:
                    self.events.tell(ClaimKept(pot.deal.number, claimant.name))

    def _note_deadlines(self) -> None:
        """By our own clock, since either player would gain by stating the time."""
        deadlines, pots = self.store.deadlines(), self.here.table.state.lasting.pots_aside
        if hands := {pot.deal.number for pot in pots} - deadlines.keys():
            until = int(self.wall_clock()) + disputes.CLAIM_SECONDS
            self.store.save("deadlines", deadlines | dict.fromkeys(hands, until))
