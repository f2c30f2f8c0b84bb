"""A job is a run of proved passes, one per player and stage, that ends in fresh positions.

a deck:              shuffle, relock
a deck in mid-hand:  shuffle, copy (to strike out the cards still in play), relock
returned discards:   relock
"""

from collections.abc import Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple

from gmpy2 import mpz

from mentalpoker.deck.position import SHUFFLE_KEY, KeyName, Position
from mentalpoker.deck.proof_checker import Elements, ProofChecker
from mentalpoker.sra.challenges import Context
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import Group
from mentalpoker.sra.keys import unlock
from mentalpoker.sra.relock import Relock
from mentalpoker.sra.shuffle import Shuffle


class Stage(Enum):
    SHUFFLE = auto()
    COPY = auto()
    RELOCK = auto()


class ShuffleTask(NamedTuple):
    context: Context
    cards: tuple[int, ...]
    shuffled: Elements  # empty for the first pass
    key: KeyName

    def deck(self, group: Group) -> Elements:
        # Card codes are slow to derive, so not before someone proves or checks.
        if self.shuffled:
            return self.shuffled
        codes = group.card_codes(max(self.cards) + 1)
        return tuple(codes[card] for card in self.cards)


class RelockTask(NamedTuple):
    context: Context
    elements: Elements
    commitments: Elements
    old_keys: tuple[KeyName, ...]
    new_keys: tuple[KeyName, ...]


class Job:
    """`cards` are the physical cards to shuffle, and `count` how many of them to relock.

    `sources` are positions to strike out of that deck or, with no cards, to relock. Every lock
    on them that is not one of `players`' must be open.
    """

    def __init__(
        self,
        checker: ProofChecker,
        table_id: bytes,
        name: bytes,
        players: Mapping[int, bytes],
        cards: Sequence[int],
        count: int,
        sources: Sequence[Position] = (),
    ) -> None:
        self.name = name
        self.players = dict(players)
        self.cards = tuple(cards)
        self.step = 0
        self.shuffled: Elements = ()
        self.shuffle_locks: dict[int, mpz] = {}
        self.positions: list[Position] = []
        self.checker = checker
        self.table_id = table_id
        self._count = count
        self.sources = list(sources)
        self._elements = tuple(self._without_outsiders(source) for source in sources)
        self._origins = [source.origin for source in sources]
        self._locks: dict[int, Elements] = {}
        stages = [Stage.SHUFFLE] * bool(cards) + [Stage.COPY] * bool(cards and sources)
        self._passes = [(stage, seat) for stage in [*stages, Stage.RELOCK] for seat in players]

    @property
    def steps(self) -> int:
        return len(self._passes)

    @property
    def due(self) -> int | None:
        """Whose pass is next; None when the job is done."""
        return self._passes[self.step][1] if self.step < self.steps else None

    def task(self) -> ShuffleTask | RelockTask:
        """What the next pass must prove, for its author and its checkers alike."""
        stage, seat = self._passes[self.step]
        context = Context(self.table_id, self.name, self.step, self.players[seat])
        shuffle_key = KeyName(self.name, SHUFFLE_KEY)
        if stage is Stage.SHUFFLE:
            return ShuffleTask(context, self.cards, self.shuffled, shuffle_key)
        size = len(self._elements)
        if stage is Stage.RELOCK and self.cards:
            commitments, old_keys = (self.shuffle_locks[seat],) * size, (shuffle_key,) * size
        else:
            commitments = tuple(source.locks[seat] for source in self.sources)
            old_keys = tuple(source.key_name for source in self.sources)
        numbers = [SHUFFLE_KEY] * size if stage is Stage.COPY else range(size)
        new_keys = tuple(KeyName(self.name, number) for number in numbers)
        return RelockTask(context, self._elements, commitments, old_keys, new_keys)

    def take(self, proof: Shuffle | Relock) -> None:
        """Check the next pass and move on, or raise ProofError and change nothing."""
        stage, seat = self._passes[self.step]
        task = self.task()
        if isinstance(task, ShuffleTask) and isinstance(proof, Shuffle):
            step = task.context, task.deck(self.checker.group), (), proof
            self.shuffled, (self.shuffle_locks[seat],) = self.checker.check(step)
        elif isinstance(task, RelockTask) and isinstance(proof, Relock):
            elements, locks = self.checker.check(
                (task.context, task.elements, task.commitments, proof)
            )
            if stage is Stage.COPY and any(lock != self.shuffle_locks[seat] for lock in locks):
                raise ProofError("a copy is not relocked to its author's shuffle key")
            self._elements, self._locks[seat] = elements, locks
        else:
            raise ProofError("it is the wrong kind of pass")
        self.step += 1
        if self.due is None:
            self._finish()
        elif stage is not Stage.RELOCK and self._passes[self.step][0] is Stage.RELOCK:
            self._strike_out_copies()

    def commitments(self, seat: int) -> list[mpz]:
        """To every key that this seat made here, in the order of the end-of-hand reveal."""
        shuffle_lock = [self.shuffle_locks[seat]] if self.cards else []
        return [*shuffle_lock, *self._locks[seat]]

    def fingerprint(self) -> bytes:
        """Its name and every commitment of a finished job, for a digest to cover."""
        locks = (lock for seat in self.players for lock in self.commitments(seat))
        return self.name + self.checker.group.encode_elements(locks)

    def _without_outsiders(self, source: Position) -> mpz:
        keys = [source.opened[seat] for seat in source.locks if seat not in self.players]
        return unlock(self.checker.group, source.element, keys) if keys else source.element

    def _strike_out_copies(self) -> None:
        copies = set(self._elements)
        kept = [index for index, element in enumerate(self.shuffled) if element not in copies]
        self._origins = [KeyName(self.name, index) for index in kept[: self._count]]
        self._elements = tuple(self.shuffled[index] for index in kept[: self._count])

    def _finish(self) -> None:
        for index, (element, origin) in enumerate(zip(self._elements, self._origins, strict=True)):
            locks = {seat: self._locks[seat][index] for seat in self.players}
            self.positions.append(Position(element, locks, KeyName(self.name, index), origin))
