"""Who wins what: "Splitting" in docs/game-format.md."""

from tests.support.reference.game import ALL, words
from tests.support.reference.ranking import LOW, best, height


def divide(chips, takers):
    """Equal parts, with the odd chips to the first."""
    each, odd = divmod(chips, len(takers))
    return [(taker, each + (at < odd)) for at, taker in enumerate(takers)]


def pots(hand):
    levels, below = sorted({hand.put[seat] for seat in hand.live}), 0
    for level in levels:
        top = max(hand.put) if level == levels[-1] else level
        chips = sum(max(0, min(put, top) - below) for put in hand.put)
        claimants = [seat for seat in hand.live if hand.put[seat] >= level]
        yield chips + (hand.dead if level == levels[0] else 0), claimants
        below = level


def boards_of(game, share):
    every = [name for step in game.steps for name in words(step.board or "")]
    return frozenset(words(share.board or "") or every or [None])


def worth(hand, share, seat, run):
    own = hand.held(seat, "player")
    hole = [card.face for card in own if not (share.facedown and card.visibility == ALL)]
    board = [card for card in hand.board() if card.run in (0, run)]
    values = []
    for name in boards_of(hand.game, share):
        faces = [card.face for card in board if not card.boards or name in card.boards]
        values.append(best(hand.game, share, hole, faces, hand.wild()))
    return max((value for value in values if value is not None), default=None)


def for_odd_chips(hand, seats):
    def highest(seat):
        faces = [card.face for card in hand.held(seat, "player")]
        return max((height(hand.game, hand.game.hands[0], face) for face in faces), default=-1)

    stud = any(step.upcards for step in hand.game.steps)
    return sorted(seats, key=highest, reverse=True) if stud else seats


def split(hand, chips, claimants, run):
    boards = {}
    for share in sorted(hand.game.hands, key=lambda share: share.ranking in LOW):
        values = {seat: worth(hand, share, seat, run) for seat in claimants}
        top = max((value for value in values.values() if value is not None), default=None)
        if top is not None:
            winners = [seat for seat in claimants if values[seat] == top]
            boards.setdefault(boards_of(hand.game, share), []).append(winners)
    for shares, part in divide(chips, list(boards.values()) or [[claimants]]):
        for winners, won in divide(part, shares):
            yield from divide(won, for_odd_chips(hand, winners))


def winnings(hand):
    for chips, claimants in pots(hand):
        if len(claimants) == 1:
            yield claimants[0], chips
        else:
            for run, half in divide(chips, [1, 2] if hand.run else [0]):
                yield from split(hand, half, claimants, run)
