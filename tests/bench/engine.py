"""The hand engine alone: hands a second, the slowest showdown, and loading a game."""

import time
from random import Random

from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.format.library import bundled_game, bundled_names
from games.format.loader import load_game
from games.rules.stakes import first_levels
from games.turns import passive_action, random_action


def hands_per_second(name, players, hands=3000):
    game, rng = bundled_game(name), Random(1)
    stakes = first_levels(game).stakes
    start = time.process_time()
    for _ in range(hands):
        Dealer(Hand(game, [1000] * players, stakes), rng).play(lambda t: random_action(t, rng))
    return hands / (time.process_time() - start)


def showdown_ms(name, hands=30):
    """From the last bet to the awards, with a full table that checks it down. The median hand."""
    game, rng = bundled_game(name), Random(2)
    times = []
    for _ in range(hands):
        hand = Hand(game, [1000] * game.max_players, first_levels(game).stakes)
        dealer, spent = Dealer(hand, rng), 0.0
        while hand.pending is not None:
            start = time.process_time()
            if turn := hand.turn:
                hand.act(turn.seat, passive_action(turn))
            else:
                dealer.step()
            elapsed = time.process_time() - start
            spent += elapsed if hand.view(None, {}).step == len(game.steps) else 0
        times.append(spent * 1000)
    return sorted(times)[hands // 2], max(times)


def main():
    for name in ("holdem", "omaha-hi-lo", "seven-card-stud", "2-7-triple-draw"):
        print(f"{name}: {hands_per_second(name, 6):,.0f} random six-handed hands a second")
    showdowns = {name: showdown_ms(name) for name in bundled_names()}
    for name in sorted(showdowns, key=showdowns.get)[-3:]:
        print(
            "{}: a full table's showdown takes {:.1f} ms, at most {:.1f}".format(
                name, *showdowns[name]
            )
        )
    sources = [bundled_game(name).source for name in bundled_names()]
    start = time.process_time()
    for source in sources:
        load_game(source + b"\n")
    print(f"loading a bundled game: {(time.process_time() - start) * 1000 / len(sources):.1f} ms")


if __name__ == "__main__":
    main()
