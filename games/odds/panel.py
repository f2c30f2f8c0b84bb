"""Equity, outs and pot odds for one seat, from only the cards that it has seen."""

from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace

from games.cards import Card
from games.odds.equity import enough_trials, odds_of
from games.odds.known_hand import KnownHand, known_hand_of
from games.odds.runout import ranked_discards
from games.ranking.rule import HandOrder, HandRule
from games.ranking.strength import Category
from games.rules.judging import judge
from games.rules.model import DealStep, Share
from games.slots import Audience, CardView, Kind, Visibility
from games.turns import BetTurn
from games.view import HandView


@dataclass(frozen=True)
class SeatOdds:
    equity: float  # against random cards wherever an opponent's are hidden
    error: float  # half its 95% interval
    outs: tuple[Card, ...]  # unseen cards that would improve the hand; () if no card is due
    to_call: int
    pot_odds: float | None  # the equity at which a call breaks even; None with nothing to call


def seat_odds(view: HandView) -> SeatOdds | None:
    """None for a spectator, a folded seat or a finished hand. Safe to call from any thread."""
    seat = view.seat
    if seat is None or view.over or not view.seats[seat].live or not view.seats[seat].cards:
        return None
    known = known_hand_of(view)
    odds = odds_of(known, np.random.default_rng(0), enough_trials(known))
    row, mine = known.live.index(seat), view.seats[seat]
    behind = max(other.bet for other in view.seats) - mine.bet
    to_call = min(behind, mine.stack) if isinstance(view.turn, BetTurn) else 0
    beyond_reach = sum(max(0, other.bet - mine.bet - to_call) for other in view.seats)
    pot_odds = to_call / (view.pot - beyond_reach + to_call) if to_call else None
    return SeatOdds(odds.equity[row], odds.error[row], _outs(view, known, seat), to_call, pot_odds)


def _outs(view: HandView, known: KnownHand, seat: int) -> tuple[Card, ...]:
    """Outs are counted only when the seat's next deal is a single card."""
    held, board = list(view.seats[seat].cards), list(view.board)
    kept, coming = held, None
    for index, step in enumerate(view.game.steps[known.step :], known.step):
        if not step.is_for(seat, len(view.seats)):
            continue
        if step.is_draw:
            best = ranked_discards(known, seat, index, np.random.default_rng(0))[:1]
            if best and len(best[0][0]) == 1 and not (index == view.step and seat in known.drawn):
                kept = [card for card in held if card.slot not in best[0][0]]
                coming = CardView(-1, None, Kind.PLAYER, Visibility.PLAYER, Audience.OWNER)
            break
        if isinstance(step, DealStep) and step.kind is not Kind.NONE:
            if step.count == 1:
                coming = CardView(-1, None, step.kind, step.visibility, Audience.ALL, step.boards)
            break
    if coming is None:
        return ()
    outs = []
    for face in sorted(known.unseen(), reverse=True):
        card = [replace(coming, face=face)]
        after = (kept, board + card) if coming.kind is Kind.COMMUNITY else (kept + card, board)
        if any(_lifts(view, share, (held, board), after) for share in view.game.shares):
            outs.append(face)
    return tuple(outs)


_Cards = tuple[list[CardView], list[CardView]]


def _lifts(view: HandView, share: Share, before: _Cards, after: _Cards) -> bool:
    """Whether the new card improves the hand enough to count as an out."""
    old, new = (judge(share, *cards, view.wilds, 1) for cards in (before, after))
    if new is None or old is None:
        return new is not None
    if share.rule.order.is_single_card:
        return new.strength > old.strength
    if share.rule.order.is_low:
        # Any card at all lengthens a hand that is still short, except in badugi.
        if len(new.played) > len(old.played) and share.rule.order is not HandOrder.BADUGI:
            return False
        # Only the top card counts: all eight-lows are one class.
        return new.strength >> 16 > old.strength >> 16 and new.category is Category.HIGH_CARD
    if new.category is old.category or new.strength < old.strength:
        return False
    # A card that pairs the board helps everyone alike.
    anyone = Share(HandRule(share.rule.order, share.rule.ranks), share.boards)
    was, now = (judge(anyone, (), board, view.wilds, 1) for _, board in (before, after))
    if was is None or now is None or was.category is now.category:
        return True
    return new.category >= Category.STRAIGHT and new.category is not now.category
