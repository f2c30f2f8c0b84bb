"""Jobs, their passes and the positions that they make: docs/dealing.md."""

from dataclasses import dataclass, field
from functools import cache

from tests.support.reference.messages import Misconduct
from tests.support.sra.reference import Reference

GROUP = Reference(b"mentalpoker test group", 16, 8, 3, 6430)
L, S = GROUP.L, GROUP.S


@cache
def code(card):
    return GROUP.hashed(b"card", card).to_bytes(L)


def cut(data, size):
    return [data[at : at + size] for at in range(0, len(data), size)]


def scalar(key):
    if len(key) != S or not 0 < int.from_bytes(key) < GROUP.q:
        raise Misconduct
    return int.from_bytes(key)


def commit(key):
    return pow(GROUP.g, scalar(key), GROUP.p).to_bytes(L)


def unlock(element, keys):
    number = int.from_bytes(element)
    for key in keys:
        number = pow(number, pow(scalar(key), -1, GROUP.q), GROUP.p)
    return number.to_bytes(L)


@dataclass(eq=False)
class Position:
    job: bytes
    index: int
    element: bytes
    commitments: dict
    number: int = 0
    slot: object = None  # The slot that took it, which may have lost it since.
    keys: dict = field(default_factory=dict)  # The opened locks.
    sealed: set = field(default_factory=set)
    answered: set = field(default_factory=set)
    rejected: set = field(default_factory=set)
    holders: set | None = None

    def closed(self):
        return self.commitments.keys() - self.keys.keys()

    def bare(self, keeping=()):
        """The element without its opened locks, except those of the seats in `keeping`."""
        return unlock(self.element, [key for s, key in self.keys.items() if s not in keeping])


class Job:
    """With `cards` it makes a new deck of them; without, it only relocks its sources."""

    def __init__(self, name, players, cards=None, sources=(), count=0):
        self.name, self.players, self.sources, self.count = name, sorted(players), sources, count
        self.shuffles = cards is not None
        self.stages = (
            ["shuffle", *["copy"] * bool(sources), "relock"] if self.shuffles else ["again"]
        )
        self.elements = [code(card) for card in cards or []]
        self.passes, self.shuffle_keys, self.commitments = [], {}, {}
        self.copies = [source.bare(keeping=players) for source in sources]

    def next_seat(self):
        done = len(self.passes) == len(self.stages) * len(self.players)
        return None if done else self.players[len(self.passes) % len(self.players)]

    def take(self, table_id, said):
        stage, seat = self.stages[len(self.passes) // len(self.players)], said.seat
        if (said.kind == "Shuffled") != (stage == "shuffle"):
            raise Misconduct
        context = table_id, self.name, len(self.passes), said.author
        elements, commitments = cut(said.proof[0], L), cut(said.proof[1], L)
        try:
            if stage == "shuffle":
                GROUP.check_shuffle(context, b"".join(self.elements), *said.proof)
                self.elements, self.shuffle_keys[seat] = elements, commitments[0]
            elif stage == "relock":
                old = self.unused()[: self.count] if seat == self.players[0] else self.elements
                check_relock(context, old, [self.shuffle_keys[seat]] * len(old), said.proof)
                self.elements, self.commitments[seat] = elements, commitments
            else:
                old = [source.commitments[seat] for source in self.sources]
                check_relock(context, self.copies, old, said.proof)
                if stage == "again":
                    self.elements, self.commitments[seat] = elements, commitments
                else:
                    assert set(commitments) == {self.shuffle_keys[seat]}
                self.copies = elements
        except AssertionError:
            raise Misconduct from None
        self.passes.append(said.signed)

    def unused(self):
        return [element for element in self.elements if element not in self.copies]

    def positions(self):
        return [
            Position(self.name, at, element, {s: self.commitments[s][at] for s in self.players})
            for at, element in enumerate(self.elements)
        ]

    def commitments_of(self, seat):
        return self.shuffle_keys.get(seat, b"") + b"".join(self.commitments[seat])


def check_relock(context, elements, commitments, proof):
    if elements:
        GROUP.check_relock(context, b"".join(elements), b"".join(commitments), *proof)
    else:
        assert not any(proof)
