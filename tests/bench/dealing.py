"""The arithmetic of one hold'em hand, summed over the players, in units.

Dealing is every shuffle and relock, proved and checked by everyone, then the keys checked and
the cards unlocked as far as the river. Each player has separate tables, as in separate processes.
With `--decks 8 255`, times single passes over that many decks instead.
"""

import argparse
import random
import statistics
import time
from collections import Counter
from contextlib import contextmanager

import msgspec

from mentalpoker.sra.challenges import Context
from mentalpoker.sra.group import STANDARD_RECIPE, Group, standard_group
from mentalpoker.sra.keys import check_keys, check_unlocked, read_keys, unlock
from mentalpoker.sra.relock import check_relock, prove_relock, read_relock
from mentalpoker.sra.shuffle import check_shuffle, prove_shuffle, read_shuffle
from tests.bench.unit import unit_seconds

LIBTMCG_UNITS = {2: 2_720, 6: 23_900, 9: 51_700}
"""Recorded for the same job in a group of the same size; this benchmark does not run LibTMCG."""

DEALING = ("shuffle", "check shuffles", "relock", "check relocks", "keys and cards")
CARDS = 52
HANDS = 5


class Hand:
    """One hand among `groups`, of which the last belongs to a verifier with no seat."""

    def __init__(self, groups, cards=CARDS, positions=None):
        self.groups = groups
        self.seats = range(len(groups) - 1)
        self.cards = cards
        self.positions = positions or 2 * len(self.seats) + 5
        self.rng = random.SystemRandom()
        self.seconds = Counter()
        self.pass_bytes = 0
        self.deck = groups[0].card_codes(cards)
        self.shuffle_keys, self.shuffle_commitments = [], []
        self.keys, self.commitments = [], []

    @contextmanager
    def timing(self, peer, job):
        start = time.thread_time()
        yield self.groups[peer]
        self.seconds[job if peer in self.seats else "verify"] += time.thread_time() - start

    def others(self, seat):
        return [peer for peer in range(len(self.groups)) if peer != seat]

    def shuffle(self, seat):
        context = Context(bytes(32), b"deck", seat, bytes([seat]) * 32)
        with self.timing(seat, "shuffle") as group:
            key = group.random_keys(self.rng, 1)[0]
            shuffle = prove_shuffle(group, context, self.deck, key, self.rng)
            self.pass_bytes += len(msgspec.msgpack.encode(shuffle))
            deck, commitment = read_shuffle(group, shuffle)
        for peer in self.others(seat):
            with self.timing(peer, "check shuffles") as group:
                check_shuffle(group, context, self.deck, shuffle)
        self.deck = deck
        self.shuffle_keys.append(key)
        self.shuffle_commitments.append(commitment)

    def relock(self, seat):
        count = self.positions
        context = Context(bytes(32), b"deck", len(self.seats) + seat, bytes([seat]) * 32)
        before = self.deck[:count], [self.shuffle_commitments[seat]] * count
        with self.timing(seat, "relock") as group:
            old, new = [self.shuffle_keys[seat]] * count, group.random_keys(self.rng, count)
            relock = prove_relock(group, context, *before, old, new, self.rng)
            self.pass_bytes += len(msgspec.msgpack.encode(relock))
            elements, commitments = read_relock(group, relock)
        for peer in self.others(seat):
            with self.timing(peer, "check relocks") as group:
                check_relock(group, context, *before, relock)
        self.deck = elements + self.deck[count:]
        self.keys.append(new)
        self.commitments.append(commitments)

    def open(self, seat, keys, commitments, job):
        data = self.groups[seat].encode_scalars(keys)
        for peer in self.others(seat):
            with self.timing(peer, job) as group:
                check_keys(group, commitments, read_keys(group, data, len(keys)))

    def open_positions(self, seat, positions, job):
        keys = [self.keys[seat][at] for at in positions]
        self.open(seat, keys, [self.commitments[seat][at] for at in positions], job)

    def look(self, peer, at):
        with self.timing(peer, "keys and cards") as group:
            code = unlock(group, self.deck[at], [keys[at] for keys in self.keys])
            group.card_codes(self.cards).index(code)

    def deal(self):
        holes = range(2 * len(self.seats))
        for seat in self.seats:
            self.open_positions(seat, [at for at in holes if at // 2 != seat], "keys and cards")
        for at in holes:
            self.look(at // 2, at)
        for street in ((0, 1, 2), (3,), (4,)):
            positions = [len(holes) + offset for offset in street]
            for seat in self.seats:
                self.open_positions(seat, positions, "keys and cards")
            for peer in range(len(self.groups)):
                for at in positions:
                    self.look(peer, at)

    def audit(self):
        for seat in self.seats:
            self.open_positions(seat, [2 * seat, 2 * seat + 1], "audit")
            self.open(seat, [self.shuffle_keys[seat]], [self.shuffle_commitments[seat]], "audit")
        keys = [*zip(*self.keys, strict=True)]
        keys += [self.shuffle_keys] * (self.cards - self.positions)
        for peer in range(len(self.groups)):
            with self.timing(peer, "audit") as group:
                check_unlocked(group, self.deck, keys, self.cards)

    def play(self):
        for step in (self.shuffle, self.relock):
            for seat in self.seats:
                step(seat)
        self.deal()
        self.audit()
        return self


def separate_groups(players, cards=CARDS):
    group = standard_group()
    codes = group.encode_elements(group.card_codes(cards))
    return [Group(STANDARD_RECIPE, codes) for _ in range(players + 1)]


def measure(players):
    """Median units for each job and for all of dealing, and the bytes of the passes."""
    groups = separate_groups(players)
    Hand(groups).play()  # Builds the generator's table, which a process does once.
    samples = []
    for _ in range(HANDS):
        unit = unit_seconds()
        hand = Hand(groups).play()
        unit = (unit + unit_seconds()) / 2
        units = {job: seconds / unit for job, seconds in hand.seconds.items()}
        samples.append(units | {"dealing": sum(units[job] for job in DEALING)})
    medians = {job: statistics.median(units[job] for units in samples) for job in samples[0]}
    return medians, hand.pass_bytes


def print_hands():
    results = {players: measure(players) for players in LIBTMCG_UNITS}

    def row(label, cell):
        print(f"{label:<24}" + "".join(f"{cell(players):>9}" for players in results))

    row("players", str)
    for job in (*DEALING, "dealing", "audit", "verify"):
        row(f"{job}, units", lambda players, job=job: f"{results[players][0][job]:,.0f}")
    row("passes, kB", lambda players: f"{results[players][1] / 1000:.0f}")
    row("LibTMCG, as recorded", lambda players: f"{LIBTMCG_UNITS[players]:,}")
    row("times faster", lambda n: f"{LIBTMCG_UNITS[n] / results[n][0]['dealing']:.1f}")


def print_decks(decks):
    cards = CARDS * decks
    start = time.thread_time()
    groups = separate_groups(1, cards)
    setup = time.thread_time() - start
    hand = Hand(groups, cards, positions=cards)
    hand.shuffle(0)
    hand.seconds["check shuffle"] = hand.seconds.pop("verify")
    hand.relock(0)
    hand.seconds["check relock"] = hand.seconds.pop("verify")
    unit = unit_seconds()
    costs = ", ".join(f"{job} {took / unit / cards:.2f}" for job, took in hand.seconds.items())
    print(f"{decks} decks, units a card: {costs}; hashing new codes took {setup:.1f} s, once")


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--decks", type=int, nargs="+", default=[])
    decks = parser.parse_args(arguments).decks
    print(f"one unit is {unit_seconds() * 1000:.3f} ms of CPU")
    for count in decks:
        print_decks(count)
    if not decks:
        print_hands()


if __name__ == "__main__":
    main(None)
