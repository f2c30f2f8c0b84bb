"""Reads <Showdown> (who wins) and <WhenFaceUp> (what a face-up card triggers)."""

import re
from collections.abc import Sequence
from dataclasses import replace

from games.cards import JOKER, RANKS, SUIT_NAMES, Card, rank_of
from games.format.card_lists import SUIT_WORDS, read_faces, read_ranks
from games.format.steps import read_boards
from games.format.xml_reader import ElementReader, Value
from games.ranking.rule import HAND_SIZE, HandOrder, HandRule, usual_ranks
from games.rules.model import Effect, Share, Trigger
from games.slots import Visibility

MAX_SHARES = 8
MAX_TRIGGERS = 8


def read_shares(
    root: ElementReader, deck: Sequence[Card], boards: tuple[str, ...]
) -> tuple[Share, ...]:
    ranks = {rank_of(card) for card in deck if card != JOKER}
    showdown = root.child("Showdown")
    if showdown is None:
        return (Share(HandRule(ranks=usual_ranks(HandOrder.HIGH, ranks)), boards or ("",)),)
    elements = showdown.children("Hand")
    showdown.finish()
    if not 0 < len(elements) <= MAX_SHARES:
        cause = f"<Showdown> needs 1 to {MAX_SHARES} hands, and has {len(elements)}."
        showdown.error(cause, 'Give one <Hand ranking="..."/> for each share of the pot.')
    shares = [_read_share(element, ranks, boards) for element in elements[:MAX_SHARES]]
    return tuple(replace(share, name=_share_name(share, shares)) for share in shares)


def _read_share(element: ElementReader, ranks: set[int], boards: tuple[str, ...]) -> Share:
    named = element["board"]
    chosen = read_boards(named)
    if not set(chosen) <= set(boards):
        hint = (
            f"The game deals to: {', '.join(boards[:8])}." if boards else "Name it on a deal too."
        )
        named.refuse("names a board that no card is dealt to", hint)
    face_down = element["facedown"].flag()
    share = Share(_read_rule(element, ranks), tuple(sorted(chosen or boards)) or ("",), face_down)
    element.finish()
    return share


def _read_rule(element: ElementReader, in_deck: set[int]) -> HandRule:
    order = element["ranking"].member(HandOrder) or HandOrder.HIGH
    ranks = _rank_order(element["rankorder"], in_deck) or usual_ranks(order, in_deck)
    qualifier, suit = element["qualifier"], element["suit"]
    qualifying = read_ranks(qualifier)
    if len(qualifying) > 1:
        qualifier.refuse("is more than one rank", 'For eight or better, use qualifier="8".')
    if suit and not order.is_single_card:
        element.error("Only a single card can be judged by suit.", 'Use ranking="high-card".')
    spans = _span(element["holecards"]), _span(element["boardcards"])
    try:
        return HandRule(order, ranks, next(iter(qualifying), None), *spans, suit.choice(SUIT_WORDS))
    except ValueError as error:
        element.error(f"Nobody can make this hand: {error}.", "Change the hand or the deck.")
        return HandRule()


def _rank_order(value: Value, in_deck: set[int]) -> tuple[int, ...]:
    ranks = [rank for rank in read_ranks(value) if rank in in_deck]
    if value and sorted(ranks) != sorted(in_deck):
        every = " ".join(RANKS[rank] for rank in sorted(in_deck))
        value.refuse("does not name each rank once", f"Put these in order, lowest first: {every}.")
        return ()
    return tuple(ranks)


def _span(value: Value) -> tuple[int, int]:
    """A count such as 2, or a range such as 0-2."""
    if value.text is not None:
        span = re.fullmatch(r"([0-5])(?:-([0-5]))?", value.text.replace(" ", ""))
        if span and (least := int(span[1])) <= (most := int(span[2] or least)):
            return least, most
        value.refuse("is not a number of cards", "Use 0 to 5, or a range such as 1-2.")
    return 0, HAND_SIZE


def _share_name(share: Share, shares: Sequence[Share]) -> str:
    """A short name, such as "low" or "top high", that tells this share from the others."""
    rule = share.rule
    rivals = [other for other in shares if other.boards == share.boards]
    words = ["/".join(share.boards)] if len(rivals) < len(shares) else []
    if len(rivals) > 1:
        side = "low" if rule.order.is_low else "high"
        if rule.order.is_single_card:
            side += " card" if rule.suit is None else f" {SUIT_NAMES[rule.suit][:-1]}"
        words.append("badugi" if rule.order is HandOrder.BADUGI else side)
    return " ".join(words)


def read_triggers(root: ElementReader) -> tuple[Trigger, ...]:
    elements = root.children("WhenFaceUp")
    if len(elements) > MAX_TRIGGERS:
        cause = f"The game has more than {MAX_TRIGGERS} <WhenFaceUp> rules."
        elements[MAX_TRIGGERS].error(cause, "List several cards in one rule.")
    return tuple(_read_trigger(element) for element in elements[:MAX_TRIGGERS])


def _read_trigger(element: ElementReader) -> Trigger:
    cards, then = element["cards"], element["then"]
    if not cards or not then:
        example = 'For example: cards="4" then="extracard".'
        element.error("<WhenFaceUp> needs cards and then.", example)
    trigger = Trigger(read_faces(cards), then.member(Effect) or Effect.NEXT_IS_WILD)
    if trigger.effect is Effect.EXTRA_CARD:
        visibility = element["cardvisibility"].member(Visibility) or Visibility.PLAYER
        trigger = replace(trigger, visibility=visibility)
    if trigger.effect is not Effect.NEXT_IS_WILD:
        price = element["amount"]
        if not price and trigger.effect is not Effect.EXTRA_CARD:
            cause = "This rule does not say how much to pay."
            element.error(cause, 'Add amount="pot" or a number.')
        is_pot = (price.text or "").lower() == "pot"
        trigger = replace(trigger, price_is_pot=is_pot, price=0 if is_pot else price.amount() or 0)
    element.finish()
    return trigger
