"""`smart` against each yardstick in each kind of game: `python -m tests.long.bot_ladder [SEED]`.

It takes some minutes, and fails unless every 95% interval lies above zero.
"""

import sys
from random import Random

from games.bots.arena import play_decks, win_rate
from games.bots.registry import make_bot
from games.format.library import bundled_game

TABLES = [
    *(("holdem", 2), ("holdem", 6), ("omaha", 2), ("seven-card-stud", 2)),
    *(("razz", 2), ("five-card-draw", 2), ("deuces-wild", 2)),
]
HANDS = {"call": 900, "random": 2100, "strength": 4200}
MATCHES = [
    *((game, seats, rival, hands) for game, seats in TABLES for rival, hands in HANDS.items()),
    ("holdem", 2, "allin", 3000),
    ("holdem", 6, "allin", 6000),
    ("holdem", 2, "smart:easy", 6000),
]


def main():
    rng = Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1001)
    unproven = 0
    for game, seats, rival, hands in MATCHES:
        specs = ["smart", *[rival] * (seats - 1)]
        bots = [make_bot(spec, Random(rng.getrandbits(64))) for spec in specs]
        decks = list(play_decks(bundled_game(game), bots, hands // seats, 100, rng))
        result = win_rate(decks, [0])
        unproven += result.per_100 <= result.margin
        figures = f"{result.per_100:+8.1f} ± {result.margin:.1f} bb/100"
        print(f"{game:<16} {seats} seats  {rival:<10} {hands:>5} hands  {figures}", flush=True)
    if unproven:
        raise SystemExit(f"{unproven} of the intervals reach zero.")


if __name__ == "__main__":
    main()
