"""Antes, blinds and betting rounds: docs/game-format.md."""

from tests.support.reference.game import ALL, blinds, one_pays, seats_of
from tests.support.reference.ranking import LOW, height, showing


class Round:
    """The live bets from the end of one betting round to the end of the next."""

    def __init__(self, hand):
        self.hand, self.bets = hand, [0] * hand.size
        self.posts = [0] * hand.size  # What each seat was asked for, even if it is short.
        self.level = self.full = self.count = 0
        self.last_blind = None

    def bet(self, seat, chips):
        self.bets[seat] += self.hand.put_in(seat, chips)

    def post(self, seat, chips):
        if self.hand.posts(seat):
            self.posts[seat] += chips
            self.bet(seat, chips)

    def make_up(self, payer, chips):
        for seat in self.hand.making_up if self.hand.opening() else []:
            if seat != payer:
                self.hand.pay_dead(seat, chips)

    def ante(self, step):
        hand, chips = self.hand, self.hand.amount(step.amount)
        named = seats_of(step, hand.size)
        seats = list(filter(hand.posts, named))
        if step.call:
            self.last_blind = None
            for seat in seats:
                self.post(seat, chips)
        elif not one_pays(step):
            self.dead_ante(seats, chips)
        elif seats:
            hand.pay_dead(seats[0], chips)
        if one_pays(step):
            self.make_up(named[0], chips)

    def dead_ante(self, seats, chips):
        self.give_back([self.hand.put_in(s, chips * (s in seats)) for s in range(self.hand.size)])

    def blinds(self, step):
        hand, (small, big) = self.hand, blinds(self.hand.size)
        half, chips = hand.amount("smallblind"), hand.amount("bigblind")
        self.post(small, half)
        self.post(big, chips)
        self.count, self.last_blind = 1, big
        if (step.straddle or hand.straddle) and 2 in hand.live and hand.stacks[2] >= 2 * chips:
            self.full, self.count, self.last_blind = 2 * chips, 2, 2
            self.post(2, self.full)
        for seat in hand.coming_in if hand.opening() else []:
            if seat not in (big, self.last_blind):
                self.post(seat, chips - half if seat == small else chips)
        self.make_up(small, half)

    def opener(self, step):
        hand, rule = self.hand, step.opener or ("worstshowing" if step.bringin else "afterblinds")
        if step.seat is not None:
            return seats_of(step, hand.size)[0]
        if rule == "afterblinds":
            largest = max(range(hand.size), key=lambda seat: (self.posts[seat], seat))
            return (largest if self.last_blind is None else self.last_blind) + 1
        judge = hand.game.hands[0]
        up = {s: [c.face for c in hand.held(s, "player") if c.visibility == ALL] for s in hand.live}
        worth = {s: showing(hand.game, judge, up[s], hand.wild()) for s in up if up[s]}
        if rule == "leftofdealer" or not worth:
            return 0
        if rule == "bestshowing":
            return max(worth, key=worth.get)
        sign = -1 if judge.ranking in LOW else 1
        top = {seat: max(height(hand.game, judge, face) for face in up[seat]) for seat in worth}
        return min(worth, key=lambda seat: (worth[seat], sign * top[seat]))

    def able(self):
        return [seat for seat in self.hand.live if self.hand.stacks[seat]]

    def to_call(self, seat):
        level = self.level
        if self.able() == [seat]:
            level = min(level, max(self.bets[other] for other in self.hand.live))
        return max(0, min(level - self.bets[seat], self.hand.stacks[seat]))

    def must_act(self, seat):
        if seat not in self.able():
            return False
        return self.to_call(seat) or (seat not in self.acted and len(self.able()) > 1)

    def play(self, step):
        hand, self.step = self.hand, step
        self.least, self.most = hand.amount(step.minbet), hand.amount(step.maxbet or 0)
        self.limit = step.limit or ("spread" if self.most or hand.amount("maxbet") else "no")
        if self.limit == "spread":
            self.most = self.most or hand.amount("maxbet")
        self.level = max(self.posts)
        self.most = (
            self.least if self.limit == "fixed" else self.most and max(self.most, self.least)
        )
        self.set_full(max(self.full, self.least))
        self.acted, self.completing = {}, False  # The level at which each seat last acted.
        seat = self.opener(step)
        if step.seat is not None:
            self.acted = {other: None for other in hand.live if other != seat}
        self.bring_in = bool(step.bringin) and not self.level
        hand.aggressor = None
        while waiting := [s for s in hand.clockwise(seat) if self.must_act(s)]:
            seat = waiting[0]
            if action := (yield from hand.ask(seat, "bet", self.legal)):
                self.make(seat, *action)
                seat += 1

    def set_full(self, chips):
        self.full = min(chips, self.most or chips)

    def base(self):
        """The bet that a raise is added to."""
        if self.bring_in and self.hand.amount("bringin") >= self.least:
            return self.hand.amount("bringin")
        return 0 if self.completing else self.level

    def raises(self, seat):
        hand, all_in = self.hand, self.bets[seat] + self.hand.stacks[seat]
        since = self.acted.get(seat)
        closed = since is not None and not self.is_full(self.level - since)
        answerable = any(self.bets[s] + hand.stacks[s] > self.level for s in hand.live if s != seat)
        capped = 0 < (self.step.betcap or 0) <= self.count
        if closed or capped or all_in <= self.level or not answerable:
            return range(0)
        base = self.base()
        low, high = base + self.full, all_in
        if self.limit == "pot":
            high = max(low, self.level + hand.pot() + self.level - self.bets[seat])
        if self.most:
            high = min(high, base + self.most)
        return range(min(low, high, all_in), min(high, all_in) + 1)

    def is_full(self, added):
        return added * (2 if self.most == self.least else 1) >= self.full

    def legal(self, seat, action):
        if action[0] == "raise":
            brought = self.hand.amount("bringin") if self.bring_in else 0
            return action[1] in self.raises(seat) and action[1] > brought
        if self.bring_in:
            return action == ["bring-in"]
        owed = self.to_call(seat)
        return action in (["fold"], ["call", owed] if owed else ["check"])

    def make(self, seat, kind, chips=0):
        if kind == "fold":
            self.hand.fold(seat)
        elif kind == "bring-in":
            self.level = self.hand.amount("bringin")
            self.bet(seat, self.level)
            self.completing = self.level < self.least
        elif kind == "raise":
            added = chips - self.base()
            if self.is_full(added):
                self.count, self.acted = self.count + 1, {}
                self.set_full(max(added, self.full))
            self.level, self.hand.aggressor, self.completing = chips, seat, False
            self.bet(seat, chips - self.bets[seat])
        else:
            self.bet(seat, chips)
        self.acted[seat], self.bring_in = self.level, False

    def give_back(self, bets):
        second, top = sorted(bets)[-2:]
        if bets.index(top) in self.hand.live:
            self.hand.put_in(bets.index(top), second - top)

    def end(self):
        self.give_back(self.bets)
        self.hand.round = Round(self.hand)
