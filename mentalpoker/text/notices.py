"""An event as front ends print it: a sentence for people, and fields for scripts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import msgspec

from games import events as engine
from games.actions import Raise
from games.cards import Card, card_text, cards_text
from games.slots import Kind
from games.view import HandView
from mentalpoker.player import events as own
from mentalpoker.table import events as e
from mentalpoker.table.amendments import changes
from mentalpoker.text.events import known_faces, sentence

_STATUS = {
    e.SeatChange.SAT_OUT: "sitting out",
    e.SeatChange.TIMED_OUT: "sitting out",
    e.SeatChange.STOOD_UP: "watching",
    e.SeatChange.MISSED_ENTRY: "watching",
    e.SeatChange.STEPPED_AWAY: "away",
    e.SeatChange.DROPPED: "away",
    e.SeatChange.CAME_BACK: "playing",
}


@dataclass(frozen=True, slots=True)
class Notice:
    """`--json` prints `{"event": kind, **data, "text": text}`; docs/commands.md lists the kinds."""

    kind: str
    text: str
    data: Mapping[str, object] = field(default_factory=dict, hash=False)
    play: engine.Event | None = None  # the step of a hand that it tells, if it is one
    cards: tuple[tuple[Card, ...], ...] = ()  # each run of cards that the text names, in order

    def pieces(self) -> list[str | tuple[Card, ...]]:
        """The text in order, with its runs of cards apart, so that they can be drawn as cards."""
        text, pieces = self.text, list[str | tuple[Card, ...]]()
        for cards in filter(None, reversed(self.cards)):
            # Only a comma, which no name can hold, comes between a run and the next name.
            comma = "," if pieces else ""
            text, _, after = text.rpartition(cards_text(cards) + comma)
            pieces[:0] = [cards, comma + after]
        return [text, *pieces]


def notices(events: Iterable[e.TableEvent]) -> list[Notice]:
    return [each for each in map(notice, events) if each.text]


def hand_notices(names: tuple[str, ...], view: HandView) -> list[Notice]:
    return notices(e.Played(0, names, event) for event in view.events)


def notice(event: e.TableEvent) -> Notice:
    play = event.what if isinstance(event, e.Played) else None
    kind = "action" if isinstance(play, engine.Acted) else str(event.__struct_config__.tag)
    return Notice(kind, sentence(event), _fields(event), play, _cards(play or event))


def for_scripts(told: Notice) -> Iterator[Notice]:
    """The notice, and then its `board` or `won` events. Those have no text of their own."""
    yield told
    play, hand = told.play, {"hand": told.data.get("hand")}
    is_dealt = isinstance(play, engine.Dealt) and play.kind is Kind.COMMUNITY
    is_turned_up = isinstance(play, engine.Revealed) and play.seat is None
    if (is_dealt or is_turned_up) and any(told.cards):
        yield Notice("board", "", hand | {"cards": _texts(told.cards[0])})
    elif isinstance(play, engine.Awarded):
        yield Notice("won", "", hand | {"name": told.data["name"], "amount": play.amount})
    elif isinstance(shares := told.data.get("shares"), dict):
        for name, amount in shares.items():
            yield Notice("won", "", hand | {"name": name, "amount": amount})


def shown_cards(names: Sequence[str], view: HandView) -> dict[str, object]:
    """A hand's `board`, and `cards` by player for those that are face up."""
    held = zip(names, (known_faces(seat.cards) for seat in view.seats), strict=True)
    cards = {name: _texts(faces) for name, faces in held if faces}
    return {"board": _texts(known_faces(view.board)), "cards": cards}


def _fields(event: e.TableEvent) -> dict[str, object]:
    """The event's own, unless scripts know them by other names or they are not plain values."""
    match event:
        case e.Played(hand, names, engine.Acted() as acted):
            to = {"to": acted.action.to} if isinstance(acted.action, Raise) else {}
            name = names[acted.seat]
            return {"hand": hand, "name": name, "action": acted.verb, "amount": acted.paid, **to}
        case e.Played(hand, names, what):
            seat = getattr(what, "seat", None)
            return {"hand": hand} if seat is None else {"hand": hand, "name": names[seat]}
        case e.HandStarted(hand, game, _, players):
            return {"hand": hand, "game": game.name, "players": list(players)}
        case own.CardsRunOut(hand, names, view):
            return {"hand": hand, **shown_cards(names, view)}
        case e.PollOpened(poll, question):
            return {"poll": poll, "outcome": "open", "topic": question.topic}
        case e.PollClosed(poll, question, failure):
            outcome = "failed" if failure else "passed"
            return {"poll": poll, "outcome": outcome, "topic": question.topic}
        case own.VotedEarlier(vote):
            topic = None if isinstance(vote, str) else vote.question.topic
            return {"poll": 0, "outcome": "earlier", "topic": topic}
        case e.RulesChanged(rules, hand):
            return {"hand": hand, "rules": changes(rules)}
        case e.MessageRefused(_, refusal):
            return {"code": refusal.code}
    fields: dict[str, Any] = msgspec.to_builtins(event)
    del fields["event"]
    match event:
        case e.SatDown() | e.SatIn():
            fields["status"] = "playing"
        case e.SeatChanged(_, change):
            fields["status"] = _STATUS.get(change, change.value)
        case e.Skipped(_, task):
            fields |= {"status": "skipped", "task": task.name.lower()}
        case e.Forfeited(task=task):
            fields["task"] = task.name.lower()
        case own.OwnCards(cards=cards) | e.ShownAfterHand(cards=cards):
            fields["cards"] = _texts(cards)
    return fields


def _cards(event: object) -> tuple[tuple[Card, ...], ...]:
    match event:
        case engine.Dealt(faces=faces) | engine.Revealed(faces=faces) | engine.Shown(faces=faces):
            return (tuple(face for face in faces if face is not None),)
        case own.OwnCards(cards=cards) | e.ShownAfterHand(cards=cards):
            return (cards,)
        case own.CardsRunOut(view=view):
            return tuple(map(known_faces, (*view.boards.values(), *(s.cards for s in view.seats))))
    return ()


def _texts(cards: Iterable[Card]) -> list[str]:
    return list(map(card_text, cards))
