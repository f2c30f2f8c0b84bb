"""Random hands on both engines, compared at every move.

python -m tests.long.reference_hands [SEEDS] [FIRST_SEED]
"""

import sys
from itertools import count
from random import Random

from msgspec.msgpack import decode, encode

from games.actions import Action
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.engine.pending import Deliver, Return
from games.format.loader import load_game
from games.rules.capacity import cards_needed
from games.rules.hand_options import HandOptions
from games.rules.stakes import first_levels
from games.turns import is_legal, passive_action, random_action
from tests.long.generated_games import random_game_file
from tests.support.paths import ROOT
from tests.support.reference import hand as reference
from tests.support.reference import needs, stakes
from tests.support.reference.game import game_of

BUNDLED = [path.read_bytes() for path in sorted((ROOT / "games/bundled").glob("*.xml"))]
BARE = [[name] for name in ("fold", "check", "bring-in", "accept", "decline", "show", "muck")]


def random_game(rng, bundled=0.3):
    if rng.random() < bundled:
        return rng.choice(BUNDLED)
    return next(file for _ in count() if game_of(file := random_game_file(rng)))


def random_options(rng, size):
    def some(chance, among=range(size)):
        return [seat for seat in among if rng.random() < chance]

    absent = some(rng.choice([0, 0, 0, 0.3]), range(size))[: size - 1]
    bomb_pot = rng.choice([0] * 7 + [15])
    coming_in = some(rng.choice([0, 0, 0.4])) if size > 2 and not bomb_pot else []
    twice = some(rng.choice([0, 0.9, 1]))
    return [rng.random() < 0.3, bomb_pot, twice, absent, coming_in, some(0.5, coming_in)]


def same(what, ours, theirs):
    assert ours == theirs, f"{what}: the pages give {ours}, and the product {theirs}"


def awaited(hand):
    if hand.turn:
        return hand.turn.seat
    if isinstance(hand.pending, Deliver):
        return "delivery", sorted(hand.pending.slots)
    if isinstance(hand.pending, Return):
        return "return", hand.pending.shuffle, [] if hand.pending.shuffle else hand.pending.slots
    return "pause" if hand.pending else "over"


def awaited_by_pages(wait):
    slots = tuple(slot.number for slot in wait.slots)
    if wait.kind == "delivery":
        return wait.kind, sorted(slots)
    if wait.kind == "return":
        return wait.kind, wait.shuffle, [] if wait.shuffle else slots
    return wait.kind if wait.seat is None else wait.seat


def probes(turn, slots, rng):
    """Actions at and beyond the edges of what the product allows."""
    if hasattr(turn, "to_call"):
        edges = [turn.min_to, turn.max_to, rng.randrange(200)]
        raises = [["raise", edge + off] for edge in edges for off in (-1, 0, 1)]
        return [*BARE, *raises, ["call", turn.to_call], ["call", turn.to_call + 1]]
    own = [slot.number for slot in slots if slot.owner == turn.seat]
    picks = [rng.sample(own, size) for size in range(len(own) + 1)] + [own[:1] * 2, [len(slots)]]
    return BARE + [[kind, pick] for kind in ("discard", "expose") for pick in picks]


def compare_moves(theirs, ours, rng):
    dealer, kills, calm = Dealer(theirs, rng), rng.choice([0, 0, 0.05]), rng.choice([0, 0.6, 0.9])
    while True:
        same("waits for", awaited_by_pages(ours.wait), awaited(theirs))
        same("stacks", ours.stacks, list(theirs.stacks))
        if not theirs.pending:
            return
        same("slots", len(ours.slots), len(theirs.slots))
        for slot, their in zip(ours.slots, theirs.slots, strict=True):
            if slot.owner in (None, *ours.live):
                same(f"slot {slot.number} is seen by", slot.audience, their.audience.value)
        same("cards needed", needs.later(ours), theirs.cards_needed())
        if rng.random() < kills:
            theirs.kill(seat := rng.choice(theirs.live))
            ours.kill(seat)
        elif turn := theirs.turn:
            for probe in probes(turn, ours.slots, rng):
                legal = is_legal(turn, decode(encode(probe), type=Action))
                same(f"{probe} in {turn}", ours.wait.legal(turn.seat, probe), legal)
            action = passive_action(turn) if rng.random() < calm else random_action(turn, rng)
            theirs.act(turn.seat, action)
            ours.move(decode(encode(action)))
        else:
            dealer.step()
            for slot in ours.wait.slots if ours.wait.kind == "delivery" else []:
                slot.face = theirs.slots[slot.number].face
            ours.move()


def compare_hand(file, rng):
    game, pages = load_game(file), game_of(file)
    size, unit = rng.randint(pages.least, pages.most), rng.choice([0, 0, 2, 25])
    stacks = [rng.choice([rng.randint(1, 25), rng.randint(1, 120), 500, 500]) for _ in range(size)]
    options, levels = random_options(rng, size), first_levels(game, unit or None)
    deal = [1, file, stakes.first_levels(pages, unit)[0], options, range(size), stacks]
    ours = reference.Hand(deal)
    try:
        twice = bool(options[2])
        same("first deck", needs.first_deck(pages, size, twice), cards_needed(game, size, twice))
        theirs = Hand(game, stacks, levels.stakes, decode(encode(options), type=HandOptions))
        compare_moves(theirs, ours, rng)
    except Exception as error:
        error.add_note(f"{file.decode()}\n{deal[2:]}\n{ours.moves}")
        raise


def try_seed(seed, hands=4):
    rng = Random(seed)
    file = random_game(rng)
    for _ in range(hands):
        compare_hand(file, rng)
    return hands


def main(seeds=10_000, first=0):
    hands = 0
    for seed in range(first, first + seeds):
        print(f"seed {seed}", end="\r")
        hands += try_seed(seed)
    print(f"{hands} hands agree at every move")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
