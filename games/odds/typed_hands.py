"""Turns hands as people type them into a KnownHand, by dealing them with the engine."""

from collections import Counter, deque
from collections.abc import Sequence

from msgspec.structs import replace

from games.actions import Accept, Action, Discard
from games.cards import UNKNOWN_CARD, Card, CardError, card_text, parse_cards
from games.engine.hand import Hand
from games.engine.pending import Delay, Deliver, Return
from games.odds.equity import OddsError
from games.odds.known_hand import DealtCard, KnownHand, known_hand_of, shared_deals
from games.odds.ranges import Combo, is_range, parse_range
from games.rules.model import DealStep, Game
from games.rules.stakes import first_levels
from games.slots import Audience, Kind
from games.text.wording import counted
from games.turns import DiscardTurn, OfferTurn, Turn, passive_action

_RANDOM_HANDS = ("random", "any", "?", "xx")
_DEEP_STACK = 1 << 52


def known_hand_from_text(
    game: Game, hands: Sequence[str], board: str = "", dead: str = "", draws: int | None = None
) -> KnownHand:
    """The hand as soon as all these cards are dealt and at most `draws` draws are left.

    Each hand is its cards in the order dealt, a range, or "random". Cards written `??`, and
    those not given, are unknown.
    """
    game.check_players(len(hands))
    ranges: dict[int, tuple[Combo, ...]] = {}
    given: dict[int | None, list[Card | None]] = {None: _read_cards(board)}
    for seat, text in enumerate(hands):
        given[seat] = []
        if is_range(text):
            ranges[seat] = parse_range(text)
        elif text.strip().lower() not in _RANDOM_HANDS:
            given[seat] = _read_cards(text)
    gone = parse_cards(dead)
    typed = (card for cards in given.values() for card in cards if card is not None)
    check_in_deck(game, [*typed, *gone])
    known = _TypedDeal(game, given).deal(len(game.steps) if draws is None else draws)
    known = replace(known, dead=gone, ranges=ranges)
    _check_room(known)
    for seat, text in enumerate(hands):
        # Cards typed with spaces between them reach a command as separate hands.
        if len(given[seat]) == 1 < known.count_held(seat) and UNKNOWN_CARD not in text:
            raise OddsError(
                f"{text.strip()} is one card: write a hand or a board with no spaces, as in AhKh, "
                f"or {text.strip()}{UNKNOWN_CARD} for a hand with one known card."
            )
    return known


def _read_cards(text: str) -> list[Card | None]:
    first, *rest = map(parse_cards, text.split(UNKNOWN_CARD))
    return [*first, *(card for cards in rest for card in (None, *cards))]


def check_in_deck(game: Game, cards: Sequence[Card]) -> None:
    """Refuses, by name, a card that the deck lacks or does not hold that often."""
    copies = Counter(game.deck)
    for card, count in Counter(cards).items():
        if not copies[card]:
            raise CardError(f"{card_text(card)} is not in the deck of {game.name}.")
        if count > copies[card]:
            given = "given twice" if count == 2 else f"given {count} times"
            raise CardError(f"{card_text(card)} is {given}, but the deck holds {copies[card]}.")


def _check_room(known: KnownHand) -> None:
    game = known.game
    for seat in known.ranges:
        if known.count_held(seat) != 2:
            raise OddsError(f"A range is for hands of two cards; in {game.name}, give the cards.")
        if len(set(game.deck)) < len(game.deck):
            raise OddsError(f"A range is for one deck; in {game.name}, give the cards.")
    unknown = sum(placed.card.face is None for placed in known.cards) + sum(
        step.count * (known.seats if step.to_players and step.seats_left is None else 1)
        for step in game.steps_of(DealStep, known.step)
        if step.kind is not Kind.NONE and not step.if_short
    )
    if known.dead and unknown > len(known.unseen()):
        raise OddsError(f"With {counted(len(known.dead), 'card')} dead, the deck runs out.")


class _TypedDeal:
    def __init__(self, game: Game, given: dict[int | None, list[Card | None]]) -> None:
        self._game, self._given = game, given
        self._waiting = {owner: deque(cards) for owner, cards in given.items()}
        self._hand = Hand(game, [_DEEP_STACK] * (len(given) - 1), first_levels(game).stakes)
        self._faces: dict[int, Card] = {}
        self._read = 0
        # The engine needs a face for every upcard. Unknown ones get one that triggers no rule.
        plain = (card for card in game.deck if not any(card in t.faces for t in game.triggers))
        self._stand_in = next(plain, game.deck[0])

    def deal(self, draws: int) -> KnownHand:
        hand, game = self._hand, self._game
        while (pending := hand.pending) is not None:
            if isinstance(pending, Deliver):
                self._deliver(pending)
            elif isinstance(pending, Return | Delay):
                hand.proceed()
            else:
                step = hand.view(None, {}).step
                ready = not any(self._waiting.values()) and game.draws_from(step) <= draws
                if step == len(game.steps) or (ready and not isinstance(pending, OfferTurn)):
                    break
                hand.act(pending.seat, self._answer(pending))
        for owner, left in self._waiting.items():
            if left:
                self._refuse(owner, len(self._given[owner]) - len(left))
        return self._known_hand()

    def _deliver(self, pending: Deliver) -> None:
        for slot in self._hand.slots[self._read :]:
            burned = slot.owner is None and slot.kind is Kind.NONE
            if not self._waiting[slot.owner] or (burned and slot.audience is not Audience.ALL):
                continue
            if (face := self._waiting[slot.owner].popleft()) is not None:
                self._faces[slot.id] = face
        self._read = len(self._hand.slots)
        self._hand.delivered({s: self._faces.get(s, self._stand_in) for s in pending.slots})

    def _answer(self, turn: Turn) -> Action:
        if isinstance(turn, DiscardTurn) and turn.least:
            unknown = [slot for slot in turn.slots if slot not in self._faces]
            if len(unknown) < turn.least:
                self._refuse(turn.seat, len(turn.slots) - turn.least)
            return Discard(tuple(unknown[: turn.least]))
        return Accept() if isinstance(turn, OfferTurn) else passive_action(turn)

    def _refuse(self, owner: int | None, room: int) -> None:
        who = "The board" if owner is None else f"Player {owner + 1}"
        given = counted(len(self._given[owner]), "card")
        raise OddsError(f"{who} is given {given}, but has only {room} in {self._game.name}.")

    def _known_hand(self) -> KnownHand:
        seen = known_hand_of(self._hand.view(None, self._faces))
        cards = [
            replace(placed, card=replace(placed.card, face=self._faces.get(placed.card.slot)))
            for placed in seen.cards
        ]
        # Face-up cards that play in no hand, with the stand-ins made unknown again.
        burned = (s for s in self._hand.slots if s.owner is None and s.kind is Kind.NONE)
        cards += [
            DealtCard(None, replace(slot.view(), face=self._faces.get(slot.id)), wild=step.wild)
            for slot, step in zip(burned, shared_deals(self._game, Kind.NONE), strict=False)
            if step.wild or slot.id in self._faces
        ]
        return replace(seen, cards=tuple(cards), wilds=self._game.wilds)
