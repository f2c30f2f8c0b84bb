"""Watches every honest peer's entries and messages for a broken promise.

It judges from the engine's slots and the messages alone, not from the code that says what is owed.
"""

from games.actions import Decline, Fold, Muck, Show
from games.slots import Audience, Place
from mentalpoker.table import messages as m
from mentalpoker.table.lasting_state import Standing
from netmesh.wire import encode


class Referee:
    def __init__(self, evening):
        self._evening = evening
        self._states = {}  # by entry hash
        evening.on_entry.append(self._check_entry)
        evening.on_send.append(self._check_message)

    def _check_entry(self, app):
        if not app.peer.is_honest:
            return
        table = app.player.reader.table
        state, play = table.state, table.state.running
        duties = [(duty.seat, duty.task, duty.turn) for duty in state.duties.values()]
        summary = encode((state.lasting, duties, play and (play.tag, play.hand.stacks)))
        earlier = self._states.setdefault(table.chain.head, summary)
        assert earlier == summary, f"honest peers disagree: {app.peer}, entry {table.chain.index}"
        if earlier is summary:
            self.see(state)

    def see(self, state):
        seats = state.lasting.seats
        off_table = sum(aside.chips for aside in state.lasting.pots_aside)
        assert sum(s.bought - s.stack for s in seats) == off_table, "chips are not conserved"
        assert all(seat.stack >= 0 for seat in seats), "a stack is negative"
        honest = {peer.key for peer in self._evening.honest}
        for seat in seats:
            assert seat.standing is not Standing.EJECTED or seat.key not in honest, (
                f"an honest player is ejected: {seat.name}"
            )
        for finished in state.changed_hands:
            self._check_hand(finished)

    def _check_hand(self, play):
        assert not play.fault, play.fault
        in_play = [
            play.cards.physical[slot.id]
            for slot in play.hand.slots
            if slot.id in play.cards.physical
            and (
                slot.place is Place.BOARD
                or (slot.place is Place.HELD and slot.owner in play.hand.live)
            )
        ]
        assert len(in_play) == len(set(in_play)), "one card is in two places"
        for seat, (before, after) in enumerate(
            zip(play.deal.stacks, play.hand.stacks, strict=True)
        ):
            assert seat in play.hand.live or after <= before, "a dead hand won chips"

    def _check_message(self, app, message):
        if not app.peer.is_honest:
            return
        play = app.state.play
        if isinstance(message, m.Reveal):
            assert play.deal.number != app.state.seat(message.seat).owed_reveal.hand or play.over, (
                "keys were revealed in mid-hand"
            )
        elif isinstance(message, m.Open | m.Act):
            slots = {at.number: play.hand.slots[slot] for slot, at in play.cards.at.items()}
            me = play.deal.seats.index(message.seat)
            gives_up = isinstance(getattr(message, "action", None), Fold | Muck | Decline)
            for key in message.keys:
                position, slot = play.cards.positions[key.position], slots.get(key.position)
                allowed = self._may_open(play, position, slot, key, me, gives_up)
                if isinstance(getattr(message, "action", None), Show):
                    allowed = slot.owner == me and slot.place is Place.HELD
                assert allowed, f"a hidden card is opened early: by {app.guest.name}"

    def _may_open(self, play, position, slot, key, me, gives_up):
        if gives_up:
            return slot is None or slot.owner != me
        if slot is None or slot.audience is Audience.NONE:
            return False
        if slot.audience is Audience.OWNER:
            return slot.owner != me
        if slot.audience is Audience.OPPONENTS:
            is_gone = key.seat not in play.cards.live
            return slot.owner == me or is_gone or key.seat in position.disputed
        return True
