"""What one observer knows of a hand in progress. This is the input to every odds question."""

from collections.abc import Iterator, Mapping

from msgspec import Struct
from msgspec.structs import replace

from games.actions import Discard
from games.cards import Card
from games.events import Acted, Dealt
from games.odds.ranges import Combo
from games.rules.judging import followed_wilds
from games.rules.model import DealStep, Game, WildBy
from games.slots import CardView, Kind, Visibility
from games.turns import DiscardTurn
from games.view import HandView


class DealtCard(Struct, frozen=True):
    """A card that a seat holds or, with no owner, that lies on the board."""

    owner: int | None
    card: CardView
    upcard: bool = False  # dealt face up to a player, so that it may set off a rule
    wild: WildBy | None = None  # what it makes wild


class KnownHand(Struct, frozen=True):
    game: Game
    seats: int
    live: tuple[int, ...]
    cards: tuple[DealtCard, ...]  # in the order dealt, those of folded seats included
    dead: tuple[Card, ...]  # other faces that are out of the deck
    step: int  # the first of the game's steps still to come
    stub: int
    wilds: frozenset[Card]  # those that stay wild whatever is dealt
    drawn: frozenset[int] = frozenset()  # seats that are done with that step, if it is a draw
    ranges: Mapping[int, tuple[Combo, ...]] = {}  # what a seat's first two cards may be

    def count_held(self, seat: int) -> int:
        return sum(placed.owner == seat for placed in self.cards)

    def unseen(self) -> list[Card]:
        """The cards that an unknown card could be."""
        cards = list(self.game.deck)
        for face in (*self.dead, *(placed.card.face for placed in self.cards)):
            # After a new deck in mid-hand, a face that was seen and folded can come again.
            if face is not None and face in cards:
                cards.remove(face)
        return cards


def known_hand_of(view: HandView) -> KnownHand:
    """Collects what the view's seat knows about the cards."""
    deals = [event for event in view.events if isinstance(event, Dealt)]
    upcards = {
        slot: face
        for deal in deals
        if deal.seat is not None and deal.kind is Kind.PLAYER and deal.visibility is Visibility.ALL
        for slot, face in zip(deal.slots, deal.faces, strict=True)
    }
    cards = [
        DealtCard(seat, card, card.slot in upcards)
        for seat, held in enumerate(view.seats)
        for card in held.cards
    ]
    run = max((card.run for card in view.board), default=0)
    makers = (step.wild for step in shared_deals(view.game, Kind.COMMUNITY))
    board = (card for card in view.board if card.run in (0, run))
    cards += [DealtCard(None, card, wild=next(makers, None)) for card in board]
    gone = [card.face for seat in view.seats for card in seat.discards]
    gone += [card.face for card in view.board if card.run not in (0, run)]
    burns = (deal for deal in deals if deal.seat is None and deal.kind is Kind.NONE)
    gone += [face for deal in burns for face in deal.faces]
    cards.sort(key=lambda placed: placed.card.slot)
    drawing = view.turn if isinstance(view.turn, DiscardTurn) else None
    drawn = range(drawing.seat if drawing else 0)
    cards += [card for seat in drawn for card in _cards_owed(view, seat)]
    followed = followed_wilds(view.game, [face for face in upcards.values() if face is not None])
    return KnownHand(
        game=view.game,
        seats=len(view.seats),
        live=tuple(seat for seat, held in enumerate(view.seats) if held.live),
        cards=tuple(cards),
        dead=tuple(face for face in gone if face is not None),
        step=view.step + (not drawing),
        stub=view.stub,
        wilds=view.game.wilds | (view.wilds - followed),
        drawn=frozenset(drawn),
    )


def shared_deals(game: Game, kind: Kind) -> Iterator[DealStep]:
    """The step that deals each card of this kind that goes to no player, in order."""
    for step in game.deals:
        if step.kind is kind and not step.to_players:
            yield from [step] * step.count


def _cards_owed(view: HandView, seat: int) -> list[DealtCard]:
    """The unknown cards still to come for a seat that has had its turn in this draw."""
    step, held, counts = view.game.steps[view.step], view.seats[seat], discard_counts(view, seat)
    if not (held.live and counts and step.is_draw and step.seats_left is None):
        return []
    return [DealtCard(seat, replace(card, face=None)) for card in held.discards[::-1][: counts[-1]]]


def discard_counts(view: HandView, seat: int) -> list[int]:
    """How many cards the seat threw at each of its draws."""
    return [
        len(event.action.slots)
        for event in view.events
        if isinstance(event, Acted) and event.seat == seat and isinstance(event.action, Discard)
    ]
