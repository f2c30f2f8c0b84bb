"""The end-of-hand key reveal at an open table, and the check that every peer makes of it."""

import hashlib
from collections.abc import Iterable

from gmpy2 import mpz
from msgspec import Struct

from games.cards import Card
from mentalpoker.deck.hand_cards import HandCards
from mentalpoker.deck.position import SHUFFLE_KEY, KeyName
from mentalpoker.sra.errors import ProofError
from mentalpoker.sra.group import Group
from mentalpoker.sra.keys import read_keys


class OwedReveal(Struct, frozen=True, array_like=True):
    """The keys that a player has yet to reveal: small enough to carry from hand to hand."""

    hand: int
    tag: bytes  # that hand's, which the reveal must name
    jobs: tuple[tuple[bytes, bool, int], ...]  # name, whether it has a shuffle, positions
    commitments: bytes  # their digest

    def key_names(self) -> list[KeyName]:
        return [
            KeyName(job, number)
            for job, shuffled, count in self.jobs
            for number in [SHUFFLE_KEY] * shuffled + list(range(count))
        ]

    def check(self, group: Group, data: bytes) -> dict[KeyName, mpz]:
        """The revealed keys by name, or ProofError."""
        names = self.key_names()
        keys = read_keys(group, data, len(names))
        if _digest(group, map(group.powers.of_generator, keys)) != self.commitments:
            raise ProofError("a key does not match its commitment")
        return dict(zip(names, keys, strict=True))


def owed_reveal(cards: HandCards, hand: int, tag: bytes, seat: int) -> OwedReveal:
    jobs = [job for job in cards.jobs if seat in job.players]
    return OwedReveal(
        hand,
        tag,
        tuple((job.name, bool(job.cards), len(job.positions)) for job in jobs),
        _digest(cards.group, (lock for job in jobs for lock in job.commitments(seat))),
    )


def audit(cards: HandCards, keys: dict[int, dict[KeyName, mpz]]) -> dict[int, Card]:
    """Unlock every deck of the hand: each card once, each face-up card as it was played.

    Returns the face of every slot. The proofs already guarantee this, so a ProofError here would
    mean a fault in them, and names nobody.
    """
    faces = cards.hand.game.deck
    physical: dict[KeyName, int] = {}
    for job in cards.jobs:
        if job.cards:
            shuffle_keys = tuple(keys[seat][KeyName(job.name, SHUFFLE_KEY)] for seat in job.players)
            deck = job.checker.unlock_deck(job.shuffled, shuffle_keys, len(faces))
            if sorted(deck) != sorted(job.cards):
                raise ProofError("a deck does not hold each of its cards once")
            physical |= {KeyName(job.name, index): card for index, card in enumerate(deck)}
    if any(physical[cards.at[slot].origin] != card for slot, card in cards.physical.items()):
        raise ProofError("a card was not played as it lay in the deck")
    return {slot: faces[physical[position.origin]] for slot, position in cards.at.items()}


def _digest(group: Group, commitments: Iterable[mpz]) -> bytes:
    return hashlib.sha256(group.encode_elements(commitments)).digest()
