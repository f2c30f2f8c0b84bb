"""Strategies against each other on the bare engine, with duplicate deals.

Each shuffled deck is played once from every seat, so that everyone gets the same cards, and most
of the luck cancels. The deck is the unit of the statistics.
"""

from collections.abc import Iterator, Sequence
from random import Random
from statistics import fmean, stdev
from typing import NamedTuple

from games.bots.base import Bot
from games.engine.dealer import Dealer
from games.engine.hand import Hand
from games.rules.model import Game
from games.rules.stakes import first_levels


class WinRate(NamedTuple):
    per_100: float  # big blinds (the game's unit) for each 100 hands, for each seat
    margin: float  # half the 95% interval


def play_decks(
    game: Game, bots: Sequence[Bot], decks: int, stack: int, rng: Random
) -> Iterator[list[float]]:
    """Yields, for each deck, each bot's average win per hand. All amounts are in big blinds."""
    stakes = first_levels(game).stakes
    count = len(bots)
    for _ in range(decks):
        deck = rng.sample(game.deck, len(game.deck))
        reshuffles = rng.getrandbits(64)
        won = [0.0] * count
        for shift in range(count):
            order = [(seat + shift) % count for seat in range(count)]
            hand = Hand(game, [stack * stakes.unit] * count, stakes)
            names = [f"player {index + 1}" for index in order]
            _play(Dealer(hand, Random(reshuffles), deck), names, [bots[i] for i in order])
            for index, chips in zip(order, hand.stacks, strict=True):
                won[index] += (chips / stakes.unit - stack) / count
        yield won


def _play(dealer: Dealer, names: Sequence[str], bots: Sequence[Bot]) -> None:
    hand = dealer.hand
    # Views cost more than the rest of the hand, so they are made only for bots that observe.
    listening = [seat for seat, bot in enumerate(bots) if type(bot).observe is not Bot.observe]
    for bot in bots:
        bot.start_hand(names)
    told = 0
    while True:
        turn = dealer.next_turn()
        for seat in listening:
            view = dealer.view(seat)
            for event in hand.events[told:]:
                bots[seat].observe(event, view)
        told = len(hand.events)
        if turn is None:
            return
        hand.act(turn.seat, bots[turn.seat].decide(dealer.view(turn.seat)))


def win_rate(decks: Sequence[Sequence[float]], players: Sequence[int]) -> WinRate:
    """The combined win rate of these players. It needs at least two decks."""
    samples = [100 * fmean(deck[player] for player in players) for deck in decks]
    # Student's t at 95%, by its expansion in the degrees of freedom.
    freedom = len(samples) - 1
    spread = 1.96 + 2.37 / freedom + 2.82 / freedom**2 + 5.56 / freedom**4
    return WinRate(fmean(samples), spread * stdev(samples) / len(samples) ** 0.5)
