"""Honest passes are accepted, do what they claim, and give nothing away."""

from collections import Counter

import msgspec
import pytest
from gmpy2 import mpz

from mentalpoker.sra.keys import check_keys, check_unlocked, unlock
from mentalpoker.sra.relock import Relock, read_relock
from mentalpoker.sra.shuffle import Shuffle, read_shuffle
from tests.support.sra.passes import RelockPass, ShufflePass
from tests.support.sra.small import small_group


@pytest.mark.parametrize("cards", [1, 2, 3, 52, 53])
def test_a_shuffle_locks_every_card_with_the_committed_key(group, cards):
    player = ShufflePass(group, cards)
    shuffle = msgspec.msgpack.decode(msgspec.msgpack.encode(player.prove()), type=Shuffle)
    deck, commitment = player.check(shuffle)
    assert (deck, commitment) == read_shuffle(group, shuffle)
    assert commitment == pow(group.g, player.key, group.p)
    assert sorted(deck) == sorted(pow(code, player.key, group.p) for code in player.deck)


def test_a_shuffle_of_many_decks():
    player = ShufflePass(small_group(), 52 * 255)
    assert len(set(player.check(player.prove())[0])) == 52 * 255


def test_every_order_is_as_likely():
    player = ShufflePass(small_group(), 3)
    orders = Counter(player.prove().deck for _ in range(1200))
    assert len(orders) == 6
    assert all(150 < times < 250 for times in orders.values())


@pytest.mark.parametrize("make", [ShufflePass, RelockPass])
def test_no_part_of_a_proof_repeats_when_the_secrets_do(group, make):
    player = make(group, 1)  # With one card, both proofs have the same statement and witness.
    first, second = player.prove(), player.prove()
    for field, decode in (
        ("announcement", group.decode_elements),
        ("answers", group.decode_scalars),
    ):
        assert not set(decode(getattr(first, field))) & set(decode(getattr(second, field)))


@pytest.mark.parametrize("cards", [1, 17])
@pytest.mark.parametrize("old", ["equal", "different", "none"])
@pytest.mark.parametrize("new", ["equal", "different"])
def test_a_relock_swaps_each_key(group, cards, old, new):
    player, codes = RelockPass(group, cards), group.card_codes(cards)
    if old != "equal":
        player.old_keys = group.random_keys(player.rng, cards)
    if old == "none":
        player.old_keys = [mpz(1)] * cards
    if new == "equal":
        player.new_keys = player.new_keys[:1] * cards

    def state(keys):
        elements = tuple(pow(code, key, group.p) for code, key in zip(codes, keys, strict=True))
        return elements, tuple(pow(group.g, key, group.p) for key in keys)

    player.elements, player.commitments = state(player.old_keys)
    relock = msgspec.msgpack.decode(msgspec.msgpack.encode(player.prove()), type=Relock)
    assert player.check(relock) == read_relock(group, relock) == state(player.new_keys)


def test_a_relock_of_nothing(group):
    player = RelockPass(group)
    player.elements = player.commitments = player.old_keys = player.new_keys = []
    assert player.check(player.prove()) == ((), ())


def test_three_players_deal_and_audit_a_deck(group):
    deck, relockers, keys = group.card_codes(8), [], []
    for seed in range(3):
        shuffler, relocker = ShufflePass(group, 8, seed), RelockPass(group, 3, seed)
        shuffler.deck = deck
        deck, commitment = shuffler.check(shuffler.prove())
        relocker.commitments, relocker.old_keys = [commitment] * 3, [shuffler.key] * 3
        relockers.append(relocker)
        keys.append(relocker.new_keys + [shuffler.key] * 5)
    for relocker in relockers:
        relocker.elements = deck[:3]
        top, commitments = relocker.check(relocker.prove())
        check_keys(group, commitments, relocker.new_keys)
        deck = top + deck[3:]

    keys_per_element, codes = list(zip(*keys, strict=True)), group.card_codes(8)
    order = check_unlocked(group, deck, keys_per_element, 8)
    assert sorted(order) == list(range(8))
    for element, its_keys, index in zip(deck, keys_per_element, order, strict=True):
        assert unlock(group, element, its_keys) == codes[index]
        assert unlock(group, unlock(group, element, its_keys[:1]), its_keys[1:]) == codes[index]
        assert unlock(group, element, its_keys[1:]) not in codes
