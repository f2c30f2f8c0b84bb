"""What cards are worth: "The showdown" in docs/game-format.md. A larger value is better."""

from collections import Counter
from functools import cache
from itertools import combinations, combinations_with_replacement

from tests.support.reference.game import JOKER, SUIT_NAMES, rank, ranks, words

ACE = 12
LOW = ("ace-to-five", "deuce-to-seven", "badugi", "low-card")
SHAPES = {(1, 1): 0, (2, 1): 1, (2, 2): 2, (3, 1): 3, (3, 2): 6, (4, 1): 7, (5, 1): 9}
STRAIGHT, FLUSH, STRAIGHT_FLUSH = 4, 5, 8


@cache
def order_of(game, hand):
    present = {face // 4 for face in game.one_deck}
    if hand.rankorder:
        return [r for word in words(hand.rankorder) for r in ranks(word) if r in present]
    ace_low = hand.ranking in ("ace-to-five", "badugi", "low-card")
    return sorted(present, key=lambda r: -1 if r == ACE and ace_low else r)


def poker(ranking, heights, suited, ace):
    """The category and the deciding heights of up to five cards, read as a high hand."""
    groups = sorted(((n, height) for height, n in Counter(heights).items()), reverse=True)
    shape = (*(n for n, _ in groups), 1, 1)[:2]
    readings = [(SHAPES[shape], [height for n, height in groups for _ in range(n)])]
    if len(heights) == 5 and ranking != "ace-to-five":
        down = sorted(heights, reverse=True)
        if suited:
            readings.append((6.5 if ranking == "short-deck" else FLUSH, down))
        runs = [down]
        if ranking != "deuce-to-seven" and ace in down:
            runs.append(sorted((-1 if h == ace else h for h in down), reverse=True))
        for run in runs:
            if len(groups) == 5 and run[0] - run[4] == 4:
                readings.append((STRAIGHT_FLUSH if suited else STRAIGHT, run))
    return max(readings)


@cache
def five(ranking, naturals, wilds, suited, size, ace):
    choices = combinations_with_replacement(range(size), wilds)
    if ranking not in LOW:
        return max(poker(ranking, naturals + chosen, suited, ace) for chosen in choices)
    suited = suited and not wilds
    category, heights = min(poker(ranking, naturals + chosen, suited, ace) for chosen in choices)
    return len(heights), -category, [-height for height in heights]


def badugi(order, faces, wilds):
    heights = {order.index(face // 4) for face in faces}
    if not len(faces) == len(heights) == len({face % 4 for face in faces}):
        return ()
    heights.update([height for height in range(len(order)) if height not in heights][:wilds])
    return len(heights), 0, sorted(-height for height in heights)


def value(game, hand, faces, wild, qualify=True):
    """Of just these cards, or None if they do not count."""
    order = order_of(game, hand)
    limit = order.index(rank(hand.qualifier)) if qualify and hand.qualifier else None
    if hand.ranking.endswith("-card"):
        if faces in ((), (JOKER,)) or (
            qualify and hand.suit not in (None, SUIT_NAMES[faces[0] % 4])
        ):
            return None
        sign, own = -1 if hand.ranking in LOW else 1, order.index(faces[0] // 4)
        return (sign * own,) if limit is None or sign * own >= sign * limit else None
    plain = [face for face in faces if face not in wild]
    heights = tuple(sorted(order.index(face // 4) for face in plain))
    suits, wilds = {face % 4 for face in plain}, len(faces) - len(plain)
    if hand.ranking == "badugi":
        subsets = (cards for size in range(5) for cards in combinations(plain, size))
        worth = max(badugi(order, cards, wilds) for cards in subsets)
    else:
        ace = order.index(ACE) if ACE in order else None
        worth = five(hand.ranking, heights, wilds, len(suits) <= 1, len(order), ace)
    if limit is None:
        return worth
    if hand.ranking in LOW:
        full = min(size_of(hand), span(hand.holecards)[-1] + span(hand.boardcards)[-1])
        return worth if worth >= (full, 0, [-limit]) or not full else None
    return worth if worth >= (1, [limit]) else None


def height(game, hand, face):
    """By rank and then suit."""
    return JOKER if face == JOKER else 4 * order_of(game, hand).index(face // 4) + face % 4


def showing(game, hand, faces, wild):
    """Upcards are judged by the ranking alone. Those that do not rank are the worst."""
    worth = best(game, hand, faces, [], wild, showing=True)
    return () if worth is None else worth


def size_of(hand):
    return {"badugi": 4, "high-card": 1, "low-card": 1}.get(hand.ranking, 5)


def span(text):
    low, _, high = (text or "0-5").partition("-")
    return range(int(low), int(high or low) + 1)


def best(game, hand, hole, board, wild, showing=False):
    """The best choice of cards. Upcards that are `showing` are judged with no conditions."""
    holes, boards = (span(None if showing else text) for text in (hand.holecards, hand.boardcards))
    most = size_of(hand)
    holes, boards = {min(h, len(hole)) for h in holes}, {min(b, len(board)) for b in boards}
    splits = [(h, b) for h in holes for b in boards if h + b <= most]
    splits = [split for split in splits if sum(split) == max(map(sum, splits))]
    values = (
        value(game, hand, own + shared, wild, not showing)
        for h, b in splits
        for own in combinations(hole, h)
        for shared in combinations(board, b)
    )
    return max((worth for worth in values if worth is not None), default=None)
