"""One player's honest shuffle and relock, as a start for tests."""

import random

from mentalpoker.sra.challenges import Context
from mentalpoker.sra.relock import check_relock, prove_relock
from mentalpoker.sra.shuffle import check_shuffle, prove_shuffle

CONTEXT = Context(b"table", b"deck 1", 2, b"author")


class ShufflePass:
    def __init__(self, group, cards=5, seed=0):
        self.group = group
        self.rng = random.Random(seed)
        self.deck = group.card_codes(cards)
        self.key = group.random_keys(self.rng, 1)[0]

    def prove(self, prover=prove_shuffle):
        return prover(self.group, CONTEXT, self.deck, self.key, self.rng)

    def check(self, shuffle, context=CONTEXT):
        return check_shuffle(self.group, context, self.deck, shuffle)


class RelockPass:
    def __init__(self, group, cards=5, seed=0):
        before = ShufflePass(group, cards, seed)
        self.group = group
        self.rng = before.rng
        self.elements, commitment = before.check(before.prove())
        self.commitments = [commitment] * cards
        self.old_keys = [before.key] * cards
        self.new_keys = group.random_keys(self.rng, cards)

    def prove(self, prover=prove_relock):
        before = self.group, CONTEXT, self.elements, self.commitments
        return prover(*before, self.old_keys, self.new_keys, self.rng)

    def check(self, relock, context=CONTEXT):
        return check_relock(self.group, context, self.elements, self.commitments, relock)
