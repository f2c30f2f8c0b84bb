"""Replaying the Pluribus hands, from their text to their final stacks, against PokerKit."""

import time
from collections import deque

from pokerkit import HandHistory

from games.phh.reader import read_history, split_hands
from games.phh.replay import replay
from tests.support.shared import SHARED

ROUNDS = 5


def ours(data):
    return replay(read_history(split_hands(data)[0])).stacks


def theirs(data):
    return deque(HandHistory.loads(data.decode()), maxlen=1)[0].stacks


def seconds(play, hands):
    start = time.process_time()
    for data in hands:
        play(data)
    return time.process_time() - start


def main():
    hands = [path.read_bytes() for path in sorted(SHARED.glob("hands/pluribus/*.phh"))]
    if not hands:
        raise SystemExit("This needs the Pluribus hands in ../shared/hands/pluribus.")
    agreed = sum(ours(data) == theirs(data) for data in hands)
    rounds = [(seconds(ours, hands), seconds(theirs, hands)) for _ in range(ROUNDS)]
    our_rate, their_rate = (len(hands) / min(times) for times in zip(*rounds, strict=True))
    print(f"{len(hands)} hands, of which {agreed} end alike in both; best of {ROUNDS} rounds")
    print(f"mentalpoker: {our_rate:,.0f} hands a second")
    print(f"PokerKit: {their_rate:,.0f} hands a second")
    print(f"ratio: {our_rate / their_rate:.1f}x")


if __name__ == "__main__":
    main()
