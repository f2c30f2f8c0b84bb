"""The cards that an all-in between two players still needs, kept until both open their locks."""

from collections.abc import Sequence

from gmpy2 import mpz
from msgspec import Struct

from mentalpoker.deck.hand_cards import HandCards
from mentalpoker.deck.position import KeyName
from mentalpoker.sra.group import Group
from mentalpoker.sra.keys import check_keys, check_unlocked, read_keys, unlock


class LockedCard(Struct, frozen=True, array_like=True):
    slot: int  # the one that it is, or will be
    job: bytes  # with `number`, it names its holders' keys
    number: int
    element: bytes  # with every open lock taken off
    locks: tuple[bytes, bytes]  # the two players' commitments; empty for a lock that is open


def locked_cards(cards: HandCards) -> tuple[LockedCard, ...] | None:
    """None if the two live players could not finish the hand without a new deck."""
    rest, live, group = cards.rest_of_hand(), cards.live, cards.group
    if rest is None or any(position.orphaned(live) for position in rest.values()):
        return None
    kept = []
    for slot, at in sorted(rest.items()):
        first, second = (
            group.encode_elements([at.locks[seat]]) if seat in at.unopened() else b""
            for seat in live
        )
        element = group.encode_elements([unlock(group, at.element, at.opened.values())])
        kept.append(LockedCard(slot, *at.key_name, element, (first, second)))
    return tuple(kept)


def key_names(cards: Sequence[LockedCard], side: int) -> list[KeyName]:
    """The keys that the first (0) or second (1) player has to open, in order."""
    return [KeyName(card.job, card.number) for card in cards if card.locks[side]]


def check_opening(cards: Sequence[LockedCard], side: int, group: Group, data: bytes) -> None:
    """Raises ProofError unless these are all of that player's keys."""
    locks = group.decode_elements(b"".join(card.locks[side] for card in cards))
    check_keys(group, locks, read_keys(group, data, len(locks)))


def unlocked(
    group: Group, cards: Sequence[LockedCard], openings: Sequence[bytes], deck_size: int
) -> dict[int, int]:
    """Each slot's physical card, given both players' checked keys."""
    sides = [iter(group.decode_scalars(data)) for data in openings]
    keys: list[list[mpz]] = [
        [next(side) for side, lock in zip(sides, card.locks, strict=True) if lock] for card in cards
    ]
    elements = group.decode_elements(b"".join(card.element for card in cards))
    physical = check_unlocked(group, elements, keys, deck_size)
    return {card.slot: index for card, index in zip(cards, physical, strict=True)}
