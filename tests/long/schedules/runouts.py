"""A hand played again by the engine alone, with cards that the caller supplies."""

from collections import Counter, defaultdict, deque
from random import Random

from games.engine.dealer import Dealer
from games.turns import default_action, is_legal, passive_action


def _dealer(deal, cards, rng):
    """Deals these cards slot by slot, and any other card of the deck where one is None."""
    hand = deal.new_hand()
    spare = list((Counter(hand.game.deck) - Counter(cards)).elements())
    rng.shuffle(spare)
    spare += hand.game.deck  # for a game that deals its discards again
    return Dealer(hand, rng, [spare.pop(0) if card is None else card for card in cards] + spare)


def _gains(deal, hand):
    return {s: new - old for s, old, new in zip(deal.seats, deal.stacks, hand.stacks, strict=True)}


def run_out(record, cards, rng=None, folders=()):
    """Each seat's gain after the record's moves, if `folders` then fold and the rest call down."""
    dealer = _dealer(record.deal, cards, rng or Random(0))
    faces = dict(enumerate([*dealer.faces.values(), *dealer.stub]))
    for move in record.moves:
        move.make(dealer.hand, faces)
    for seat in folders:
        dealer.hand.kill(record.deal.seats.index(seat))
    dealer.play(passive_action)
    return _gains(record.deal, dealer.hand)


def undisturbed(record, cards, quitters):
    """Each seat's gain if nobody's hand had been killed, and these cards had all been dealt.

    Everyone makes the choices that they made, while they are legal. After them `quitters` check or
    fold, and the others call down.
    """
    choices = defaultdict(deque)
    for move in record.moves:
        if move.action is not None:
            choices[move.seat].append(move.action)

    def decide(turn):
        if (left := choices[turn.seat]) and is_legal(turn, action := left.popleft()):
            return action
        quits = not left and record.deal.seats[turn.seat] in quitters
        return default_action(turn) if quits else passive_action(turn)

    dealer = _dealer(record.deal, cards, Random(0))
    dealer.play(decide)
    return _gains(record.deal, dealer.hand)
