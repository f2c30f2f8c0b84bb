"""Plays one hand on slots: docs/game-format.md, and "Moves and steps" in docs/dealing.md.

The hand is a generator, which yields what it waits for. Seats here are indices into the deal.
"""

from dataclasses import dataclass

from tests.support.reference import needs
from tests.support.reference.betting import Round
from tests.support.reference.game import ALL, JOKER, STAKES, game_of, matches, seats_of, words
from tests.support.reference.pots import winnings
from tests.support.reference.stakes import scaled, unit_of


@dataclass(eq=False)
class Slot:
    number: int
    owner: int | None
    cardtype: str
    visibility: int  # As the steps last gave it. The audience is everyone who may have seen it.
    audience: int
    run: int
    boards: list
    makeswild: str | None = None
    face: int | None = None
    discarded: bool = False
    returned: bool = False


@dataclass
class Wait:
    kind: str  # A decision if there is a seat; otherwise "delivery", "return", "pause" or "over".
    seat: int | None = None
    legal: object = None
    slots: list = ()
    shuffle: bool = False


class Uncontested(Exception):
    pass


def one_of(*kinds):
    return lambda seat, action: action[0] in kinds


class Hand:
    def __init__(self, deal):
        _, file, self.stakes, options, _, stacks = deal
        self.straddle, self.bomb_pot, self.run_twice, self.absent = options[:4]
        self.coming_in, self.making_up = options[4:]
        self.game, self.size, self.stacks = game_of(file), len(stacks), list(stacks)
        self.live = [seat for seat in range(self.size) if seat not in self.absent]
        self.put, self.dead = [0] * self.size, 0
        self.slots, self.waiting, self.left = [], [], len(self.game.deck)
        self.begun = self.ended = self.extras = self.run = self.run_from = self.step = 0
        self.dealing = self.opened = self.next_is_wild = False
        self.aggressor = self.followed = None
        self.moves, self.round, self.script = [], Round(self), self.play()
        self.resume(None)

    # What the table does

    def resume(self, action):
        try:
            self.wait = self.script.send(action)
        except Uncontested:
            self.wait = Wait("over")
        if self.wait.kind == "over":
            self.finish()

    def finish(self):
        self.wait = Wait("over")
        self.round.end()
        for seat, chips in list(winnings(self)):
            self.stacks[seat] += chips

    def move(self, action=None):
        self.moves.append([self.wait.seat, action])
        self.step += 1
        self.resume(action)

    def kill(self, seat):
        before = self.wait.seat
        self.moves.append([seat, None])
        self.drop(seat)
        if self.wait.shuffle:
            folded = [c for c in self.slots if c.owner == seat and c not in self.wait.slots]
            self.wait.slots += (folded := [card for card in folded if not card.returned])
            self.left += len(folded)
        elif self.wait.kind == "return":
            self.left -= sum(card.owner == seat for card in self.wait.slots)
            self.wait.slots[:] = [card for card in self.wait.slots if card.owner != seat]
        if len(self.live) < 2:
            self.finish()
        elif before is not None or (self.wait.kind != "pause" and not self.wait.slots):
            self.resume(None)
        self.step += self.wait.seat != before

    # Chips

    def amount(self, name):
        if name == "pot":
            return self.pot()
        if name in STAKES:
            return self.stakes[STAKES.index(name)]
        return scaled(self.game, name, unit_of(self.stakes))

    def pot(self):
        return sum(self.put) + self.dead

    def put_in(self, seat, chips):
        chips = min(chips, self.stacks[seat])
        self.stacks[seat] -= chips
        self.put[seat] += chips
        return chips

    def pay_dead(self, seat, chips):
        chips = min(chips, self.stacks[seat])
        self.stacks[seat] -= chips
        self.dead += chips

    def opening(self):
        return self.begun <= self.game.first_bet

    def posts(self, seat):
        return seat in self.live or self.opening()

    def force(self, step):
        if not (self.bomb_pot and self.opening()):
            getattr(self.round, step.type)(step)

    # Cards

    def fold(self, seat):
        self.drop(seat)
        if len(self.live) == 1:
            raise Uncontested

    def drop(self, seat):
        self.live.remove(seat)
        self.waiting[:] = [card for card in self.waiting if card.owner != seat]

    def clockwise(self, first):
        return sorted(self.live, key=lambda seat: (seat - first) % self.size)

    def seats(self, step):
        return [seat for seat in seats_of(step, self.size) if seat in self.live]

    def held(self, seat, cardtype=None):
        cards = [card for card in self.slots if card.owner == seat and not card.discarded]
        return [card for card in cards if cardtype in (None, card.cardtype)]

    def board(self):
        return self.held(None, "community")

    def matching(self, step, seat):
        cards = self.board() if seat is None else self.held(seat)
        return [c for c in cards if matches(step, c.cardtype, c.visibility)]

    def wild(self):
        wild = set(self.game.wild)
        named = [(card.makeswild, card.face) for card in self.slots if card.makeswild]
        for what, face in [*named, ("rank", self.followed)]:
            if face not in (None, JOKER):
                rank, suit = range(face - face % 4, face - face % 4 + 4), range(face % 4, 52, 4)
                wild.update({"rank": rank, "suit": suit, "card": [face]}[what])
        return wild

    def deal(self, seat, cardtype, audience, boards=None, makeswild=None):
        visibility = audience
        if self.opened and cardtype == "player":
            audience = ALL
        boards = words(boards or "")
        card = Slot(
            len(self.slots), seat, cardtype, visibility, audience, self.run, boards, makeswild
        )
        self.slots.append(card)
        self.waiting.append(card)
        self.left -= 1
        return card

    def widen(self, cards, audience):
        for card in cards:
            if card.audience | audience != card.audience and card not in self.waiting:
                self.waiting.append(card)
            card.audience |= audience

    # What the hand waits for

    def ask(self, seat, kind, legal):
        """The seat's action, or None if someone was killed meanwhile."""
        return (yield Wait(kind, seat, legal))

    def insist(self, seat, kind, legal):
        while seat in self.live:
            if action := (yield from self.ask(seat, kind, legal)):
                return action
        return None

    def deliver(self):
        if self.waiting:
            yield Wait("delivery", slots=self.waiting)
            self.waiting = []

    def give_back(self, cards, shuffle):
        yield from self.deliver()
        if cards := [card for card in cards if not card.returned]:
            self.left += len(cards)
            yield Wait("return", slots=cards, shuffle=shuffle)
            for card in cards:
                card.returned = card.discarded = True

    def muck(self):
        return [c for c in self.slots if c.discarded or c.owner not in (None, *self.live)]

    # The steps

    def play(self):
        self.round.dead_ante(range(self.size), self.bomb_pot)
        if len(self.live) == 1:
            for step in self.game.steps[: self.game.first_bet]:
                if step.type in ("ante", "blinds"):
                    self.force(step)
            yield Wait("over")
        yield from self.run_steps(0)
        if self.run:
            yield from self.deliver()
            self.run = 2
            yield from self.run_steps(self.run_from)
        yield from self.showdown()
        yield Wait("over")

    def run_steps(self, start):
        self.begun = self.ended = start
        for step in self.game.steps[start:]:
            if step.type != "dealcard" or step.street:
                yield from self.deliver()
            self.begun += 1
            if step.type in ("ante", "blinds"):
                self.force(step)
            elif step.type == "bet":
                yield from self.bet(step)
            elif step.type == "wait":
                yield from self.pause(step)
            elif self.seats(step):
                yield from getattr(self, step.type)(step)
            self.ended = self.begun

    def pause(self, step):
        if step.seconds:
            yield Wait("pause")

    def bet(self, step):
        first = self.begun - 1 == self.game.first_bet
        if not self.seats(step):
            return
        if not (first and self.bomb_pot):
            yield from self.round.play(step)
        self.round.end()
        undecided = any(map(self.decides, self.game.steps[self.begun :]))
        if self.opened or undecided or len(self.round.able()) > 1:
            return
        twice = needs.run_out(self.game, self.begun)
        if 0 < 2 * twice <= self.left and set(self.live) <= set(self.run_twice):
            self.run, self.run_from = 1, self.begun
        self.open_hands()
        yield from self.deliver()

    def decides(self, step):
        offers = any(rule.then != "pay" and rule.amount for rule in self.game.rules)
        return step.type in ("discard", "expose") or (step.upcards and offers)

    def open_hands(self):
        self.opened = True
        for seat in self.live:
            self.widen(self.held(seat, "player"), ALL)

    def dealcard(self, step):
        def takers():
            return self.seats(step) if step.to_players else [None]

        sort = step.cardtype, step.cardvisibility
        if step.ifshort == "reshuffle" and self.left < step.count * len(takers()):
            self.dealing = True
            yield from self.give_back(self.muck(), shuffle=True)
            self.dealing = False
        seats = takers()
        if step.ifshort == "community" and self.left < step.count * len(seats):
            seats, sort = [None], ("community", ALL)
        cards = [
            self.deal(seat, *sort, step.board, step.makeswild)
            for seat in seats
            for _ in range(step.count)
        ]
        if step.upcards and self.game.rules and seats != [None]:
            yield from self.deliver()
            for card in cards:
                if card.face is not None:
                    yield from self.face_up(card)

    def face_up(self, card):
        seat, rules = card.owner, [rule for rule in self.game.rules if card.face in rule.faces]
        if any(rule.then == "nextiswild" for rule in rules):
            self.followed, self.next_is_wild = None, True
        elif self.next_is_wild:
            self.followed, self.next_is_wild = card.face, False
        for rule in rules:
            if seat not in self.live:
                return
            if rule.then == "pay":
                self.pay_dead(seat, self.amount(rule.amount))
            elif rule.then == "payorfold" or (rule.then == "extracard" and self.left):
                yield from self.offer(seat, rule)

    def offer(self, seat, rule):
        if rule.amount:
            if not self.stacks[seat]:
                return
            yield from self.deliver()
            action = yield from self.insist(seat, rule.then, one_of("accept", "decline"))
            if action == ["decline"] and rule.then == "payorfold":
                self.fold(seat)
            if action != ["accept"]:
                return
            self.pay_dead(seat, self.amount(rule.amount))
        if rule.then == "extracard":
            self.extras += 1
            self.deal(seat, "player", rule.cardvisibility)

    def pick(self, seat, kind, cards, least, most):
        numbers = {card.number for card in cards}

        def legal(_, action):
            picked = action[1] if action[0] == kind else [None]
            differ = len(set(picked)) == len(picked) and set(picked) <= numbers
            return differ and min(least, len(cards)) <= len(picked) <= most

        action = (yield from self.insist(seat, kind, legal)) if cards and most else None
        return [self.slots[number] for number in action[1]] if action else []

    def discard(self, step):
        self.dealing, thrown = True, []
        for seat in self.seats(step):
            cards = self.matching(step, seat)
            picked = yield from self.pick(
                seat, "discard", cards, step.mindiscards, step.maxdiscards
            )
            thrown += picked
            for card in picked:
                card.discarded = True

        def put_back():
            if step.ifshort == "reshuffle" and not step.returns:
                return self.give_back(self.muck(), shuffle=True)
            own = [card for card in thrown if card.owner in self.live]
            if not step.shuffleondiscardreturn:
                return self.give_back(own, shuffle=False)
            folded = [card for card in self.slots if card.owner not in (None, *self.live)]
            return self.give_back(own + folded, shuffle=True)

        returned = step.returns and not step.shuffleondiscardreturn
        if returned:
            yield from put_back()
        for old in thrown if step.redealcardtype else []:
            if old.owner in self.live and not self.left:
                returned = True
                yield from put_back()
            if old.owner in self.live:
                audience = step.redealcardvisibility
                audience = old.visibility if audience is None else audience
                if step.redealcardtype == "community":
                    self.deal(None, "community", audience and ALL)
                else:
                    self.deal(old.owner, step.redealcardtype, audience)
        self.dealing = False
        if step.returns and thrown and not returned:
            yield from put_back()

    def expose(self, step):
        chosen = []
        for seat in self.seats(step):
            cards = [card for card in self.matching(step, seat) if card.visibility != ALL]
            chosen += yield from self.pick(seat, "expose", cards, step.count, step.count)
        self.widen([card for card in chosen if card.owner in self.live], ALL)
        for card in chosen:
            card.visibility = ALL

    def changecard(self, step):
        seats = self.seats(step)
        for seat in [None] if step.cardtype == "community" else seats:
            for card in self.matching(step, seat)[: step.maxchanges]:
                card.cardtype = step.newcardtype or card.cardtype
                if step.newcardvisibility is not None:
                    card.visibility = step.newcardvisibility
                audience = card.visibility
                if card.cardtype == "community":
                    card.owner, audience = None, (audience | card.audience) and ALL
                elif seat is None and card.cardtype == "player":
                    card.owner = seats[0]
                self.widen([card], audience)
                if self.opened and card.cardtype == "player":
                    self.widen([card], ALL)
        yield from ()

    def showdown(self):
        yield from self.deliver()
        self.round.end()
        self.ended -= 1  # For the cards needed, the showdown is part of the last step.
        self.widen(self.board(), ALL)
        if len(self.round.able()) < len(self.live):
            self.open_hands()
        yield from self.deliver()
        for seat in self.clockwise(self.aggressor if self.aggressor in self.live else 0):
            cards = self.held(seat, "player")
            if any(card.audience != ALL for card in cards):
                action = yield from self.insist(seat, "show", one_of("show", "muck"))
                if action == ["muck"]:
                    self.fold(seat)
                elif action:
                    self.widen(cards, ALL)
                    yield from self.deliver()
