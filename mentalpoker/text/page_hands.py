"""A hand on the page for the group: its board, and what each player held and won."""

from collections.abc import Iterable, Sequence

from games.actions import Verb
from games.cards import (
    JOKER,
    RANK_NAMES,
    RANKS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    Card,
    rank_of,
    suit_of,
)
from games.events import Acted, Awarded, Event, Shown
from games.slots import CardView
from games.text.results import pot_name
from games.text.wording import faces_text, listed
from games.view import HandView, Status
from mentalpoker.table.biggest_hands import BigHand
from mentalpoker.table.hand_record import Outcome
from mentalpoker.text.chart import signed
from mentalpoker.text.events import verdict_text
from mentalpoker.text.histories import as_shown, hand_text, readable_faces
from mentalpoker.text.markup import Element, person, tag
from mentalpoker.text.money import Money
from mentalpoker.text.report import day_text

_AS_TEXT = "\ufe0e"  # or a phone draws the suit as an emoji, in its own colour
_WORTH_A_ROW = 10  # someone who folded is listed if they put in one part in this many of the pot


def hand_card(big: BigHand, money: Money | None, folded: bool, is_dated: bool) -> Element:
    record = big.record if folded else as_shown(big.record)
    deal, hand = record.deal, record.replay()
    view = hand.view(None, readable_faces(record, folded))
    showed = {hand.slots[slot].owner for slot, _ in record.shown}
    gains = [after - before for before, after in zip(deal.stacks, hand.stacks, strict=True)]
    rows, rest = [], []
    for seat in sorted(range(len(gains)), key=lambda n: (not view.seats[n].live, -gains[n])):
        is_open = folded or view.seats[seat].live or seat in showed
        if is_open or -gains[seat] * _WORTH_A_ROW >= big.pot:
            rows.append(_player(view, seat, deal.names[seat], gains[seat], is_open))
        elif view.seats[seat].status is not Status.ABSENT:
            rest.append(deal.names[seat])
    when = f"Hand {deal.number}" + f" · {day_text(deal.wall_time)}" * is_dated
    worth = money and tag("small", money.text(money.cents(big.pot)))
    boards = [
        tag("div.board", tag("small", name) if name else None, _cards(cards))
        for name, cards in view.boards.items()
        if cards
    ]
    notes = [
        f"{listed(rest)} folded." * bool(rest),
        f"Wild: {faces_text(view.wilds)}." * bool(view.wilds),
        f"Check: {verdict_text(record.verdict)}" * (record.verdict.outcome is Outcome.FAILED),
    ]
    story = (tag("p", line) for line in hand_text(record, folded)[1:])
    return tag(
        "article.hand",
        tag(
            "header",
            tag("div", tag("h3", view.game.name), tag("small", when)),
            tag("div.pot", tag("b", f"Pot {big.pot:,}"), worth),
        ),
        tag("div.felt", boards) if boards else None,
        tag("ul.players", rows),
        (tag("p.note", note) for note in notes if note),
        tag("details", tag("summary", "How it was played"), tag("div.story", story)),
    )


def _player(view: HandView, seat: int, name: str, gain: int, is_open: bool) -> Element:
    events = [event for event in view.events if getattr(event, "seat", None) == seat]
    won = any(isinstance(event, Awarded) for event in events)
    return tag(
        "li.won" if won else "li",
        tag("div.player", tag("b", person(name)), tag("small", _fate(events, view, seat))),
        _cards(view.seats[seat].cards, is_open),
        tag(f"span.{sign_class(gain)}", signed(gain)),
    )


def _fate(events: Sequence[Event], view: HandView, seat: int) -> str:
    """`events` are the seat's own."""
    awards = [event for event in events if isinstance(event, Awarded)]
    wins: dict[tuple[str, str], str] = {}
    for award in awards:  # The main pot is paid first, and stands for the side pots too.
        if award.hand:
            wins.setdefault((award.share, award.hand), _win(award))
    if wins:
        return f"wins {'; '.join(wins.values())}"
    for event in events:
        if isinstance(event, Shown):
            hands = "; ".join(event.hands)
            return "wins with " * bool(awards and hands) + (hands or "no hand that qualifies")
        if isinstance(event, Acted) and event.verb is Verb.MUCK:
            return "mucked"
    if awards:
        return "wins with no showdown"
    return "away" if view.seats[seat].status is Status.ABSENT else "folded"


def _win(award: Awarded) -> str:
    side_pot = f" ({pot_name(award)})" if award.pot else ""
    return f"{award.share} with {award.hand}{side_pot}".lstrip()


def sign_class(chips: int) -> str:
    return "up" if chips > 0 else "down" if chips < 0 else "even"


def _cards(cards: Iterable[CardView], is_open: bool = True) -> Element:
    return tag("span.cards", (_card(card.face if is_open else None) for card in cards))


def _card(face: Card | None) -> Element:
    if face is None:
        return tag("span.card.back", role="img", aria_label="a card face down")
    if face == JOKER:
        rank, symbol, suit, name = "Jk", "★", "joker", "joker"
    else:
        rank = RANKS[rank_of(face)].replace("T", "10")
        symbol, suit = SUIT_SYMBOLS[suit_of(face)] + _AS_TEXT, SUIT_NAMES[suit_of(face)]
        name = f"{RANK_NAMES[rank_of(face)]} of {suit}"
    return tag(f"span.card.{suit}", tag("b", rank), symbol, role="img", aria_label=name)
