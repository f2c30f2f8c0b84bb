"""Unfinished all-in hands: "A pot that is set aside" in docs/dealing.md."""

from msgspec.msgpack import encode

from tests.support.reference import needs
from tests.support.reference.game import ALL
from tests.support.reference.jobs import S, commit, cut, unlock
from tests.support.reference.log import sha
from tests.support.reference.messages import Misconduct


def kept_cards(play):
    """The position of each kept slot, or None if the cards do not allow setting the hand aside."""
    hand, need = play.hand, needs.later(play.hand)
    if not hand.opened or all(hand.stacks[seat] for seat in hand.live) or play.job or play.held_up:
        return None
    if len(play.stub) < need or 0 < need >= hand.left:
        return None
    kept = {slot.number: play.at.get(slot) for slot in play.needed()}
    kept |= dict(enumerate(play.stub[:need], len(hand.slots)))
    return kept if all(p and not play.departed(p) for p in kept.values()) else None


class Aside:
    def __init__(self, play, kept, absentee):
        hand, self.play, self.seats = play.hand, play, play.live()
        self.cards = [
            [
                slot,
                p.job,
                p.index,
                p.bare(),
                [p.commitments[s] * (s in p.closed()) for s in self.seats],
            ]
            for slot, p in kept.items()
        ]
        self.tag = sha(play.tag + encode(self.cards))[:16]
        self.moves, self.stacks = list(hand.moves), list(hand.stacks)
        self.faces = [[slot.number, slot.face] for slot in hand.slots if slot.face is not None]
        self.scalars = [None if self.locks(side) else b"" for side in (0, 1)]
        self.chips, self.absentee, self.shares = hand.pot(), absentee, []
        play.set_aside = True

    def record(self):
        hand = [self.tag, self.play.deal, self.moves, self.faces]
        return [*hand, self.seats, self.cards, self.scalars, self.chips, self.absentee, self.shares]

    def locks(self, side):
        return [commitments[side] for *_, commitments in self.cards if commitments[side]]

    def waits_for(self, seat):
        return seat in self.seats and self.scalars[self.seats.index(seat)] is None

    def claim(self, seat, scalars):
        side = self.seats.index(seat)
        if list(map(commit, cut(scalars, S))) != self.locks(side):
            raise Misconduct
        self.scalars[side] = scalars

    def update(self, seats):
        awaited = list(filter(self.waits_for, self.seats))
        if awaited == [self.absentee]:
            seats[sum(self.seats) - self.absentee].may_buy = self.chips
        elif not awaited:
            self.run_out()
            for seat, share in zip(self.seats, self.shares, strict=True):
                seats[seat].may_buy = share

    def run_out(self):
        hand, keys = self.play.hand, [iter(cut(scalars, S)) for scalars in self.scalars]
        codes = {
            slot: unlock(element, [next(keys[side]) for side in (0, 1) if commitments[side]])
            for slot, _, _, element, commitments in self.cards
        }
        while hand.wait.kind != "over":
            for slot in self.play.delivering():
                if slot.audience == ALL:
                    self.play.turn_up(slot, codes[slot.number])
            hand.move()
        self.shares = [hand.stacks[index] - self.stacks[index] for index in hand.live]
