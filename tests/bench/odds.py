"""Odds beside poker-equity and pokerfast, and the time that ranking and `smart` take.

Everything runs on one thread and is measured in CPU time, the best of a few runs.
"""

import gc
import subprocess
import sys
import time
from itertools import product
from random import Random

import numpy as np
import poker_equity
from pokerfast import equity as pokerfast

from games.bots.registry import make_bot
from games.cards import JOKER, STANDARD_DECK
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.odds.equity import odds_of
from games.odds.typed_hands import known_hand_from_text
from games.ranking.best_hand import best_hand
from games.ranking.strength import scale_of
from games.rules.judging import judge
from games.rules.stakes import first_levels
from games.turns import passive_action

HEADS_UP = ["AhKh", "QsQd"]
SIX_WAY = ["AhKh", "QsQd", "JcTc", "7d7c", "As5s", "9h8h"]
OMAHA = ["AsAdKsKd", "JhTh9c8c"]
OMAHA_SIX_WAY = [*OMAHA, "QsQd2c3c", "7h6h5d4d", "AhKc7s2d", "Jd9d8s6s"]
TRIALS = 1_000_000
_FIRST_CALL = """
import sys, time, numpy
from games.format.library import bundled_game
from games.odds.equity import odds_of
from games.odds.typed_hands import known_hand_from_text
start = time.thread_time()
known = known_hand_from_text(bundled_game(sys.argv[1]), sys.argv[2:])
odds = odds_of(known, numpy.random.default_rng(1))
print(time.thread_time() - start, max(odds.error))
"""


def seconds(work, runs=3):
    times = []
    for _ in range(runs):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def first_call(name, hands):
    """The seconds and the error of one answer in a new process, which has no tables yet."""
    command = [sys.executable, "-c", _FIRST_CALL, name, *hands]
    return tuple(map(float, subprocess.check_output(command).split()))


def compare(title, name, variant, hands, trials=None):
    game, rng = bundled_game(name), np.random.default_rng(1)
    typed = [hand or "random" for hand in hands]
    ours = seconds(
        lambda: odds_of(known_hand_from_text(game, typed), rng, trials, exact=not trials)
    )
    masks = [hand or "**" for hand in hands]
    if trials:
        theirs = seconds(
            lambda: poker_equity.chunk_from_text(variant, masks, samples=trials, threads=1)
        )
    else:
        theirs = seconds(lambda: poker_equity.exact_from_text(variant, masks))
    line = f"{title:<38} {ours:6.3f} s   poker-equity {theirs:6.3f} s, {theirs / ours:4.1f}x ours"
    if variant == "holdem" and not trials:
        fast = seconds(lambda: pokerfast.equity(hands, threads=1))
        line += f"   pokerfast {fast:.4f} s, {fast / ours:.2f}x"
    print(line)


def rivals():
    compare("hold'em, exact, heads-up", "holdem", "holdem", HEADS_UP)
    print(f"{'  the same, building its tables too':<38} {first_call('holdem', HEADS_UP)[0]:6.3f} s")
    compare("hold'em, exact, six-way", "holdem", "holdem", SIX_WAY)
    compare("hold'em, 1M trials, six hands", "holdem", "holdem", SIX_WAY, TRIALS)
    compare("hold'em, 1M trials, five random", "holdem", "holdem", ["AhKh", *[""] * 5], TRIALS)
    compare("Omaha, exact, heads-up", "omaha", "omaha", OMAHA)
    compare("Omaha, 1M trials, heads-up", "omaha", "omaha", OMAHA, TRIALS)
    compare("Omaha, 1M trials, six hands", "omaha", "omaha", OMAHA_SIX_WAY, TRIALS)
    compare("Omaha hi/lo, exact, heads-up", "omaha-hi-lo", "omaha_hi_lo", OMAHA)


def full_table(game, rng):
    return Dealer(Hand(game, [10**6] * game.max_players, first_levels(game).stakes), rng)


def showdown_seconds(game, rng):
    """Every hand at a full table, ranked with nothing remembered from before."""
    dealer = full_table(game, rng)
    dealer.play(passive_action)
    view = dealer.hand.view(None, dealer.faces)
    scale_of.cache_clear()
    gc.collect()
    start = time.process_time()
    for seat in view.seats:
        for share in game.shares:
            judge(share, seat.cards, view.board, view.wilds)
    return time.process_time() - start


def slowest_decision(game, rng):
    """Over two hands at a full table where everyone stays in, after one to build the tables."""
    bot, slowest = make_bot("smart", rng), 0.0
    for number in range(3):
        dealer = full_table(game, rng)
        while turn := dealer.next_turn():
            if turn.seat == game.max_players - 1:
                view = dealer.view(turn.seat)
                took = seconds(lambda view=view: bot.decide(view), runs=1)
                slowest = max(slowest, took if number else 0)
            dealer.hand.act(turn.seat, passive_action(turn))
    return slowest


def every_game():
    print(f"\n{'at a full table':<24} first odds   error   worst showdown   slowest decision")
    rng = Random(1)
    for name in bundled_names():
        game = bundled_game(name)
        hands = ["random"] * game.max_players
        took, error = first_call(name, hands)
        decision = slowest_decision(game, rng)
        showdown = max(showdown_seconds(game, rng) for _ in range(20))
        times = f"{1000 * showdown:11.1f} ms {1000 * decision:15.0f} ms"
        print(f"{name:<24} {took:8.3f} s  ±{error:.2%}   {times}")


def wild_showdowns():
    print("\nten players, with deuces, treys and two jokers wild: the worst of 50 showdowns")
    rng, wilds = Random(1), frozenset(range(8))
    for name, held in ("holdem", 2), ("omaha", 4), ("omaha-hi-lo", 4):
        rules, worst = [share.rule for share in bundled_game(name).shares], 0.0
        for _ in range(50):
            deck = rng.sample([*STANDARD_DECK, JOKER, JOKER], 54)
            scale_of.cache_clear()
            gc.collect()
            start = time.process_time()
            for seat, rule in product(range(10), rules):
                best_hand(rule, deck[seat * held :][:held], deck[-5:], wilds)
            worst = max(worst, time.process_time() - start)
        print(f"{name:<24} {1000 * worst:.1f} ms")


def main():
    rivals()
    wild_showdowns()
    every_game()


if __name__ == "__main__":
    main()
