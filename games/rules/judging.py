"""Which cards play for a share of the pot, and which faces are wild."""

from collections.abc import Iterable, Sequence

from games.cards import JOKER, STANDARD_DECK, Card, rank_of, suit_of
from games.ranking.best_hand import Ranked, best_hand
from games.rules.model import Effect, Game, Share, WildBy
from games.slots import CardView, Kind, Visibility


def judge(
    share: Share,
    held: Sequence[CardView],
    board: Sequence[CardView],
    wilds: frozenset[Card],
    run: int = 0,
) -> Ranked | None:
    """The best hand for this share, on the best of its boards. Unknown faces are left out."""
    hole = [
        card.face
        for card in held
        if card.face is not None
        and card.kind is Kind.PLAYER
        and not (share.face_down and card.visibility is Visibility.ALL)
    ]
    best = None
    for name in share.boards:
        faces = [card.face for card in board if card.face is not None and card.lies_on(name, run)]
        ranked = best_hand(share.rule, hole, faces, wilds)
        if ranked and (best is None or ranked.strength > best.strength):
            best = ranked
    return best


def hand_names(hands: Iterable[Ranked | None]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(ranked.name for ranked in hands if ranked))


def made_wild(by: WildBy, face: Card) -> frozenset[Card]:
    """The faces that a turned card makes wild. A joker has no rank or suit to pass on."""
    if by is WildBy.CARD or face == JOKER:
        return frozenset({face})
    part = rank_of if by is WildBy.RANK else suit_of
    return frozenset(card for card in STANDARD_DECK if part(card) == part(face))


def followed_wilds(game: Game, upcards: Sequence[Card]) -> frozenset[Card]:
    """The wild rank in follow the queen: that of the upcard after the last "next is wild" card."""
    leaders = game.triggers_of(Effect.NEXT_IS_WILD)
    follower = None
    for face in reversed(upcards):
        if any(face in leader.faces for leader in leaders):
            return frozenset() if follower is None else made_wild(WildBy.RANK, follower)
        follower = face
    return frozenset()
