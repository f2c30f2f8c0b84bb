"""Gives a hand's slots their cards, and says who owes which key: docs/dealing.md."""

from tests.support.reference import needs
from tests.support.reference.game import ALL, OPPONENTS, OWNER
from tests.support.reference.hand import Hand
from tests.support.reference.jobs import Job, code, commit, scalar
from tests.support.reference.log import sha
from tests.support.reference.messages import Misconduct


class Play:
    """One hand's cards. Seats are the table's seat ids, not indices into the dealt seats."""

    def __init__(self, deal, checkpoint, job):
        self.deal, self.dealt, self.hand = deal, deal[4], Hand(deal)
        self.tag, self.jobs, self.job, self.begun = sha(checkpoint)[:16], [job], None, 0
        self.positions, self.at, self.placed = [], {}, 0
        self.stub = self.number(job)
        self.delivered, self.physical, self.held_up = set(), {}, []
        self.emptied = self.set_aside = False
        self.cards = {code(card): card for card in range(len(self.hand.game.deck))}
        self.advance()

    def number(self, job):
        made = job.positions()
        for position in made:
            position.number = len(self.positions)
            self.positions.append(position)
        return made

    def over(self):
        return self.set_aside or self.hand.wait.kind == "over"

    def live(self):
        return [] if self.over() else [self.dealt[index] for index in self.hand.live]

    def to_act(self):
        index = self.hand.wait.seat
        return None if index is None or self.over() else self.dealt[index]

    def owner(self, slot):
        return None if slot.owner is None else self.dealt[slot.owner]

    def hidden(self):
        return [slot for slot in self.hand.slots if slot.face is None and not slot.returned]

    def in_play(self):
        owners = None, *self.hand.live
        return [slot for slot in self.hidden() if slot in self.at and slot.owner in owners]

    def delivering(self):
        return self.hand.wait.slots if self.hand.wait.kind == "delivery" else []

    def needed(self):
        """The hidden slots that a live seat holds, that are on the board or being delivered."""
        held = [slot for seat in self.hand.live for slot in self.hand.held(seat)]
        wanted = {*held, *self.hand.board(), *self.delivering()}
        return [slot for slot in self.hidden() if slot in wanted]

    def departed(self, position):
        return position.closed() - set(self.live())

    def stuck(self, slot):
        position = self.at.get(slot)
        holders = position and set(self.live()) & (position.holders or set())
        return position and self.departed(position) and not holders

    def viewers(self, slot):
        return set(self.live()) - {self.owner(slot)}

    # What is owed

    def owed(self, seat):
        """The locks that a seat must open, and the positions that it must seal and answer."""
        locks, seals, answers = set(), set(), set()
        if self.job or seat not in self.live():
            return locks, seals, answers
        for position in self.held_up:
            if seat in position.holders:
                locks |= {(position.number, other) for other in self.departed(position)}
        for slot in [] if self.held_up else self.delivering():
            if not slot.audience or self.arrived(slot):
                continue
            position, viewers = self.at[slot], self.viewers(slot)
            owns, closed = seat == self.owner(slot), position.closed()
            if slot.audience == ALL:
                opens = closed if seat in (position.holders or ()) else {seat}
            elif slot.audience == OWNER:
                opens = set() if owns else {seat}
            else:
                opens = {seat} if owns or seat in position.rejected else set()
                if not owns and len(viewers) > 1:
                    if seat not in position.sealed:
                        seals.add(position.number)
                    elif viewers <= position.sealed and seat not in position.answered:
                        answers.add(position.number)
            locks |= {(position.number, other) for other in opens & closed}
        return locks, seals, answers

    def arrived(self, slot):
        position, viewers = self.at[slot], self.viewers(slot)
        closed = position.closed()
        if slot.audience != OPPONENTS:
            return closed <= ({self.owner(slot)} if slot.audience == OWNER else set())
        answered = len(viewers) < 2 or viewers <= position.answered
        return position.holders is not None or (closed <= viewers - position.rejected and answered)

    def fold_owes(self, seat):
        if len(self.live()) <= 2:
            return set()
        others = [self.at[slot] for slot in self.in_play() if self.owner(slot) != seat]
        positions = others + self.stub[: needs.later(self.hand)]
        return {(position.number, seat) for position in positions if seat in position.closed()}

    def open(self, keys, called_for):
        """Opens the locks that are called for, and returns those that it opened."""
        given = {}
        for number, seat, key in keys:
            if (number, seat) in called_for:
                scalar(key)
                given[number, seat] = key
        if any(commit(key) != self.positions[n].commitments[s] for (n, s), key in given.items()):
            raise Misconduct
        for (number, seat), key in given.items():
            self.positions[number].keys[seat] = key
        return set(given)

    # Moving on

    def kill(self, seat):
        if seat in self.live():
            self.hand.kill(self.dealt.index(seat))
            self.advance()

    def advance(self):
        hand = self.hand
        while not self.over() and hand.wait.seat is None:
            self.held_up = []
            if hand.wait.kind != "pause":
                if self.job and self.job.players == sorted(self.live()):
                    return
                self.job = None
                self.place(hand.slots[self.placed :])
                self.placed = len(hand.slots)
                if not (self.deliver() if hand.wait.kind == "delivery" else self.give_back()):
                    return
            hand.move()

    def place(self, slots):
        for slot in slots[: len(self.stub)]:
            self.at[slot] = self.stub.pop(0)
            self.at[slot].slot = slot

    def deliver(self):
        slots = [slot for slot in self.delivering() if slot.audience]
        if any(map(self.stuck, slots)):
            for slot in slots:
                if slot not in self.delivered or self.stuck(slot):
                    self.at.pop(slot, None)
        if any(slot not in self.at for slot in slots):
            self.new_deck()
            return False
        for slot in slots:
            position = self.at[slot]
            if slot.audience == OPPONENTS and position.holders is None and self.arrived(slot):
                position.holders = self.viewers(slot)
        if not all(map(self.arrived, slots)):
            return False
        self.delivered.update(slots)
        for slot in slots:
            if slot.audience == ALL:
                self.turn_up(slot, self.at[slot].bare())
        return True

    def turn_up(self, slot, element):
        self.physical[slot] = self.cards[element]
        slot.face = self.hand.game.deck[self.physical[slot]]

    def new_deck(self):
        self.kept = [slot for slot in self.in_play() if not self.stuck(slot)]
        self.redealt = [slot for slot in self.needed() if slot not in self.kept]
        lying = {card for slot, card in self.physical.items() if not slot.returned}
        cards = [card for card in self.cards.values() if card not in lying]
        self.begin(cards, self.kept, len(self.redealt) + needs.later(self.hand))

    def begin(self, cards, slots, count=0):
        sources = [self.at[slot] for slot in slots]
        self.held_up = [source for source in sources if self.departed(source)]
        if not self.held_up:
            self.begun += 1
            name = sha(self.jobs[0].name + self.begun.to_bytes(8))
            self.job = Job(name, self.live(), cards, sources, count)

    def give_back(self):
        wait = self.hand.wait
        slots = [slot for slot in wait.slots if slot in self.at]
        if wait.shuffle or self.emptied or any(map(self.stuck, slots)):
            self.stub, self.emptied = [], True
        elif slots and len(self.stub) < needs.later(self.hand):
            self.begin(None, slots)
            return False
        return True

    def finish_job(self):
        job, self.job = self.job, None
        self.jobs.append(job)
        self.tag = sha(self.tag + job.name + b"".join(map(job.commitments_of, job.players)))[:16]
        if job.shuffles:
            self.stub, self.emptied = self.number(job), False
            for slot in self.hidden():
                if slot not in self.kept:
                    self.at.pop(slot, None)
            self.place(self.redealt)
        else:
            self.stub += self.number(job)
            self.hand.move()

    def debt(self, seat):
        jobs = [job for job in self.jobs if seat in job.players]
        digest = sha(b"".join(job.commitments_of(seat) for job in jobs))
        listed = [[job.name, job.shuffles, len(job.elements)] for job in jobs]
        return [self.deal[0], self.tag, listed, digest]
