"""The size of a relock: "How many cards a hand can need" in docs/dealing.md."""

from collections import Counter
from functools import cache

from tests.support.reference.game import ALL, NOBODY, matches, seats_of


class Pile:
    def __init__(self):
        self.total, self.sorts = 0, Counter()

    def may_hold(self, sort, count):
        self.sorts[sort] = max(self.sorts[sort], min(self.sorts[sort] + count, self.total))

    def add(self, sort, count):
        self.total += count
        self.may_hold(sort, count)

    def find(self, step, most):
        most = min(most, self.total)
        found = {s: min(n, most) for s, n in self.sorts.items() if n and matches(step, *s)}
        return found, min(sum(found.values()), most)


@cache
def discards(game, size):
    """For each `discard` step, the most that any seat could discard."""
    piles, board, most = [Pile() for _ in range(size)], Pile(), {}

    def to_board(audience, count):
        board.add(("community", ALL), count)
        if audience == NOBODY:
            board.may_hold(("community", NOBODY), count)

    def deal(step, seats):
        sort = step.cardtype, step.cardvisibility
        if step.cardtype == "community":
            to_board(step.cardvisibility, step.count)
        for pile in seats if step.to_players else []:
            pile.add(sort, step.count)
            for rule in extra_rules(game) if step.upcards else []:
                pile.add(("player", rule.cardvisibility), step.count)
        if step.ifshort == "community":
            to_board(ALL, step.count)

    def discard(step, pile):
        found, picked = pile.find(step, step.maxdiscards)
        most[step] = max(most.get(step, 0), picked)
        if not step.redealcardtype:
            if set(found) == set(+pile.sorts):
                pile.total = max(0, pile.total - step.mindiscards)
            return
        for old, count in found.items():
            audience = old[1] if step.redealcardvisibility is None else step.redealcardvisibility
            if step.redealcardtype == "community":
                to_board(audience, count)
            elif (step.redealcardtype, audience) != old:
                pile.may_hold((step.redealcardtype, audience), count)

    def change(step, pile, first):
        found, picked = pile.find(step, step.maxchanges)
        if len(found) == 1 or picked == pile.total:
            pile.sorts.subtract(found)
        for (cardtype, audience), count in found.items():
            audience = audience if step.newcardvisibility is None else step.newcardvisibility
            sort = step.newcardtype or cardtype, audience
            if sort[0] == "community" and pile is not board:
                to_board(sort[1], count)
            elif sort[0] == "player" and pile is board:
                first.add(sort, count)
            elif sort[0] == "community" or pile is not board:
                pile.may_hold(sort, count)

    for step in game.steps:
        seats = [piles[index] for index in seats_of(step, size)]
        if step.type == "dealcard":
            deal(step, seats)
        elif step.type == "changecard" and step.cardtype == "community":
            change(step, board, seats[0])
        else:
            for pile in seats:
                if step.type == "discard":
                    discard(step, pile)
                elif step.type == "changecard":
                    change(step, pile, pile)
                elif step.type == "expose":
                    for (cardtype, _), count in pile.find(step, step.count)[0].items():
                        pile.may_hold((cardtype, ALL), count)
    return most


def of_step(game, size, step, live):
    seats = live if step.seat is None else 1
    if step.type == "dealcard":
        return step.count * (seats if step.to_players else 1)
    return discards(game, size)[step] * seats if step.redealcardtype else 0


def extra_rules(game):
    return [rule for rule in game.rules if rule.then == "extracard"]


def extras(game, size):
    upcards = sum(of_step(game, size, step, size) for step in game.steps if step.upcards)
    if any(step.returns or step.ifshort == "reshuffle" for step in game.steps):
        return upcards * len(extra_rules(game))
    return sum(
        min(upcards, sum(face in rule.faces for face in game.deck)) for rule in extra_rules(game)
    )


def run_out(game, start):
    """The cards dealt from step `start` on if that is a run-out, and otherwise 0."""
    deals = [step for step in game.steps[start:] if step.type not in ("bet", "wait")]
    plain = all(
        step.type == "dealcard" and not (step.to_players or step.makeswild) and step.seat is None
        for step in deals
    )
    after_bet = start > 0 and game.steps[start - 1].type == "bet"
    board = any(step.cardtype == "community" for step in deals)
    return sum(step.count for step in deals) if after_bet and plain and board else 0


def largest_run_out(game, start):
    return max((run_out(game, at) for at in range(start, len(game.steps))), default=0)


def capped(game, need, left):
    recycles = any(step.returns and not step.shuffleondiscardreturn for step in game.steps)
    return need if recycles else min(need, left)


def first_deck(game, size, run_twice):
    need = sum(of_step(game, size, step, size) for step in game.steps) + extras(game, size)
    need += largest_run_out(game, 0) if run_twice else 0
    return capped(game, need, len(game.deck))


def later(hand):
    game, size = hand.game, hand.size
    steps = game.steps[hand.begun - hand.dealing :]
    need = sum(of_step(game, size, step, len(hand.live)) for step in steps)
    if any(step.upcards for step in game.steps[hand.ended :]):
        need += max(0, extras(game, size) - hand.extras)
    if hand.run == 1:
        need += run_out(game, hand.run_from)
    elif hand.run == 0 and hand.run_twice:
        need += largest_run_out(game, hand.begun)
    return capped(game, need, hand.left)
